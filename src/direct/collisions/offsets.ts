// A mend is a shift on the ground plan that changes smoothly with time: a cubic B-spline, which never goes further
// than its furthest knot.

import { CURVE, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { isOnSeatAt } from "../../animate/timeline/program.ts";
import { clamp, smoothstep } from "../../core/math/scalar.ts";
import type { Ground } from "../../scene/ground.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { rateAt } from "../trajectories/gait.ts";

export const KNOT_SAMPLES = 8;

export interface Mend {
  /** The number of its first knot, counted from the origin. Beyond its ends the shift is 0, but someone with no gait stays where they stepped to. */
  readonly first: number;
  /** x and z of each knot. */
  readonly millimetres: readonly number[];
}

/** The weight that a knot has at that many knots' distance. */
export function bSplineWeight(distance: number): number {
  const d = Math.abs(distance);
  return d < 1 ? 2 / 3 - d * d + (d * d * d) / 2 : d < 2 ? ((2 - d) * (2 - d) * (2 - d)) / 6 : 0;
}

/** One axis of the shift at a place among the knots, which is counted from the first. */
export function offsetAt(knots: ArrayLike<number>, place: number, axis: number): number {
  let sum = 0;
  for (let knot = Math.max(0, Math.floor(place) - 1); knot < place + 2 && 2 * knot < knots.length; knot++)
    sum += knots[2 * knot + axis] * bSplineWeight(place - knot);
  return sum;
}

/** One shift that does what both do. */
export function addMends(one: Mend | undefined, other: Mend): Mend {
  if (!one) return other;
  const first = Math.min(one.first, other.first);
  const length = Math.max(...[one, other].map((mend) => 2 * (mend.first - first) + mend.millimetres.length));
  const at = (mend: Mend, i: number): number => mend.millimetres[i - 2 * (mend.first - first)] ?? 0;
  return { first, millimetres: Array.from({ length }, (_, i) => at(one, i) + at(other, i)) };
}

/** The knots of someone's steps that shape those samples. Past the ends of the given ones, they stand where they are. */
export function stepsOver({ first: from, millimetres }: Mend, [first, last]: SampleRange): Mend {
  const low = Math.floor(first / KNOT_SAMPLES) - 1;
  const count = Math.floor(last / KNOT_SAMPLES) + 3 - low;
  const at = (i: number): number =>
    millimetres[2 * clamp(low + (i >> 1) - from, 0, millimetres.length / 2 - 1) + (i & 1)];
  return { first: low, millimetres: Array.from({ length: 2 * count }, (_, i) => at(i)) };
}

/**
 * The agent on its shifted track. Its heading and gait follow the change, so that it walks there and does not slide.
 * Someone who had no gait is given one.
 */
function applyMend(agent: DirectedAgent, mend: Mend, ground: Ground): DirectedAgent {
  const { program } = agent;
  return {
    ...agent,
    program: program.pace ? program : { ...program, pace: "walk", stepsAside: true },
    simulated: true,
    trajectory(first, last) {
      const { first: knot, millimetres } = program.pace ? mend : stepsOver(mend, [first - 1, last + 1]);
      const { curves, running } = agent.trajectory(first - 1, last + 1);
      const [xs, ys, zs] = curves;
      const oldX = xs.slice();
      const oldZ = zs.slice();
      for (let i = 0; i < xs.length; i++) {
        const place = (first - 1 + i) / KNOT_SAMPLES - knot;
        xs[i] += offsetAt(millimetres, place, 0) / 1000;
        zs[i] += offsetAt(millimetres, place, 1) / 1000;
        const isMoved = !ground.level && (xs[i] !== oldX[i] || zs[i] !== oldZ[i]);
        if (isMoved && !isOnSeatAt(program, (first - 1 + i) / SAMPLES_A_SECOND))
          ys[i] = ground.heightAt(xs[i], zs[i], ys[i]);
      }
      for (let i = 1; i < xs.length - 1; i++) {
        const wasX = rateAt(oldX, i);
        const wasZ = rateAt(oldZ, i);
        const x = rateAt(xs, i);
        const z = rateAt(zs, i);
        const was = Math.hypot(wasX, wasZ);
        const speed = Math.hypot(x, z);
        curves[CURVE.heading][i] +=
          smoothstep(0.2, 0.8, Math.min(was, speed)) * Math.atan2(x * wasZ - z * wasX, x * wasX + z * wasZ);
        curves[CURVE.effort][i] = Math.max(0, curves[CURVE.effort][i] + speed - was);
      }
      return { curves: curves.map((curve) => curve.subarray(1, -1)), running: running.subarray(1, -1) };
    },
  };
}

/** The agents with their mends, which are given by ID. */
export function applyMends(
  agents: readonly DirectedAgent[],
  mends: ReadonlyMap<string, Mend>,
  ground: Ground,
): DirectedAgent[] {
  return agents.map((agent) => {
    const mend = mends.get(agent.id);
    return mend ? applyMend(agent, mend, ground) : agent;
  });
}
