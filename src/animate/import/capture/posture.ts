// Shares out rotations that rigs put on different joints, so that any rig's motion suits the humanoid's skin.
import type { Quaternion } from "three";
import { turnAbout, turned, unturned, X, Y, Z } from "../../../core/math/frames.ts";
import { DEGREE, smoothstep, unwrapAngle } from "../../../core/math/scalar.ts";
import { JOINT, type JointName, SIDES } from "../../../rig/humanoid.ts";

const SHRUG_DEGREES = 30;

/** Changes world rotations in place. No bone changes its direction but the collarbones and the neck. */
export function settlePosture(rotations: Quaternion[]): void {
  const chest = rotations[JOINT.upperChest];
  // Rigs disagree on where the neck starts and how it leans, far more than on where the head looks.
  rotations[JOINT.neck].slerp(chest.clone().slerp(rotations[JOINT.head], 0.55), 0.75);
  for (const { shoulder, upperArm, lowerArm, hand, sign } of SIDES) {
    // Many rigs never move the collarbone, but an arm cannot rise past level without it.
    const raised = unturned(turned(X, rotations[upperArm]), chest).dot(Y) * sign;
    const shrug = turnAbout(Z, sign * SHRUG_DEGREES * DEGREE * smoothstep(-0.7, 1, raised));
    rotations[shoulder] = chest.clone().multiply(shrug).slerp(rotations[shoulder], 0.35);

    // With no twist joints, skin pinches least when the elbow and the wrist share the hand's turn.
    const wrist = rotations[lowerArm].clone().invert().multiply(rotations[hand]);
    const twist = unwrapAngle(2 * Math.atan2(wrist.x, wrist.w), 0);
    rotations[lowerArm].multiply(turnAbout(X, 0.62 * Math.sin(twist)));
  }
}

/** Turns bones about their own lengths, in place. A knee is a hinge, so the shin goes round with its thigh. */
export function rollBones(rotations: Quaternion[], rolls: Partial<Record<JointName, number>>): void {
  for (const [name, degrees] of Object.entries(rolls)) {
    const joint = JOINT[name as JointName];
    const isArm = joint >= JOINT.leftShoulder && joint < JOINT.leftUpperLeg;
    const turn = turnAbout(turned(isArm ? X : Y, rotations[joint]), degrees * DEGREE);
    rotations[joint].premultiply(turn);
    if (joint >= JOINT.leftUpperLeg) rotations[joint + 1].premultiply(turn);
  }
}
