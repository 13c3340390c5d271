// What an agent plays and when, by clip name. Archives store these.
import { clamp, smoothstep } from "../../core/math/scalar.ts";
import type { Clock } from "../../core/time.ts";
import type { Seat } from "../../scene/places.ts";
import type { Recast } from "../../shot/schema/edits.ts";
import type { Expression, Speech } from "../../shot/schema/faces.ts";
import type { FilterSpec, JointOverride, Playback } from "../../shot/schema/motion.ts";
import type { BeatSpec } from "../beat.ts";
import { INSTANT_SECONDS } from "../curves.ts";
import { NO_MANOEUVRES } from "../manoeuvres/manoeuvres.ts";
import { type Retime, sourceThrough } from "../retime.ts";

/** A clip as a cue wants it. Trimming and looping are done on import, so that the seam is closed and feet stay planted. */
export interface ClipUse {
  readonly clip: string;
  readonly trim?: readonly [number, number];
  readonly loop?: boolean;
  /** Set where the clip's travel has become the agent's path. */
  readonly carries?: true;
  /** Set where `clip` is no clip's name, but a kind of piece in the repertoire. */
  readonly piece?: true;
}

export function useKey({ clip, trim, loop, carries, piece }: ClipUse): string {
  if (piece) return `/${clip}`;
  if (carries) return `${useKey({ clip, trim, loop })}/carries`;
  return trim || loop !== undefined ? `${clip}/${trim ?? ""}/${loop ?? ""}` : clip;
}

export interface Cue extends ClipUse, Omit<Playback, "until" | "trim" | "loop"> {
  /** Seconds from the origin. Without it, the clip has always been playing. */
  readonly start?: number;
  readonly end?: number;
  /** Ends when the clip has played through, which only the clip can tell. */
  readonly once?: boolean;
  /** The length of leg by which a carrying clip's travel was scaled, where that is not the body's own. */
  readonly legMetres?: number;
  /** From edits of time, in order. */
  readonly retimes?: readonly Retime[];
}

export interface TimedOverride extends Omit<JointOverride, "keys"> {
  readonly keys: readonly { readonly seconds: number; readonly rotate: readonly number[]; readonly weight: number }[];
}

export interface TimedFilter extends FilterSpec {
  /** Seconds from the origin at which it begins to fade in, and to fade out. By default it is always on. */
  readonly start?: number;
  readonly end?: number;
  readonly fade?: number;
}

export interface TimedExpression {
  readonly expression: Expression;
  /** Seconds from the origin at which it begins to fade in, and to fade out. By default it always shows. */
  readonly start?: number;
  readonly end?: number;
  readonly fade?: number;
  /** An edit's is shown exactly, and over all others. */
  readonly edited?: boolean;
}

export interface Saying extends Speech {
  /** Seconds from the origin, before any delay. */
  readonly start: number;
  readonly end?: number;
  /** An edit's goes over all others. */
  readonly edited?: boolean;
  /** Whether it keeps all that it goes over quiet, even before its sound and after it. */
  readonly swaps?: boolean;
}

/** What differs from agent to agent is drawn when a face is first seen, so a whole crowd can share one of these. */
export interface FaceProgram {
  readonly expressions?: readonly TimedExpression[];
  readonly sayings?: readonly Saying[];
  readonly life?: boolean;
}

export interface TimedSeat {
  readonly seat: Seat;
  /** The seconds, before any edit of time, at which they begin to sit down and to get up. */
  readonly start?: number;
  readonly end?: number;
  /** The seconds that each takes. */
  readonly entering: number;
  readonly leaving: number;
  /** Metres in front of the seat from which they ease back onto it. It is 0 where the clip finds its own way there. */
  readonly ahead: number;
}

/** The seat that the agent is on at that time, or is sitting down on or getting up from. */
export function timedSeatAt({ sittings, cues }: Program, seconds: number): TimedSeat | undefined {
  if (!sittings) return undefined;
  const { retimes } = cues[0];
  const source = retimes ? sourceThrough(retimes, seconds) : seconds;
  return sittings.findLast(({ start = source, end = source, leaving }) => start <= source && source <= end + leaving);
}

/** Whether the agent's place keeps the height of a seat's floor then, though the seat itself is under it. */
export const isOnSeatAt = (program: Program, seconds: number): boolean =>
  program.seat !== undefined || timedSeatAt(program, seconds) !== undefined;

