// Which plays make up an agent's standing and its stepping at a moment, and by what weights.
import { lerp, smoothstep } from "../../core/math/scalar.ts";
import { randomAt } from "../../core/random.ts";
import { MOMENT, type Moment, RESTING_STEP_RATE } from "../curves.ts";
import type { Insert } from "./footwork.ts";
import { type AnimationInstance, MAX_SEGMENTS, WALKING_PACE, WHOLE_BODY, weighSegments } from "./instance.ts";
import { CHANGE_SECONDS } from "./medley.ts";
import type { Play } from "./play.ts";
import type { Timeline } from "./timeline.ts";

export const MOST_PLAYS = 128;
/** No more transitions than this overlap, and no more stretches. */
export const MOST_OVERLAPPING = 3;
const SHUFFLING_PACE = 0.25;

/** Weights that sum to 1. It is filled in place, so that posing makes no objects. */
export class PlayMix {
  count = 0;
  readonly plays: Play[] = [];
  readonly weights: Float64Array = new Float64Array(MOST_PLAYS);
  /** By `TOTAL`. */
  readonly totals: Float64Array = new Float64Array(4);

  add(play: Play, weight: number): void {
    if (weight <= 0 || this.count === MOST_PLAYS) return;
    this.plays[this.count] = play;
    this.weights[this.count++] = weight;
  }
}

export const TOTAL = {
  /** The weight that is left for the steady gait, after the inserts so far. */
  left: 0,
  transition: 1,
  sideways: 2,
  /** For standing: leg lengths by which the pelvis goes to the left, over the foot that stays as the other steps. */
  sway: 3,
} as const;

const shares = new Float64Array(MAX_SEGMENTS);
/** Someone with several strides keeps to one for this many cycles, and takes this many to settle into it. */
export const CYCLES_A_STRIDE = 3;
export const STRIDE_CHANGE_CYCLES = 1;
/** The parts of a change of idle in which the first foot steps, and the second. */
const FOOT_CHANGES = [0.14, 0.47, 0.53, 0.86];
const STEPPING_SWAY_LEGS = 0.045;

/** What is asked of a mix. */
export const PURPOSE = {
  /** The feet's swings, which go from piece to piece by degrees. */
  pose: 0,
  footprints: 1,
  /** The pose of a figure too small to show a manoeuvre. */
  rough: 2,
  /** One piece at a time, for `blendAcrossCuts` to smooth. */
  cut: 3,
} as const;

/** Whether an insert's beginning, 0, or its end, 1, is a cut. From standing and into it there is a fade. */
export const isCut = ({ play }: Insert, end: number): boolean => !play.clip.footfalls?.stands[end];

/** How many of the inserts have begun by that moment. */
export function countBegun(inserts: readonly Insert[], moment: Moment): number {
  let after = inserts.length;
  for (let low = 0; low < after; ) {
    const middle = (low + after) >> 1;
    if (inserts[middle].shown[0] <= moment[MOMENT.cycles]) low = middle + 1;
    else after = middle;
  }
  return after;
}

/** Adds the inserts that show at that moment. A later one goes over an earlier one. */
function addInserts(mix: PlayMix, inserts: readonly Insert[], moment: Moment, purpose: number): void {
  const cycles = moment[MOMENT.cycles];
  const after = countBegun(inserts, moment);
  for (let index = after - 1; index >= 0 && index >= after - MOST_OVERLAPPING; index--) {
    const insert = inserts[index];
    const envelope = purpose === PURPOSE.footprints ? insert.trodden : insert.shown;
    const cuts = purpose === PURPOSE.cut;
    const entered = cuts && isCut(insert, 0) ? 1 : smoothstep(envelope[0], envelope[1], cycles);
    const stays =
      cuts && isCut(insert, 1) ? Number(cycles < envelope[2]) : smoothstep(envelope[3], envelope[2], cycles);
    const weight = mix.totals[TOTAL.left] * entered * stays;
    mix.add(insert.play, weight);
    mix.totals[TOTAL.left] -= weight;
    if (insert.sideways) mix.totals[TOTAL.sideways] += weight;
  }
}

