import { upTo } from "../../../core/math/scalar.ts";
import { bonePoints } from "../../data/base-mesh.ts";

/** Two base points for each axis. A part's offsets from the body grow with the distance between them. */
export const RULERS = {
  head: [5399, 11998, 791, 881, 962, 5320],
  foot: [12839, 12860, 12828, 12888, 11609, 12442],
} as const;

/** The whole frame's: between the wrists, from the crown to the sole, and from the heel to the toes. */
export const frameRulers = (): number[] => [
  bonePoints("wrist.L")[0],
  bonePoints("wrist.R")[0],
  881,
  12828,
  11609,
  12442,
];

export function spansOf(rulers: readonly number[], body: Float32Array): number[] {
  return upTo(3).map((axis) => Math.abs(body[rulers[axis * 2] * 3 + axis] - body[rulers[axis * 2 + 1] * 3 + axis]));
}
