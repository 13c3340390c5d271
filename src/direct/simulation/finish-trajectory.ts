// Turns the channels that the simulation recorded for an agent into a track that is smoothed, set on the ground and
// given a gait.

import { CURVE, type Presence, type Trajectory } from "../../animate/curves.ts";
import { smoothstep } from "../../core/math/scalar.ts";
import type { Ground } from "../../scene/ground.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { fillRunning, smoothInPlace, speedsOf } from "../trajectories/gait.ts";
import { CHANNEL } from "./simulator.ts";
import { tickBefore } from "./world.ts";

const PASSES = { place: 4, heading: 16, effort: 12 };
/** Tracks are extended by this much before people appear and after they leave, so that they do both in mid-stride. */
const UNSEEN_SAMPLES = 36;
const BLEND_SAMPLES = 12;
const LOWEST_SEAT_METRES = 0.22;

/**
 * A finished sample depends on recorded steps no further than this from it. Before an agent appears, it depends on
 * steps further ahead.
 */
export const MARGIN_SAMPLES = 20;
export const MARGIN_AHEAD_SAMPLES: number = MARGIN_SAMPLES + UNSEEN_SAMPLES;

function extendUnseen(channels: readonly Float64Array[], present: Presence, from: number): void {
  for (const [end, seconds] of present.entries()) {
    const edge = tickBefore(seconds ?? 0) - from;
    const outwards = end === 0 ? -1 : 1;
    if (seconds === null || edge < 1 || edge > channels[0].length - 2) continue;
    for (const channel of [CHANNEL.x, CHANNEL.z, CHANNEL.heading]) {
      const values = channels[channel];
      const stride = channel === CHANNEL.heading ? 0 : values[edge] - values[edge - outwards];
      for (let i = edge + outwards; i >= 0 && i < values.length; i += outwards)
        values[i] = values[edge] + stride * Math.min(UNSEEN_SAMPLES, Math.abs(i - edge));
    }
  }
}

/** Shifts a curve so that it meets a value at one sample, by less and less on one side of it. */
function blendToValue(curve: Float64Array, at: number, value: number, direction: number): void {
  const error = value - curve[at];
  for (let k = 1; k < BLEND_SAMPLES && curve[at + direction * k] !== undefined; k++)
    curve[at + direction * k] += error * smoothstep(BLEND_SAMPLES, 0, k);
}

/**
 * `channels` begin at the sample `from`, and are overwritten. The agent's frozen samples, or else its place at the
 * origin, are kept exactly.
 */
export function finishTrajectory(
  plan: MotionPlan,
  channels: readonly Float64Array[],
  from: number,
  present: Presence | undefined,
  ground: Ground,
): Trajectory {
  const { agent, frozen, route } = plan;
  const count = channels[0].length;
  if (present) extendUnseen(channels, present, from);
  const exact = [
    channels[CHANNEL.x][-from] + agent.start.x,
    0,
    channels[CHANNEL.z][-from] + agent.start.z,
    channels[CHANNEL.heading][-from],
  ];
  const xs = smoothInPlace(channels[CHANNEL.x], PASSES.place);
  const zs = smoothInPlace(channels[CHANNEL.z], PASSES.place);
  const ys = new Float64Array(count);
  const effort = speedsOf(xs, zs);
  for (let i = 0; i < count; i++) {
    xs[i] += agent.start.x;
    zs[i] += agent.start.z;
    if (!ground.level) effort[i] /= Math.sqrt(Math.abs(channels[CHANNEL.slopeFactor][i]));
  }
  const trajectory = {
    curves: [
      xs,
      ys,
      zs,
      smoothInPlace(channels[CHANNEL.heading], PASSES.heading),
      smoothInPlace(effort, PASSES.effort),
    ],
    running: new Uint8Array(count),
  };
  const first = frozen ? Math.max(from, frozen.samples[0]) : 0;
  const last = frozen ? Math.min(from + count - 1, frozen.samples[1]) : 0;
  const kept = frozen && agent.trajectory(first, last);
  const above = route.runsAbove ?? Number.POSITIVE_INFINITY;
  trajectory.running[-from] = Number(effort[-from] > above);
  if (kept) trajectory.running.set(kept.running, first - from);
  for (const [edge, direction] of [
    [first, -1],
    [last, 1],
  ]) {
    for (const curve of [CURVE.x, CURVE.z, CURVE.heading])
      blendToValue(
        trajectory.curves[curve],
        edge - from,
        kept ? kept.curves[curve][edge - first] : exact[curve],
        direction,
      );
    fillRunning(trajectory.running, effort, above, edge - from, direction);
  }
  for (const curve of [CURVE.x, CURVE.z, CURVE.heading]) trajectory.curves[curve][-from] = exact[curve];
  for (let i = 0; i < count && !ground.level; i++)
    ys[i] =
      i > 0 && xs[i] === xs[i - 1] && zs[i] === zs[i - 1]
        ? ys[i - 1]
        : ground.heightAt(xs[i], zs[i], channels[CHANNEL.y][i]);
  // Someone at a seat stays on its floor, though the seat or a table is over their place.
  for (let i = 0; i < count && !ground.level; i++)
    if (channels[CHANNEL.slopeFactor][i] < 0 && ys[i] > channels[CHANNEL.y][i] + LOWEST_SEAT_METRES)
      ys[i] = channels[CHANNEL.y][i];
  for (const [curve, values] of kept?.curves.entries() ?? []) trajectory.curves[curve].set(values, first - from);
  return trajectory;
}
