import { Quaternion, type Vector3 } from "three";
import { sumOf, turned, unturned, Y, Z } from "../../../core/math/frames.ts";
import { mean, upTo } from "../../../core/math/scalar.ts";
import type { Take } from "../../../formats/motion/take.ts";
import { flatOf } from "../../../rig/flat.ts";
import { SIDES } from "../../../rig/humanoid.ts";
import type { Fail } from "../../../rig/recognition/choose-limbs.ts";
import { type JointMap, jointNames, recognise } from "../../../rig/recognition/recognise.ts";
import { AXES, boneIn, midpointIn, standingFrame } from "../../../rig/recognition/standing.ts";
import { poseOfFrame, restPose, type WorldPose } from "../../../rig/source.ts";
import type { ImportOptions } from "../../../shot/schema/motion.ts";
import { USUAL_FOOT } from "../baking/foot-tracks.ts";
import type { Findings } from "../findings.ts";
import { type Calibration, calibrate, humanoidRotations } from "./calibration.ts";
import { type Capture, type CaptureRow, lowerRow, rotationIn } from "./capture.ts";
import { findUnits, findUp } from "./conventions.ts";
import { findFloor, levelFeet } from "./floor.ts";
import { measureHover } from "./hover.ts";
import { keptSpan } from "./lead-in.ts";
import { rollBones, settlePosture } from "./posture.ts";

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

function sampleEvenly<T>(count: number, most: number, make: (index: number) => T): T[] {
  const taken = Math.min(count, most);
  return upTo(taken).map((i) => make(Math.floor(((i + 0.5) * count) / taken)));
}

function findJoints(
  { skeleton }: Take,
  poses: readonly WorldPose[],
  options: ImportOptions,
  findings: Findings,
  fail: Fail,
): JointMap {
  const jointMap = recognise(
    skeleton,
    sampleEvenly(poses.length, SURVEYED_FOR_SHAPE, (i) => poses[i]),
    options.joints ?? {},
    fail,
  );
  findings.recognisedBy = jointMap.by;
  if (jointMap.sidesInDoubt)
    findings.doubts.push(
      `"${skeleton.names[jointMap.joints[SIDES[0].upperLeg]]}" is taken as the left thigh, by the way that its knee bends. Name \`leftUpperLeg\` under \`joints\` to settle it.`,
    );
  findings.joints = jointNames(jointMap, skeleton);
  return jointMap;
}

/** Thigh plus shin, in the file's units. */
function measureLeg(poses: readonly WorldPose[], jointMap: JointMap): number {
  return mean(
    poses.flatMap((pose) =>
      SIDES.map(
        (side) =>
          boneIn(pose, jointMap, side.upperLeg, side.lowerLeg).length() +
          boneIn(pose, jointMap, side.lowerLeg, side.foot).length(),
      ),
    ),
  );
}

/** The way from each ankle to its toes, in the foot's own axes, where the file has toes. */
function measureToes(
  poses: readonly WorldPose[],
  jointMap: JointMap,
  calibration: Calibration,
): (Vector3 | undefined)[] {
  return SIDES.map(({ foot, toes: tip }) =>
    jointMap.joints[tip] < 0
      ? undefined
      : sumOf(
          poses.map((pose) =>
            unturned(
              boneIn(pose, jointMap, foot, tip),
              pose.rotations[jointMap.joints[foot]].clone().multiply(calibration[foot]),
            ),
          ),
        ),
  );
}

function removeHover(rows: readonly CaptureRow[], fps: number, findings: Findings): void {
  const hover = measureHover(rows, fps);
  if (!hover) return;
  findings.doubts.push("It drifts above the floor, and is brought down. Set `floor` to keep its heights.");
  for (const [frame, row] of rows.entries()) lowerRow(row, hover[frame]);
}

/** Puts a take on the humanoid's joints, upright, on the floor, and in leg lengths. */
export function retargetTake(take: Take, options: ImportOptions, findings: Findings, fail: Fail): Captured {
  const { skeleton, frameCount, fps } = take;
  // The first frame is often a calibration pose in other conventions than the rest.
  const skipped = Math.min(2, frameCount - 1);
  const poses = sampleEvenly(frameCount - skipped, SURVEYED_POSES, (frame) => poseOfFrame(take, frame + skipped));
  const jointMap = findJoints(take, poses, options, findings, fail);

  const rest =
    options.rest === "motion" ? undefined : options.rest === "first-frame" ? poseOfFrame(take, 0) : restPose(skeleton);
  const restFrame = rest && standingFrame(rest, jointMap);
  findings.rest = restFrame ? (options.rest ?? "file") : "motion";
  if (!restFrame && options.rest !== "motion")
    findings.doubts.push(
      "Its rest pose is no standing person, so the mean of its motion is taken as neutral. Set `rest` to settle it.",
    );
  const calibration = calibrate(poses, jointMap, rest);

  const standing = rest && restFrame && { pose: rest, up: turned(Y, restFrame), isPlaced: take.restIsPlaced };
  findings.up = options.up ?? findUp(poses, jointMap, standing, findings.doubts);
  const upright = new Quaternion().setFromUnitVectors(AXES[findings.up], Y);
  const leg = measureLeg(poses, jointMap);
  if (!(leg > 1e-9)) throw fail("Its legs have no length.", "Export it again with its skeleton.");
  const placed = (position: Vector3): Vector3 => turned(position, upright).divideScalar(leg);
  const all = upTo(frameCount).map((frame): CaptureRow => {
    const pose = poseOfFrame(take, frame);
    const rotations = humanoidRotations(pose, jointMap, calibration).map((rotation) => rotation.premultiply(upright));
    settlePosture(rotations);
    rollBones(rotations, options.roll ?? {});
    const places = [
      midpointIn(pose, jointMap, "upperLeg"),
      ...SIDES.map(({ foot }) => pose.positions[jointMap.joints[foot]]),
    ].map(placed);
    return flatOf([...rotations, ...places]);
  });
  const [first, last] = keptSpan(all, fps, options.trim, fail);
  const rows = all.slice(first, last + 1);
  findings.trim = [first / fps, last / fps];

  const stands = take.restIsPlaced && rest && restFrame && turned(turned(Y, restFrame), upright).y > 0.9;
  const stoodAt = levelFeet(rows, measureToes(poses, jointMap, calibration), Boolean(restFrame));
  const ankle =
    options.floor === undefined
      ? findFloor(rows, stoodAt, stands ? placed(midpointIn(rest, jointMap, "foot")).y : undefined, findings.doubts)
      : options.floor / leg + USUAL_FOOT.ankleY;
  findings.floor = (ankle - USUAL_FOOT.ankleY) * leg;
  for (const row of rows) {
    lowerRow(row, ankle);
    for (const { foot, toes: tip } of SIDES) rotationIn(row, foot).toArray(row, tip * 4);
  }
  // An animator's hover is meant. Animators work at film and game rates, and in files that have a true rest pose.
  if (options.floor === undefined && (!stands || fps > FASTEST_KEYFRAMED)) removeHover(rows, fps, findings);

  const ahead = stands ? turned(turned(Z, restFrame), upright) : Z;
  return {
    capture: { rows, fps, loops: false },
    home: stands
      ? { place: placed(midpointIn(rest, jointMap, "upperLeg")).setY(0), heading: Math.atan2(ahead.x, ahead.z) }
      : undefined,
    legMetres: findUnits(leg, options.units, findings),
  };
}
