// Hands each of a file's joints, and so its weights, to the humanoid joint that it moves with.
import { Line3, Vector3 } from "three";
import { clamp, smoothstep, upTo } from "../../../../core/math/scalar.ts";
import type { SourceSkeleton } from "../../../../formats/motion/take.ts";
import { JOINT, JOINT_COUNT, PARENTS, SIDES } from "../../../../rig/humanoid.ts";
import type { Rig } from "../../../../rig/recognition/recognise.ts";
import { lineage } from "../../../../rig/source.ts";
import { helperOf, SKIN_JOINTS } from "../../../../rig/twist.ts";
import type { Driver } from "../../model-types.ts";
import type { Soup } from "../soup.ts";

const isUpperArm = (joint: number): boolean => joint === JOINT.leftUpperArm || joint === JOINT.rightUpperArm;

export function driversOf(skeleton: SourceSkeleton, { joints }: Rig, places: readonly Vector3[]): Driver[] {
  // Where a short spine gives one joint several roles, it turns all above it, as the last of them does.
  const roleOf = (source: number): number => (source === joints[JOINT.hips] ? JOINT.hips : joints.lastIndexOf(source));
  const present = upTo(JOINT_COUNT).filter((joint) => joints[joint] >= 0);
  const boneOf = (joint: number): Line3 => {
    const next = present.find((child) => PARENTS[child] === joint) ?? joint;
    return new Line3(places[joints[joint]], places[joints[next]]);
  };
  const distanceTo = (joint: number, place: Vector3): number => {
    const bone = boneOf(joint);
    return place.distanceTo(bone.distance() > 0 ? bone.closestPointToPoint(place, true, new Vector3()) : bone.start);
  };
  const aboveHips = lineage(skeleton, joints[JOINT.hips]);
  const hosts = places.map((place, source) => {
    if (aboveHips.includes(source)) return JOINT.hips;
    const owner = lineage(skeleton, source).findLast((each) => joints.includes(each));
    if (owner !== undefined) return roleOf(owner);
    // An animator's control hangs from the root, and lies on what it moves.
    return present.reduce((best, joint) => (distanceTo(joint, place) <= distanceTo(best, place) ? joint : best));
  });
  return hosts.map((joint, source) => {
    if (helperOf(joint) < 0) return { joint, twist: 0 };
    const [bone, line] = [boneOf(joint), lineage(skeleton, joints[joint + 1])];
    const chain = line.slice(line.indexOf(joints[joint]), -1);
    const beside =
      lineage(skeleton, source).slice(0, -1).includes(joints[joint]) &&
      distanceTo(joint, places[source]) < 0.1 * bone.distance();
    if (!beside && !(chain.length > 1 && chain.includes(source))) return { joint, twist: 0 };
    // Twist grows from none at a bone's top to all at its end. Joints in the chain share it out evenly.
    const along = chain.includes(source)
      ? chain.indexOf(source) / (chain.length - 1)
      : clamp(bone.closestPointToPointParameter(places[source], true), 0, 1);
    return { joint, twist: isUpperArm(joint) ? 1 - along : along };
  });
}

/** Writes the four heaviest of the weights as bytes that sum to 255, heaviest first. */
export function packWeights(
  joints: Uint8Array | Uint16Array,
  weights: Uint8Array,
  vertex: number,
  held: readonly (readonly [joint: number, weight: number])[],
): void {
  const four = held.toSorted((a, b) => b[1] - a[1]).slice(0, 4);
  const total = four.reduce((sum, [, weight]) => sum + weight, 0);
  const bytes = four.map(([, weight]) => Math.floor((255 * weight) / total));
  bytes[0] += 255 - bytes.reduce((sum, byte) => sum + byte, 0);
  weights.set(bytes, vertex * 4);
  joints.set(
    four.map(([joint], k) => (bytes[k] > 0 ? joint : 0)),
    vertex * 4,
  );
}

export interface Skin {
  readonly joints: Uint8Array;
  readonly weights: Uint8Array;
}

/** A soup's weights on `SKIN_JOINTS`. An upper arm with no twist joint is given one, or a raised arm would wring it. */
export function skinOf(soup: Soup, drivers: readonly Driver[], rig: Rig, places: readonly Vector3[]): Skin {
  const stiff = SIDES.map(({ upperArm }) => upperArm).filter(
    (arm) => !drivers.some(({ joint, twist }) => joint === arm && twist > 0),
  );
  const addedTwist = (arm: number, vertex: number): number => {
    const bone = new Line3(places[rig.joints[arm]], places[rig.joints[arm + 1]]);
    return smoothstep(
      0.8,
      0.1,
      bone.closestPointToPointParameter(new Vector3().fromArray(soup.positions, vertex * 3), false),
    );
  };
  const [joints, weights] = [new Uint8Array(soup.joints.length), new Uint8Array(soup.joints.length)];
  const sums = new Float64Array(SKIN_JOINTS.length);
  for (let vertex = 0; vertex * 4 < joints.length; vertex++) {
    sums.fill(0);
    for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
      const { joint, twist: own } = drivers[soup.joints[at]];
      const twist = stiff.includes(joint) ? addedTwist(joint, vertex) : own;
      sums[joint] += soup.weights[at] * (1 - twist);
      if (twist > 0) sums[helperOf(joint)] += soup.weights[at] * twist;
    }
    const held: [number, number][] = [];
    for (let joint = 0; joint < sums.length; joint++) if (sums[joint] > 0) held.push([joint, sums[joint]]);
    packWeights(joints, weights, vertex, held.length > 0 ? held : [[JOINT.hips, 1]]);
  }
  return { joints, weights };
}
