// A frame is a PNG that carries its own record, so no manifest can disagree with it.
import { readIfThere } from "../../core/storage/files.ts";
import { hashBytes } from "../../core/storage/hash.ts";
import { encodePng, type Picture, splitText, withText } from "../../formats/png.ts";
import type { Renderer } from "../browser/tab.ts";
import type { FrameKeys } from "../plan/keys.ts";
import type { Quality } from "../staging.ts";

export const FRAME_VERSION = 1;
const KEYWORD = "crowdfarm";

export interface FrameHeader {
  readonly version: number;
  readonly quality: Quality;
  readonly resolution: readonly [number, number];
  readonly renderer: Renderer;
  readonly keys: FrameKeys;
  /** Of all the file but this header. */
  readonly checksum: string;
}

export type FrameFile =
  | { readonly state: "missing" | "damaged" | "foreign" }
  | { readonly state: "whole"; readonly header: FrameHeader; readonly bytes: Buffer };

export async function encodeFrame(
  picture: Picture,
  facts: Pick<FrameHeader, "quality" | "renderer" | "keys">,
): Promise<Buffer> {
  const png = await encodePng(picture);
  const { quality, renderer, keys } = facts;
  const header: FrameHeader = {
    version: FRAME_VERSION,
    quality,
    resolution: [picture.width, picture.height],
    renderer,
    checksum: hashBytes(png),
    keys,
  };
  const ascii = JSON.stringify(header).replace(
    /[^ -~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return withText(png, KEYWORD, ascii);
}

/** A foreign frame was written by a later crowdfarm. Without `verify`, damage to the pixels goes unnoticed. */
export async function readFrame(file: string, { verify } = { verify: true }): Promise<FrameFile> {
  const bytes = await readIfThere(file);
  if (!bytes) return { state: "missing" };
  const split = splitText(bytes, KEYWORD);
  if (!split) return { state: "damaged" };
  const header: FrameHeader = JSON.parse(split.text);
  if (header.version !== FRAME_VERSION) return { state: "foreign" };
  return !verify || header.checksum === hashBytes(...split.rest)
    ? { state: "whole", header, bytes }
    : { state: "damaged" };
}
