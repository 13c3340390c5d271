import { memo } from "../../core/memo.ts";
import { childAddress } from "../../core/random.ts";
import type { Clock } from "../../core/time.ts";
import { maskOf } from "../../rig/masks.ts";
import type { Mask } from "../../rig/rig.ts";
import { listOf } from "../../shot/schema/values.ts";
import { CURSOR, FRAMES_A_CYCLE, leavesGround } from "../clip.ts";
import { MOMENT } from "../curves.ts";
import type { Manoeuvres } from "../manoeuvres/manoeuvres.ts";
import type { Retime } from "../retime.ts";
import { indexBaseCues } from "./base-cues.ts";
import { cadenceOf, chooseStrides } from "./cadence.ts";
import { type Footwork, NO_FOOTWORK, planFootwork } from "./footwork.ts";
import { createMedley, type Medley } from "./medley.ts";
import { createPlay, endOfOnce, type Performer, type Play, playOf, seekByClock } from "./play.ts";
import {
  baseChanges,
  type Cue,
  DEFAULT_FADE_SECONDS,
  fadeStart,
  type GaitSchedule,
  isLayer,
  snapFades,
} from "./program.ts";

/** A stretch of the timeline: what the agent plays when still, and what its legs play when it moves. */
export interface Segment {
  readonly start: number;
  readonly fade: number;
  readonly stand: Play;
  readonly gait?: Play;
  /** The repertoire's idles and strides. They take the place of those two, except in a figure too small to tell. */
  readonly medley?: Medley;
  readonly strides: readonly Play[];
  readonly running: boolean;
  /** Whether `stand` was asked for, and so stays on the upper body while the legs walk. */
  readonly onArms: boolean;
  /** From `steps` on, the gait has made `cycles`, and `cadence` more for each further step. */
  readonly steps: number;
  readonly cycles: number;
  readonly cadence: number;
}

export interface Overlay extends Play {
  readonly mask: Mask;
  /** When it begins to fade in, and to fade out. */
  readonly span: Pick<Cue, "start" | "end">;
}

export interface Timeline {
  readonly segments: readonly Segment[];
  readonly overlays: readonly Overlay[];
  readonly moves: boolean;
  /** Whether it moves only to step aside. Its idles then go by the time, and not by its count of steps. */
  readonly stepsAside?: boolean;
  /** Whether any of its clips carries the agent. */
  readonly carries: boolean;
  readonly footwork: Footwork;
  /** Whether it goes between several strides of one gait. */
  readonly changesStride: boolean;
  /** For someone who marches: the gait that keeps the beat. The beat then times all their steps, and not the path. */
  readonly march: Play | undefined;
  /** The edits of time, which all that is not in a clip follows too. */
  readonly retimes: readonly Retime[] | undefined;
  /** The address of the noise that keeps strides and postures from repeating, and a factor on the strides'. */
  readonly noise: number;
  readonly unevenness: number;
}

/** What an archive holds of a mover's steps. */
export interface Stepping {
  readonly gaits: GaitSchedule;
  readonly manoeuvres: Manoeuvres;
}

const NO_STRIDES: readonly Play[] = [];

/** Sets each segment's count of cycles so that the gait runs on unbroken, outwards from the origin. */
function linkCycles(segments: Segment[], cyclesAtOrigin: number): void {
  const home = Math.max(
    0,
    segments.findLastIndex(({ steps }) => steps <= 0),
  );
  const anchor = (index: number, steps: number, cycles: number): void => {
    const segment = segments[index];
    segments[index] =
      index === 0
        ? { ...segment, steps, cycles }
        : { ...segment, cycles: cycles + (segment.steps - steps) * segment.cadence };
  };
  anchor(home, 0, cyclesAtOrigin);
  for (let i = home - 1; i >= 0; i--) anchor(i, segments[i + 1].steps, segments[i + 1].cycles);
  for (let i = home + 1; i < segments.length; i++) {
    const { steps, cycles, cadence } = segments[i - 1];
    anchor(i, segments[i].steps, cycles + (segments[i].steps - steps) * cadence);
  }
}

/** Spreading gives objects many hidden classes, and V8 copies a fraction to the heap to read it from such a one. */
function finishSegment(
  { start: asked, fade, stand, gait, medley, strides, running, onArms, steps, cycles, cadence }: Segment,
  fps: Clock["fps"],
): Segment {
  const start = fadeStart(asked, fade, fps);
  return { start, fade, stand, gait, medley, strides, running, onArms, steps, cycles, cadence };
}

/**
 * Adds a mover's segment where each clip that plays once ends. The archive cannot know when that will be, so the legs
 * keep their cadence through the change.
 */
