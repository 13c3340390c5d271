// Fits a state to the agent's seat. Clips sit on a chair that suits their own body; this puts any body on any seat.

import { clamp, lerp, smoothstep } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { type Address, randomAt } from "../../core/random.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import { type Ground, SEAT_FLOOR } from "../../scene/ground.ts";
import type { Seat } from "../../scene/places.ts";
import { sourceThrough } from "../retime.ts";
import { footStart, LAYER, layersEnd, layersStart, MODE, nextLayer, STATE, STATE_FOOT } from "../state.ts";
import { type Program, type TimedSeat, timedSeatAt } from "../timeline/program.ts";

/** Where one body rests on one seat, in the agent's own frame. */
export interface Sitting {
  readonly hipY: number;
  readonly hipZ: number;
  /** Each foot's place ahead of the seat, where it stays whether the agent sits or stands. */
  readonly feetZ: readonly number[];
  /** How far each foot hangs above the floor while the agent sits. */
  readonly dangles: readonly number[];
}

/** Heights of the pelvis over the ankles, in leg lengths, at which a clip counts as standing, and as sitting. */
const STANDING = 0.93;
const SITTING = 0.6;
/** The sine of the steepest slope at which a thigh can run down to its knee, and still clear the seat's edge. */
const STEEPEST_THIGH = 0.2;
/** A foot that hangs points down by up to this slope, so that its toes reach the floor if they can. */
const STEEPEST_FOOT = 0.45;
/** From hip to ankle, in leg lengths. Posing lowers the hips rather than straighten a sitter's knee further. */
const LONGEST_SEATED_REACH = 0.78;
/** The most of a thigh that lies on the seat. */
const SUPPORTED = 0.68;
/** Radians that someone leans forwards as a cross-fade takes them between sitting and standing. */
const RISING_LEAN = 0.9;

export function sittingOf({ height, depth, room }: Seat, anatomy: Anatomy, address: Address): Sitting {
  const { legs, leg, thighRadius, seatDepth } = anatomy;
  const { thigh, shin, foot } = legs[0];
  const edge = depth / 2;
  const hipY = height + 0.95 * thighRadius;
  // Short thighs slide forwards until their knees are past the edge.
  const hipZ = edge - Math.min(SUPPORTED * thigh, depth - seatDepth);
  const lowestKnee = hipY - STEEPEST_THIGH * thigh;
  const kneeY = Math.max(lowestKnee, foot.ankleY + shin);
  const kneeZ = hipZ + thigh * Math.sqrt(1 - clamp((kneeY - hipY) / thigh, -1, 0.8) ** 2);
  // Long legs go further out, as far as the row in front lets them, rather than hold their knees high.
  const spare = Math.sqrt(Math.max(0, shin ** 2 - (hipY - foot.ankleY) ** 2));
  const nearest = edge - foot.heelZ + 0.01;
  const drop = Math.min(hipY - foot.ankleY, hipY - lowestKnee + shin);
  const furthest = Math.min(
    edge + room - foot.tipZ,
    hipZ + Math.sqrt(Math.max(0, (LONGEST_SEATED_REACH * leg) ** 2 - drop ** 2)),
  );
  // From tucked under the knee to stretched out. Someone's feet are mostly alike.
  const habits = legs.map((_, index) => lerp(randomAt(address, "feet"), randomAt(address, `foot ${index}`), 0.3));
  const feetZ = habits.map((habit) =>
    Math.max(nearest, Math.min(kneeZ + 0.5 * spare + lerp(-0.15, 0.2, habit) * shin, furthest)),
  );
  const dangles = feetZ.map((z) =>
    Math.max(0, lowestKnee - foot.ankleY - Math.sqrt(Math.max(0, shin ** 2 - (z - kneeZ) ** 2))),
  );
  return { hipY, hipZ, feetZ, dangles };
}

/** 0 while one clip carries the body, and up to a half in the middle of a cross-fade. */
function crossFadeAmount(state: Float32Array, at: number): number {
  let squares = 0;
  for (let layer = layersStart(state, at); layer < layersEnd(state, at); layer = nextLayer(state, layer))
    if (state[layer + LAYER.mode] === MODE.base) squares += state[layer + LAYER.weight] ** 2;
  return Math.max(0, 1 - squares);
}

