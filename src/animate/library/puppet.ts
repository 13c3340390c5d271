// The figure that built-in clips are performed on: an average adult, posed by angles and by reaching for places.
import { Quaternion, Vector3 } from "three";
import { aligning, between, turnAbout, turned, X, Y, Z } from "../../core/math/frames.ts";
import { clamp, DEGREE, upTo } from "../../core/math/scalar.ts";
import type { Take } from "../../formats/motion/take.ts";
import { JOINT, JOINTS, type JointName, PARENTS, SIDES, type Side, USUAL_LEG_METRES } from "../../rig/humanoid.ts";
import { USUAL_FOOT } from "../import/baking/foot-tracks.ts";
import { locateAnkle } from "../pose/foot-roll.ts";
import { rotationOf } from "../retargeting.ts";

export type Triple = readonly [number, number, number];

const THIGH = 0.43;
const SHIN: number = USUAL_LEG_METRES - THIGH;
const ANKLE_HEIGHT: number = USUAL_FOOT.ankleY * USUAL_LEG_METRES;
const HIP_HALF_WIDTH = 0.1;
/** The height of the pelvis over knees that are soft but not bent. */
export const STANDING_HEIGHT: number = ANKLE_HEIGHT + USUAL_LEG_METRES * 0.993;

const TRUNK: Partial<Record<JointName, Triple>> = {
  hips: [0, ANKLE_HEIGHT + USUAL_LEG_METRES, 0],
  spine: [0, 0.11, 0],
  chest: [0, 0.14, 0],
  upperChest: [0, 0.13, 0],
  neck: [0, 0.17, 0],
  head: [0, 0.1, 0.02],
};
const LEFT_LIMBS: Record<string, Triple> = {
  Shoulder: [0.03, 0.1, 0],
  UpperArm: [0.15, -0.01, 0],
  LowerArm: [0.26, 0, 0],
  Hand: [0.245, 0, 0],
  UpperLeg: [HIP_HALF_WIDTH, 0, 0],
  LowerLeg: [0, -THIGH, 0],
  Foot: [0, -SHIN, 0],
  Toes: [0, -0.055, 0.132],
};
const TIPS: Record<string, Triple> = { head: [0, 0.14, 0], Hand: [0.17, 0, 0], Toes: [0, 0, 0.08] };

function offsetIn(table: Record<string, Triple | undefined>, name: string): Vector3 | undefined {
  const offset = table[name.replace(/^(left|right)/, "")];
  return offset && new Vector3(name.startsWith("right") ? -offset[0] : offset[0], offset[1], offset[2]);
}
const OFFSETS = JOINTS.map((name) => offsetIn({ ...TRUNK, ...LEFT_LIMBS }, name) as Vector3);

/** Where the ankle is, from its footprint. */
export function ankleOver(tilt: Quaternion): Vector3 {
  const offset = new Float64Array(3);
  locateAnkle(offset, 0, Float64Array.from(tilt.toArray()), 0, USUAL_FOOT);
  return new Vector3().fromArray(offset).multiplyScalar(USUAL_LEG_METRES);
}

/** Angles and places are given for the left side, and mirrored for the right. Pose the trunk before the limbs. */
export class Puppet {
  readonly pelvis: Vector3 = new Vector3(0, STANDING_HEIGHT, 0);
  readonly local: Quaternion[] = JOINTS.map(() => new Quaternion());

  world(joint: number): Quaternion {
    return joint === 0 ? this.local[0].clone() : this.world(PARENTS[joint]).multiply(this.local[joint]);
  }

  place(joint: number): Vector3 {
    return joint === 0
      ? this.pelvis.clone()
      : this.place(PARENTS[joint]).add(turned(OFFSETS[joint], this.world(PARENTS[joint])));
  }

  /** Degrees: bending forwards, turning to the left, and tilting to the right. */
  turn(name: JointName, degrees: Triple): void {
    this.local[JOINT[name]].premultiply(rotationOf(degrees));
  }

  /** Spreads a bend over the three joints of the spine. */
  bend([x, y, z]: Triple): void {
    for (const name of ["spine", "chest", "upperChest"] as const) this.turn(name, [x / 3, y / 3, z / 3]);
  }

  /** Points the head that way in the world, whatever the trunk does. */
  look(degrees: Triple): void {
    this.setWorld(JOINT.neck, this.world(JOINT.upperChest).slerp(rotationOf(degrees), 0.5));
    this.setWorld(JOINT.head, rotationOf(degrees));
  }

  setWorld(joint: number, rotation: Quaternion): void {
    this.local[joint] = this.world(PARENTS[joint]).invert().multiply(rotation);
  }

  /** An arm by its angles from hanging: forwards, outwards, turned in, and bent at the elbow. */
  hang(side: Side, forwards: number, outwards: number, inwards: number, elbow: number): void {
    const { sign } = side;
    this.local[side.upperArm] = turnAbout(X, -forwards * DEGREE)
      .multiply(turnAbout(Z, sign * (outwards - 90) * DEGREE))
      .multiply(turnAbout(X, inwards * DEGREE));
    this.local[side.lowerArm] = turnAbout(Y, -sign * elbow * DEGREE);
    this.local[side.hand] = rotationOf([8, 0, -sign * 6]);
  }

