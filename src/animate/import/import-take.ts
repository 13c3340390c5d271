import { Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { DEGREE, mean, unwrapAngle, upTo } from "../../core/math/scalar.ts";
import type { Take } from "../../formats/take.ts";
import { USUAL_LEG_METRES } from "../../rig/humanoid.ts";
import type { ImportOptions } from "../../shot/schema/motion.ts";
import { CHANNELS, type Clip, FEET, FOOT, type Gait } from "../clip.ts";
import { actionClip, findLoop } from "./baking/action-clip.ts";
import { runsOf } from "./baking/foot-tracks.ts";
import { gaitClip } from "./baking/gait-clip.ts";
import { type Capture, headingIn, meanHeading, PLACES, pelvisIn, type Row, seenFrom } from "./capture/capture.ts";
import { type Captured, type Fail, toCapture } from "./capture/to-capture.ts";
import type { Findings } from "./findings.ts";
import { asWholeLoop, closeSeam, withoutDrift } from "./loops/seam.ts";
import { bestStride, findStrides, travelOf } from "./loops/strides.ts";

export interface ImportedClip {
  readonly clip: Clip;
  readonly findings: Findings;
}

/** Some rows of a capture, and the frame at which they begin. */
interface Span {
  readonly rows: readonly Row[];
  readonly first: number;
}

const SEAM_SECONDS = 0.45;

const spanOf = ({ rows }: Capture, [first, last]: readonly number[]): Span => ({
  rows: rows.slice(first, last + 1),
  first,
});

function statedLoop(capture: Capture, { loop }: ImportOptions, findings: Findings, fail: Fail): Span | undefined {
  if (!Array.isArray(loop)) return undefined;
  const span = spanOf(
    capture,
    loop.map((seconds) => Math.max(0, Math.round((seconds - findings.trim[0]) * capture.fps))),
  );
  if (span.rows.length < 5)
    throw fail(
      `The loop from ${loop[0]} to ${loop[1]} s holds too little of it.`,
      `Put it between ${findings.trim.map((s) => s.toFixed(2)).join(" and ")} s.`,
    );
  return span;
}

/** The strides to repeat, if this is a walk or a run. */
function gaitSpan(
  capture: Capture,
  whole: Span | undefined,
  { travel, loop }: ImportOptions,
  findings: Findings,
  fail: Fail,
): Span | undefined {
  if (travel === false || (loop === false && !travel)) return undefined;
  if (whole) {
    const [count, step] = [whole.rows.length - 1, travelOf(whole.rows)];
    const repeated = upTo(3 * count).map((i) =>
      seenFrom(whole.rows[i % count], step.clone().multiplyScalar(-Math.floor(i / count)), 0),
    );
    const strides = findStrides({ ...capture, rows: repeated }, !travel);
    if (strides.reduce((sum, { first, last }) => sum + last - first, 0) >= 3 * count) return whole;
  }
  const strides = findStrides(capture, !travel);
  const share =
    new Set(strides.flatMap(({ first, last }) => upTo(last - first).map((i) => first + i))).size / capture.rows.length;
  const away = travelOf(capture.rows).length();
  if (strides.length > 0 && (travel || share > 0.4 || (share > 0.15 && away > 1.5))) {
    if (!travel && share <= 0.4)
      findings.doubts.push(
        "Only part of it walks, and one stride of that is used. Set `travel: false` to play all of it.",
      );
    return spanOf(capture, bestStride(capture, strides));
  }
  if (travel)
    throw fail(
      "It is marked as travelling, but holds no whole stride.",
      "Use a longer take, or give its `loop` in seconds.",
    );
  if (away > 2.5)
    findings.doubts.push(
      "It travels but holds no steady stride, so it will lead agents away from their places. Set `travel: true` if it is a walk.",
    );
  return undefined;
}

function actionSpan(capture: Capture, whole: Span | undefined, { loop }: ImportOptions): Span | undefined {
  if (loop === false) return undefined;
  if (whole && (loop || travelOf(whole.rows).length() < 0.3)) return whole;
  const found = findLoop(capture, loop === true);
  return found && spanOf(capture, found);
}

/** Where an action stands and faces: as its rig does if it stays near that, else as it starts or, in a loop, on average. */
function homeOf(rows: readonly Row[], loops: boolean, home: Captured["home"]): NonNullable<Captured["home"]> {
  const judged = loops ? rows : rows.slice(0, 1);
  const place = new Vector3(mean(judged.map((row) => row[PLACES])), 0, mean(judged.map((row) => row[PLACES + 2])));
  const heading = meanHeading(judged.map(headingIn));
  const lying = pelvisIn(rows[0]).y < 0.3;
  return home && place.distanceTo(home.place) < 0.8 && (lying || Math.abs(unwrapAngle(heading - home.heading, 0)) < 1.3)
    ? home
    : { place, heading };
}

function contactsIn(clip: Clip): Findings["contacts"] {
  const [left, right] = FEET.map((foot) =>
    runsOf(
      upTo(clip.frames + 1).map((frame) => clip.rows[frame * CHANNELS + foot + FOOT.planted] === 1),
      0,
    ).map((run) => run.map((frame) => (frame * clip.seconds) / clip.frames) as [number, number]),
  );
  return { left, right };
}

function checkTake(take: Take, fail: Fail): void {
  if (take.frameCount / take.fps > LIMITS.clipSeconds)
    throw fail(
      `It is longer than the limit of ${LIMITS.clipSeconds} s.`,
      "Export the part that is needed, or correct its frame time.",
    );
  const { names } = take.skeleton;
  for (const [values, width] of [
    [take.translations, 3],
    [take.rotations, 4],
  ] as const) {
    const bad = values.findIndex((value) => !Number.isFinite(value));
    const slot = Math.floor(bad / width);
    if (bad >= 0)
      throw fail(
        `The joint ${names[slot % names.length]} is not a number in frame ${Math.floor(slot / names.length) + 1}.`,
        "Mend its keys and export it again.",
      );
  }
}

/** Brings a take onto the humanoid skeleton, once, for every body. */
export function importTake(take: Take, file: string, options: ImportOptions): ImportedClip {
  const fail: Fail = (problem, remedy) => new InputError({ file }, problem, remedy);
  checkTake(take, fail);
  const findings = {
    take: take.name,
    takes: [...(take.takes ?? [])],
    frames: take.frameCount,
    fps: take.fps,
    travel: "none",
    doubts: [] as string[],
  } as Findings;
  if (options.take === undefined && findings.takes.length > 1)
    findings.doubts.push(
      `It holds ${findings.takes.length} takes, and the first, "${take.name}", is used. Set \`take\` to choose.`,
    );
  const { capture, home, legMetres } = toCapture(take, options, findings, fail);
  const closed = asWholeLoop(capture);
  const whole = statedLoop(capture, options, findings, fail) ?? (closed && { rows: closed, first: 0 });
  const strides = gaitSpan(capture, whole, options, findings, fail);
  const loop = strides ?? actionSpan(capture, whole, options);
  const start = findings.trim[0] + (loop?.first ?? 0) / capture.fps;
  if (loop) findings.loop = [start, start + (loop.rows.length - 1) / capture.fps];

  const { contacts } = options;
  const planted =
    contacts === undefined
      ? undefined
      : (side: number, seconds: number): boolean =>
          contacts !== false &&
          contacts[side ? "right" : "left"].some(([from, to]) => start + seconds >= from && start + seconds <= to);
  const facing = options.facing === undefined ? undefined : options.facing * DEGREE;
  let clip: Clip;
  if (strides) {
    const made = gaitClip(strides.rows, capture.fps, {
      heading: facing,
      speed: options.speed && options.speed / legMetres,
      planted: contacts ? planted : undefined,
    });
    const { stride, cycles } = made.clip.gait as Gait;
    Object.assign(findings, {
      facing: made.heading / DEGREE,
      travel: made.travels ? "travelling" : "in place",
      speed: (stride * cycles * findings.legMetres) / made.clip.seconds,
      stepsAMinute: (120 * cycles) / made.clip.seconds,
      contacts: contactsIn(made.clip),
    });
    clip = { ...made.clip, seconds: made.clip.seconds * Math.sqrt(USUAL_LEG_METRES / legMetres) };
  } else {
    const played = loop ? closeSeam(withoutDrift(loop.rows), capture.fps, SEAM_SECONDS) : capture;
    const { place, heading } = homeOf(played.rows, played.loops, home);
    clip = actionClip({ ...played, rows: played.rows.map((row) => seenFrom(row, place, facing ?? heading)) }, planted);
    Object.assign(findings, { facing: (facing ?? heading) / DEGREE, contacts: contactsIn(clip) });
  }
  if (!clip.rows.every(Number.isFinite))
    throw fail(
      "Its motion cannot be put on a human skeleton: some of its bones have no length.",
      "Check the joints that `crowdfarm clip` finds, and name the right ones under `joints`.",
    );
  return { clip, findings };
}
