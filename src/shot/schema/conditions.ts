// What an agent can sense, for triggers and for transitions between states.
import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { between, frame, name, place, seconds, section } from "./values.ts";

export const target = z.union([place, z.string()]);

const wave = section({
  from: place.describe("Where it starts."),
  frame: frame.optional().describe("When it starts. By default the origin."),
  speed: between(0.1, 1000).optional().describe("Metres a second. By default 12."),
  around: place.optional().describe("Makes it run round this place, clockwise from above."),
  laps: z.int().min(1).max(100).optional().describe("With around: the times that it goes round. By default 1."),
  reverse: z.boolean().optional().describe("Makes it run anticlockwise."),
});

const tests = section({
  frame: frame.describe("From this frame on."),
  signal: name.describe("While this signal of the shot is on."),
  after: seconds.describe("Once the agent has been in its state for this many seconds."),
  enter: z.array(place).min(3, "A region needs three corners or more.\nAdd one.").describe("Inside this polygon."),
  near: target.describe("Near a place, agents' IDs in which a star matches anything, or a moving node of the set."),
  see: target.describe("The same, but it must be ahead, and not behind the set."),
  within: between(0.1, 100).describe("Metres. By default 2 for near, and 20 for see."),
  count: z.int().min(1).max(LIMITS.agents).describe("With near or see: the fewest agents that will do. By default 1."),
  has: name.describe("An attribute or a state that the agent has or, with near or see, that the other has."),
  arrive: z.literal(true).describe("On reaching the goal, the station or the partner."),
  alone: z.literal(true).describe("While the agent has no partner."),
}).partial();

export interface Condition extends z.infer<typeof tests> {
  all?: Condition[];
  any?: Condition[];
  not?: Condition;
}

/** The keys that each make a test by themselves. `has` does too, but may also go with most of these. */
export const TEST_KEYS = [
  "frame",
  "signal",
  "after",
  "enter",
  "near",
  "see",
  "arrive",
  "alone",
  "all",
  "any",
  "not",
] as const;

const conditionKeys = () => ({
  ...tests.shape,
  all: z.array(innerCondition).min(1).max(LIMITS.entries).optional().describe("Conditions that must all hold."),
  any: z.array(innerCondition).min(1).max(LIMITS.entries).optional().describe("Conditions of which one must hold."),
  not: innerCondition.optional().describe("A condition that must not hold."),
});

/** It has keys of its own, so that the circle in the JSON Schema closes here and nowhere else. */
export const innerCondition: z.ZodType<Condition> = z.lazy(() => section(conditionKeys()));

export const condition = section(conditionKeys());

export const triggerCondition = section({
  ...condition.shape,
  wave: wave.optional().describe("As a front passes."),
});

/** A condition and all that it is made of, each with the keys that lead to it. */
export function partsOf(when: Condition, keys: readonly (string | number)[]): [Condition, (string | number)[]][] {
  return [
    [when, [...keys]],
    ...(["all", "any"] as const).flatMap((key) =>
      (when[key] ?? []).flatMap((part, index) => partsOf(part, [...keys, key, index])),
    ),
    ...(when.not ? partsOf(when.not, [...keys, "not"]) : []),
  ];
}

const interval = between(0.1, LIMITS.secondsFromOrigin);

const pulse = section({
  frame: frame.describe("When it comes on. By default the origin."),
  until: frame.describe("When it goes off."),
  for: interval.describe("The seconds for which it stays on, in place of until. By default for ever."),
  every: interval.describe("Makes it come on again after this many seconds, cycle after cycle."),
}).partial();
export type Pulse = z.infer<typeof pulse>;

export const signal = z.union([pulse, z.array(pulse).min(1).max(LIMITS.entries)]);
export type Signal = z.infer<typeof signal>;
