// Takes palms to where a state's reaches ask: by the arm, and by leaning where the arm is too short.
import { invert, multiply, normalise, rotate, scaleTurn, setBetween, setTurn } from "../../core/math/quat.ts";
import { lerp, smoothstep, softMax, unwrapAngle } from "../../core/math/scalar.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import type { Arm } from "../../rig/rig.ts";
import { overridesEnd, REACH, STATE, stateEnd } from "../state.ts";
import { ARM_GOAL, bendArm } from "./arms.ts";
import { chainJoint, type Pose, placeJoint } from "./skeleton.ts";

/** The middle of the palm, in arm lengths from the wrist: along the hand, and towards the side that it faces. */
const PALM = { along: 0.15, out: 0.016 };
/** In arm lengths: how far a palm is from its shoulder at ease, and how much further a lean can take it. */
export const EASY_REACH = 1.07;
export const FURTHEST_LEAN = 0.36;
const FURTHEST_SHRUG = 0.14;
/** A reaching elbow is pushed out from the ribs and down, and further out in an overhand grip, by these shares of the arm. */
const ELBOW_PUSH = { out: 0.04, overhand: 0.03, down: 0.04 };

const vectors = new Float64Array(9);
const goal = new Float64Array(ARM_GOAL.size);
const palm = new Float64Array(3);
const turn = new Float64Array(4);
const played = new Float64Array(4);
const halfRoll = new Float64Array(4);
const grip = new Float64Array(4);

/** Writes the way from the wrist to the palm, for a hand with that rotation. */
function findPalmOffset(out: Float64Array, anatomy: Anatomy, { sign }: Arm, rotations: Float64Array, q: number): void {
  out[0] = sign * PALM.along * anatomy.arm;
  out[1] = -PALM.out * anatomy.arm;
  out[2] = 0;
  rotate(out, 0, rotations, q, out, 0);
}

export function locatePalm(out: Float64Array, pose: Pose, anatomy: Anatomy, arm: Arm): void {
  findPalmOffset(out, anatomy, arm, pose.rotations, arm.hand * 4);
  for (let axis = 0; axis < 3; axis++) out[axis] += pose.positions[arm.hand * 3 + axis];
}

/** Bends the trunk at the waist, so that one reach's shoulder comes within an arm of its goal. */
function leanInto(pose: Pose, anatomy: Anatomy, state: Float32Array, reach: number): void {
  const { rig, positions, rotations } = pose;
  const { shoulder, upperArm } = rig.arms[state[reach + REACH.arm]];
  const waist = rig.spine[1];
  chainJoint(pose, anatomy, shoulder);
  placeJoint(pose, anatomy, upperArm);
  for (let axis = 0; axis < 3; axis++) {
    vectors[axis] = positions[upperArm * 3 + axis] - positions[waist * 3 + axis];
    vectors[3 + axis] = state[reach + REACH.palm + axis] - positions[waist * 3 + axis];
  }
  const trunk = Math.hypot(vectors[0], vectors[1], vectors[2]);
  const away = Math.hypot(vectors[3], vectors[4], vectors[5]);
  const had = Math.hypot(vectors[3] - vectors[0], vectors[4] - vectors[1], vectors[5] - vectors[2]);
  const lacking = softMax(0, had - EASY_REACH * anatomy.arm, 0.05 * anatomy.arm);
  if (lacking === 0) return;
  // The waist, the shoulder and the goal make a triangle, whose angle at the waist must close.
  const angleFor = (side: number): number =>
    Math.acos(Math.max(-1, Math.min(1, (trunk * trunk + away * away - side * side) / (2 * trunk * away))));
  const radians = Math.min(angleFor(had) - angleFor(had - lacking), (1.3 * FURTHEST_LEAN * anatomy.arm) / trunk);
  setBetween(turn, 0, vectors, 0, vectors, 3);
  scaleTurn(turn, 0, (state[reach + REACH.weight] * radians) / (angleFor(had) + 1e-9));
  for (let i = 0; i < rig.trunk.length; i++) {
    const joint = rig.trunk[i];
    if (joint < waist || joint >= pose.jointCount) continue;
    // The head stays as level as it was.
    if (joint < rig.head) multiply(rotations, joint * 4, turn, 0, rotations, joint * 4);
    placeJoint(pose, anatomy, joint);
  }
}

/** Call this once the trunk is posed, and before the arms are. */
export function leanIntoReaches(pose: Pose, anatomy: Anatomy, state: Float32Array, at: number): void {
  if (state[at + STATE.reachCount] === 0 || pose.rig.spine.length < 2) return;
  for (let reach = overridesEnd(state, at); reach < stateEnd(state, at); reach += REACH.size)
    leanInto(pose, anatomy, state, reach);
}

/** Swings the collarbone towards a goal that the arm does not reach with ease. */
function shrugInto(pose: Pose, anatomy: Anatomy, { shoulder, upperArm, lowerArm, hand }: Arm, weight: number): void {
  const { positions, rotations } = pose;
  for (let axis = 0; axis < 3; axis++) {
    vectors[axis] = positions[upperArm * 3 + axis] - positions[shoulder * 3 + axis];
    vectors[3 + axis] = palm[axis] - positions[upperArm * 3 + axis];
  }
  const away = Math.hypot(vectors[3], vectors[4], vectors[5]);
  const metres = weight * FURTHEST_SHRUG * anatomy.arm * smoothstep(EASY_REACH, EASY_REACH + 0.15, away / anatomy.arm);
  if (metres === 0) return;
  for (let axis = 0; axis < 3; axis++) vectors[3 + axis] = vectors[axis] + (vectors[3 + axis] * metres) / away;
  setBetween(turn, 0, vectors, 0, vectors, 3);
  multiply(rotations, shoulder * 4, turn, 0, rotations, shoulder * 4);
  placeJoint(pose, anatomy, upperArm);
  placeJoint(pose, anatomy, lowerArm);
  placeJoint(pose, anatomy, hand);
}

