import { sharp } from "../../core/system/sharp.ts";
import { isExr, numbersOf } from "../../formats/exr/header.ts";
import { openExr } from "../../formats/exr/scanlines.ts";
import type { Picture } from "../../formats/png.ts";
import type { Resolution } from "../../shot/shot.ts";
import { composite } from "./composite.ts";
import type { Display } from "./plate-bytes.ts";

/** Without overscan. */
export async function sizeOfFrame(frame: Buffer): Promise<Resolution> {
  if (isExr(frame)) {
    const [left, top, right, bottom] = numbersOf(openExr(frame).attributes.displayWindow);
    return [right - left + 1, bottom - top + 1];
  }
  const { width, height } = await sharp(frame).metadata();
  return [width, height];
}

/** A frame as 8-bit sRGB, tone-mapped if it is linear, and over black if it is transparent. */
export async function decodeStill(frame: Buffer, display: Display): Promise<Picture> {
  const [width, height] = await sizeOfFrame(frame);
  if (!isExr(frame))
    return { width, height, pixels: await sharp(frame).flatten().toColourspace("srgb").raw().toBuffer() };
  const deep = await composite(frame, display, "black");
  const pixels = new Uint8Array(width * height * 3);
  for (let at = 0; at < pixels.length; at++) pixels[at] = Math.round(deep[at + Math.floor(at / 3)] / 257);
  return { width, height, pixels };
}
