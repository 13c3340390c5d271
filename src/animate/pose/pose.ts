// The one pose function. The renderer and the exports both call it, so it imports nothing from Node.
import { blend, invert, multiply, normalise, rotate, scaleTurn } from "../../core/math/quat.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import { JOINT, JOINT_COUNT, PARENTS } from "../../rig/humanoid.ts";
import type { Clip } from "../clip.ts";
import type { Body } from "../retargeting.ts";
import { OVERRIDE, overridesStart, STATE, stateEnd } from "../state.ts";
import { clearArm, liftOutOfFloor } from "./clearance.ts";
import { mixLayers } from "./layers.ts";
import { aimFeet, reachFoot } from "./legs.ts";
import { hangLadenArms } from "./luggage.ts";
import { chainJoints, type Pose } from "./skeleton.ts";
import { clearThigh } from "./thighs.ts";

const turn = new Float64Array(4);

/** Applies a state's overrides of the joints from `first` up to `end`. */
function applyOverrides({ local }: Pose, state: Float32Array, at: number, first: number, end: number): void {
  for (let override = overridesStart(state, at); override < stateEnd(state, at); override += OVERRIDE.size) {
    const joint = state[override + OVERRIDE.joint];
    if (joint < first || joint >= end) continue;
    for (let k = 0; k < 4; k++) turn[k] = state[override + OVERRIDE.rotation + k];
    if (state[override + OVERRIDE.add]) {
      scaleTurn(turn, 0, state[override + OVERRIDE.weight]);
      multiply(local, joint * 4, turn, 0, local, joint * 4);
    } else blend(local, joint * 4, turn, 0, state[override + OVERRIDE.weight]);
  }
}

/** Rewrites the local rotations to agree with the finished pose. */
export function refreshLocal({ local, rotations }: Pose): void {
  for (let k = 0; k < 4; k++) local[k] = rotations[k];
  for (let joint = 1; joint < JOINT_COUNT; joint++) {
    invert(turn, 0, rotations, PARENTS[joint] * 4);
    multiply(local, joint * 4, turn, 0, rotations, joint * 4);
  }
}

function placeHips({ local, rotations, positions }: Pose, state: Float32Array, at: number, anatomy: Anatomy): void {
  turn[0] = state[at + STATE.leanForward] / 2;
  turn[1] = 0;
  turn[2] = -state[at + STATE.leanLeft] / 2;
  turn[3] = 1;
  normalise(turn, 0);
  multiply(rotations, 0, turn, 0, local, 0);
  rotate(positions, 0, rotations, 0, anatomy.offsets, 0);
  for (let axis = 0; axis < 3; axis++) positions[axis] += state[at + STATE.pelvis + axis];
}

/** Poses a body from the state at `at`. It allocates nothing, and remembers nothing. */
export function poseAgent(pose: Pose, state: Float32Array, at: number, body: Body, clips: readonly Clip[]): void {
  const { anatomy, offsetJoints, offsets } = body;
  const overridden = state[at + STATE.overrideCount] > 0;
  mixLayers(pose.local, state, at, clips);
  hangLadenArms(pose.local, body);
  for (let i = 0; i < offsetJoints.length; i++)
    multiply(pose.local, offsetJoints[i] * 4, offsets, i * 4, pose.local, offsetJoints[i] * 4);
  if (overridden) applyOverrides(pose, state, at, 0, JOINT.leftShoulder);

  placeHips(pose, state, at, anatomy);
  chainJoints(pose, anatomy, 1, JOINT.leftShoulder);
  liftOutOfFloor(pose, anatomy, state, at);
  aimFeet(pose, state, at, anatomy);
  chainJoints(pose, anatomy, JOINT.leftShoulder, JOINT.leftUpperLeg);
  for (let side = 0; side < 2; side++) {
    reachFoot(pose, state, at, anatomy, side);
    clearArm(pose, body, side, state, at);
  }
  for (let side = 0; side < 2; side++) clearThigh(pose, body, side);

  // An animator's keys on a limb have the last word, over planted feet and cleared arms alike.
  if (!overridden) return;
  refreshLocal(pose);
  applyOverrides(pose, state, at, JOINT.leftShoulder, JOINT_COUNT);
  chainJoints(pose, anatomy, JOINT.leftShoulder, JOINT_COUNT);
}

/** Only the clips' rotations about the pelvis, for a figure too small to show a foot that slides or a hand that sinks. */
export function poseRoughly(pose: Pose, state: Float32Array, at: number, body: Body, clips: readonly Clip[]): void {
  mixLayers(pose.local, state, at, clips);
  hangLadenArms(pose.local, body);
  placeHips(pose, state, at, body.anatomy);
  chainJoints(pose, body.anatomy, 1, JOINT_COUNT);
}
