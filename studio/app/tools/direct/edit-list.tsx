import type { JSX } from "preact";
import { idMatcher } from "../../../../src/core/id-patterns.ts";
import type { Edit } from "../../../../src/shot/schema/edits.ts";
import { listOf } from "../../../../src/shot/schema/values.ts";
import { Button, Hint, ICONS } from "../../shell/controls/index.ts";
import { edit, remove, shot } from "../../shell/document.ts";
import { shotView } from "../../stage/view.ts";
import { selection } from "./selection.ts";

export function selectMatching(patterns: string | readonly string[]): void {
  const matches = idMatcher(listOf(patterns).flatMap((text) => text.split(",").map((each) => each.trim())));
  selection.value = new Set(shotView.tracks.peek()?.ids.filter(matches));
}

function describe({ agents, region, ...changes }: Edit): [whom: string, what: string] {
  const [first = "A region", ...others] = listOf(agents);
  const what = Object.entries(changes).map(([key, value]) =>
    /^(string|number)$/.test(typeof value) || value === false ? `${key} ${value}` : key,
  );
  return [others.length > 0 ? `${first} +${others.length}` : first, what.join(", ")];
}

export function EditList(): JSX.Element {
  const { edits } = shot.value;
  if (edits.length === 0) return <Hint>Whatever you do to agents is listed here, and survives a new simulation.</Hint>;
  return (
    <div>
      {edits.map((each, i) => {
        const [whom, what] = describe(each);
        return (
          <div key={i} class="entry">
            <button
              type="button"
              class="clipped"
              title={`Select ${whom}`}
              onClick={() => selectMatching(each.agents ?? [])}
            >
              {whom} <span class="quiet">{what}</span>
            </button>
            <Button
              label={`Remove edit ${i + 1}`}
              icon={ICONS.close}
              onClick={() => edit("Remove an edit", [remove(["edits", i])])}
            />
          </div>
        );
      })}
    </div>
  );
}
