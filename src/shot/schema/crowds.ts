import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { filter, jointOverride, timelineEntry, trigger } from "./motion.ts";
import { between, choice, degrees, frame, name, oneOrMore, place, section } from "./values.ts";

export const MOST_PEOPLE_A_SQUARE_METRE = 5;
const density = between(0, MOST_PEOPLE_A_SQUARE_METRE).describe("People a square metre.");

export const path = section({
  points: z
    .array(place)
    .min(2, "A path needs two points or more.\nAdd one.")
    .describe("The curve passes through these."),
  width: between(0, 1000).default(2).describe("Metres."),
  closed: z.boolean().default(false).describe("Joins the end to the start."),
  weights: z
    .array(z.number().positive())
    .optional()
    .describe("Makes the points NURBS control points, with these weights."),
  degree: z.int().min(1).max(7).optional().describe("Makes the points control points of a curve of this degree."),
  knots: z.array(z.number()).optional().describe("The knots of such a curve. By default they are even, and clamped."),
});
export type PathSpec = z.infer<typeof path>;

const stroke = section({
  stroke: z.array(place).min(1),
  radius: between(0.01, 1000).default(1).describe("Metres."),
  density: density.default(1),
  erase: z.boolean().default(false),
});
export type Stroke = z.infer<typeof stroke>;

const point = z.union([
  place,
  section({ at: place, id: z.union([name, z.int()]).optional(), heading: degrees.optional() }),
]);

const placing = section({
  area: z.array(place).min(3, "An area needs three corners or more.\nAdd one."),
  path: name,
  points: z.array(point),
  paint: z.array(stroke).describe("Strokes in order. Beside an area or a path, they add to it or erase from it."),
  count: z.int().min(0).max(LIMITS.agents),
  density,
}).partial();
export type Placing = z.infer<typeof placing>;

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

export const edit = section({
  agents: oneOrMore(z.string()).describe("IDs, in which a star matches anything."),
  offset: place.optional().describe("Metres to move them by."),
  hide: z.boolean().optional(),
  joints: z.array(jointOverride).optional().describe("Keyed rotations on top of the clips."),
});
export type Edit = z.infer<typeof edit>;
