// The switches that a shot turns on and off by a timetable.
import { wrap } from "../../core/math/scalar.ts";
import { type Clock, secondsAt } from "../../core/time.ts";
import type { Pulse, Signal } from "../../shot/schema/conditions.ts";
import { listOf } from "../../shot/schema/values.ts";

const HAIR_SECONDS = 1e-6;

/** A pulse that repeats has always been repeating, so it cycles before its frame too. */
function secondsLeftOf({ frame, until, for: given, every }: Pulse, clock: Clock, seconds: number): number {
  const start = secondsAt(clock, frame ?? clock.origin);
  const lasts = given ?? (until === undefined ? Number.POSITIVE_INFINITY : secondsAt(clock, until) - start);
  if (every !== undefined && lasts >= every) return Number.POSITIVE_INFINITY;
  const since = seconds - start + HAIR_SECONDS;
  return since < 0 && every === undefined ? 0 : Math.max(0, lasts - (every === undefined ? since : wrap(since, every)));
}

/** How much longer the longest of its pulses that are on stays on. It is 0 while the signal is off. */
export function secondsUntilOff(signal: Signal, clock: Clock, seconds: number): number {
  return listOf(signal).reduce((most, pulse) => Math.max(most, secondsLeftOf(pulse, clock, seconds)), 0);
}

export const isSignalOn = (signal: Signal, clock: Clock, seconds: number): boolean =>
  secondsUntilOff(signal, clock, seconds) > 0;
