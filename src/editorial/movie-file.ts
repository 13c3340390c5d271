// A movie ends with its own record, in a `free` box, which players pass over and any program that saves it again drops.

import { appendFile } from "node:fs/promises";
import { type OpenFile, withOpenFile } from "../core/storage/files.ts";
import { hashBytes } from "../core/storage/hash.ts";
import { productIdentity } from "../core/system/product.ts";
import type { Quality } from "../render/spec.ts";
import type { Codec } from "../shot/schema/output.ts";

export interface MovieFacts {
  readonly subject: "shot" | "cut" | "comparison";
  readonly quality: Quality;
  readonly resolution: readonly [number, number];
  readonly proxy: boolean;
  /** Its frames have alpha, which it either holds or shows a plate through. */
  readonly transparent: boolean;
  readonly codec: Codec;
  /** Of a shot's movie: its frames, and those of them that were asked for beyond the shot's cut. */
  readonly frames?: string;
  readonly handles?: string;
}

export interface MovieRecord extends MovieFacts {
  readonly version: number;
  readonly release: string;
  /** The length and checksum of all that comes before the record. */
  readonly bytes: number;
  readonly checksum: string;
}

/** What was found at a movie's path. The states mean what they do for a frame. */
export type MovieFile =
  | { readonly state: "missing" | "damaged" | "newer" | "foreign" }
  | { readonly state: "whole"; readonly record: MovieRecord };

interface Box {
  readonly type: string;
  readonly start: number;
  readonly end: number;
}

const MOVIE_VERSION = 1;
const MARK = "freecrowdfarm\0";
const BLOCK_BYTES = 2 ** 24;
const MAX_BOXES = 16;
const LONGEST_RECORD = 2 ** 22;
/** No movie is as short. */
const LEAST_BYTES = 256;

async function checksumOf({ bytesAt }: OpenFile, length: number): Promise<string> {
  let checksum = "";
  for (let at = 0; at < length; at += BLOCK_BYTES)
    checksum = hashBytes(checksum, await bytesAt(at, Math.min(BLOCK_BYTES, length - at)));
  return checksum;
}

/**
 * The first top-level boxes (ISO 14496-12, 4.2). A size of 1 is followed by the real one, and 0 runs to the file's end.
 */
async function boxesOf({ size, bytesAt }: OpenFile): Promise<Box[]> {
  const boxes: Box[] = [];
  for (let start = 0; start + 8 <= size && boxes.length < MAX_BOXES; ) {
    const head = await bytesAt(start, 16);
    const stated = head.readUInt32BE(0);
    const length = stated === 1 && head.length === 16 ? Number(head.readBigUInt64BE(8)) : stated || size - start;
    boxes.push({ type: head.toString("latin1", 4, 8), start, end: start + length });
    start += Math.max(length, 8);
  }
  return boxes;
}

async function recordIn({ bytesAt }: OpenFile, { start, end }: Box): Promise<MovieRecord | undefined> {
  if (end - start > LONGEST_RECORD) return undefined;
  const text = String(await bytesAt(start + 4, end - start - 4));
  try {
    return text.startsWith(MARK) ? JSON.parse(text.slice(MARK.length)) : undefined;
  } catch {
    return undefined;
  }
}

export async function recordMovie(file: string, facts: MovieFacts): Promise<void> {
  const covered = await withOpenFile(file, async (opened) => ({
    bytes: opened.size,
    checksum: await checksumOf(opened, opened.size),
  }));
  const record = { version: MOVIE_VERSION, release: productIdentity(), ...covered, ...facts };
  const box = Buffer.from(`size${MARK}${JSON.stringify(record)}`);
  box.writeUInt32BE(box.length, 0);
  await appendFile(file, box);
}

/** Without `verify`, damage to the pictures goes unnoticed. */
export async function readMovieFile(file: string, { verify } = { verify: true }): Promise<MovieFile> {
  const found = await withOpenFile(file, async (opened): Promise<MovieFile> => {
    if (opened.size < LEAST_BYTES) return { state: "damaged" };
    const boxes = await boxesOf(opened);
    const last = boxes[boxes.length - 1];
    if (boxes[0].type !== "ftyp") return { state: "foreign" };
    if (last.end > opened.size || !boxes.some(({ type }) => type === "moov")) return { state: "damaged" };
    const record = await recordIn(opened, last);
    // A program that edits a movie's tags may keep the record, but moves it.
    if (record?.bytes !== last.start) return { state: "foreign" };
    if (record.version > MOVIE_VERSION) return { state: "newer" };
    const isWhole = !verify || record.checksum === (await checksumOf(opened, record.bytes));
    return isWhole ? { state: "whole", record } : { state: "damaged" };
  });
  return found ?? { state: "missing" };
}
