import { Quaternion, type Vector3 } from "three";
import { between, sumOf, turned, unturned, Y, Z } from "../../../core/math/frames.ts";
import { mean, percentile, upTo } from "../../../core/math/scalar.ts";
import type { Take } from "../../../formats/take.ts";
import { JOINT, JOINTS, type JointName, SIDES, USUAL_LEG_METRES } from "../../../rig/humanoid.ts";
import { type Rig, recognise } from "../../../rig/recognise.ts";
import { poseOfFrame, restPose, type WorldPose } from "../../../rig/source.ts";
import type { ImportOptions } from "../../../shot/schema/motion.ts";
import { USUAL_FOOT } from "../baking/foot-tracks.ts";
import type { Findings } from "../findings.ts";
import { AXES, boneIn, calibrate, humanoidRotations, midpointIn, standingFrame } from "./calibration.ts";
import { type Capture, PLACES, pelvisIn, ROW_SIZE, type Row, rotationIn } from "./capture.ts";
import { levelFeet } from "./floor.ts";
import { hoverOf } from "./hover.ts";
import { leadIn } from "./lead-in.ts";
import { rollOf, settlePosture } from "./posture.ts";

export type Fail = (problem: string, remedy: string) => Error;

export const METRES_PER: Readonly<Record<string, number>> = {
  m: 1,
  cm: 0.01,
  mm: 0.001,
  dm: 0.1,
  in: 0.0254,
  ft: 0.3048,
};
const FASTEST_KEYFRAMED = 45;
const SURVEYED_POSES = 120;
const SURVEYED_FOR_SHAPE = 24;

export interface Captured {
  readonly capture: Capture;
  /** Where the file's own rest pose stands and faces, if it has a true one. */
  readonly home?: { readonly place: Vector3; readonly heading: number };
  /** Thigh plus shin in metres, as far as timing goes. */
  readonly legMetres: number;
}

function spread<T>(count: number, most: number, make: (index: number) => T): T[] {
  const taken = Math.min(count, most);
  return upTo(taken).map((i) => make(Math.floor(((i + 0.5) * count) / taken)));
}

function findUp(
  poses: readonly WorldPose[],
  rig: Rig,
  restUp: Vector3 | undefined,
  restIsPlaced: boolean,
  doubts: string[],
): string {
  const ups = poses.map((pose) =>
    between(midpointIn(pose, rig, "foot"), midpointIn(pose, rig, "upperArm")).normalize(),
  );
  const names = Object.keys(AXES);
  const share = (name: string): number => ups.filter((up) => up.dot(AXES[name]) > 0.85).length / ups.length;
  const atRest = names.find((name) => restUp && restUp.dot(AXES[name]) > 0.9);
  if (atRest && ((restIsPlaced && atRest === "y") || share(atRest) > 0.05)) return atRest;
  const [best] = names.toSorted((a, b) => share(b) - share(a));
  // Someone lying still is also "upright" along an axis. No tool writes X up, so that is what it means.
  if (share(best) > 0.25 && (best === "y" || best === "z" || !atRest)) return best;
  doubts.push(`Nobody stands in it, so ${atRest ?? "y"} is taken as up. Set \`up\` if that is wrong.`);
  return atRest ?? "y";
}

/** Clips are scaled by leg length, so units only set the tempo that a leg of that length walks at. */
function findUnits(leg: number, given: ImportOptions["units"], findings: Findings): number {
  const likely = Object.keys(METRES_PER).find(
    (unit) => Math.abs(Math.log((leg * METRES_PER[unit]) / USUAL_LEG_METRES)) < 0.2,
  );
  const units = given ?? likely ?? USUAL_LEG_METRES / leg;
  findings.units = typeof units === "string" ? units : `${units.toPrecision(3)} m`;
  findings.legMetres = leg * (typeof units === "string" ? METRES_PER[units] : units);
  return given === undefined ? USUAL_LEG_METRES : findings.legMetres;
}

function keptSpan(rows: readonly Row[], fps: number, trim: ImportOptions["trim"], fail: Fail): [number, number] {
  if (!trim) {
    const start = leadIn(rows, fps);
    return [start, rows.length - 1 - leadIn(rows.slice(start).reverse(), fps)];
  }
  if (trim[0] * fps >= rows.length - 1)
    throw fail(
      `It is trimmed from ${trim[0]} s, but lasts ${((rows.length - 1) / fps).toFixed(2)} s.`,
      "Trim it inside its length.",
    );
  return [Math.round(trim[0] * fps), Math.min(rows.length - 1, Math.round(trim[1] * fps))];
}

/** The height of a flat foot's ankle, in leg lengths. */
function findFloor(
  rows: readonly Row[],
  stoodAt: number | undefined,
  restAnkle: number | undefined,
  doubts: string[],
): number {
  // Keyframed clips share their rig's floor, and may hover over it on purpose.
  const trusted = restAnkle !== undefined && restAnkle > 0 && restAnkle < 0.45 ? restAnkle : undefined;
  if (stoodAt !== undefined && (trusted === undefined || stoodAt < trusted + 0.05)) return stoodAt;
  if (trusted !== undefined) return trusted;
  doubts.push("No foot stands flat in it, so its lowest point is taken as the floor. Set `floor` if that is wrong.");
  return percentile(
    rows.map((row) => Math.min(pelvisIn(row).y, row[PLACES + 4], row[PLACES + 7])),
    0.05,
  );
}

