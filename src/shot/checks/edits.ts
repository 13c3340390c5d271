import { LIMITS } from "../../core/limits.ts";
import { secondsAt } from "../../core/time.ts";
import type { KeyPath } from "../explain.ts";
import type { ErrorAt } from "../load.ts";
import type { Edit } from "../schema/edits.ts";
import type { Shot } from "../shot.ts";
import { checkRising } from "./values.ts";

type Key = keyof Edit;

/** Keys that contradict each other. */
const RIVALS: readonly (readonly [Key, Key])[] = [
  ["turn", "face"],
  ["speed", "warp"],
  ["shift", "warp"],
];
/** Keys that only qualify others. */
const QUALIFIERS: readonly (readonly [Key, readonly Key[]])[] = [
  ["about", ["turn"]],
  ["mask", ["play"]],
  ["fade", ["play", "expression"]],
  ["frame", ["hide", "play", "look", "expression", "say"]],
  ["until", ["hide", "play", "look", "expression", "say"]],
];

function checkKeys(edit: Edit, path: KeyPath, errorAt: ErrorAt): void {
  const has = (key: Key): boolean => edit[key] !== undefined;
  if (!has("agents") && !has("region"))
    throw errorAt(path, "This edit does not say whom it changes.", "Add agents or region.");
  for (const [one, other] of RIVALS)
    if (has(one) && has(other))
      throw errorAt([...path, other], `An edit has ${one} or ${other}, not both.`, "Make two edits.");
  for (const [key, others] of QUALIFIERS)
    if (has(key) && !others.some(has))
      throw errorAt(
        [...path, key],
        `${key} goes with ${others.join(", ").replace(/, (?=\w+$)/, " or ")}.`,
        "Remove it.",
      );
  const { hide, frame, until } = edit;
  if (hide !== undefined && (hide ? has("frame") && has("until") : has("frame") || has("until")))
    throw errorAt(
      [...path, "hide"],
      "An agent can be hidden from a frame on, or until a frame.",
      "Give `hide: true` and one of them.",
    );
  if (frame !== undefined && until !== undefined && until <= frame)
    throw errorAt(
      [...path, "until"],
      `It ends at frame ${until}, but starts at ${frame}.`,
      "Make until the later frame.",
    );
}

function checkTimes(
  shot: Shot,
  { shift = 0, warp = [], path: keys = [], joints = [] }: Edit,
  path: KeyPath,
  errorAt: ErrorAt,
): void {
  const framesOf = (list: readonly { frame: number }[]): number[] => list.map(({ frame }) => frame);
  for (const [j, joint] of joints.entries()) checkRising(framesOf(joint.keys), [...path, "joints", j, "keys"], errorAt);
  checkRising(framesOf(keys), [...path, "path"], errorAt);
  checkRising(
    warp.map(([shown]) => shown),
    [...path, "warp"],
    errorAt,
  );
  const reversed = warp.findIndex(([, source], i) => i > 0 && source < warp[i - 1][1]);
  if (reversed >= 0)
    throw errorAt([...path, "warp", reversed], "A warp cannot run backwards.", "Hold a frame, or show a later one.");
  for (const [key, frames] of Object.entries({ shift: [shot.origin + shift], warp: warp.flat(), path: framesOf(keys) }))
    if (frames.some((frame) => Math.abs(secondsAt(shot, frame)) > LIMITS.secondsFromOrigin))
      throw errorAt(
        [...path, key],
        `This reaches more than ${LIMITS.secondsFromOrigin} seconds from the origin, frame ${shot.origin}.`,
        "Check its frames.",
      );
}

export function checkEdits(shot: Shot, errorAt: ErrorAt): void {
  shot.edits.forEach((edit, index) => {
    checkKeys(edit, ["edits", index], errorAt);
    checkTimes(shot, edit, ["edits", index], errorAt);
  });
}
