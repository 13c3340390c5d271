// What people do over time, and the places at which they do it.
import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { condition } from "./conditions.ts";
import { delay, effects } from "./moves.ts";
import { placing, polygon } from "./placing.ts";
import { between, choice, degrees, name, place, section } from "./values.ts";

const transition = section({
  when: condition.describe("The condition on which it is taken."),
  then: choice.describe("The state to go to, or several with weights."),
  probability: between(0, 1).optional().describe("The chance that an agent heeds it, on each visit. By default 1."),
  delay: delay.optional().describe("Seconds before it is taken, or a range. By default 0."),
});
export type StateTransition = z.infer<typeof transition>;

const ringSize = z.int().min(2).max(8);

export const state = section({
  use: name.optional().describe("Stations, of which each agent claims a free one, and goes to it."),
  meet: z.string().optional().describe("IDs, in which a star matches anything. Each takes the nearest who is free."),
  group: z
    .union([ringSize, z.tuple([ringSize, ringSize])])
    .optional()
    .describe("With meet: how many stand in each ring, or a range. By default 2."),
  for: delay.optional().describe("Seconds that it lasts once the agent is in place, or a range."),
  then: choice.optional().describe("The state that follows, or several with weights. By default it lasts."),
  transitions: z.array(transition).max(LIMITS.entries).optional().describe("Ways out of it, on conditions."),
  ...effects.omit({ until: true }).shape,
});
export type State = z.infer<typeof state>;

/** Whether all that a state does is to play its clip through, before the next one follows. */
export function playsOnce(state: Pick<State, "play" | "then" | "for" | "move" | "use" | "meet">): boolean {
  const staysPut = state.move === undefined || (state.use ?? state.meet) !== undefined;
  return state.play !== undefined && state.then !== undefined && state.for === undefined && staysPut;
}

export const stations = section({
  ...placing.shape,
  face: z.union([degrees, place]).optional().describe("A heading, or a place to face, for those that have none."),
  rail: between(0.5, 1.6).optional().describe("The height in metres of a rail or counter ahead, for the hands."),
  play: choice.optional().describe("What is played there. By default sit on a seat, lean at a rail, or else idle."),
  enter: name.optional().describe("The clip that leads into the place. By default sit-down for a seat."),
  leave: name.optional().describe("The clip that leads out of it. By default stand-up for a seat."),
  pick: z
    .enum(["nearest", "any"])
    .optional()
    .describe("Which free one is claimed. By default nearest, or any in tiers."),
  queue: name.optional().describe("A path along which people line up while all are taken. Its end is the head."),
});
export type Stations = z.infer<typeof stations>;

export const crossing = section({
  area: polygon("A crossing").describe("The part of the road that people cross by."),
  signal: name.optional().describe("People wait at its edge until this is on. Without one, they have right of way."),
});
export type Crossing = z.infer<typeof crossing>;
