import type { z } from "zod";
import { between, colour, degrees, section } from "./values.ts";

export const look = section({
  sun: section({
    azimuth: degrees.default(40).describe("The heading towards the sun."),
    elevation: between(1, 90).default(45),
    color: colour.default("#fff4e5"),
    intensity: between(0, 100).default(1),
  }).prefault({}),
  sky: section({ color: colour.default("#8fb4e3"), intensity: between(0, 100).default(1) }).prefault({}),
  ground: section({ color: colour.default("#8d8a84") }).prefault({}),
  haze: between(0, 1000).default(1).describe("At 1, half of the light from 2.5 km away is haze."),
  exposure: between(-16, 16).default(0).describe("Stops."),
});
export type Look = z.infer<typeof look>;
