import * as z from "zod";
import { between, fileName, name, oneOrMore, section } from "./values.ts";

export const FORMATS = ["png", "exr"] as const;
export const COLOR_SPACES = ["rec709", "acescg"] as const;
export const CHANNELS = ["normal", "position", "motion", "albedo", "shadow", "occlusion"] as const;
export const CODECS = ["h264", "prores422", "prores4444"] as const;

export type Format = (typeof FORMATS)[number];
export type ColorSpace = (typeof COLOR_SPACES)[number];
export type Channel = (typeof CHANNELS)[number];
export type Codec = (typeof CODECS)[number];

const plate = section({
  file: fileName.describe("A picture, a sequence such as plate.####.png, or a movie."),
  offset: between(-1e9, 1e9).int().optional().describe("Added to the plate's frame numbers. A movie counts from 0."),
  colorSpace: z.enum(COLOR_SPACES).optional().describe("Of an EXR plate that does not state its own."),
});

const NAMING_REMEDY = 'Write it in quotes, as in "{shot}_crowd_v{version}.{frame}". It may also have {layer}.';

const naming = z
  .string({ error: `That is not a pattern of names.\n${NAMING_REMEDY}` })
  .max(120)
  .regex(
    /^(?![._-])(?:[^/\\:*?"<>|{}\p{Cc}]|\{(?:shot|version|layer|frame)\})+$/u,
    `That cannot name files on every system.\n${NAMING_REMEDY}`,
  )
  .refine(
    (pattern) => pattern.includes("{version}") && pattern.includes("{frame}"),
    `The pattern needs both {version} and {frame}.\n${NAMING_REMEDY}`,
  );

export const output = section({
  format: z.enum(FORMATS).default("png").describe("Of the frames."),
  transparent: z
    .boolean()
    .optional()
    .describe("Leaves out sky and ground, and keeps the shadows on the ground. By default only with a plate."),
  colorSpace: z.enum(COLOR_SPACES).default("rec709").describe("The primaries of EXR frames."),
  channels: oneOrMore(z.enum(CHANNELS)).optional().describe("What EXR frames hold besides colour, depth and mattes."),
  layers: z
    .union([z.boolean(), z.record(name, oneOrMore(name))])
    .optional()
    .describe("Further sequences, each of some crowds alone. `true` makes one for every crowd."),
  plate: z.union([fileName, plate]).optional().describe("What the movie shows behind the frames."),
  codec: z.enum(CODECS).default("h264").describe("Of the movie: an MP4 for h264, and otherwise a MOV."),
  naming: naming
    .optional()
    .describe("Names the files of approved versions, from {shot}, {version}, {layer} and {frame}."),
});
export type OutputSpec = z.infer<typeof output>;
