import type { Anatomy } from "../../rig/anatomy.ts";
import { JOINT, JOINT_COUNT, PARENTS, SIDES } from "../../rig/humanoid.ts";
import { STATE } from "../state.ts";
import type { Pose } from "./skeleton.ts";

/** A hand, and what a coarse level adds to it, as a share of the height. */
const BEYOND_THE_WRIST = 0.16;

const spans = new Float64Array(JOINT_COUNT);

/** Nothing of a body can be further from its pelvis than what a joint reaches, with every bone to it in line. */
export function bodyRadius({ offsets, height, reaches, ownShape }: Anatomy): number {
  let radius = 0;
  const last = reaches ? JOINT_COUNT - 1 : JOINT.leftHand;
  for (let joint = 0; joint <= last; joint++) {
    const bone = Math.sqrt(offsets[joint * 3] ** 2 + offsets[joint * 3 + 1] ** 2 + offsets[joint * 3 + 2] ** 2);
    spans[joint] = bone + (joint === 0 ? 0 : spans[PARENTS[joint]]);
    if (reaches?.[joint]) radius = Math.max(radius, spans[joint] + reaches[joint]);
  }
  return ownShape ? radius : Math.max(radius, spans[JOINT.leftHand] + BEYOND_THE_WRIST * height);
}

/** Each sphere lies midway between two joints. Its radius is a share of the height, and leaves room for any build. */
const SPHERES: readonly (readonly [number, number, number])[] = [
  [JOINT.hips, JOINT.hips, 0.27],
  [JOINT.upperChest, JOINT.upperChest, 0.28],
  [JOINT.head, JOINT.head, 0.22],
  // A skirt hangs between the knees.
  [JOINT.leftLowerLeg, JOINT.rightLowerLeg, 0.17],
  ...SIDES.flatMap(({ lowerArm, hand, lowerLeg, foot }) =>
    [lowerArm, hand, lowerLeg, foot].map((joint) => [joint, joint, joint === hand ? 0.17 : 0.2] as const),
  ),
];

/** Calls `visit` with spheres, in the agent's own frame, that between them hold the whole posed mesh. */
export function visitBounds(
  { positions }: Pose,
  { height, reaches, ownShape }: Anatomy,
  visit: (x: number, y: number, z: number, radius: number) => void,
): void {
  for (let joint = 0; reaches && joint < JOINT_COUNT; joint++)
    if (reaches[joint] > 0)
      visit(positions[joint * 3], positions[joint * 3 + 1], positions[joint * 3 + 2], reaches[joint]);
  if (ownShape) return;
  for (const [a, b, radius] of SPHERES)
    visit(
      (positions[a * 3] + positions[b * 3]) / 2,
      (positions[a * 3 + 1] + positions[b * 3 + 1]) / 2,
      (positions[a * 3 + 2] + positions[b * 3 + 2]) / 2,
      radius * height,
    );
}

/** Writes where a state's pelvis is, in the space of its place. */
export function pelvisOf(out: Float64Array, state: Float32Array, at: number): void {
  const sine = Math.sin(state[at + STATE.heading]);
  const cosine = Math.cos(state[at + STATE.heading]);
  const pelvis = at + STATE.pelvis;
  out[0] = state[at] + state[pelvis] * cosine + state[pelvis + 2] * sine;
  out[1] = state[at + 1] + state[pelvis + 1];
  out[2] = state[at + 2] - state[pelvis] * sine + state[pelvis + 2] * cosine;
}
