// Finds where two hands meet. Both partners work this out from the same two poses, and so come to the same place.
import { type Quaternion, Vector3 } from "three";
import { between, turnAbout, turned, X, Y } from "../../core/math/frames.ts";
import { clamp, lerp, smoothstep, softMax } from "../../core/math/scalar.ts";
import { weakMemo } from "../../core/memo.ts";
import type { Rig } from "../../rig/rig.ts";
import type { Clip } from "../clip.ts";
import { CURVE } from "../curves.ts";
import { poseAgent } from "../pose/pose.ts";
import { EASY_REACH, FURTHEST_LEAN, locatePalm } from "../pose/reach.ts";
import { Pose } from "../pose/skeleton.ts";
import type { AnimationInstance } from "../timeline/instance.ts";

/** An arm as its clips have it, in the world. */
export interface PosedArm {
  readonly shoulder: Vector3;
  readonly palm: Vector3;
  /** Its body's left, and its own side's direction along that. */
  readonly left: Vector3;
  readonly sign: number;
  readonly metres: number;
}

/** An agent before any reach, in the world. */
export interface Figure {
  readonly place: Vector3;
  readonly facing: Quaternion;
  readonly arms: readonly PosedArm[];
}

/** Where a palm is to be and the way that it is to face, in the world. `weight` is less than 1 if it is out of reach. */
export interface Goal {
  readonly palm: Vector3;
  readonly normal: Vector3;
  readonly pronation: number;
  readonly weight: number;
}

const poseOf = weakMemo((rig: Rig) => new Pose(rig));
const palm = new Float64Array(3);

export function poseFigure(
  state: Float32Array,
  at: number,
  { body, curves, agent }: AnimationInstance,
  clips: readonly Clip[],
  seconds: number,
): Figure {
  const { anatomy } = body;
  const pose = poseOf(anatomy.rig);
  poseAgent(pose, state, at, body, clips);
  const place = new Vector3(...[CURVE.x, CURVE.y, CURVE.z].map((curve) => curves.valueAt(agent, curve, seconds)));
  const facing = turnAbout(Y, curves.valueAt(agent, CURVE.heading, seconds));
  const placed = (values: Float64Array, offset: number): Vector3 =>
    new Vector3().fromArray(values, offset).applyQuaternion(facing).add(place);
  const arms = anatomy.rig.arms.map((arm): PosedArm => {
    locatePalm(palm, pose, anatomy, arm);
    return {
      shoulder: placed(pose.positions, arm.upperArm * 3),
      palm: placed(palm, 0),
      left: turned(X, facing),
      sign: arm.sign,
      metres: anatomy.arm,
    };
  });
  return { place, facing, arms };
}

/** From 1 to 0 as a goal goes beyond what a lean can make up. `lacking` is in arm lengths. */
export const withinLean = (lacking: number): number => smoothstep(FURTHEST_LEAN + 0.12, FURTHEST_LEAN, lacking);

/** The place nearest to that one which both arms reach. If none is, they share what is lacking by their lengths. */
function findMeetingPlace(wanted: Vector3, own: PosedArm, other: PosedArm): { palm: Vector3; weight: number } {
  const line = between(own.shoulder, other.shoulder);
  const apart = line.length() + 1e-9;
  line.divideScalar(apart);
  const lacking = softMax(0, apart / (own.metres + other.metres) - EASY_REACH, 0.1);
  const near = (EASY_REACH + lacking) * own.metres;
  const far = (EASY_REACH + lacking) * other.metres;
  const across = between(own.shoulder, wanted);
  const had = across.dot(line);
  across.addScaledVector(line, -had);
  const out = across.length() + 1e-9;
  // The two reaches are balls, and what they share is a lens. The nearest point is on one's surface, or on the rim.
  const pulledTo = (centre: number, radius: number): [number, number] => {
    const share = Math.min(1, radius / Math.hypot(had - centre, out));
    return [centre + share * (had - centre), share * out];
  };
  const rim = (apart * apart + near * near - far * far) / (2 * apart);
  const onSurface = [pulledTo(0, near), pulledTo(apart, far)].find(
    ([x, y]) => Math.hypot(x, y) <= near + 1e-9 && Math.hypot(x - apart, y) <= far + 1e-9,
  );
  const [along, aside] = onSurface ?? [rim, Math.sqrt(Math.max(0, near * near - rim * rim))];
  const place = own.shoulder.clone().addScaledVector(line, along);
  return { palm: place.addScaledVector(across, aside / out), weight: withinLean(lacking) };
}

/**
 * The way that one palm faces. A capture's wrists are often wrong, so it follows from the arms alone. Two right hands
 * or two left ones clasp on edge. Otherwise the one who `leads` has their hand on top, or in front if it hangs.
 */
function findGrip(place: Vector3, own: PosedArm, other: PosedArm, leads: boolean): Pick<Goal, "normal" | "pronation"> {
  if (own.sign === other.sign)
    return {
      normal: between(own.shoulder, other.shoulder).cross(Y).multiplyScalar(own.sign).normalize(),
      pronation: 0,
    };
  // Arms that are stretched sideways keep the grip that they had when they hung.
  const underside = ({ left, shoulder }: PosedArm): Vector3 =>
    left.clone().cross(between(shoulder, place).normalize().addScaledVector(Y, -0.5));
  const pronation = leads ? 1 : -1;
  const normal = underside(own).add(underside(other));
  return { normal: normal.normalize().multiplyScalar(pronation), pronation };
}

/** Joins two hands of a paired action. In a grip the taller does most of the reaching, as people do. */
export function joinPlayedHands(own: PosedArm, other: PosedArm, leads: boolean, isHigh: boolean): Goal {
  const wanted = own.palm.clone().lerp(other.palm, 0.5);
  const longer = (own.metres - other.metres) / (own.metres + other.metres);
  if (!isHigh) wanted.y = lerp(own.palm.y, other.palm.y, 0.5 + clamp(2 * longer, -0.35, 0.35));
  const meeting = findMeetingPlace(wanted, own, other);
  if (!isHigh) return { ...meeting, ...findGrip(meeting.palm, own, other, leads) };
  const towards = between(own.shoulder, other.shoulder).setY(0).normalize();
  return { ...meeting, normal: between(other.left, own.left).cross(Y).add(towards).normalize(), pronation: 1 };
}

/** In arm lengths: how far below and ahead of the shoulders held hands would hang, were the arms long enough. */
const HANGING = { below: 1.2, ahead: 0.08 };
/** An idle may fold the arms or put them in pockets, so held hands take only this share of the clips' swing. */
const SWING = 0.4;
/** Arm lengths between their shoulders over which companions let go, well before anyone could walk between them. */
const PARTING = { near: 1.25, apart: 1.75 };

/** Joins the hands of two who go side by side. */
export function joinHangingHands(own: PosedArm, other: PosedArm, leads: boolean): Goal {
  const metres = (own.metres + other.metres) / 2;
  const ahead = own.left.clone().add(other.left).cross(Y).divideScalar(2);
  const wanted = own.shoulder.clone().lerp(other.shoulder, 0.5);
  const swing = own.palm.clone().lerp(other.palm, 0.5).sub(wanted).dot(ahead);
  wanted.addScaledVector(ahead, SWING * swing + HANGING.ahead * metres).y -= HANGING.below * metres;
  const { palm, weight } = findMeetingPlace(wanted, own, other);
  const near = smoothstep(PARTING.apart, PARTING.near, between(own.shoulder, other.shoulder).setY(0).length() / metres);
  return { palm, weight: near * weight, ...findGrip(palm, own, other, leads) };
}
