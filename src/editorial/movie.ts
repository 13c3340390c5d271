import { readFile } from "node:fs/promises";
import type { Rate } from "../core/time.ts";
import { transcode } from "./ffmpeg.ts";

/** ffmpeg converts with BT.601 unless it is told otherwise, and 4:2:0 needs even sizes. */
const TO_BT709 =
  "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";

/** x264's output depends on its number of threads, so that is fixed. */
const H264 = [
  "-c:v",
  "libx264",
  "-preset",
  "fast",
  "-crf",
  "16",
  "-threads",
  "4",
  "-movflags",
  "+faststart",
  "-f",
  "mp4",
];
const TAGS = ["-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"];

/** Encodes PNG pictures, in order, as H.264 in BT.709. With the first picture's `timecode`, it gets a timecode track. */
export function encodeMovie(
  pictures: AsyncIterable<Uint8Array>,
  fps: Rate,
  file: string,
  timecode?: string,
): Promise<void> {
  return transcode(
    pictures,
    ["-f", "image2pipe", "-c:v", "png", "-framerate", fps.join("/")],
    ["-vf", TO_BT709, ...TAGS, ...(timecode ? ["-timecode", timecode] : []), ...H264],
    file,
  );
}

export async function* picturesIn(files: readonly string[]): AsyncGenerator<Uint8Array> {
  for (const file of files) yield await readFile(file);
}
