import { Quaternion, Vector3 } from "three";
import { turnAbout, turned, X, Y, Z } from "../../core/math/frames.ts";
import { clamp, DEGREE, smoothstep } from "../../core/math/scalar.ts";
import { JOINT } from "../../rig/humanoid.ts";

/** The share of the turn that has been made by each joint from the hips to the head. */
const SHARES = [0, 0.05, 0.15, 0.27, 0.6, 1];
const WIDEST = 85 * DEGREE;
const STEEPEST = 45 * DEGREE;

/** From 0 to 1. People give up on what is behind them, or too near to see. */
export function interestIn(direction: Vector3): number {
  const yaw = Math.atan2(direction.x, direction.z);
  return smoothstep(150 * DEGREE, 95 * DEGREE, Math.abs(yaw)) * smoothstep(0.1, 0.5, direction.length());
}

/** Turns spine, neck and head towards a direction in the agent's own frame. */
export function lookTowards(local: Float64Array, direction: Vector3): void {
  const world: Quaternion[] = [];
  for (let joint = 0; joint <= JOINT.head; joint++)
    world.push(new Quaternion().fromArray(local, joint * 4).premultiply(world[joint - 1] ?? new Quaternion()));
  const yaw = Math.atan2(direction.x, direction.z);
  const pitch = Math.atan2(-direction.y, Math.hypot(direction.x, direction.z));
  const interest = interestIn(direction);
  const wanted = turned(
    Z,
    turnAbout(Y, clamp(yaw, -WIDEST, WIDEST)).multiply(turnAbout(X, clamp(pitch, -STEEPEST, STEEPEST))),
  );
  const turn = new Quaternion().setFromUnitVectors(turned(Z, world[JOINT.head]), new Vector3().copy(wanted));
  for (let joint = 1; joint <= JOINT.head; joint++) {
    world[joint].premultiply(new Quaternion().slerp(turn, SHARES[joint] * interest));
    world[joint - 1]
      .clone()
      .invert()
      .multiply(world[joint])
      .toArray(local, joint * 4);
  }
}
