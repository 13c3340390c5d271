// A frame is a PNG or an EXR that carries its own record, so no manifest can disagree with it.
import { readIfThere } from "../../core/storage/files.ts";
import { hashBytes } from "../../core/storage/hash.ts";
import { type Attribute, decodeHeader, isExr, text } from "../../formats/exr/header.ts";
import { splitText, withText } from "../../formats/png.ts";
import type { Renderer } from "../browser/tab.ts";
import type { FrameKeys } from "../plan/keys.ts";
import type { Quality } from "../staging.ts";
import type { Output } from "./pixels.ts";

export const FRAME_VERSION = 1;
const KEYWORD = "crowdfarm";
const BLANK_CHECKSUM = "0".repeat(hashBytes().length);

export interface FrameFacts {
  readonly quality: Quality;
  /** Without overscan. */
  readonly resolution: readonly [number, number];
  readonly output: Output;
  /** Its agents are boxes. */
  readonly proxy: boolean;
  readonly renderer: Renderer;
  /** Of an EXR frame: the hashes of what else its header says, and of its manifest if that lies beside it. */
  readonly labels?: string;
  readonly sidecar?: string;
  readonly keys: FrameKeys;
}

export interface FrameHeader extends FrameFacts {
  readonly version: number;
  /** Of all a PNG but this header, or of all an EXR with noughts in this place. */
  readonly checksum: string;
}

export type FrameFile =
  | { readonly state: "missing" | "damaged" | "foreign" }
  | { readonly state: "whole"; readonly header: FrameHeader; readonly bytes: Buffer };

function recordOf(facts: FrameFacts, checksum: string): string {
  const header: FrameHeader = { version: FRAME_VERSION, checksum, ...facts };
  return JSON.stringify(header).replace(
    /[^ -~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export const recordedPng = (png: Buffer, facts: FrameFacts): Buffer =>
  withText(png, KEYWORD, recordOf(facts, hashBytes(png)));

/** `encode` is given the attributes that it must put first. */
export function recordedExr(encode: (first: Record<string, Attribute>) => Buffer, facts: FrameFacts): Buffer {
  const exr = encode({ [KEYWORD]: text(recordOf(facts, BLANK_CHECKSUM)) });
  exr.write(hashBytes(exr), exr.indexOf(BLANK_CHECKSUM));
  return exr;
}

/** Whether a file begins as frames do, whatever has become of the rest. */
export function beginsAsFrame(bytes: Buffer): boolean {
  return bytes.subarray(0, 64).includes(isExr(bytes) ? `${KEYWORD}\0string` : `tEXt${KEYWORD}`);
}

/** The header, and the bytes that its checksum covers. */
function opened(bytes: Buffer): { header: FrameHeader; covered(): (Buffer | string)[] } | undefined {
  try {
    const split = splitText(bytes, KEYWORD);
    if (split) return { header: JSON.parse(split.text), covered: () => split.rest };
    const header: FrameHeader = JSON.parse(String(decodeHeader(bytes)?.attributes[KEYWORD]?.bytes));
    const at = bytes.indexOf(String(header.checksum));
    return {
      header,
      covered: () => [bytes.subarray(0, at), BLANK_CHECKSUM, bytes.subarray(at + BLANK_CHECKSUM.length)],
    };
  } catch {
    return undefined;
  }
}

/** A foreign frame was written by a later crowdfarm. Without `verify`, damage to the pixels goes unnoticed. */
export async function readFrame(file: string, { verify } = { verify: true }): Promise<FrameFile> {
  const bytes = await readIfThere(file);
  if (!bytes) return { state: "missing" };
  const found = opened(bytes);
  if (found?.header && found.header.version > FRAME_VERSION) return { state: "foreign" };
  const { quality, resolution, renderer, keys, checksum } = found?.header ?? {};
  if (!found || !(quality && Array.isArray(resolution) && renderer && keys)) return { state: "damaged" };
  return !verify || checksum === hashBytes(...found.covered())
    ? { state: "whole", header: found.header, bytes }
    : { state: "damaged" };
}
