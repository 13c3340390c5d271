// Skin needs more joints than motion has. Each upper arm gets a helper that follows it but takes little of its twist,
// or the shoulder would wring shut whenever a hand is raised.
import { type Floats, invert, multiply, normalise } from "../core/math/quat.ts";
import type { Anatomy } from "./anatomy.ts";
import { JOINT_COUNT, JOINTS, PARENTS, SIDES } from "./humanoid.ts";

/** The humanoid's joints, then the left and right helpers. Meshes are weighted to these. */
export const SKIN_JOINTS: readonly string[] = [...JOINTS, ...SIDES.map(({ name }) => `${name}UpperArmTwist`)];

/** A helper lies at its parent, with the same bind pose. */
export const SKIN_PARENTS: readonly number[] = [...PARENTS, ...SIDES.map(({ upperArm }) => upperArm)];

/** The humanoid joint whose place a skin joint has. */
export const hostOf = (joint: number): number => (joint < JOINT_COUNT ? joint : SKIN_PARENTS[joint]);

/** This takes back 60 degrees of a quarter turn. */
const UNDONE = 0.58;
const turn = new Float64Array(4);

/** Writes a helper's rotation from its upper arm. `rotations` are the posed joints', all in one space. */
export function untwist(out: Floats, o: number, rotations: Floats, { bindRotations }: Anatomy, side: number): void {
  const { shoulder, upperArm } = SIDES[side];
  invert(turn, 0, rotations, shoulder * 4);
  multiply(turn, 0, turn, 0, rotations, upperArm * 4);
  multiply(turn, 0, bindRotations, shoulder * 4, turn, 0);
  invert(out, o, bindRotations, upperArm * 4);
  multiply(turn, 0, out, o, turn, 0);
  // The sine lets go as the twist nears a half turn, where its direction would flip.
  const twist = Math.sin(2 * Math.atan2(turn[0], turn[3]));
  out[o] = -UNDONE * twist;
  out[o + 1] = out[o + 2] = 0;
  out[o + 3] = 1;
  normalise(out, o);
}
