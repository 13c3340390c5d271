import { AnimationClip, Bone, QuaternionKeyframeTrack, VectorKeyframeTrack } from "three";
import type { Anatomy } from "../../../src/rig/anatomy.ts";
import { JOINTS, PARENTS } from "../../../src/rig/humanoid.ts";
import type { StockWalk } from "./scene.ts";

export function bonesOf({ offsets }: Anatomy): Bone[] {
  const bones = JOINTS.map((name) => Object.assign(new Bone(), { name }));
  bones.forEach((bone, joint) => {
    bone.position.fromArray(offsets, joint * 3);
    bones[PARENTS[joint]]?.add(bone);
  });
  return bones;
}

export function clipOf({ times, hips, rotations }: StockWalk): AnimationClip {
  const turns = JOINTS.map((name, joint) => new QuaternionKeyframeTrack(`${name}.quaternion`, times, rotations[joint]));
  return new AnimationClip("walk", -1, [new VectorKeyframeTrack("hips.position", times, hips), ...turns]);
}
