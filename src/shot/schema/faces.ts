// What faces show and say. `face` itself is taken: it is the way that a body faces.
import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { suggest } from "../../core/suggest.ts";
import { FACE_SHAPES } from "../../rig/face/channels.ts";
import { EXPRESSION_NAMES } from "../../rig/face/expressions.ts";
import { between, fileName, listOf, seconds, section } from "./values.ts";

const NAMES = ["neutral", ...EXPRESSION_NAMES, ...FACE_SHAPES] as const;

const name = z.enum(NAMES, {
  error: ({ input }) =>
    typeof input === "string" ? `No expression is called "${input}".\n${suggest(input, NAMES)}` : undefined,
});
const mix = section(
  Object.fromEntries(NAMES.map((each) => [each, between(0, 1).optional().describe("Its intensity.")])),
);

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

const files = z.union([fileName, z.array(fileName).min(1).max(LIMITS.entries)]);

const speech = section({
  file: files.describe("A sound in any format that ffmpeg reads. From a list, each agent draws one."),
  delay: z
    .union([
      seconds,
      z
        .tuple([seconds, seconds])
        .refine(([least, most]) => most >= least, "The range ends before it starts.\nWrite [least, most] in seconds."),
    ])
    .optional()
    .describe(
      "Seconds before speaking, or a range from which each mouth draws its own. The sound takes the least. By default 0.",
    ),
  offset: between(0, LIMITS.clipSeconds).optional().describe("Seconds into the sound at which to start. By default 0."),
  loop: z.boolean().optional().describe("Whether it repeats. By default false."),
  strength: between(0, 2).optional().describe("A factor on how far the mouth moves. By default 1."),
  volume: between(0, 4).optional().describe("A factor on the sound in the movie. By default 1."),
});

const say = z
  .union([...files.options, speech, z.literal(false)])
  .describe("Moves their mouths to a sound, which the movie carries. False keeps them quiet.");
export type Say = z.infer<typeof say>;

export interface Speech extends Omit<z.infer<typeof speech>, "file"> {
  /** As the shot spells them. None for silence. */
  readonly files: readonly string[];
}

export function speechOf(given: Say): Speech {
  if (given === false) return { files: [] };
  const { file, ...manner } = typeof given === "string" || Array.isArray(given) ? { file: given } : given;
  return { ...manner, files: listOf(file) };
}

/** The keys by which a crowd, a timeline entry, a trigger or an edit directs faces. */
export const faceKeys = { expression: expression.optional(), say: say.optional() };
