import { Box3, Matrix4, Vector3 } from "three";
import { upTo } from "../../core/math/scalar.ts";
import type { BakedMotion } from "./baked-motion.ts";
import { poseJoints, rigJoints } from "./joints.ts";

/** As shares of the height: the flesh around the joints, and the skull above the head's. */
const FLESH = 0.04;
const SKULL = 0.08;

/** A box around the body at each key, in the agent's own frame. Hair and props may reach outside it. */
export function computeBounds(motion: BakedMotion): Box3[] {
  const { height, chassis } = motion.animated.body.anatomy;
  const joints = rigJoints(motion);
  return upTo(motion.present.length).map((key) => {
    if (chassis) {
      const [{ place, turn }] = poseJoints(joints, key);
      const body = new Box3().setFromCenterAndSize(new Vector3(), new Vector3(chassis.width, height, chassis.length));
      return body.applyMatrix4(new Matrix4().makeRotationFromQuaternion(turn).setPosition(place));
    }
    const box = new Box3().setFromPoints(poseJoints(joints, key).map(({ place }) => place));
    box.expandByScalar(FLESH * height).max.y += SKULL * height;
    return box;
  });
}
