// Recognises the humanoid in a skeleton that stands still, where a clip's would show its joints by moving.
import { Vector3 } from "three";
import { between } from "../../../../core/math/frames.ts";
import type { SourceSurface } from "../../../../formats/models/model.ts";
import type { SourceSkeleton } from "../../../../formats/motion/take.ts";
import type { Fail } from "../../../../rig/choose-limbs.ts";
import { JOINT, JOINTS, type JointName, SIDES, TWINS } from "../../../../rig/humanoid.ts";
import { type Rig, recognise } from "../../../../rig/recognise.ts";
import { lineage, restPose } from "../../../../rig/source.ts";
import { boneIn } from "../../../../rig/standing.ts";

/** How far the flesh of the feet lies ahead of the ankles, summed. */
function feetAhead(skeleton: SourceSkeleton, rig: Rig, surfaces: readonly SourceSurface[]): number {
  const [pose, place] = [restPose(skeleton), new Vector3()];
  const up = boneIn(pose, rig, JOINT.leftFoot, JOINT.leftUpperLeg);
  const ahead = boneIn(pose, rig, JOINT.rightUpperLeg, JOINT.leftUpperLeg).cross(up);
  const feet = SIDES.map(({ foot }) => rig.joints[foot]);
  const ankles = skeleton.parents.map((_, joint) => lineage(skeleton, joint).find((each) => feet.includes(each)));
  let sum = 0;
  for (const { positions, joints } of surfaces)
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      const ankle = ankles[joints[vertex * 4]];
      if (ankle !== undefined) sum += between(pose.positions[ankle], place.fromArray(positions, vertex * 3)).dot(ahead);
    }
  return sum;
}

export function findRig(
  skeleton: SourceSkeleton,
  surfaces: readonly SourceSurface[],
  given: Partial<Record<JointName, string>>,
  fail: Fail,
): Rig {
  const rig = recognise(skeleton, [restPose(skeleton)], given, fail);
  // Straight knees do not tell front from back, but shoes do.
  const open = rig.by !== "the file's own map" && !Object.keys(given).some((name) => /^(left|right)/.test(name));
  const backwards = open && feetAhead(skeleton, rig, surfaces) < 0;
  const joints = JOINTS.map((_, joint) => rig.joints[backwards ? TWINS[joint] : joint]);
  // A map that leaves out part of the spine must not have it filled from below.
  for (const joint of [JOINT.spine, JOINT.chest, JOINT.upperChest])
    if (lineage(skeleton, joints[joint - 1]).includes(joints[joint])) joints[joint] = joints[joint - 1];
  // A Biped's collarbones hang from its neck.
  const aboveHead = skeleton.parents[joints[JOINT.head]] ?? -1;
  if (joints[JOINT.neck] < 0 && !joints.includes(aboveHead)) joints[JOINT.neck] = aboveHead;
  return { ...rig, joints };
}
