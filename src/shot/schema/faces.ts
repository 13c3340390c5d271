// What faces show and say. `face` itself is taken: it is the way that a body faces.
import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { suggest } from "../../core/suggest.ts";
import { FACE_SHAPES } from "../../rig/face/channels.ts";
import { EXPRESSION_NAMES } from "../../rig/face/expressions.ts";
import { between, section } from "./values.ts";

const NAMES = ["neutral", ...EXPRESSION_NAMES, ...FACE_SHAPES] as const;

const name = z.enum(NAMES, {
  error: ({ input }) =>
    typeof input === "string" ? `No expression is called "${input}".\n${suggest(input, NAMES)}` : undefined,
});
const mix = section(Object.fromEntries(NAMES.map((each) => [each, between(0, 1).optional()])));

export const expression = z
  .union([
    name,
    mix,
    z
      .array(z.union([name, mix]))
      .min(1)
      .max(LIMITS.entries),
  ])
  .describe("An expression, or several with intensities from 0 to 1. From a list, each agent draws one.");
export type Expression = z.infer<typeof expression>;

/** The keys by which a crowd, a timeline entry, a trigger or an edit directs faces. */
export const faceKeys = { expression: expression.optional() };
