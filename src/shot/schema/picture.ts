import { z } from "zod";
import { between, colour, degrees, fileName, position, section } from "./values.ts";

export const camera = section({
  position: position.default([0, 5, 20]),
  target: position.default([0, 1, 0]),
  focalLength: between(4, 3000).default(35).describe("Millimetres, on a sensor 36 mm wide."),
});
export type CameraSpec = z.infer<typeof camera>;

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

const ROLES = ["visible", "ground", "shadow"] as const;
export type Role = (typeof ROLES)[number];
const roles = z.array(z.enum(ROLES)).default([...ROLES]);

export const set = section({
  file: fileName.describe("A glTF file that is drawn and stood on."),
  files: z.array(z.union([fileName, section({ file: fileName, roles })])),
}).partial();
export const ALL_ROLES: readonly Role[] = ROLES;
