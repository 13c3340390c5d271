import { LIMITS } from "../../core/limits.ts";
import type { Ground } from "../../scene/ground.ts";
import type { Curves } from "../curves.ts";
import type { Body } from "../retargeting.ts";
import type { Segment, Timeline } from "./timeline.ts";

/** One agent, with all that its motion depends on. */
export interface Performer {
  readonly body: Body;
  readonly timeline: Timeline;
  readonly curves: Curves;
  /** Its number among `curves`. */
  readonly agent: number;
  readonly ground: Ground;
}

/** The gait's phase, in cycles. It runs on while the agent stands, so that a foot is always about to step. */
export function phaseAt({ timeline: { segments }, curves, agent }: Performer, seconds: number): number {
  const steps = curves.stepsAt(agent, seconds);
  let index = segments.length - 1;
  while (index > 0 && segments[index].steps > steps) index--;
  return segments[index].phase + (steps - segments[index].steps) * segments[index].cadence;
}

export function secondsAtPhase(
  { timeline: { segments }, curves, agent }: Performer,
  phase: number,
  near: number,
): number {
  let index = segments.length - 1;
  while (index > 0 && segments[index].phase > phase) index--;
  return curves.secondsAtSteps(
    agent,
    segments[index].steps + (phase - segments[index].phase) / segments[index].cadence,
    near,
  );
}

/**
 * Writes each segment's share at that time, and returns the first segment that has one. A segment fades in over all
 * before it, between the fractions `from` and `to` of its fade.
 */
export function shareOut(
  shares: Float64Array,
  segments: readonly Segment[],
  seconds: number,
  from: number,
  to: number,
): number {
  let left = 1;
  for (let index = segments.length - 1; index > 0; index--) {
    const u = Math.min(1, Math.max(0, ((seconds - segments[index].start) / segments[index].fade - from) / (to - from)));
    shares[index] = left * u * u * (3 - 2 * u);
    left -= shares[index];
    if (left <= 0) return index;
  }
  shares[0] = left;
  return 0;
}

/** Timeline entries and triggers each begin and end one, and each speed key can begin one. */
export const MOST_SEGMENTS: number = 5 * LIMITS.entries + 4;
