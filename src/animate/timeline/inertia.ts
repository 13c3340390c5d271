// Inertialised cuts between the pieces of a mover's repertoire (Bollo 2018). The incoming piece plays in full from the
// cut on. Added to it is the outgoing piece's offset from it at the cut, which keeps its velocity at first and dies away.
//
// Nothing is remembered. The offset is the difference of the two pieces, each at a phase that coasts to a halt just
// after the cut, so it is two more layers of opposite weights. The offsets of cuts that overlap add up.
//
// This is for the body from the hips up. Footprints are planned ahead and so go over by degrees, and the legs with them.
import { smoothstep } from "../../core/math/scalar.ts";
import { MOMENT, type Moment } from "../curves.ts";
import type { Insert } from "./footwork.ts";
import type { AnimationInstance } from "./instance.ts";
import { warp } from "./phase-warp.ts";
import type { Play } from "./play.ts";
import {
  CYCLES_A_STRIDE,
  countBegun,
  isCut,
  MOST_OVERLAPPING,
  MOST_PLAYS,
  mixGaits,
  PlayMix,
  PURPOSE,
  STRIDE_CHANGE_CYCLES,
  TOTAL,
} from "./play-mix.ts";

/** The offset's velocity carries it on as far as this much of a cycle would. */
const COAST_CYCLES = 0.2;
/** Cuts that are nearer to each other than this many cycles are one, which dies away as the slowest does. */
const INSTANT_CYCLES = 1e-9;
/** A gait keeps this weight in someone who stands, so that a mix is never empty. */
const LEAST_MOVING = 1e-6;

/** Plays, each at a phase of its own, with signed weights that sum to 0. It is filled in place. */
export class Blend {
  count = 0;
  readonly plays: Play[] = [];
  readonly phases: Float64Array = new Float64Array(MOST_PLAYS);
  readonly weights: Float64Array = new Float64Array(MOST_PLAYS);

  /** A play that is on both sides of a cut cancels out. */
  add(play: Play, phase: number, weight: number): void {
    let index = 0;
    while (index < this.count && (this.plays[index] !== play || this.phases[index] !== phase)) index++;
    if (index === MOST_PLAYS) return;
    if (index === this.count) this.weights[this.count++] = 0;
    this.plays[index] = play;
    this.phases[index] = phase;
    this.weights[index] += weight;
  }
}

/** The cycles of each cut whose offset has yet to die away, and how much of that is left. */
const cuts = new Float64Array(4 * MOST_OVERLAPPING + 1);
const remains = new Float64Array(cuts.length);
let cutCount = 0;
const side = new PlayMix();
const held = new Float64Array(MOMENT.size);

function noteCut(at: number, gone: number, now: Moment): void {
  if (now[MOMENT.cycles] < at || now[MOMENT.cycles] >= gone) return;
  let index = 0;
  while (index < cutCount && Math.abs(cuts[index] - at) >= INSTANT_CYCLES) index++;
  if (index === cutCount) remains[cutCount++] = 0;
  cuts[index] = at;
  remains[index] = Math.max(remains[index], smoothstep(gone, at, now[MOMENT.cycles]));
}

function noteInserts(inserts: readonly Insert[], now: Moment): void {
  const begun = countBegun(inserts, now);
  for (let index = Math.max(0, begun - MOST_OVERLAPPING); index < begun; index++) {
    const insert = inserts[index];
    if (isCut(insert, 0)) noteCut(insert.shown[0], insert.shown[1], now);
    if (isCut(insert, 1)) noteCut(insert.shown[2], insert.shown[3], now);
  }
}

/** Adds a mix at the moment's phase. Its gaits count only as far as the agent is moving. */
function addMix(blend: Blend, { count, plays, weights, totals }: PlayMix, moment: Moment, weight: number): void {
  const moving = Math.max(LEAST_MOVING, moment[MOMENT.moving]);
  const whole = totals[TOTAL.transition] + (1 - totals[TOTAL.transition]) * moving;
  for (let index = 0; index < count; index++) {
    const share = (weights[index] * (plays[index].clip.gait ? moving : 1)) / whole;
    blend.add(plays[index], moment[MOMENT.phase], weight * share);
  }
}

/** Adds to an empty blend what must be added to `gaits`, which fades from piece to piece, to make its cuts inertial. */
export function blendAcrossCuts(blend: Blend, instance: AnimationInstance, now: Moment, gaits: PlayMix): void {
  const { footwork, changesStride } = instance.timeline;
  cutCount = 0;
  noteInserts(footwork.transitions, now);
  noteInserts(footwork.stretches, now);
  const change = Math.floor(now[MOMENT.cycles] / CYCLES_A_STRIDE) * CYCLES_A_STRIDE;
  if (changesStride) noteCut(change, change + STRIDE_CHANGE_CYCLES, now);
  if (cutCount === 0) return;
  addMix(blend, gaits, now, -1);
  mixGaits(side, instance, now, PURPOSE.cut);
  addMix(blend, side, now, 1);
  for (let index = 0; index < cutCount; index++) {
    held.set(now);
    held[MOMENT.cycles] = cuts[index];
    warp(held, MOMENT.phase, MOMENT.cycles, footwork.phases, footwork.cycles);
    held[MOMENT.phase] += COAST_CYCLES * Math.tanh((now[MOMENT.phase] - held[MOMENT.phase]) / COAST_CYCLES);
    for (let sign = 1; sign >= -1; sign -= 2) {
      held[MOMENT.cycles] = cuts[index] - sign * INSTANT_CYCLES;
      mixGaits(side, instance, held, PURPOSE.cut);
      addMix(blend, side, held, sign * remains[index]);
    }
  }
}