export interface Program {
  /** The first has always been playing. */
  readonly cues: readonly Cue[];
  /** A mover's intended gait, which archives store under this name. One meant to run plays `walk` whenever it is slow. */
  readonly pace?: "walk" | "run";
  /** For someone who has a gait only in order to step aside. Until they do, they are posed as if they had none. */
  readonly stepsAside?: true;
  /** The name of the crowd whose `motion` it moves by. Without one it has the built-in repertoire. */
  readonly motion?: string;
  readonly beat?: BeatSpec;
  /** For someone on a seat, to which every pose is fitted. */
  readonly seat?: Seat;
  /** For someone who sits down or gets up: the times that they do. */
  readonly sittings?: readonly TimedSeat[];
  /** Set for someone who may take a seat at any time, and so carries no bag. */
  readonly bagless?: true;
  /** From edits: changes to the person who plays it. */
  readonly recast?: Recast;
  /** Only where the shot directs the face. */
  readonly face?: FaceProgram;
  readonly vary: number;
  readonly filters: readonly TimedFilter[];
  readonly overrides: readonly TimedOverride[];
}

export const DEFAULT_FADE_SECONDS = 0.5;

/** From 0 to 1: how far a fade has gone, that many seconds after it begins. One with no length is over as it begins. */
export function fadeProgress(seconds: number, fade: number): number {
  return fade > 0 ? clamp(seconds / fade, 0, 1) : Number(seconds >= 0);
}

/**
 * When a fade that is asked for at `seconds` begins. One of no length is a cut, which falls midway before the first
 * frame that shows it. That frame's whole shutter then sees what follows, and the one before sees none of it.
 */
export function fadeStart(seconds: number, fade: number | undefined, [frames, period]: Clock["fps"]): number {
  if (fade === undefined || fade > INSTANT_SECONDS) return seconds;
  return ((Math.ceil(((seconds - INSTANT_SECONDS) * frames) / period) - 0.5) * period) / frames;
}

/** The span with `fadeStart` applied to both of its ends. */
export function snapFades<Span extends { start?: number; end?: number; fade?: number }>(
  span: Span,
  fps: Clock["fps"],
): Span {
  const snap = (seconds?: number): number | undefined =>
    seconds === undefined ? undefined : fadeStart(seconds, span.fade, fps);
  return { ...span, start: snap(span.start), end: snap(span.end) };
}

/** From 0 to 1: how far something has faded in from its start, and not yet out from its end. */
export function strengthAt(
  { start, end }: { start?: number; end?: number },
  seconds: number,
  fade = DEFAULT_FADE_SECONDS,
): number {
  const faded = start === undefined ? 1 : smoothstep(0, 1, fadeProgress(seconds - start, fade));
  return end === undefined ? faded : faded * (1 - smoothstep(0, 1, fadeProgress(seconds - end, fade)));
}

/** Each goes over those before it: the crowd's as they begin, and then the edits' as they are listed. */
export function sortByPriority<T extends { start?: number; edited?: boolean }>(cues: readonly T[]): T[] {
  const begun = ({ start }: T): number => start ?? -Number.MAX_VALUE;
  return [
    ...cues.filter(({ edited }) => !edited).sort((a, b) => begun(a) - begun(b)),
    ...cues.filter(({ edited }) => edited),
  ];
}

export const isLayer = (cue: Cue): boolean => cue.mask !== undefined || cue.add === true || (cue.weight ?? 1) < 1;

/** The moments at which a mover's legs change clip, in order. */
export interface GaitChange {
  readonly seconds: number;
  readonly fade: number;
  readonly running: boolean;
  /** The count of steps in the middle of the fade, which is where the new clip's cadence takes over. */
  readonly steps: number;
}

/** A mover's pace before its first change, and the changes. */
export interface GaitSchedule {
  readonly running: boolean;
  readonly changes: readonly GaitChange[];
}

/** The moments at which the cue underneath all layers changes, each with its fade. */
export function baseChanges(cues: readonly Cue[]): { seconds: number; fade: number }[] {
  return cues
    .filter((cue) => !isLayer(cue))
    .flatMap(({ start, end, fade = DEFAULT_FADE_SECONDS }) =>
      [start, end].flatMap((seconds) => (seconds === undefined ? [] : [{ seconds, fade }])),
    )
    .sort((a, b) => a.seconds - b.seconds);
}

/** Every clip that a program and its manoeuvres can call on. */
export function usesOf({ cues, pace }: Program, { transitions, stretches } = NO_MANOEUVRES): ClipUse[] {
  return [
    ...[...transitions, ...stretches].map(({ kind }): ClipUse => ({ clip: kind, piece: true })),
    ...cues.map(({ clip, trim, loop, carries }) => ({ clip, trim, loop, carries })),
    ...(pace ? ["walk", "run", "idle"].map((clip) => ({ clip })) : []),
  ];
}