/** Metres by which a foot is lifted as it steps to its place before the seat. */
const STEP_LIFT_METRES = 0.035;

/**
 * Changes a state that `resolveState` has just written. A clip that stands is played in front of the seat. Someone who
 * is sitting down or getting up has their place `ahead` metres before the seat, and is fitted to it by the share `fit`.
 */
export function fitToSeat(
  state: Float32Array,
  at: number,
  sitting: Sitting,
  { leg, legs }: Anatomy,
  ahead = 0,
  fit = 1,
): void {
  const { foot } = legs[0];
  const pelvis = at + STATE.pelvis;
  const height = (state[pelvis + 1] - foot.ankleY) / leg;
  const seated = fit * smoothstep(STANDING, SITTING, height);
  const settled = fit * smoothstep(0.8, SITTING, height);
  let moved = 0;
  for (let index = 0; index < legs.length; index++) {
    const own = footStart(at, index);
    // The feet step one after the other.
    const stepped = smoothstep(index / legs.length, (index + 1) / legs.length, fit);
    const step = sitting.feetZ[index] - ahead - state[own + STATE_FOOT.footprint + 2];
    moved += (fit * step) / legs.length;
    state[own + STATE_FOOT.footprint + 2] += stepped * step;
    const dangle = settled * sitting.dangles[index];
    const lift = 4 * stepped * (1 - stepped) * Math.min(STEP_LIFT_METRES, Math.abs(step) / 2);
    state[own + STATE_FOOT.footprint + 1] += dangle + lift;
    state[own + STATE_FOOT.planted] *= smoothstep(0.02, 0, dangle + lift);
    state[own + STATE_FOOT.slopeAhead] = -Math.min(STEEPEST_FOOT, dangle / foot.tipZ);
  }
  state[pelvis + 1] += seated * (sitting.hipY - foot.ankleY - Math.min(height, SITTING) * leg);
  state[pelvis] *= 1 - seated;
  state[pelvis + 2] = lerp(state[pelvis + 2] + moved, sitting.hipZ - ahead, seated);
  state[at + STATE.leanForward] += RISING_LEAN * crossFadeAmount(state, at) * 4 * seated * (1 - seated);
}

/** The seconds over which someone's feet find their places before a seat. */
const FITTING_SECONDS = 0.55;

/** One agent's seats over time. It is also their ground, which is level with their place while they are on a seat. */
export class TimedSeats implements Ground {
  readonly level: boolean;
  readonly range: Ground["range"];
  private readonly sittingOn: (seat: Seat) => Sitting;
  private current: TimedSeat | undefined;

  constructor(
    private readonly program: Program,
    private readonly anatomy: Anatomy,
    private readonly ground: Ground,
    address: Address,
  ) {
    this.level = ground.level;
    this.range = ground.range;
    this.sittingOn = memo((seat) => sittingOf(seat, anatomy, address));
  }

  /** Comes before the state of that time is resolved. */
  seek(seconds: number): void {
    this.current = timedSeatAt(this.program, seconds);
  }

  heightAt(x: number, z: number, near?: number): number {
    return (this.current ? SEAT_FLOOR : this.ground).heightAt(x, z, near);
  }

  /** Changes the state that has been resolved since `seek`. */
  fit(state: Float32Array, at: number, shownSeconds: number): void {
    if (!this.current) return;
    const { seat, start, end, entering, leaving, ahead } = this.current;
    const { retimes } = this.program.cues[0];
    const seconds = retimes ? sourceThrough(retimes, shownSeconds) : shownSeconds;
    const sinceStart = start === undefined ? Number.POSITIVE_INFINITY : seconds - start;
    const untilGone = end === undefined ? Number.POSITIVE_INFINITY : end + leaving - seconds;
    const back = Math.min(smoothstep(0, entering, sinceStart), smoothstep(0, leaving, untilGone));
    // A clip that walks up and turns round is fitted only as it reaches the seat.
    const near = ahead > 0 ? Math.min(sinceStart, untilGone) : Math.min(sinceStart - entering, untilGone - leaving) + 1;
    fitToSeat(state, at, this.sittingOn(seat), this.anatomy, ahead * (1 - back), clamp(near / FITTING_SECONDS, 0, 1));
  }
}
