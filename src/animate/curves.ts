// What motion reads of where agents go.

export const CURVE = { x: 0, y: 1, z: 2, heading: 3, effort: 4 } as const;
export const CURVE_COUNT = 5;

/** Curves are sampled at this rate, whatever the shot's is. */
export const SAMPLES_A_SECOND = 24;

/** An agent's curves at every sample of a stretch of time that includes the origin. */
export interface Trace {
  /** In the order of `CURVE`. */
  readonly curves: readonly Float64Array[];
  /** 1 at each sample at which it runs. */
  readonly running: Uint8Array;
}

/** A pose reads its agent's curves no further than this before or after its own time. */
export const REACH_SECONDS = 3;

/**
 * A group of agents' curves, over seconds from the origin. `effort` is the speed on level ground that would take
 * the same steps: on stairs it is more than the true speed.
 */
export interface Curves {
  valueAt(agent: number, curve: number, seconds: number): number;
  /** The running sum of `stepRate` from the origin. A gait's phase is in proportion to it. */
  stepsAt(agent: number, seconds: number): number;
  /** The reverse of `stepsAt`, for an answer within reach of `near`. */
  secondsAtSteps(agent: number, steps: number, near: number): number;
}

/** Below this speed people shorten their steps rather than slow them, so the stepping clock never stops. */
const SLOWEST_STEPPING = 0.6;
const FASTEST_WALK = 2.2;

/**
 * How cadence grows with speed. Walkers share a change equally between cadence and stride, so each goes with its
 * square root; runners put most of it into the stride.
 */
export function stepRate(metresASecond: number): number {
  if (metresASecond <= FASTEST_WALK) return Math.sqrt(Math.max(metresASecond, SLOWEST_STEPPING));
  return Math.sqrt(FASTEST_WALK * Math.sqrt(metresASecond / FASTEST_WALK));
}
