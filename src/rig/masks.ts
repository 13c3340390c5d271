import { JOINT, JOINTS, type JointName } from "./humanoid.ts";

const matching = (pattern: RegExp): JointName[] => JOINTS.filter((joint) => pattern.test(joint));

const GROUPS = {
  all: [...JOINTS],
  upperBody: matching(/spine|hest|neck|head|Shoulder|Arm|Hand/),
  trunk: matching(/spine|hest/),
  headAndNeck: matching(/neck|head/),
  arms: matching(/Shoulder|Arm|Hand/),
  leftArm: matching(/left(Shoulder|.*Arm|Hand)/),
  rightArm: matching(/right(Shoulder|.*Arm|Hand)/),
} as const;

export const MASK_NAMES = [...(Object.keys(GROUPS) as (keyof typeof GROUPS)[]), ...JOINTS] as const;
export type MaskName = (typeof MASK_NAMES)[number];

/** A bit for each joint that the names cover. 22 bits are exact in a 32-bit float. */
export function maskBits(names: readonly MaskName[]): number {
  const joints = names.flatMap((name) => (name in GROUPS ? GROUPS[name as keyof typeof GROUPS] : [name as JointName]));
  return joints.reduce((bits, joint) => bits | (1 << JOINT[joint]), 0);
}
