// The one pose function. The renderer and the exports both call it, so it imports nothing from Node.
import { blend, multiply, normalise, rotate, scaleTurn } from "../../core/math/quat.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import type { Clip } from "../clip.ts";
import type { Body } from "../retargeting.ts";
import { OVERRIDE, overridesEnd, overridesStart, STATE } from "../state.ts";
import { clearArm, liftOutOfFloor } from "./clearance.ts";
import { mixLayers, mixTouches } from "./layers.ts";
import { aimFeet, solveLeg } from "./legs.ts";
import { hangLadenArms } from "./luggage.ts";
import { giveWay, twistTrunk } from "./posture.ts";
import { leanIntoReaches, solveReaches } from "./reach.ts";
import { chainJoint, chainJoints, type Pose, refreshLocal } from "./skeleton.ts";
import { clearThigh } from "./thighs.ts";

const turn = new Float64Array(4);

/** Applies a state's overrides of those joints. */
function applyOverrides({ local, jointCount }: Pose, state: Float32Array, at: number, joints: readonly number[]): void {
  for (let override = overridesStart(state, at); override < overridesEnd(state, at); override += OVERRIDE.size) {
    const joint = state[override + OVERRIDE.joint] | 0;
    if (joint >= jointCount || !joints.includes(joint)) continue;
    for (let k = 0; k < 4; k++) turn[k] = state[override + OVERRIDE.rotation + k];
    if (state[override + OVERRIDE.add]) {
      scaleTurn(turn, 0, state[override + OVERRIDE.weight]);
      multiply(local, joint * 4, turn, 0, local, joint * 4);
    } else blend(local, joint * 4, turn, 0, state[override + OVERRIDE.weight]);
  }
}

function placeRoot({ local, rotations, positions }: Pose, state: Float32Array, at: number, anatomy: Anatomy): void {
  turn[0] = state[at + STATE.leanForward] / 2;
  turn[1] = 0;
  turn[2] = -state[at + STATE.leanLeft] / 2;
  turn[3] = 1;
  normalise(turn, 0);
  multiply(rotations, 0, turn, 0, local, 0);
  rotate(positions, 0, rotations, 0, anatomy.offsets, 0);
  for (let axis = 0; axis < 3; axis++) positions[axis] += state[at + STATE.pelvis + axis];
}

function applyRetargeting({ local }: Pose, { offsetJoints, offsets }: Body): void {
  for (let i = 0; i < offsetJoints.length; i++)
    multiply(local, offsetJoints[i] * 4, offsets, i * 4, local, offsetJoints[i] * 4);
}

function poseArms(pose: Pose, state: Float32Array, at: number, body: Body): void {
  const { arms } = pose.rig;
  for (let index = 0; index < arms.length; index++) {
    const arm = arms[index];
    chainJoint(pose, body.anatomy, arm.shoulder);
    chainJoint(pose, body.anatomy, arm.upperArm);
    chainJoint(pose, body.anatomy, arm.lowerArm);
    chainJoint(pose, body.anatomy, arm.hand);
    giveWay(pose, body.anatomy, index, state, at);
    clearArm(pose, body, index, state, at);
    clearThigh(pose, body, arm);
  }
}

/** Poses a body from the state at `at`. The pose and the clips are of its rig. It allocates and remembers nothing. */
export function poseAgent(pose: Pose, state: Float32Array, at: number, body: Body, clips: readonly Clip[]): void {
  const { rig } = pose;
  const { anatomy } = body;
  const overridden = state[at + STATE.overrideCount] > 0;
  pose.jointCount = state[at + STATE.jointCount] | 0;
  mixLayers(pose.local, state, at, clips);
  hangLadenArms(pose.local, body);
  applyRetargeting(pose, body);
  twistTrunk(pose, state, at);
  if (overridden) applyOverrides(pose, state, at, rig.trunk);

  mixTouches(pose.touches, state, at, clips);
  placeRoot(pose, state, at, anatomy);
  chainJoints(pose, anatomy, rig.trunk);
  liftOutOfFloor(pose, anatomy, state, at);
  aimFeet(pose, state, at, anatomy);
  for (let leg = 0; leg < rig.legs.length; leg++) solveLeg(pose, state, at, anatomy, leg);
  leanIntoReaches(pose, anatomy, state, at);
  poseArms(pose, state, at, body);
  solveReaches(pose, anatomy, state, at);
  chainJoints(pose, anatomy, rig.appendages);

  // An animator's keys on a limb have the last word, over planted feet and cleared arms alike.
  if (!overridden) return;
  refreshLocal(pose);
  applyOverrides(pose, state, at, rig.limbs);
  chainJoints(pose, anatomy, rig.limbs);
}

/** Only the clips' rotations about the pelvis, for a figure too small to show a foot that slides or a hand that sinks. */
export function poseRoughly(pose: Pose, state: Float32Array, at: number, body: Body, clips: readonly Clip[]): void {
  pose.jointCount = state[at + STATE.jointCount] | 0;
  mixLayers(pose.local, state, at, clips);
  hangLadenArms(pose.local, body);
  placeRoot(pose, state, at, body.anatomy);
  for (let joint = 1; joint < pose.jointCount; joint++) chainJoint(pose, body.anatomy, joint);
}
