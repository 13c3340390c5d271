// The skeleton that stands between all clips and all bodies. With no rotations it is a T-pose that faces +Z, with
// the left side at +X, palms down and feet flat; every joint's axes are then the world's.

export const JOINTS = [
  "hips",
  "spine",
  "chest",
  "upperChest",
  "neck",
  "head",
  "leftShoulder",
  "leftUpperArm",
  "leftLowerArm",
  "leftHand",
  "rightShoulder",
  "rightUpperArm",
  "rightLowerArm",
  "rightHand",
  "leftUpperLeg",
  "leftLowerLeg",
  "leftFoot",
  "leftToes",
  "rightUpperLeg",
  "rightLowerLeg",
  "rightFoot",
  "rightToes",
] as const;

export type JointName = (typeof JOINTS)[number];
export const JOINT_COUNT: number = JOINTS.length;

/** Each joint's index, by name. */
export const JOINT = Object.fromEntries(JOINTS.map((name, index) => [name, index])) as Record<JointName, number>;

/** Parents come before their children. */
export const PARENTS: Int8Array = Int8Array.of(
  -1,
  0,
  1,
  2,
  3,
  4,
  3,
  6,
  7,
  8,
  3,
  10,
  11,
  12,
  0,
  14,
  15,
  16,
  0,
  18,
  19,
  20,
);

export interface Side {
  readonly name: "left" | "right";
  /** The side's direction along X. */
  readonly sign: number;
  readonly shoulder: number;
  readonly upperArm: number;
  readonly lowerArm: number;
  readonly hand: number;
  readonly upperLeg: number;
  readonly lowerLeg: number;
  readonly foot: number;
  readonly toes: number;
}

export const SIDES: readonly Side[] = (["left", "right"] as const).map((name) => ({
  name,
  sign: name === "left" ? 1 : -1,
  shoulder: JOINT[`${name}Shoulder`],
  upperArm: JOINT[`${name}UpperArm`],
  lowerArm: JOINT[`${name}LowerArm`],
  hand: JOINT[`${name}Hand`],
  upperLeg: JOINT[`${name}UpperLeg`],
  lowerLeg: JOINT[`${name}LowerLeg`],
  foot: JOINT[`${name}Foot`],
  toes: JOINT[`${name}Toes`],
}));

/** Each joint's twin on the other side; itself for the trunk. */
export const TWINS: readonly number[] = JOINTS.map(
  (name) => JOINT[name.replace(/^(left|right)/, (side) => (side === "left" ? "right" : "left")) as JointName],
);

/** Thigh plus shin of the adult whom clips are taken to be made for, unless a clip's units are stated. */
export const USUAL_LEG_METRES = 0.85;
