import { LIMITS } from "../../core/limits.ts";
import { smoothstep } from "../../core/math/scalar.ts";
import { noiseAt } from "../../core/random.ts";
import type { Ground } from "../../scene/ground.ts";
import { FRAMES_A_CYCLE } from "../clip.ts";
import { type Curves, MOMENT, type Moment, stepRate } from "../curves.ts";
import type { Glance } from "../manoeuvres/manoeuvres.ts";
import type { Body } from "../retargeting.ts";
import type { EventSampler } from "../tracks/track.ts";
import { warp } from "./phase-warp.ts";
import type { Play } from "./play.ts";
import { fadeProgress } from "./program.ts";
import type { Timeline } from "./timeline.ts";

/** One agent, with all that its motion depends on. */
export interface AnimationInstance {
  readonly body: Body;
  readonly timeline: Timeline;
  readonly curves: Curves;
  /** Its number among `curves`. */
  readonly agent: number;
  readonly glances: EventSampler<Glance> | undefined;
  readonly ground: Ground;
}

/** Metres a second, over the root of the leg's length, from which all of a walk shows. */
export const WALKING_PACE = 0.62;

/** Fills in a moment from its `seconds`. `moving` is how much of the gait shows: all of it from a slow walk on. */
export function samplePath(moment: Moment, { curves, agent, body, timeline }: AnimationInstance): void {
  curves.read(moment, agent);
  moment[MOMENT.stepRate] = stepRate(moment[MOMENT.effort]);
  moment[MOMENT.moving] = timeline.moves
    ? smoothstep(0, WALKING_PACE * Math.sqrt(body.anatomy.leg), moment[MOMENT.effort])
    : 0;
}

/** Cycles by which a gait runs early or late, at most. Strides then vary by about 2.5%, as people's do. */
const WANDER_CYCLES = 0.034;

/** The phase at which a march's left heel comes down. */
const strikeOf = ({ clip }: Play): number => (clip.beats as readonly number[])[0] / FRAMES_A_CYCLE;

/** Fills in the gait's phase, in cycles. It runs on while the agent stands, so that a foot is always about to step. */
export function samplePhase(moment: Moment, { timeline, curves, agent }: AnimationInstance): void {
  const { segments, march, noise, unevenness } = timeline;
  curves.readSteps(moment, agent);
  if (march?.beat) {
    const steps = march.tempo * march.beat.countAt(moment[MOMENT.seconds]);
    moment[MOMENT.cycles] = moment[MOMENT.phase] = steps / 2 + strikeOf(march);
    return;
  }
  let index = segments.length - 1;
  while (index > 0 && segments[index].steps > moment[MOMENT.steps]) index--;
  const { cycles, steps, cadence } = segments[index];
  const even = cycles + (moment[MOMENT.steps] - steps) * cadence;
  // Footprints are found by the reverse, which is exact. Two rounds bring this within a thousandth of a cycle of it.
  const roughly = even - WANDER_CYCLES * unevenness * noiseAt(noise, even);
  moment[MOMENT.cycles] = even - WANDER_CYCLES * unevenness * noiseAt(noise, roughly);
  warp(moment, MOMENT.phase, MOMENT.cycles, timeline.footwork.phases, timeline.footwork.cycles);
}

/** A path is smoothed, so it is free of a carrying clip only this long before or after it. */
const CLEAR_OF_CARRY_SECONDS = 0.3;
const clear = new Float64Array(MOMENT.size);

function movingAt(seconds: number, instance: AnimationInstance): number {
  clear[MOMENT.seconds] = seconds;
  samplePath(clear, instance);
  return clear[MOMENT.moving];
}

/**
 * Nobody steps towards where a clip is about to carry them, or from where it has. So a foot's clock stops short of it:
 * at its edge for someone who stands, and inside the cross-fade for someone who is under way.
 */
function keepOutOfCarries(moment: Moment, instance: AnimationInstance, near: Moment): void {
  const { segments } = instance.timeline;
  for (let index = 1; index < segments.length; index++) {
    const { start, fade, stand } = segments[index];
    const wasCarried = segments[index - 1].stand.cue.carries;
    // The path is read only near this moment, since no more of it may be loaded.
    if (stand.cue.carries && !wasCarried && near[MOMENT.seconds] < start + fade && moment[MOMENT.seconds] > start) {
      const latest = start + fade * movingAt(start - CLEAR_OF_CARRY_SECONDS, instance);
      moment[MOMENT.seconds] = Math.min(moment[MOMENT.seconds], latest);
    }
    if (!stand.cue.carries && wasCarried && near[MOMENT.seconds] > start && moment[MOMENT.seconds] < start + fade) {
      const earliest = start + fade * (1 - movingAt(start + fade + CLEAR_OF_CARRY_SECONDS, instance) / 2);
      moment[MOMENT.seconds] = Math.max(moment[MOMENT.seconds], earliest);
    }
  }
}

/** Fills in a moment from its `phase`, which must be within a cycle of `near`. */
export function samplePathAtPhase(moment: Moment, instance: AnimationInstance, near: Moment): void {
  const { segments, footwork, march, noise, unevenness } = instance.timeline;
  if (march?.beat) {
    moment[MOMENT.cycles] = moment[MOMENT.phase];
    moment[MOMENT.seconds] = march.beat.secondsAt((2 * (moment[MOMENT.phase] - strikeOf(march))) / march.tempo);
    samplePath(moment, instance);
    return;
  }
  warp(moment, MOMENT.cycles, MOMENT.phase, footwork.cycles, footwork.phases);
  const even = moment[MOMENT.cycles] + WANDER_CYCLES * unevenness * noiseAt(noise, moment[MOMENT.cycles]);
  let index = segments.length - 1;
  while (index > 0 && segments[index].cycles > even) index--;
  const { cycles, steps, cadence } = segments[index];
  moment[MOMENT.steps] = steps + (even - cycles) / cadence;
  moment[MOMENT.seconds] = near[MOMENT.seconds];
  instance.curves.findSteps(moment, instance.agent);
  if (instance.timeline.carries) keepOutOfCarries(moment, instance, near);
  samplePath(moment, instance);
}

/** Each foot changes over this share of a cross-fade. The first begins with the fade, and the last ends with it. */
const FOOT_FADE = 0.55;
const LAST_FOOT_DELAY = 0.45;
export const WHOLE_BODY = -1;

/**
 * Writes each segment's share of one leg, or of `WHOLE_BODY`, at that moment, and returns the first that has one. A
 * segment fades in over all before it.
 */
export function weighSegments(
  shares: Float64Array,
  { timeline: { segments }, body }: AnimationInstance,
  moment: Moment,
  leg: number,
): number {
  const from = leg > 0 ? (LAST_FOOT_DELAY * leg) / (body.anatomy.legs.length - 1) : 0;
  const to = leg === WHOLE_BODY ? 1 : from + FOOT_FADE;
  let left = 1;
  for (let index = segments.length - 1; index > 0; index--) {
    const { start, fade } = segments[index];
    shares[index] = left * smoothstep(from, to, fadeProgress(moment[MOMENT.seconds] - start, fade));
    left -= shares[index];
    if (left <= 0) return index;
  }
  shares[0] = left;
  return 0;
}

/** Each timeline entry, firing and visit begins and ends one. A mover changes gait at most once a second. */
export const MAX_SEGMENTS: number = 6 * LIMITS.entries + 4 * LIMITS.visits + 2 * LIMITS.secondsFromOrigin + 64;
