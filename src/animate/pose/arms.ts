// Two-bone inverse kinematics for an arm that has been posed.
import { multiply, rotate, setBetween } from "../../core/math/quat.ts";
import { clamp } from "../../core/math/scalar.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import type { Arm } from "../../rig/rig.ts";
import { type Pose, placeJoint } from "./skeleton.ts";

/** What `bendArm` is asked for: the wrist's place, and a push on the elbow in metres. */
export const ARM_GOAL = { wrist: 0, elbow: 3, size: 6 } as const;

/** No elbow is straightened past this share of the arm's length, nor folded to less than the second. */
const EXTENSION = { longest: 0.995, shortest: 0.2 };

/** In arm lengths. A push has less and less hold on an elbow that is nearer than this to the line of the arm. */
const LEAST_LEVER = 0.12;

/** Where the wrist is and where it is to be, where the elbow is, and the axis that it bends about. */
const vectors = new Float64Array(12);
const HAD = 0;
const WANTED = 3;
const ELBOW = 6;
const HINGE = 9;
const turn = new Float64Array(4);

function dotOf(a: number, b: number): number {
  return vectors[a] * vectors[b] + vectors[a + 1] * vectors[b + 1] + vectors[a + 2] * vectors[b + 2];
}

/** Applies `turn` to the joints of an arm from that one to the hand. */
function turnFrom(pose: Pose, anatomy: Anatomy, { upperArm, lowerArm, hand }: Arm, first: number): void {
  const { rotations } = pose;
  if (first === upperArm) multiply(rotations, upperArm * 4, turn, 0, rotations, upperArm * 4);
  multiply(rotations, lowerArm * 4, turn, 0, rotations, lowerArm * 4);
  multiply(rotations, hand * 4, turn, 0, rotations, hand * 4);
  placeJoint(pose, anatomy, lowerArm);
  placeJoint(pose, anatomy, hand);
}

/** Rolls the arm about the line to its wrist, as far as the push turns the elbow. One straight at the line does not. */
function swivelElbow(pose: Pose, anatomy: Anatomy, arm: Arm, goal: Float64Array): void {
  const { positions } = pose;
  const length = Math.sqrt(dotOf(WANTED, WANTED)) + 1e-9;
  for (let axis = 0; axis < 3; axis++)
    vectors[ELBOW + axis] = positions[arm.lowerArm * 3 + axis] - positions[arm.upperArm * 3 + axis];
  let torque = 0;
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    const across =
      vectors[ELBOW + next] * goal[ARM_GOAL.elbow + last] - vectors[ELBOW + last] * goal[ARM_GOAL.elbow + next];
    torque += (across * vectors[WANTED + axis]) / length;
  }
  const offset = dotOf(ELBOW, ELBOW) - (dotOf(ELBOW, WANTED) / length) ** 2;
  const half = Math.atan(torque / (offset + (LEAST_LEVER * anatomy.arm) ** 2)) / 2;
  for (let axis = 0; axis < 3; axis++) turn[axis] = (Math.sin(half) * vectors[WANTED + axis]) / length;
  turn[3] = Math.cos(half);
  turnFrom(pose, anatomy, arm, arm.upperArm);
}

/** Opens or closes the elbow about its hinge, until the wrist is that far from the shoulder. */
function hingeElbow(pose: Pose, anatomy: Anatomy, arm: Arm): void {
  const { positions, rotations } = pose;
  const { upperArm, lowerArm, hand, sign } = arm;
  for (let axis = 0; axis < 3; axis++) {
    vectors[ELBOW + axis] = positions[lowerArm * 3 + axis] - positions[upperArm * 3 + axis];
    vectors[HAD + axis] = positions[hand * 3 + axis] - positions[lowerArm * 3 + axis];
    vectors[HINGE + axis] = axis === 1 ? -sign : 0;
  }
  rotate(vectors, HINGE, rotations, upperArm * 4, vectors, HINGE);
  const upper = dotOf(ELBOW, ELBOW);
  const lower = dotOf(HAD, HAD);
  // A clip's elbow may bend off its hinge, so the plane of its two bones is taken, unless they are nearly in line.
  const trust = 0.02 * Math.sqrt(upper * lower);
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    const across = vectors[ELBOW + next] * vectors[HAD + last] - vectors[ELBOW + last] * vectors[HAD + next];
    turn[axis] = across;
  }
  const agreement = turn[0] * vectors[HINGE] + turn[1] * vectors[HINGE + 1] + turn[2] * vectors[HINGE + 2];
  for (let axis = 0; axis < 3; axis++)
    vectors[HINGE + axis] = turn[axis] + (trust + 2 * Math.max(0, -agreement)) * vectors[HINGE + axis];
  const had = Math.acos(clamp(dotOf(ELBOW, HAD) / Math.sqrt(upper * lower), -1, 1));
  const length = Math.sqrt(upper) + Math.sqrt(lower);
  const longest = Math.max((EXTENSION.longest * length) ** 2, upper + lower + 2 * dotOf(ELBOW, HAD));
  const reach = clamp(dotOf(WANTED, WANTED), (EXTENSION.shortest * length) ** 2, longest);
  const wanted = Math.acos(clamp((reach - upper - lower) / (2 * Math.sqrt(upper * lower)), -1, 1));
  const sine = Math.sin((wanted - had) / 2) / Math.sqrt(dotOf(HINGE, HINGE));
  for (let axis = 0; axis < 3; axis++) turn[axis] = sine * vectors[HINGE + axis];
  turn[3] = Math.cos((wanted - had) / 2);
  turnFrom(pose, anatomy, arm, lowerArm);
}

/** Takes the wrist to the goal, or as near as the arm reaches. An arm that is there already, with no push, stays as it is. */
export function bendArm(pose: Pose, anatomy: Anatomy, arm: Arm, goal: Float64Array): void {
  const { positions } = pose;
  const shoulder = arm.upperArm * 3;
  for (let axis = 0; axis < 3; axis++)
    vectors[WANTED + axis] = goal[ARM_GOAL.wrist + axis] - positions[shoulder + axis];
  hingeElbow(pose, anatomy, arm);
  for (let axis = 0; axis < 3; axis++)
    vectors[HAD + axis] = positions[arm.hand * 3 + axis] - positions[shoulder + axis];
  setBetween(turn, 0, vectors, HAD, vectors, WANTED);
  turnFrom(pose, anatomy, arm, arm.upperArm);
  swivelElbow(pose, anatomy, arm, goal);
}
