// Measures the two sides of a paired action in the space and on the clock that their files share.
import { Quaternion, type Vector3 } from "three";
import { turned, X, Y } from "../../core/math/frames.ts";
import { clamp, DEGREE, upTo } from "../../core/math/scalar.ts";
import type { Take } from "../../formats/motion/take.ts";
import { JOINTS, SIDES } from "../../rig/humanoid.ts";
import { AXES } from "../../rig/recognition/standing.ts";
import { poseOfFrame } from "../../rig/source.ts";
import type { ImportOptions } from "../../shot/schema/motion.ts";
import { headingIn, pelvisIn, rotationIn } from "../import/capture/capture.ts";
import { findPerformers, takeOfPerformer } from "../import/capture/performers.ts";
import { captureTake } from "../import/import-take.ts";
import { findHolds, HAND_SAMPLES_A_SECOND, type HandTrack, type Hold } from "./holds.ts";

/** What one clip needs to know of the pair that it is a side of. */
export interface PairSide {
  /** Its performer's leg, as a share of the mean of the two. */
  readonly scale: number;
  /** Where its pelvis starts in the files, in mean leg lengths, and its heading there in degrees. */
  readonly start: readonly [x: number, z: number, facing: number];
  readonly holds: readonly Hold[];
}

export interface PairSurvey {
  /** The seconds that each side would keep alone. */
  readonly kept: readonly (readonly [number, number])[];
  /** The seconds that both have. If there are none, it has no sides. */
  readonly trim: readonly [number, number];
  readonly sides: readonly PairSide[];
}

export interface SideTake {
  readonly take: Take;
  readonly file: string;
  readonly options: ImportOptions;
}

/** From a wrist to the middle of its palm, in leg lengths. */
const PALM_LEGS = 0.09;
const LEAST_SECONDS = 0.2;

function captureSide({ take, file, options }: SideTake, units: ImportOptions["units"]) {
  const { captured, findings } = captureTake(take, file, { ...options, units });
  const own = findings.performer
    ? takeOfPerformer(take, findPerformers(take), findings.performer, (problem) => new Error(problem))
    : take;
  return { ...captured.capture, findings, take: own };
}

type CapturedSide = ReturnType<typeof captureSide>;

const rowAt = ({ rows, fps, findings }: CapturedSide, seconds: number): number =>
  clamp(Math.round((seconds - findings.trim[0]) * fps), 0, rows.length - 1);

/** The hands are those of the file's own skeleton, on which they were captured or keyed to meet. */
function trackHands(side: CapturedSide, times: readonly number[], scale: number): HandTrack[] {
  const { take, rows, fps, findings } = side;
  const upright = new Quaternion().setFromUnitVectors(AXES[findings.up], Y);
  const numberOf = (joint: number): number => take.skeleton.names.indexOf(findings.joints[JOINTS[joint]]);
  const tracks = SIDES.map(() => ({ palms: [] as Vector3[], shoulders: [] as Vector3[] }));
  for (const seconds of times) {
    const row = rowAt(side, seconds);
    const { positions } = poseOfFrame(take, row + Math.round(findings.trim[0] * fps));
    const placeOf = (joint: number): Vector3 => turned(positions[numberOf(joint)], upright);
    const [left, right] = SIDES.map(({ upperLeg }) => placeOf(upperLeg));
    const { upperLeg, lowerLeg, foot } = SIDES[0];
    const leg = placeOf(upperLeg).distanceTo(placeOf(lowerLeg)) + placeOf(lowerLeg).distanceTo(placeOf(foot));
    const hips = left.lerp(right, 0.5);
    const inLegs = (joint: number): Vector3 => placeOf(joint).sub(hips).divideScalar(leg).add(pelvisIn(rows[row]));
    for (const [arm, { upperArm, lowerArm, hand, sign }] of SIDES.entries()) {
      const wrist = inLegs(numberOf(hand) < 0 ? lowerArm : hand);
      wrist.addScaledVector(turned(X, rotationIn(rows[row], hand)), sign * PALM_LEGS);
      tracks[arm].palms.push(wrist.multiplyScalar(scale));
      tracks[arm].shoulders.push(inLegs(upperArm).multiplyScalar(scale));
    }
  }
  return tracks;
}

export function surveyPair(takes: readonly SideTake[]): PairSurvey {
  // Files of one space have one unit, whatever each performer's size would suggest.
  const areStated = takes.every(({ options }) => options.units !== undefined);
  const captures = takes.map((side) => captureSide(side, areStated ? side.options.units : "m"));
  const kept = captures.map(({ findings }) => findings.trim);
  const trim = [Math.max(kept[0][0], kept[1][0]), Math.min(kept[0][1], kept[1][1])] as const;
  if (trim[1] - trim[0] < LEAST_SECONDS) return { kept, trim, sides: [] };
  const meanLeg = (captures[0].findings.legMetres + captures[1].findings.legMetres) / 2;
  const scales = captures.map(({ findings }) => findings.legMetres / meanLeg);
  const times = upTo(Math.floor((trim[1] - trim[0]) * HAND_SAMPLES_A_SECOND) + 1).map(
    (sample) => trim[0] + sample / HAND_SAMPLES_A_SECOND,
  );
  const [own, other] = captures.map((side, index) => trackHands(side, times, scales[index]));
  const holds = findHolds(own, other);
  const sides = captures.map((side, index): PairSide => {
    const row = side.rows[rowAt(side, trim[0])];
    const { x, z } = pelvisIn(row).multiplyScalar(scales[index]);
    return {
      scale: scales[index],
      start: [x, z, takes[index].options.facing ?? headingIn(row) / DEGREE],
      holds: holds.map((hold) => (index === 0 ? hold : { ...hold, arms: [hold.arms[1], hold.arms[0]] })),
    };
  });
  return { kept, trim, sides };
}
