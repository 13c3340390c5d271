// Finds the stairs on a path, from the jumps in its height, and a place for a foot on each tread.
import { CURVE, SAMPLES_A_SECOND, type Trajectory } from "../animate/curves.ts";
import type { Stretch } from "../animate/manoeuvres/manoeuvres.ts";

const LOWEST_RISER_METRES = 0.05;
const HIGHEST_RISER_METRES = 0.45;
/** Ground that is steeper than this between two samples is a riser, and no ramp. */
const STEEPEST_RAMP = 0.75;
const SHALLOWEST_TREAD_METRES = 0.22;
/** Risers that are further apart have a landing between them. */
const DEEPEST_TREAD_METRES = 0.65;
/** Someone who takes longer over a tread is not climbing, but waiting on the stairs. */
const LONGEST_TREAD_SAMPLES = 1.25 * SAMPLES_A_SECOND;
/** From the edge behind a foot to its ankle. Going up the heel may overhang, and going down it must clear the riser. */
const ANKLE_METRES = { up: 0.07, down: 0.11 };
/** From the ankle of the last foot before a flight to its first riser. Going down, the toes reach the edge. */
const APPROACH_METRES = { up: 0.27, down: 0.19 };

interface Riser {
  /** The fractional sample at which the path crosses it. */
  readonly sample: number;
  readonly up: boolean;
}

export interface Stairs {
  /** In seconds, as are the others. */
  readonly risers: readonly number[];
  readonly treads: readonly number[];
  readonly flights: readonly Stretch[];
}

const NO_STAIRS: Stairs = { risers: [], treads: [], flights: [] };

/** The metres from a sample to the next, measured level. */
function stepFrom({ curves }: Trajectory, sample: number): number {
  const xs = curves[CURVE.x];
  const zs = curves[CURVE.z];
  return Math.sqrt((xs[sample + 1] - xs[sample]) ** 2 + (zs[sample + 1] - zs[sample]) ** 2);
}

/** A retimed path spreads a riser over a few samples, and a sprinter's crosses one in each. */
function findRisers(trajectory: Trajectory): Riser[] {
  const ys = trajectory.curves[CURVE.y];
  const isSteep = (sample: number): boolean =>
    ys[sample + 1] !== ys[sample] &&
    Math.abs(ys[sample + 1] - ys[sample]) > STEEPEST_RAMP * stepFrom(trajectory, sample) + 0.004;
  const risers: Riser[] = [];
  for (let first = 0; first < ys.length - 1; first++) {
    if (!isSteep(first)) continue;
    let last = first + 1;
    const isSameRiser = (): boolean => isSteep(last) && stepFrom(trajectory, last) < SHALLOWEST_TREAD_METRES / 2;
    while (last < Math.min(ys.length - 1, first + 6) && isSameRiser()) last++;
    const rise = ys[last] - ys[first];
    if (Math.abs(rise) > LOWEST_RISER_METRES && Math.abs(rise) < HIGHEST_RISER_METRES)
      risers.push({ sample: (first + last) / 2, up: rise > 0 });
    first = last - 1;
  }
  return risers;
}

/** The fractional sample that lies that many metres on from another, or back if they are negative. */
function advance(trajectory: Trajectory, from: number, metres: number): number {
  const direction = Math.sign(metres);
  let left = Math.abs(metres);
  let at = from;
  while (Math.abs(at - from) < LONGEST_TREAD_SAMPLES / 2) {
    const interval = direction > 0 ? Math.floor(at) : Math.ceil(at) - 1;
    if (interval < 0 || interval >= trajectory.running.length - 1) break;
    const end = direction > 0 ? interval + 1 : interval;
    const step = stepFrom(trajectory, interval);
    if (Math.abs(end - at) * step >= left) return at + (direction * left) / step;
    left -= Math.abs(end - at) * step;
    at = end;
  }
  return at;
}

function metresBetween(trajectory: Trajectory, from: number, to: number): number {
  let metres = 0;
  for (let interval = Math.floor(from); interval < to; interval++)
    metres += (Math.min(to, interval + 1) - Math.max(from, interval)) * stepFrom(trajectory, interval);
  return metres;
}

/** Runs of two risers or more that are climbed one after another. */
function groupIntoFlights(trajectory: Trajectory, risers: readonly Riser[]): Riser[][] {
  const flights: Riser[][] = [];
  for (const [index, riser] of risers.entries()) {
    const before = risers[index - 1];
    const follows =
      before?.up === riser.up &&
      riser.sample - before.sample < LONGEST_TREAD_SAMPLES &&
      metresBetween(trajectory, before.sample, riser.sample) < DEEPEST_TREAD_METRES;
    if (follows) flights[flights.length - 1].push(riser);
    else flights.push([riser]);
  }
  return flights.filter((flight) => flight.length > 1);
}

export function findStairs(trajectory: Trajectory, firstSample: number): Stairs {
  const risers = findRisers(trajectory);
  if (risers.length === 0) return NO_STAIRS;
  const secondsAt = (sample: number): number => (firstSample + sample) / SAMPLES_A_SECOND;
  const treads: number[] = [];
  const flights: Stretch[] = [];
  for (const flight of groupIntoFlights(trajectory, risers)) {
    const way = flight[0].up ? "up" : "down";
    const own = [
      advance(trajectory, flight[0].sample, -APPROACH_METRES[way]),
      ...flight.map(({ sample }) => advance(trajectory, sample, ANKLE_METRES[way])),
    ].map(secondsAt);
    flights.push({ kind: `${way}stairs`, from: own[0], to: own[own.length - 1] });
    // Where a short landing has room for one foot, it serves both flights.
    const landing = treads.at(-1) ?? Number.NEGATIVE_INFINITY;
    treads.push(...own.filter((seconds) => seconds >= landing + 0.1));
  }
  return { risers: risers.map(({ sample }) => secondsAt(sample)), treads, flights };
}