/** Neighbouring runs of cycles may draw the same stride, which then simply goes on. */
function addStrides(mix: PlayMix, { segments, noise }: Timeline, index: number, moment: Moment, purpose: number): void {
  const { strides } = segments[index];
  const weight = shares[index] * mix.totals[TOTAL.left];
  const run = Math.floor(moment[MOMENT.cycles] / CYCLES_A_STRIDE) | 0;
  const next = strides.length > 1 ? strides[(randomAt(noise, run) * strides.length) | 0] : strides[0];
  const last = strides.length > 1 ? strides[(randomAt(noise, run - 1) * strides.length) | 0] : next;
  const since = moment[MOMENT.cycles] - run * CYCLES_A_STRIDE;
  const changed = last === next || purpose === PURPOSE.cut ? 1 : smoothstep(0, STRIDE_CHANGE_CYCLES, since);
  mix.add(last, weight * (1 - changed));
  mix.add(next, weight * changed);
}

/** A shuffle or a side step is made for going slowly, so all of it shows at speeds at which a walk has half faded. */
function showSlowSteps({ totals }: PlayMix, { body }: AnimationInstance, moment: Moment): void {
  const share = 1 - totals[TOTAL.left] / (1 - totals[TOTAL.transition]);
  const pace = moment[MOMENT.effort] / Math.sqrt(body.anatomy.leg);
  moment[MOMENT.moving] = lerp(smoothstep(0, WALKING_PACE, pace), smoothstep(0, SHUFFLING_PACE, pace), share);
}

/** Fills the mix with a mover's transitions, and then its gaits. It may raise the moment's `moving`. */
export function mixGaits(mix: PlayMix, instance: AnimationInstance, moment: Moment, purpose: number): void {
  const { segments, footwork } = instance.timeline;
  mix.count = 0;
  mix.totals.fill(0)[TOTAL.left] = 1;
  if (purpose !== PURPOSE.rough) {
    addInserts(mix, footwork.transitions, moment, purpose);
    mix.totals[TOTAL.transition] = 1 - mix.totals[TOTAL.left];
    addInserts(mix, footwork.stretches, moment, purpose);
    const stretched = mix.totals[TOTAL.left] < 1 - mix.totals[TOTAL.transition];
    if (stretched && purpose !== PURPOSE.cut) showSlowSteps(mix, instance, moment);
  }
  for (let index = weighSegments(shares, instance, moment, WHOLE_BODY); index < segments.length; index++) {
    if (shares[index] === 0) continue;
    if (purpose === PURPOSE.rough) mix.add(segments[index].gait as Play, shares[index]);
    else addStrides(mix, instance.timeline, index, moment, purpose);
  }
}

/** Fills the mix with the clips that one leg, or `WHOLE_BODY`, stands by. */
export function mixStands(mix: PlayMix, instance: AnimationInstance, now: Moment, leg: number, rough: boolean): void {
  const { segments, moves, stepsAside } = instance.timeline;
  const seconds = moves && !stepsAside ? now[MOMENT.steps] / RESTING_STEP_RATE : now[MOMENT.sourceSeconds];
  mix.count = 0;
  mix.totals.fill(0);
  for (let index = weighSegments(shares, instance, now, leg); index < segments.length; index++) {
    const { stand, medley } = segments[index];
    if (!medley || rough || shares[index] === 0) {
      mix.add(stand, shares[index]);
      continue;
    }
    medley.seek(seconds);
    const { current, previous, turn } = medley;
    const progress = Math.min(1, (seconds - medley.from) / CHANGE_SECONDS);
    const order = 2 * ((leg + (turn >> 1)) & 1);
    const changed =
      leg === WHOLE_BODY
        ? smoothstep(0, 1, progress)
        : smoothstep(FOOT_CHANGES[order], FOOT_CHANGES[order + 1], progress);
    mix.add(previous, shares[index] * (1 - changed));
    mix.add(current, shares[index] * changed);
    if (progress === 1 || current.shift[0] === previous.shift[0]) continue;
    const sway = Math.sin(2 * Math.PI * progress) * smoothstep(0, 0.15, Math.min(progress, 1 - progress));
    mix.totals[TOTAL.sway] += shares[index] * STEPPING_SWAY_LEGS * (turn & 2 ? sway : -sway);
  }
}
