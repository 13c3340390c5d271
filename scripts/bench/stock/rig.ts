import {
  AnimationClip,
  Bone,
  Matrix4,
  Quaternion,
  QuaternionKeyframeTrack,
  Skeleton,
  Vector3,
  VectorKeyframeTrack,
} from "three";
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

/** Makes skeletons of one build, which share their inverse bind matrices. */
export function skeletonMaker(anatomy: Anatomy): () => Skeleton {
  const inverses = JOINTS.map((_, joint) =>
    new Matrix4()
      .makeRotationFromQuaternion(new Quaternion().fromArray(anatomy.bindRotations, joint * 4))
      .setPosition(new Vector3().fromArray(anatomy.bindPositions, joint * 3))
      .invert(),
  );
  return () => new Skeleton(bonesOf(anatomy), inverses);
}
