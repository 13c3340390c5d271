// The up axis and the units. Files state them wrongly or not at all, so both are read from the performer.
import type { Vector3 } from "three";
import { between, turned } from "../../../core/math/frames.ts";
import { DEGREE, mean } from "../../../core/math/scalar.ts";
import { memo } from "../../../core/memo.ts";
import { SIDES, USUAL_LEG_METRES } from "../../../rig/humanoid.ts";
import type { JointMap } from "../../../rig/recognition/recognise.ts";
import { AXES, midpointIn } from "../../../rig/recognition/standing.ts";
import type { WorldPose } from "../../../rig/source.ts";
import type { ImportOptions } from "../../../shot/schema/motion.ts";
import type { Findings } from "../findings.ts";

const METRES_PER: Readonly<Record<string, number>> = {
  m: 1,
  cm: 0.01,
  mm: 0.001,
  dm: 0.1,
  in: 0.0254,
  ft: 0.3048,
};

const LEVEL_SOLE = 20 * DEGREE;
/** The lowest joint's distance from a floor, as a share of that from the feet to the shoulders. */
const TOUCHING = 0.12;
const ROUGHLY_TOUCHING = 0.25;
/** A share of the poses. */
const SOMETIMES = 0.05;

const feetToShoulders = (pose: WorldPose, jointMap: JointMap): Vector3 =>
  between(midpointIn(pose, jointMap, "foot"), midpointIn(pose, jointMap, "upperArm"));

const sizeIn = (pose: WorldPose, jointMap: JointMap): number => feetToShoulders(pose, jointMap).length();

/** The poses in which the body points that way. */
const posesAlong = (poses: readonly WorldPose[], jointMap: JointMap, up: string): WorldPose[] =>
  poses.filter((pose) => feetToShoulders(pose, jointMap).normalize().dot(AXES[up]) > 0.85);

/** Whether the performer is mostly above the plane through the origin that faces that way, and touching it. */
function isOnFloor(poses: readonly WorldPose[], jointMap: JointMap, up: string, touching = TOUCHING): boolean {
  const resting = poses.filter((pose) => {
    const size = sizeIn(pose, jointMap);
    const heights = jointMap.joints.flatMap((joint) => (joint < 0 ? [] : pose.positions[joint].dot(AXES[up])));
    return Math.abs(Math.min(...heights)) < touching * size && heights[0] > 0.04 * size;
  });
  return resting.length > 0.7 * poses.length;
}

/** A rest pose in which someone stands, and the way that is up in it. */
export interface StandingRest {
  readonly pose: WorldPose;
  readonly up: Vector3;
  /** Whether it is placed in the same world as the motion. */
  readonly isPlaced: boolean;
}

/** Whether a sole mostly faces along that axis as it does at rest. The feet of someone who lies droop and roll out. */
function hasLevelSole(poses: readonly WorldPose[], jointMap: JointMap, rest: StandingRest, up: string): boolean {
  const level = poses.filter(({ rotations }) =>
    SIDES.some(({ foot }) => {
      const joint = jointMap.joints[foot];
      const turn = rotations[joint].clone().multiply(rest.pose.rotations[joint].clone().invert());
      return turned(rest.up, turn).angleTo(AXES[up]) < LEVEL_SOLE;
    }),
  );
  return level.length > 0.5 * poses.length;
}

/**
 * Whether nobody could be standing along that axis, either on a floor or about the origin: the hips are under the floor,
 * or the feet go further up or down than the body is long.
 */
function cannotStand(poses: readonly WorldPose[], jointMap: JointMap, up: string): boolean {
  const size = mean(poses.map((pose) => sizeIn(pose, jointMap)));
  const feet = poses.map((pose) => midpointIn(pose, jointMap, "foot").dot(AXES[up]));
  const hips = poses.map((pose) => pose.positions[jointMap.joints[0]].dot(AXES[up]));
  return mean(hips) < -0.3 * size || Math.max(...feet) - Math.min(...feet) > size;
}

const eitherWay = (standing: string, lying: string, taken: string): string =>
  `The performer stands with ${standing} up or lies with ${lying} up, and ${taken} is taken. Set \`up\` if that is wrong.`;

/**
 * The body points along the rest pose's own up, at least at times. That is standing, unless it rests on another floor.
 * Someone who stands near the origin may seem to, so the soles then decide.
 */
function tellLyingFromStanding(
  poses: readonly WorldPose[],
  jointMap: JointMap,
  rest: StandingRest,
  along: string,
  doubts: string[],
): string {
  const other = along === "y" ? "z" : "y";
  const upright = posesAlong(poses, jointMap, along);
  const hasFloor = isOnFloor(upright, jointMap, along);
  const hasSoles = hasLevelSole(upright, jointMap, rest, along);
  if (hasFloor && hasSoles) return along;
  const risen = posesAlong(poses, jointMap, other);
  if (!hasSoles && risen.length > SOMETIMES * poses.length && hasLevelSole(risen, jointMap, rest, other)) return other;
  const isAdrift = cannotStand(upright, jointMap, along);
  if (!isOnFloor(poses, jointMap, other, isAdrift ? ROUGHLY_TOUCHING : TOUCHING)) return along;
  const up = isAdrift || !(hasFloor || hasSoles) ? other : along;
  doubts.push(eitherWay(along, other, up));
  return up;
}

export function findUp(
  poses: readonly WorldPose[],
  jointMap: JointMap,
  rest: StandingRest | undefined,
  doubts: string[],
): string {
  const names = Object.keys(AXES);
  const share = memo((name: string) => posesAlong(poses, jointMap, name).length / poses.length);
  const atRest = names.find((name) => rest && rest.up.dot(AXES[name]) > 0.9);
  if (rest?.isPlaced && atRest === "y") return atRest;
  if (rest && atRest && share(atRest) > SOMETIMES) return tellLyingFromStanding(poses, jointMap, rest, atRest, doubts);
  const [best] = names.toSorted((a, b) => share(b) - share(a));
  // Someone who crawls along Z seems to stand in a file with Z up, but rests on another floor.
  const lain = [best, "y", "z"].find((name) => isOnFloor(poses, jointMap, name));
  if (lain && lain !== best) {
    const upright = posesAlong(poses, jointMap, best);
    if (share(best) > 0.9 && !cannotStand(upright, jointMap, best)) doubts.push(eitherWay(best, lain, lain));
    return lain;
  }
  if (lain === "z" && isOnFloor(poses, jointMap, "y")) doubts.push(eitherWay("z", "y", "z"));
  // Someone lying still is also "upright" along an axis. No tool writes X up, so that is what it means.
  if (share(best) > 0.25 && (best === "y" || best === "z" || !atRest)) return best;
  doubts.push(`Nobody stands in it, so ${atRest ?? "y"} is taken as up. Set \`up\` if that is wrong.`);
  return atRest ?? "y";
}

/** Clips are scaled by leg length, so units only set the tempo that a leg of that length walks at. */
export function findUnits(leg: number, given: ImportOptions["units"], findings: Findings): number {
  const likely = Object.keys(METRES_PER).find(
    (unit) => Math.abs(Math.log((leg * METRES_PER[unit]) / USUAL_LEG_METRES)) < 0.2,
  );
  const units = given ?? likely ?? +(USUAL_LEG_METRES / leg).toPrecision(3);
  findings.units = units;
  findings.legMetres = leg * (typeof units === "string" ? METRES_PER[units] : units);
  return given === undefined ? USUAL_LEG_METRES : findings.legMetres;
}
