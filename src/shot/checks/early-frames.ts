// Warns of frames that seem to be counted from 1 in a shot that is numbered from 1001.

import { parseFrames } from "../../core/time.ts";
import type { KeyPath } from "../explain.ts";
import type { LoadedShot } from "../load.ts";
import { conditionsOf } from "../schema/crowds.ts";

/** A frame this far before both the origin and the cut is almost surely a mistake. */
const FAR_BEFORE = 500;

type LocatedFrame = readonly [frame: number | undefined, path: KeyPath];

/** `asked` is the first frame of the job. */
export function checkEarlyFrames({ shot, errorAt }: LoadedShot, asked: number): string[] {
  const [first] = parseFrames(shot.frames) as number[];
  const isEarly = (frame?: number): boolean => frame !== undefined && frame < Math.min(shot.origin, first) - FAR_BEFORE;
  const describe = (frame?: number): string => `Frame ${frame} is long before the cut, ${shot.frames}.`;
  const remedy = `Frames are numbered as the cut's are, and the origin is ${shot.origin}.`;
  const spanOf = ({ frame, until }: { frame?: number; until?: number }, path: KeyPath): LocatedFrame =>
    frame === undefined ? [until, [...path, "until"]] : [frame, [...path, "frame"]];
  const cues = [
    ...shot.edits.map((edit, i) => spanOf(edit, ["edits", i])),
    ...Object.entries(shot.crowds).flatMap(([name, crowd]) => [
      ...crowd.timeline.map((entry, i) => spanOf(entry, ["crowds", name, "timeline", i])),
      ...conditionsOf(crowd).map(([when, keys]) => spanOf(when, ["crowds", name, ...keys])),
    ]),
  ];
  return [
    ...(isEarly(asked) ? [`--frames: ${describe(asked)} ${remedy}`] : []),
    ...cues.flatMap(([frame, path]) => (isEarly(frame) ? errorAt(path, describe(frame), remedy).message : [])),
  ];
}
