// The one table that runs behaviour. A trigger is a row that is watched in every state, and a transition is a row that
// is watched only in its own.
import { LIMITS } from "../../core/limits.ts";
import type { Address } from "../../core/random.ts";
import type { Clock } from "../../core/time.ts";
import type { MotionTrigger } from "../input.ts";
import { BRIEF_SECONDS, delayOf, type Firing, firingAt } from "../triggers/firings.ts";

/** A condition ends only when it has failed for this long, so that someone at its edge does not flicker. */
const LINGER_SECONDS = 0.5;

/** One agent's watch on one row. */
export interface Watch {
  readonly row: MotionTrigger;
  /** Its number among the crowd's triggers, or its state's transitions. */
  readonly number: number;
  readonly delay: number;
  /** When its condition last held, until it has ended. */
  held?: number;
  firing?: Firing;
}

/** The watches on those rows that are `wanted`, and that the agent heeds by the draws at that address. */
export function watchRows(
  rows: readonly MotionTrigger[],
  address: Address,
  wanted: (row: MotionTrigger) => boolean,
): Watch[] {
  return rows.flatMap((row, number) => {
    const delay = wanted(row) ? delayOf(rows, number, address) : undefined;
    return delay === undefined ? [] : { row, number, delay };
  });
}

/** Tests the conditions that can still fire, and adds to `firings` those that do. */
export function keepWatch(
  watches: readonly Watch[],
  holds: (row: MotionTrigger) => boolean,
  firings: Firing[],
  seconds: number,
  clock: Clock,
): void {
  for (const watch of watches) {
    const { row, number, delay } = watch;
    const returns = row.mode === "return" || (row.for !== undefined && row.mode !== "once");
    if (watch.firing && !returns) continue;
    if (holds(row)) {
      const ready = watch.held === undefined && (!watch.firing || seconds >= (watch.firing.end ?? Infinity));
      if (ready && firings.length < LIMITS.entries) {
        watch.firing = firingAt(row, number, seconds + delay, clock, row.when.arrive && BRIEF_SECONDS);
        if (watch.firing) firings.push(watch.firing);
      }
      watch.held = seconds;
    } else if (watch.held !== undefined && seconds - watch.held >= LINGER_SECONDS) {
      watch.held = undefined;
      if (watch.firing && row.for === undefined && !row.when.arrive)
        watch.firing.end = Math.min(watch.firing.end ?? Infinity, seconds + delay);
    }
  }
}
