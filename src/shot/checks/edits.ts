import { LIMITS } from "../../core/limits.ts";
import { secondsAt } from "../../core/time.ts";
import type { Edit } from "../schema/edits.ts";
import type { Shot } from "../shot.ts";
import type { Checker, Refuse } from "./checker.ts";
import { checkRising } from "./values.ts";

type Key = keyof Edit;

/** Keys that contradict each other. */
const CONFLICTING_KEYS: readonly (readonly [Key, Key])[] = [
  ["turn", "face"],
  ["speed", "warp"],
  ["shift", "warp"],
];
/** Keys that only qualify others. */
const QUALIFIERS: readonly (readonly [Key, readonly Key[]])[] = [
  ["about", ["turn"]],
  ["mask", ["play"]],
  ["fade", ["play", "expression"]],
  ["frame", ["hide", "state", "play", "look", "expression", "say"]],
  ["until", ["hide", "state", "play", "look", "expression", "say"]],
];

function checkKeys(edit: Edit, refuse: Refuse): void {
  const has = (key: Key): boolean => edit[key] !== undefined;
  if (!has("agents") && !has("region")) refuse([], "This edit does not say whom it changes.", "Add agents or region.");
  for (const [one, other] of CONFLICTING_KEYS)
    if (has(one) && has(other)) refuse([other], `An edit has ${one} or ${other}, not both.`, "Make two edits.");
  for (const [key, others] of QUALIFIERS)
    if (has(key) && !others.some(has))
      refuse([key], `${key} goes with ${others.join(", ").replace(/, (?=\w+$)/, " or ")}.`, "Remove it.");
  const { hide, frame, until } = edit;
  if (hide !== undefined && (hide ? has("frame") && has("until") : has("frame") || has("until")))
    refuse(["hide"], "An agent can be hidden from a frame on, or until a frame.", "Give `hide: true` and one of them.");
  if (frame !== undefined && until !== undefined && until <= frame)
    refuse(["until"], `It ends at frame ${until}, but starts at ${frame}.`, "Make until the later frame.");
}

function checkTimes(shot: Shot, { shift = 0, warp = [], path: keys = [], joints = [] }: Edit, refuse: Refuse): void {
  const framesOf = (list: readonly { frame: number }[]): number[] => list.map(({ frame }) => frame);
  for (const [j, joint] of joints.entries()) checkRising(framesOf(joint.keys), ["joints", j, "keys"], refuse);
  checkRising(framesOf(keys), ["path"], refuse);
  checkRising(
    warp.map(([shown]) => shown),
    ["warp"],
    refuse,
  );
  const reversed = warp.findIndex(([, source], i) => i > 0 && source < warp[i - 1][1]);
  if (reversed >= 0) refuse(["warp", reversed], "A warp cannot run backwards.", "Hold a frame, or show a later one.");
  for (const [key, frames] of Object.entries({ shift: [shot.origin + shift], warp: warp.flat(), path: framesOf(keys) }))
    if (frames.some((frame) => Math.abs(secondsAt(shot, frame)) > LIMITS.secondsFromOrigin))
      refuse(
        [key],
        `This reaches more than ${LIMITS.secondsFromOrigin} seconds from the origin, frame ${shot.origin}.`,
        "Check its frames.",
      );
}

export function checkEdits(shot: Shot, checker: Checker): void {
  shot.edits.forEach((edit, index) => {
    const refuse = checker.rulesAt(["edits", index]);
    checkKeys(edit, refuse);
    checkTimes(shot, edit, refuse);
  });
}