  private reach(upper: number, along: Vector3, hinge: Vector3, target: Vector3, pole: Vector3): void {
    const first = OFFSETS[upper + 1].length();
    const second = OFFSETS[upper + 2].length();
    const line = between(this.place(upper), target);
    const distance = clamp(line.length(), 0.2 * first, (first + second) * 0.9995);
    const axis = pole.clone().cross(line).normalize();
    const opening = Math.acos((first ** 2 + distance ** 2 - second ** 2) / (2 * first * distance));
    this.setWorld(upper, aligning(along, hinge, turned(line, turnAbout(axis, -opening)), axis));
    this.local[upper + 1] = turnAbout(
      hinge,
      Math.acos((distance ** 2 - first ** 2 - second ** 2) / (2 * first * second)),
    );
  }

  /** Puts the ankle at a place, with the foot turned that way. The knee points where `facing` does. */
  step(side: Side, ankle: Vector3, facing: Quaternion, tilt: Quaternion): void {
    this.reach(side.upperLeg, Y.clone().negate(), X, ankle, turned(new Vector3(0, 0.4, 1), facing));
    this.setWorld(side.foot, facing.clone().multiply(tilt));
  }

  /** Puts a flat foot's ankle over that place on the floor. */
  stand(side: Side, x: number, z: number, toeOut: number, lift = 0): void {
    const ankle = new Vector3(side.sign * x, ANKLE_HEIGHT + lift, z);
    this.step(side, ankle, turnAbout(Y, side.sign * toeOut * DEGREE), new Quaternion());
  }

  /** Puts the wrist at a place measured from the upper chest. The elbow, fingers and palm point as given. */
  hold(side: Side, wrist: Triple, elbow: Triple, fingers: Triple, palm: Triple): void {
    const chest = this.world(JOINT.upperChest);
    const own = ([x, y, z]: Triple): Vector3 => turned(new Vector3(side.sign * x, y, z), chest);
    this.poseArm(side, own(wrist).add(this.place(JOINT.upperChest)), own(elbow), own(fingers), own(palm));
  }

  /** The same in the world, with the wrist measured from the floor, so that the hand stays as the trunk moves. */
  holdInWorld(side: Side, wrist: Triple, elbow: Triple, fingers: Triple, palm: Triple): void {
    const own = ([x, y, z]: Triple): Vector3 => new Vector3(side.sign * x, y, z);
    this.poseArm(side, own(wrist), own(elbow), own(fingers), own(palm));
  }

  private poseArm(side: Side, wrist: Vector3, elbow: Vector3, fingers: Vector3, palm: Vector3): void {
    const out = X.clone().multiplyScalar(side.sign);
    this.reach(side.upperArm, out, out.clone().cross(Z), wrist, elbow);
    this.setWorld(side.hand, aligning(out, Y.clone().negate(), fingers, palm));
  }
}

export const [LEFT, RIGHT] = SIDES;

export interface Performance {
  readonly seconds: number;
  /** Poses the puppet at that fraction of the clip. A loop is the same at 0 and at 1. */
  pose(puppet: Puppet, fraction: number): void;
}

/** Records a performance as a motion file would hold it, in centimetres. */
export function recordPerformance(name: string, { seconds, pose }: Performance, fps = 60): Take {
  const nodes = JOINTS.flatMap((joint, index) => {
    const tip = offsetIn(TIPS, joint);
    const own = {
      name: joint as string,
      joint: index,
      parent: JOINTS[PARENTS[index]] as string,
      offset: OFFSETS[index],
    };
    return tip ? [own, { name: `${joint} end`, joint: -1, parent: joint, offset: tip }] : [own];
  });
  const frames = Math.round(seconds * fps);
  const puppets = upTo(frames + 1).map((frame) => {
    const puppet = new Puppet();
    pose(puppet, frame / frames);
    return puppet;
  });
  const centimetres = (vector: Vector3): number[] => vector.clone().multiplyScalar(100).toArray();
  return {
    name,
    skeleton: {
      names: nodes.map((node) => node.name),
      parents: nodes.map(({ parent }) => nodes.findIndex((node) => node.name === parent)),
      translations: Float32Array.from(nodes.flatMap(({ offset }) => centimetres(offset))),
      rotations: Float32Array.from(nodes.flatMap(() => [0, 0, 0, 1])),
    },
    frameCount: frames + 1,
    fps,
    translations: Float32Array.from(
      puppets.flatMap((puppet) =>
        nodes.flatMap(({ joint, offset }) => centimetres(joint === 0 ? puppet.pelvis : offset)),
      ),
    ),
    rotations: Float32Array.from(
      puppets.flatMap((puppet) =>
        nodes.flatMap(({ joint }) => (joint < 0 ? [0, 0, 0, 1] : puppet.local[joint].toArray())),
      ),
    ),
    restIsPlaced: true,
  };
}
