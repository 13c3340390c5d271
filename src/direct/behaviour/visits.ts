// The states that an agent goes through. Frozen paths store these as they are.

import * as z from "zod";
import { type Address, childAddress } from "../../core/random.ts";

const cause = z.object({
  /**
   * `time`, `arrival`, `clip` and `partner` are the ways in which a state's own `then` comes due. `resumed` follows a
   * trigger that has led the agent elsewhere for a while.
   */
  kind: z.enum(["opening", "time", "arrival", "clip", "partner", "transition", "trigger", "edit", "resumed"]),
  /** Of the transition among its state's, or of the trigger among those of its crowd that have a `then`. */
  index: z.int().optional(),
});
export type Cause = z.infer<typeof cause>;

export const visit = z.object({
  state: z.string(),
  cause,
  /** Seconds from the origin. The opening state has no start, and the present one no end. */
  start: z.number().optional(),
  end: z.number().optional(),
  /** When its clip began, which waits until the agent has left one station, or is in place at the next. */
  playing: z.number().optional(),
  /** When the agent was in place. The state's `for` counts from then. */
  placed: z.number().optional(),
});
export type Visit = z.infer<typeof visit>;

/** Each visit draws afresh, so someone who comes back to a state may do it differently. */
export const visitAddress = (agent: Address, number: number): Address =>
  childAddress(childAddress(agent, "visit"), number);
