import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { type Condition, partsOf } from "./conditions.ts";
import { faceKeys } from "./faces.ts";
import { beat, filter, timelineEntry } from "./motion.ts";
import { move, trigger } from "./moves.ts";
import { placing } from "./placing.ts";
import { state } from "./states.ts";
import { between, choice, degrees, fileName, frame, name, oneOrMore, place, section } from "./values.ts";

export const path = section({
  points: z.array(place).describe("The curve passes through these."),
  width: oneOrMore(between(0, 1000)).default(2).describe("Metres: one width, or one for each point."),
  speed: oneOrMore(between(0.05, 12))
    .optional()
    .describe("Metres a second, for followers who state none: one speed, or one for each point."),
  closed: z.boolean().default(false).describe("Joins the end to the start."),
  weights: z
    .array(z.number().positive())
    .optional()
    .describe("Makes the points NURBS control points, with these weights."),
  degree: z.int().min(1).max(7).optional().describe("Makes the points control points of a curve of this degree."),
  knots: z.array(z.number()).optional().describe("The knots of such a curve. By default even, and clamped."),
});
export type PathSpec = z.infer<typeof path>;

const emitter = section({
  at: z.union([place, z.array(place).min(2)]).describe("A place, or the points of a line."),
  radius: between(0, 1000).optional().describe("Metres of scatter. By default 1 round a place, and 0 along a line."),
  rate: between(0.001, 1000).describe("People a second."),
  from: frame.optional().describe("The frame at which it starts. By default the origin."),
  until: frame.optional().describe("The frame at which it stops."),
  count: z.int().min(0).max(LIMITS.agents).optional().describe("How many it emits in all."),
});
export type Emitter = z.infer<typeof emitter>;

const exit = z.union([
  place,
  section({
    at: place.describe("Where it is."),
    radius: between(0.1, 1000).optional().describe("Metres within which people leave. By default 1."),
  }),
]);

const mending = section({
  within: between(0.01, 3).describe("The most metres by which anyone is moved."),
  lock: oneOrMore(z.string()).optional().describe("IDs to leave alone, in which a star matches anything."),
});

export const crowd = section({
  place: placing.prefault({}).describe("Who stands where at the origin."),
  emit: emitter.optional().describe("Lets people in over time."),
  exits: z.array(exit).max(LIMITS.entries).default([]).describe("Whoever reaches one leaves the shot."),
  import: fileName.optional().describe("A CSV of paths, with the columns agent, frame, x and z."),
  cast: choice.optional().describe("Characters by name. By default everyone is a different person."),
  move: move.optional().describe("Where they go, and how fast. By default they stay."),
  mend: z
    .union([mending.shape.within, z.literal(false), mending])
    .optional()
    .describe("The most metres by which anyone is moved to mend a collision, or false to leave all as they are."),
  face: z.union([degrees, place]).optional().describe("A heading, or a place to face."),
  play: choice.optional().describe("Clips by name. By default movers walk and the rest idle."),
  motion: z
    .union([fileName, z.array(fileName).min(1).max(LIMITS.captures)])
    .optional()
    .describe("A folder of captures, or a list of folders, files and clips' names, that they walk, turn and stand by."),
  beat: beat.optional().describe("A tempo or a sound, to which they clap, jump, dance or march together."),
  ...faceKeys,
  life: z
    .boolean()
    .optional()
    .describe("False stops blinks, small eye movements and the faces of built-in clips. By default true."),
  vary: between(0, 2).default(1).describe("How much agents differ in mirror, tempo, amplitude and expression."),
  timeline: z
    .array(timelineEntry)
    .max(LIMITS.entries)
    .default([])
    .describe("Clips, expressions and lines for the whole crowd, by frame."),
  states: z
    .record(name, state)
    .optional()
    .describe("What each agent does, one thing at a time. The first is the opening one."),
  triggers: z.array(trigger).max(LIMITS.entries).default([]).describe("What each agent reacts to, and how."),
  filters: z
    .array(filter)
    .max(LIMITS.filters)
    .default([])
    .describe("Changes to the pose, in order. Each does one thing."),
});
export type Crowd = z.infer<typeof crowd>;

type Keys = (string | number)[];

/** A crowd's triggers and states, which set the same things, each with its keys in the crowd. */
export function actionsOf<Triggered, Stated>(crowd: {
  readonly triggers: readonly Triggered[];
  readonly states?: Readonly<Record<string, Stated>>;
}): [Triggered | Stated, Keys][] {
  return [
    ...crowd.triggers.map((each, index): [Triggered, Keys] => [each, ["triggers", index]]),
    ...Object.entries(crowd.states ?? {}).map(([key, each]): [Stated, Keys] => [each, ["states", key]]),
  ];
}

/** Every condition of a crowd's triggers and transitions, and every part of one, with its keys in the crowd. */
export function conditionsOf({ triggers, states = {} }: Pick<Crowd, "triggers" | "states">): [Condition, Keys][] {
  return [
    ...triggers.flatMap(({ when }, index) => partsOf(when, ["triggers", index, "when"])),
    ...Object.entries(states).flatMap(([key, { transitions = [] }]) =>
      transitions.flatMap(({ when }, index) => partsOf(when, ["states", key, "transitions", index, "when"])),
    ),
  ];
}
