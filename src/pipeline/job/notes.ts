// What an output folder remembers of a shot's last render: the flags that it was given, and how fast it drew.

import * as z from "zod";
import { pick } from "../../core/pick.ts";
import { publish, readIfThere } from "../../core/storage/files.ts";
import { readFrameHeader } from "../../render/frames/frame-file.ts";
import { QUALITIES, type Quality } from "../../render/spec.ts";
import { CHANNELS, CODECS, COLOR_SPACES, FORMATS } from "../../shot/schema/output.ts";
import type { JobOptions } from "../api.ts";
import { findAnyFrame } from "./folders.ts";
import { Layout } from "./layout.ts";

/** The options that change a render's results. One that is left out follows the shot. */
export const renderFlags = z
  .object({
    quality: z.enum(QUALITIES),
    resolution: z.string(),
    proxy: z.boolean(),
    format: z.enum(FORMATS),
    transparent: z.boolean(),
    colorSpace: z.enum(COLOR_SPACES),
    channels: z.array(z.enum(CHANNELS)).readonly(),
    codec: z.enum(CODECS),
    batchSize: z.int(),
  })
  .partial();
export type RenderFlags = z.infer<typeof renderFlags>;

export const renderFlagsIn = (options: JobOptions): RenderFlags => pick(options, renderFlags.keyof().options);

const paceSchema = z.object({ tiles: z.number().positive(), seconds: z.number().min(0) });
/** The seconds that one machine took to draw some tiles. */
export type Pace = z.infer<typeof paceSchema>;

async function readNote<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(String(await readIfThere(file))));
  } catch {
    return undefined;
  }
}

export const writeRenderFlags = (layout: Layout, flags: RenderFlags): Promise<void> =>
  publish(layout.note("flags"), JSON.stringify(flags));

/** The flags of the shot's last render in that folder. If their note has gone, its frames tell most of them. */
export async function readRenderFlags(out: string, name: string): Promise<RenderFlags> {
  const noted = await readNote(new Layout(out, name).note("flags"), renderFlags);
  const frame = noted ? undefined : await findAnyFrame(out, name);
  const header = frame && (await readFrameHeader(frame));
  if (!header) return noted ?? {};
  return renderFlags.safeParse({ ...header, ...header.output, resolution: header.resolution.join("x") }).data ?? {};
}

export const readPace = (layout: Layout, quality: Quality): Promise<Pace | undefined> =>
  readNote(layout.note(`pace-${quality}`), paceSchema);

/** The pace of a few tiles is mostly that of starting up, so it does not replace that of many more. */
export async function writePace(layout: Layout, quality: Quality, pace: Pace): Promise<void> {
  const known = await readPace(layout, quality);
  if (2 * pace.tiles >= (known?.tiles ?? 0)) await publish(layout.note(`pace-${quality}`), JSON.stringify(pace));
}