/** Takes that share of the clip's roll out of the forearm. A roll is then measured from the middle of its range. */
function unrollForearm({ rotations }: Pose, { upperArm, lowerArm }: Arm, weight: number): void {
  invert(turn, 0, rotations, upperArm * 4);
  multiply(turn, 0, turn, 0, rotations, lowerArm * 4);
  turn[1] = turn[2] = 0;
  turn[3] += 1e-9;
  normalise(turn, 0);
  scaleTurn(turn, 0, -weight);
  multiply(rotations, lowerArm * 4, rotations, lowerArm * 4, turn, 0);
}

/**
 * Finds the hand's rotation in `grip`, and half of its roll from the forearm in `halfRoll`. The palm faces as asked, and the
 * fingers go on from the forearm as nearly as they can.
 */
function findGrip({ rotations }: Pose, { lowerArm, sign }: Arm, state: Float32Array, reach: number): void {
  const normal = reach + REACH.normal;
  const weight = state[reach + REACH.weight];
  vectors.fill(0);
  vectors[3] = 1;
  rotate(vectors, 3, rotations, lowerArm * 4, vectors, 3);
  // A forearm that is square to the palm leaves the fingers pointing ahead on a rail, and up in a high five.
  vectors[0] = sign * vectors[3];
  vectors[1] = sign * vectors[4] + 0.4 * Math.max(0, state[normal + 2]);
  vectors[2] = sign * vectors[5] + 0.4 * Math.max(0, -state[normal + 1]);
  const along = vectors[0] * state[normal] + vectors[1] * state[normal + 1] + vectors[2] * state[normal + 2];
  for (let axis = 0; axis < 3; axis++) vectors[axis] = sign * (vectors[axis] - along * state[normal + axis]);
  setBetween(turn, 0, vectors, 3, vectors, 0);
  multiply(grip, 0, turn, 0, rotations, lowerArm * 4);
  invert(grip, 0, grip, 0);
  rotate(vectors, 6, grip, 0, state, normal);
  const roll =
    weight * unwrapAngle(Math.atan2(-vectors[8], -vectors[7]), (state[reach + REACH.pronation] * Math.PI) / 2);
  setTurn(halfRoll, 0, 0, roll / 2);
  scaleTurn(turn, 0, weight);
  multiply(grip, 0, turn, 0, rotations, lowerArm * 4);
  multiply(grip, 0, grip, 0, halfRoll, 0);
  multiply(grip, 0, grip, 0, halfRoll, 0);
  multiply(grip, 0, grip, 0, played, 0);
}

function solveReach(pose: Pose, anatomy: Anatomy, state: Float32Array, at: number, reach: number): void {
  const { rotations } = pose;
  const arm = pose.rig.arms[state[reach + REACH.arm]];
  const weight = state[reach + REACH.weight];
  const q = arm.hand * 4;
  locatePalm(palm, pose, anatomy, arm);
  for (let axis = 0; axis < 3; axis++) palm[axis] = lerp(palm[axis], state[reach + REACH.palm + axis], weight);
  invert(played, 0, rotations, arm.lowerArm * 4);
  multiply(played, 0, played, 0, rotations, q);
  scaleTurn(played, 0, 1 - weight);
  shrugInto(pose, anatomy, arm, weight);
  unrollForearm(pose, arm, weight);
  for (let k = 0; k < 4; k++) grip[k] = rotations[q + k];
  const hemmedIn = smoothstep(0.9, 1.6, state[at + STATE.crowding + (arm.sign > 0 ? 0 : 1)] * anatomy.arm);
  const out = (1 - hemmedIn) * (ELBOW_PUSH.out + ELBOW_PUSH.overhand * state[reach + REACH.pronation]);
  // The hand's turn follows from the forearm's, and the wrist's place from the hand's turn.
  for (let round = 0; round < 3; round++) {
    if (round > 0) findGrip(pose, arm, state, reach);
    findPalmOffset(goal, anatomy, arm, grip, 0);
    for (let axis = 0; axis < 3; axis++) goal[ARM_GOAL.wrist + axis] = palm[axis] - goal[axis];
    const push = round === 0 ? weight * anatomy.arm : 0;
    goal[ARM_GOAL.elbow] = push * arm.sign * out;
    goal[ARM_GOAL.elbow + 1] = -push * ELBOW_PUSH.down;
    bendArm(pose, anatomy, arm, goal);
  }
  rotations.set(grip, q);
  // The forearm takes half of the roll, so that the skin of the wrist is not wrung.
  multiply(rotations, arm.lowerArm * 4, rotations, arm.lowerArm * 4, halfRoll, 0);
}

/** Call this once the arms are posed. */
export function solveReaches(pose: Pose, anatomy: Anatomy, state: Float32Array, at: number): void {
  if (state[at + STATE.reachCount] === 0) return;
  for (let reach = overridesEnd(state, at); reach < stateEnd(state, at); reach += REACH.size)
    solveReach(pose, anatomy, state, at, reach);
}
