import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { between, degrees, name, place, section } from "./values.ts";

export const MOST_PEOPLE_A_SQUARE_METRE = 5;
const density = between(0, MOST_PEOPLE_A_SQUARE_METRE).describe("People a square metre.");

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

export const placing = section({
  area: z.array(place).min(3, "An area needs three corners or more.\nAdd one."),
  path: name,
  points: z.array(point),
  paint: z.array(stroke).describe("Strokes in order. Beside an area or a path, they add to it or erase from it."),
  count: z.int().min(0).max(LIMITS.agents),
  density,
}).partial();
export type Placing = z.infer<typeof placing>;
