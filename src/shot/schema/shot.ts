import * as z from "zod";
import { camera } from "./camera.ts";
import { castingKeys } from "./characters.ts";
import { signal } from "./conditions.ts";
import { crowd, path } from "./crowds.ts";
import { edit } from "./edits.ts";
import { look } from "./look.ts";
import { clip } from "./motion.ts";
import { output } from "./output.ts";
import { set } from "./set.ts";
import { crossing, stations } from "./states.ts";
import { fileName, frame, named, oneOrMore, section, seed } from "./values.ts";

export const SHOT_VERSION = 1;

export const shotFile = section({
  $schema: z.string().optional().describe("For editors. It is not read."),
  version: z.literal(SHOT_VERSION).describe("The format, which also pins the default people and the built-in clips."),
  include: oneOrMore(fileName).optional().describe("Files that are merged in order under this one."),
  name: z
    .union([z.string(), z.int()])
    .optional()
    .describe("Names the frames and the movie. By default the file's name."),
  seed: seed.default(0).describe("Decides places, people and phases."),
  frames: z
    .union([z.string(), frame], { error: "That is not a range of frames.\nWrite first and last, as in 1001-1096." })
    .default("1001-1048")
    .describe("The cut, such as 1001-1096, or 1001-1100x2,1200."),
  origin: frame.optional().describe("The frame at which agents stand as placed. By default 1001."),
  fps: z.union([z.number(), z.string()]).default(24).describe("Frames a second, such as 24, 23.976 or 24000/1001."),
  timecode: z
    .string({ error: 'That is not a timecode.\nWrite hours, minutes, seconds and frames, as in "01:00:00:00".' })
    .optional()
    .describe("The source timecode of the origin, by which cut lists find frames. By default its frame number."),
  resolution: z
    .string({ error: "That is not a resolution.\nWrite width and height, as in 1920x1080." })
    .default("1920x1080")
    .describe("Width and height in pixels."),
  camera: camera.prefault({}).describe("Still, keyed, or from a file."),
  look: z.union([look, fileName]).prefault({}).describe("Light and colour, or the name of a file that holds them."),
  output: output.prefault({}).describe("What the frames hold, and what the movie shows."),
  set: set.default({}).describe("What people stand on and walk round. By default level ground."),
  clips: named(clip).describe("Files of motion, or folders of them. A name here replaces a built-in clip."),
  ...castingKeys,
  paths: named(path).describe("Curves to place people on, and to follow."),
  signals: named(signal).describe("Switches that are on at set times, for conditions and crossings."),
  stations: named(stations).describe("Places that one agent at a time may claim. They take the keys of place."),
  crossings: named(crossing).describe("Where people cross a road, and vehicles stop for them."),
  crowds: named(crowd).describe("The people. An earlier crowd owns a contested place."),
  edits: z.array(edit).default([]).describe("Art direction by ID or region, applied in order after the simulation."),
});
export type ShotFile = z.infer<typeof shotFile>;

/** Folders are listed before the shot is checked, so only an editor meets them in place of names. */
const orFolders = <Entries extends z.ZodType>(entries: Entries) =>
  z.union([entries, fileName, z.array(z.union([fileName, entries]))]).optional();

/** The schema for editors, as JSON Schema. */
export function shotJsonSchema(): object {
  const { clips, characters } = shotFile.shape;
  const written = shotFile.extend({ clips: orFolders(clips), characters: orFolders(characters) });
  return { title: "crowdfarm shot", ...z.toJSONSchema(written, { io: "input", target: "draft-7" }) };
}
