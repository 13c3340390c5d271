import type { Anatomy } from "../../rig/anatomy.ts";
import { JOINT, SIDES } from "../../rig/humanoid.ts";
import type { Pose } from "./skeleton.ts";

const TO_THE_WRIST = [
  JOINT.hips,
  JOINT.spine,
  JOINT.chest,
  JOINT.upperChest,
  JOINT.leftShoulder,
  JOINT.leftUpperArm,
  JOINT.leftLowerArm,
  JOINT.leftHand,
];
/** A hand, and what a coarse level adds to it, as a share of the height. */
const BEYOND_THE_WRIST = 0.16;

/** Nothing of a body can be further from its pelvis than the tips of its fingers, with every bone in line. */
export function bodyRadius({ offsets, height }: Anatomy): number {
  let radius = BEYOND_THE_WRIST * height;
  for (const joint of TO_THE_WRIST)
    radius += Math.sqrt(offsets[joint * 3] ** 2 + offsets[joint * 3 + 1] ** 2 + offsets[joint * 3 + 2] ** 2);
  return radius;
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
  { height }: Anatomy,
  visit: (x: number, y: number, z: number, radius: number) => void,
): void {
  for (const [a, b, radius] of SPHERES)
    visit(
      (positions[a * 3] + positions[b * 3]) / 2,
      (positions[a * 3 + 1] + positions[b * 3 + 1]) / 2,
      (positions[a * 3 + 2] + positions[b * 3 + 2]) / 2,
      radius * height,
    );
}
