import { z } from "zod";
import { fileName, place, section } from "./values.ts";

const ROLES = ["visible", "ground", "obstacle", "holdout", "shadow"] as const;
export type Role = (typeof ROLES)[number];
export const USUAL_ROLES: readonly Role[] = ["visible", "ground", "obstacle", "shadow"];

export const set = section({
  file: fileName.describe("A glTF file that is drawn, stood on and walked around."),
  files: z.array(
    z.union([fileName, section({ file: fileName, roles: z.array(z.enum(ROLES)).default([...USUAL_ROLES]) })]),
  ),
  obstacles: z
    .array(z.array(place).min(3, "An obstacle needs three corners or more.\nAdd one."))
    .describe("Polygons that nobody enters."),
}).partial();
