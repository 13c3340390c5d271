import { upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { JOINT, JOINT_COUNT, type JointName } from "../../rig/humanoid.ts";
import { baseFile, rigFile } from "./base-mesh.ts";
import type { MeshFile } from "./package-files.ts";

const TRUNK = {
  hips: "spine05",
  spine: "spine04",
  chest: "spine02",
  upperChest: "spine01",
  neck: "neck01",
  head: "head",
};
const LIMBS = {
  Shoulder: "clavicle",
  UpperArm: "upperarm01",
  LowerArm: "lowerarm01",
  Hand: "wrist",
  UpperLeg: "upperleg01",
  LowerLeg: "lowerleg01",
  Foot: "foot",
  Toes: "toe3-1",
};

/** The bone of the data's 163 at whose head each humanoid joint lies. */
export const BONE_OF_JOINT = {
  ...TRUNK,
  ...Object.fromEntries(
    Object.entries(LIMBS).flatMap(([joint, bone]) => [
      [`left${joint}`, `${bone}.L`],
      [`right${joint}`, `${bone}.R`],
    ]),
  ),
} as Record<JointName, string>;

type Shares = [joint: number, share: number][];

/** A bone hands its weight to the nearest kept ancestor, but one that lies between two joints serves both. */
function sharesOf(bone: string): Shares {
  const sided = (name: keyof typeof LIMBS): number => JOINT[`${bone.endsWith(".L") ? "left" : "right"}${name}`];
  const halves = (a: number, b: number, second: number): Shares => [
    [a, 1 - second],
    [b, second],
  ];
  const twist = JOINT_COUNT + (bone.endsWith(".L") ? 0 : 1);
  if (bone.startsWith("toe")) return [[sided("Toes"), 1]];
  if (bone.startsWith("shoulder01")) return halves(sided("Shoulder"), twist, 0.3);
  if (bone.startsWith("upperarm01")) return halves(twist, sided("UpperArm"), 0.15);
  if (bone === "spine03") return halves(JOINT.spine, JOINT.chest, 0.3);
  if (bone === "neck03") return halves(JOINT.neck, JOINT.head, 0.5);
  const kept = Object.entries(BONE_OF_JOINT).find(([, name]) => name === bone);
  if (kept) return [[JOINT[kept[0] as JointName], 1]];
  const { parent } = rigFile().bones[bone];
  return parent ? sharesOf(parent) : [[JOINT.hips, 1]];
}

/** The bones that move a point, by name, with their weights. The file lists every bone twice. */
export function influencesOf(file: MeshFile, point: number): [bone: string, weight: number][] {
  const count = file.influencesPerVertex;
  return file.skinIndices
    .slice(point * count, (point + 1) * count)
    .map((index, k) => [baseFile().bones[index | 1].name, file.skinWeights[point * count + k]]);
}

/** Each point's skin joints, with their weights. */
export function foldWeights(file: MeshFile): Shares[] {
  const sharesFor = memo(sharesOf);
  return upTo(file.vertices.length / 3).map((point) => {
    const sums = new Map<number, number>();
    for (const [bone, weight] of influencesOf(file, point))
      for (const [joint, share] of sharesFor(bone)) sums.set(joint, (sums.get(joint) ?? 0) + weight * share);
    return [...sums].filter(([, weight]) => weight > 0);
  });
}
