import { multiply, rotate } from "../../core/math/quat.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import { JOINT_COUNT, PARENTS } from "../../rig/humanoid.ts";
import { ROTATIONS } from "../clip.ts";

/** A posed skeleton, in the agent's own frame: +Z ahead, from its place. */
export class Pose {
  /** Rotations from each joint's parent, as the clips gave them. Corrections change only `rotations`. */
  readonly local: Float64Array = new Float64Array(ROTATIONS * 4);
  readonly rotations: Float64Array = new Float64Array(JOINT_COUNT * 4);
  readonly positions: Float64Array = new Float64Array(JOINT_COUNT * 3);
}

/** Puts a joint at the end of its parent's bone. */
export function placeJoint({ positions, rotations }: Pose, { offsets }: Anatomy, joint: number): void {
  const parent = PARENTS[joint];
  rotate(positions, joint * 3, rotations, parent * 4, offsets, joint * 3);
  for (let axis = 0; axis < 3; axis++) positions[joint * 3 + axis] += positions[parent * 3 + axis];
}

/** Works out the joints from `first` up to `end` from their local rotations. */
export function chainJoints(pose: Pose, anatomy: Anatomy, first: number, end: number): void {
  for (let joint = first; joint < end; joint++) {
    multiply(pose.rotations, joint * 4, pose.rotations, PARENTS[joint] * 4, pose.local, joint * 4);
    placeJoint(pose, anatomy, joint);
  }
}