/** Puts a take on the humanoid's joints, upright, on the floor, and in leg lengths. */
export function toCapture(take: Take, options: ImportOptions, findings: Findings, fail: Fail): Captured {
  const { skeleton, frameCount, fps } = take;
  // The first frame is often a calibration pose in other conventions than the rest.
  const skipped = Math.min(2, frameCount - 1);
  const poses = spread(frameCount - skipped, SURVEYED_POSES, (frame) => poseOfFrame(take, frame + skipped));
  const rig = recognise(
    skeleton,
    spread(poses.length, SURVEYED_FOR_SHAPE, (i) => poses[i]),
    options.joints ?? {},
    fail,
  );
  findings.recognisedBy = rig.by;
  findings.joints = Object.fromEntries(
    JOINTS.flatMap((name, joint) => (rig.joints[joint] < 0 ? [] : [[name, skeleton.names[rig.joints[joint]]]])),
  );

  const rest =
    options.rest === "motion" ? undefined : options.rest === "first-frame" ? poseOfFrame(take, 0) : restPose(skeleton);
  const restFrame = rest && standingFrame(rest, rig);
  findings.rest = restFrame ? (options.rest ?? "file") : "motion";
  if (!restFrame && options.rest !== "motion")
    findings.doubts.push(
      "Its rest pose is no standing person, so the mean of its motion is taken as neutral. Set `rest` to settle it.",
    );
  const calibration = calibrate(poses, rig, rest);
  for (const [name, degrees] of Object.entries(options.roll ?? {}))
    calibration[JOINT[name as JointName]]?.multiply(rollOf(JOINT[name as JointName], degrees));

  findings.up = options.up ?? findUp(poses, rig, restFrame && turned(Y, restFrame), take.restIsPlaced, findings.doubts);
  const upright = new Quaternion().setFromUnitVectors(AXES[findings.up], Y);
  const leg = mean(
    poses.flatMap((pose) =>
      SIDES.map(
        (side) =>
          boneIn(pose, rig, side.upperLeg, side.lowerLeg).length() +
          boneIn(pose, rig, side.lowerLeg, side.foot).length(),
      ),
    ),
  );
  if (!(leg > 1e-9)) throw fail("Its legs have no length.", "Export it again with its skeleton.");
  const placed = (position: Vector3): Vector3 => turned(position, upright).divideScalar(leg);
  const all = upTo(frameCount).map((frame): Row => {
    const [pose, row] = [poseOfFrame(take, frame), new Float64Array(ROW_SIZE)];
    const rotations = humanoidRotations(pose, rig, calibration).map((rotation) => rotation.premultiply(upright));
    settlePosture(rotations);
    const places = [
      midpointIn(pose, rig, "upperLeg"),
      ...SIDES.map(({ foot }) => pose.positions[rig.joints[foot]]),
    ].map(placed);
    row.set([...rotations, ...places].flatMap((value) => value.toArray()));
    return row;
  });
  const [first, last] = keptSpan(all, fps, options.trim, fail);
  const rows = all.slice(first, last + 1);
  findings.trim = [first / fps, last / fps];

  const toes = SIDES.map(({ foot, toes: tip }) =>
    rig.joints[tip] < 0
      ? undefined
      : sumOf(
          poses.map((pose) =>
            unturned(
              boneIn(pose, rig, foot, tip),
              pose.rotations[rig.joints[foot]].clone().multiply(calibration[foot]),
            ),
          ),
        ),
  );
  const stands = take.restIsPlaced && rest && restFrame && turned(turned(Y, restFrame), upright).y > 0.9;
  const stoodAt = levelFeet(rows, toes, Boolean(restFrame));
  const ankle =
    options.floor === undefined
      ? findFloor(rows, stoodAt, stands ? placed(midpointIn(rest, rig, "foot")).y : undefined, findings.doubts)
      : options.floor / leg + USUAL_FOOT.ankleY;
  findings.floor = (ankle - USUAL_FOOT.ankleY) * leg;
  for (const row of rows) {
    for (let at = PLACES + 1; at < ROW_SIZE; at += 3) row[at] -= ankle;
    for (const { foot, toes: tip } of SIDES) rotationIn(row, foot).toArray(row, tip * 4);
  }
  // An animator's hover is meant. Animators work at film and game rates, and in files that have a true rest pose.
  const hover = options.floor === undefined && (!stands || fps > FASTEST_KEYFRAMED) ? hoverOf(rows, fps) : undefined;
  if (hover) {
    findings.doubts.push("It drifts above the floor, and is brought down. Set `floor` to keep its heights.");
    for (const [frame, row] of rows.entries())
      for (let at = PLACES + 1; at < ROW_SIZE; at += 3) row[at] -= hover[frame];
  }

  const ahead = stands ? turned(turned(Z, restFrame), upright) : Z;
  return {
    capture: { rows, fps, loops: false },
    home: stands
      ? { place: placed(midpointIn(rest, rig, "upperLeg")).setY(0), heading: Math.atan2(ahead.x, ahead.z) }
      : undefined,
    legMetres: findUnits(leg, options.units, findings),
  };
}
