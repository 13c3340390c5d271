import type { JSX } from "preact";
import { Button } from "../../shell/controls/index.ts";
import { change } from "../character.ts";
import { drawn } from "../fitting.ts";

/** Says why a change to the top may not be seen. */
export function Covered({ zone }: { zone: string }): JSX.Element | null {
  if (zone !== "top" || !drawn.value.coat) return null;
  return (
    <div class="covered">
      <span class="quiet">A coat covers the top.</span>
      <Button label="Take it off" onClick={() => change("Coat", [[["coat"], "none"]])} />
    </div>
  );
}
