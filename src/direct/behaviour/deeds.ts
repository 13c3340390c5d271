// What the simulation has an agent do besides moving, each over a span of time. Frozen paths store these as they are.
import * as z from "zod";

/** Seconds from the origin. A deed with no start has always been going on, and one with no end still is. */
const span = { start: z.number().optional(), end: z.number().optional() };

const touch = z.object({
  /** Seconds of the clip. */
  from: z.number(),
  to: z.number(),
  /** The agent's arm and its partner's, where 0 is the left. */
  arms: z.tuple([z.int(), z.int()]),
});
export type Touch = z.infer<typeof touch>;

export const deed = z.discriminatedUnion("kind", [
  /** Holds a station's claim. */
  z.object({ kind: z.literal("claim"), ...span, station: z.string() }),
  /** Begins to sit down at its start, and to get up at its end. Each takes those seconds. */
  z.object({
    kind: z.literal("seat"),
    ...span,
    seat: z.object({ height: z.number(), depth: z.number(), room: z.number() }),
    entering: z.number(),
    leaving: z.number(),
    /** Metres in front of the seat from which the agent sits down, and to which it gets up. */
    ahead: z.number(),
  }),
  /** Is with the agents of those IDs. */
  z.object({ kind: z.literal("meet"), ...span, others: z.array(z.string()) }),
  /** Plays a clip. With `legMetres`, the clip carries the agent as far as it would a leg of that length. */
  z.object({
    kind: z.literal("play"),
    ...span,
    clip: z.string(),
    offset: z.number().optional(),
    /** Whether it plays through once, and its travel is in the agent's path. */
    carries: z.literal(true).optional(),
    legMetres: z.number().optional(),
    /** The ID of the agent who plays the other side of a paired clip. */
    partner: z.string().optional(),
  }),
  z.object({ kind: z.literal("look"), ...span, at: z.string() }),
  /** Rests the hands on a rail, which is that many metres above the agent's place and ahead of it. */
  z.object({ kind: z.literal("rail"), ...span, height: z.number(), ahead: z.number() }),
  /** Joins a hand to a partner's. With no `arms`, it is whichever are next to each other. */
  z.object({ kind: z.literal("hands"), ...span, partner: z.string(), arms: touch.shape.arms.optional() }),
]);
export type Deed = z.infer<typeof deed>;