function insertEndings(
  segments: Segment[],
  cues: readonly Cue[],
  gaits: GaitSchedule,
  segmentAt: (start: number, fade: number, running: boolean, steps: number) => Segment,
): void {
  for (const { end = 0, fade = DEFAULT_FADE_SECONDS } of cues.filter((cue) => cue.once && !isLayer(cue))) {
    const before = segments.findLastIndex(({ start }) => start <= end);
    const { running } = gaits.changes.findLast(({ seconds }) => seconds <= end) ?? gaits;
    const { steps, cadence } = segments[before];
    segments.splice(before + 1, 0, { ...segmentAt(end, fade, running, steps), cadence });
  }
}

/** Looks up a program's clips for one agent, and works out where each takes over. */
export function bakeTimeline(performer: Performer, stepping: Stepping | undefined, fps: Clock["fps"]): Timeline {
  const { program, body, address } = performer;
  const play = memo((cue: Cue | string) => createPlay(typeof cue === "string" ? { clip: cue } : cue, performer));
  const medleyFor = memo((stand: Play) => createMedley(stand, performer, stepping?.manoeuvres.transitions));
  const stridesFor = memo((gait: Play) => chooseStrides(gait, performer));
  const cues = program.cues.map((cue) => (cue.once ? { ...cue, end: endOfOnce(play(cue)) } : cue));
  const baseCueAt = indexBaseCues(cues);
  const segmentAt = (start: number, fade: number, running = false, steps = 0): Segment => {
    const asked = play(baseCueAt(start));
    const stand = stepping && asked.clip.gait ? play("idle") : asked;
    const still = { start, fade, steps, cycles: 0, running, stand, medley: medleyFor(stand) };
    if (!stepping) return { ...still, strides: NO_STRIDES, onArms: false, cadence: 0 };
    // A walk cannot be stretched into a run, unless the user has named it so.
    const suits = running ? asked.cue.clip === "run" || leavesGround(asked.clip) : program.pace === "walk";
    const gait = asked.clip.gait && suits ? asked : play(running ? "run" : "walk");
    const strides = stridesFor(gait);
    const onArms = !asked.clip.gait && asked.cue.clip !== "idle" && !asked.cue.carries;
    return { ...still, gait, strides, onArms, cadence: cadenceOf(strides[0], body) };
  };
  const always = Number.NEGATIVE_INFINITY;
  const segments = stepping
    ? [
        segmentAt(always, 1, stepping.gaits.running, always),
        ...stepping.gaits.changes.map(({ seconds, fade, running, steps }) => segmentAt(seconds, fade, running, steps)),
      ]
    : [segmentAt(always, 1), ...baseChanges(cues).map(({ seconds, fade }) => segmentAt(seconds, fade))];
  if (stepping) {
    insertEndings(segments, cues, stepping.gaits, segmentAt);
    const first = play(baseCueAt(always));
    linkCycles(segments, ((first.beat ? 0 : first.offset) / first.clip.seconds) * (first.clip.gait?.cycles ?? 1));
  } else matchPhases(segments);
  const march = segments.find(({ gait }) => gait?.beat)?.gait;
  return {
    segments: segments.map((segment) => finishSegment(segment, fps)),
    overlays: cues.filter(isLayer).map((cue) => ({
      ...play(cue),
      span: snapFades(cue, fps),
      mask: maskOf(body.anatomy.rig, cue.mask ? listOf(cue.mask) : ["all"]),
    })),
    moves: Boolean(stepping),
    stepsAside: program.stepsAside,
    footwork: stepping && !march ? planFootwork(stepping.manoeuvres, segments, performer) : NO_FOOTWORK,
    changesStride: segments.some(({ strides }) => strides.length > 1),
    carries: cues.some(({ carries }) => carries),
    march,
    retimes: cues[0].retimes,
    noise: childAddress(address, "noise") >>> 2,
    unevenness: Math.min(1.5, program.vary),
  };
}

/** Where one gait follows another on the spot, starts it on the same foot. */
function matchPhases(segments: Segment[]): void {
  for (let i = 1; i < segments.length; i++) {
    const { stand: before } = segments[i - 1];
    const { stand, start, fade } = segments[i];
    if (!before.clip.gait || !stand.clip.gait || stand.cue.offset !== undefined || stand.beat) continue;
    const cursor = new Float64Array(CURSOR.size);
    seekByClock(cursor, before, new Float64Array(MOMENT.size).with(MOMENT.seconds, start + fade / 2));
    const cycle = cursor[CURSOR.frame] / FRAMES_A_CYCLE;
    const offset = (cycle * stand.clip.seconds) / stand.clip.gait.cycles;
    segments[i] = { ...segments[i], stand: playOf(stand, stand.cue, { ...stand, start: start + fade / 2, offset }) };
  }
}
