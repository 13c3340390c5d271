import type { ErrorAt } from "../load.ts";
import type { Shot } from "../shot.ts";
import { checkRising } from "./values.ts";

export function checkEdits(shot: Shot, errorAt: ErrorAt): void {
  shot.edits.forEach((edit, e) => {
    for (const [j, { keys }] of (edit.joints ?? []).entries())
      checkRising(
        keys.map(({ frame }) => frame),
        ["edits", e, "joints", j, "keys"],
        errorAt,
      );
  });
}
