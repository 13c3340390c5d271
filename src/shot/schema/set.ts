import * as z from "zod";
import { polygon } from "./placing.ts";
import { fileName, section } from "./values.ts";

const ROLES = ["visible", "ground", "obstacle", "holdout", "shadow"] as const;
export type Role = (typeof ROLES)[number];
export const USUAL_ROLES: readonly Role[] = ["visible", "ground", "obstacle", "shadow"];

export const set = section({
  file: fileName.describe("A glTF file that is drawn, stood on and walked around."),
  files: z
    .array(
      z.union([
        fileName,
        section({
          file: fileName.describe("A glTF file."),
          roles: z
            .array(z.enum(ROLES))
            .default([...USUAL_ROLES])
            .describe("Whether it is drawn, stood on, walked round, held out, and casts shadows."),
        }),
      ]),
    )
    .describe("Several files, each with its own roles."),
  obstacles: z.array(polygon("An obstacle")).describe("Polygons that nobody enters."),
}).partial();
