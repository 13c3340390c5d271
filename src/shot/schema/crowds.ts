import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { filter, playback, timelineEntry } from "./motion.ts";
import { placing } from "./placing.ts";
import { between, choice, degrees, frame, name, oneOrMore, place, section } from "./values.ts";

export const path = section({
  points: z
    .array(place)
    .min(2, "A path needs two points or more.\nAdd one.")
    .describe("The curve passes through these."),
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
  knots: z.array(z.number()).optional().describe("The knots of such a curve. By default they are even, and clamped."),
});
export type PathSpec = z.infer<typeof path>;

const pace = z.union([between(0, 12), z.enum(["walk", "run"])]);

const move = section({
  heading: degrees.describe("Walks straight on."),
  follow: name.describe("Walks along that path, each in their own lane."),
  seek: place.describe("Walks straight there, and stops."),
  speed: z
    .union([
      between(0, 12),
      z.enum(["walk", "run", "clip"]),
      z
        .array(section({ frame, speed: pace }))
        .min(1)
        .max(LIMITS.entries),
    ])
    .describe("Metres a second, a pace, or keys. By default each body's own walking pace."),
  avoid: z.boolean(),
}).partial();
export type Move = z.infer<typeof move>;

export const trigger = section({ when: section({ frame }), play: choice, ...playback.shape });

export const crowd = section({
  place: placing,
  cast: choice.optional().describe("Characters by name. By default everyone is a different person."),
  move: move.optional(),
  face: z.union([degrees, place]).optional().describe("A heading, or a place to face."),
  play: choice.optional().describe("Clips by name. By default movers walk and the rest idle."),
  vary: between(0, 2).default(1).describe("How much agents differ in mirror, tempo and amplitude."),
  timeline: z.array(timelineEntry).max(LIMITS.entries).default([]),
  triggers: z.array(trigger).max(LIMITS.entries).default([]),
  filters: z.array(filter).max(LIMITS.filters).default([]),
});
export type Crowd = z.infer<typeof crowd>;
