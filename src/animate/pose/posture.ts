// How a body makes room for its neighbours: it turns its shoulders, and keeps its arms in.
import { invert, multiply, setTurn } from "../../core/math/quat.ts";
import { lerp, smoothstep, softMax } from "../../core/math/scalar.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import type { Arm } from "../../rig/rig.ts";
import { STATE } from "../state.ts";
import { ARM_GOAL, bendArm } from "./arms.ts";
import { locatePalm } from "./reach.ts";
import type { Pose } from "./skeleton.ts";

/** The share of a twist that the hips make, and the share of it that the head takes back. */
const TWIST = { hips: 0.35, head: 0.85 };
/** In arm lengths: from a palm to the fingertips, the thickness of an elbow, and the distance over which a limit eases in. */
const FINGERS = 0.14;
const ELBOW = 0.08;
const EASING = 0.12;

const turn = new Float64Array(4);
const palm = new Float64Array(3);
const goal = new Float64Array(ARM_GOAL.size);

export function twistTrunk({ rig: { spine, neck }, local, jointCount }: Pose, state: Float32Array, at: number): void {
  const twist = state[at + STATE.twist];
  const below = twist === 0 ? 0 : spine.indexOf(neck);
  for (let link = 0; below > 1 && link < spine.length && spine[link] < jointCount; link++) {
    const share = link < below ? (1 - TWIST.hips) / (below - 1) : -TWIST.head / (spine.length - below);
    setTurn(turn, 0, 1, twist * (link === 0 ? TWIST.hips : share));
    multiply(local, spine[link] * 4, turn, 0, local, spine[link] * 4);
  }
}

/** Moves the goal along its line from the shoulder, so that no elbow is straightened, and a raised one is not bent. */
function keepExtension({ positions }: Pose, { upperArm, hand }: Arm, raised: number): void {
  let had = 0;
  let wanted = 1e-9;
  for (let axis = 0; axis < 3; axis++) {
    had += (positions[hand * 3 + axis] - positions[upperArm * 3 + axis]) ** 2;
    wanted += (goal[axis] - positions[upperArm * 3 + axis]) ** 2;
  }
  const ratio = Math.sqrt(had / wanted);
  const share = lerp(Math.min(1, ratio), ratio, raised * raised);
  for (let axis = 0; axis < 3; axis++) goal[axis] = lerp(positions[upperArm * 3 + axis], goal[axis], share);
}

/** Keeps a posed arm within the room that the state leaves it. A raised one goes higher, and any other folds. */
export function giveWay(pose: Pose, anatomy: Anatomy, index: number, state: Float32Array, at: number): void {
  const arm = pose.rig.arms[index];
  const { upperArm, lowerArm, hand, sign } = arm;
  const beside = state[at + STATE.crowding + (sign > 0 ? 0 : 1)];
  const ahead = state[at + STATE.crowding + 2];
  if (beside + ahead === 0 || anatomy.laden?.[index] || anatomy.carries?.[index]) return;
  const { positions } = pose;
  const length = anatomy.arm;
  const easing = EASING * length;
  // However little room there is, an arm can hang beside the body, and a hand can be held before the chest.
  const widest = Math.max(1 / (beside + 1e-6), sign * positions[upperArm * 3] + 0.22 * length);
  const furthest = Math.max(1 / (ahead + 1e-6), positions[upperArm * 3 + 2] + 0.6 * length);
  locatePalm(palm, pose, anatomy, arm);
  const raised = smoothstep(0, 0.4, (palm[1] - positions[upperArm * 3 + 1]) / length);
  const hanging = smoothstep(-0.6, -0.9, (palm[1] - positions[upperArm * 3 + 1]) / length);
  const elbow = softMax(0, sign * positions[lowerArm * 3] + ELBOW * length - widest, easing);
  const wide = raised * elbow + softMax(0, sign * palm[0] + (1 - hanging) * FINGERS * length * 0.5 - widest, easing);
  // Over a neighbour's head there is room ahead.
  const overhead = smoothstep(0.6, 0.95, (palm[1] - positions[upperArm * 3 + 1]) / length);
  const far = (1 - overhead) * softMax(0, palm[2] + FINGERS * length - furthest, easing);
  if (wide + far + elbow === 0) return;
  goal[0] = positions[hand * 3] - sign * wide;
  goal[1] = positions[hand * 3 + 1] + (0.45 * raised - 0.3 * hanging) * wide + 0.5 * (1 - hanging) * far;
  goal[2] = positions[hand * 3 + 2] - far + 0.5 * (1 - raised) * (1 - hanging) * wide;
  const tuck = (1 - 0.7 * overhead) * Math.min(0.25 * length, 1.5 * elbow + 0.5 * far);
  goal[ARM_GOAL.elbow] = -0.5 * sign * Math.min(tuck, 0.15 * length);
  goal[ARM_GOAL.elbow + 1] = -tuck;
  goal[ARM_GOAL.elbow + 2] = tuck * (1.5 * raised - 0.5);
  keepExtension(pose, arm, raised);
  bendArm(pose, anatomy, arm, goal);
  // Clearing the trunk comes next, and chains the forearm again.
  invert(turn, 0, pose.rotations, upperArm * 4);
  multiply(pose.local, lowerArm * 4, turn, 0, pose.rotations, lowerArm * 4);
}
