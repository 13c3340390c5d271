// OpenEXR in scanlines with ZIP compression. A block is 16 lines, each of which holds one channel after another.
import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";
import {
  type Attributes,
  channelList,
  channelsIn,
  decodeHeader,
  type ExrChannel,
  encodeHeader,
  integers,
  numbersOf,
} from "./header.ts";

export const BLOCK_LINES = 16;
const ZIP = 3;
/** Higher levels take twice as long over rendered pixels, and save 2%. */
const ZIP_LEVEL = 4;

/** Where each channel lies in a line. */
export class Raster {
  readonly channels: readonly (ExrChannel & { readonly size: number; readonly start: number })[];
  readonly lineBytes: number;

  constructor(
    readonly width: number,
    readonly height: number,
    channels: readonly ExrChannel[],
  ) {
    let bytes = 0;
    this.channels = channels
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((channel) => {
        const [size, start] = [channel.type === "half" ? 2 : 4, bytes];
        bytes += size * width;
        return { ...channel, size, start };
      });
    this.lineBytes = bytes;
  }

  get blockCount(): number {
    return Math.ceil(this.height / BLOCK_LINES);
  }

  linesIn(block: number): number {
    return Math.min(BLOCK_LINES, this.height - block * BLOCK_LINES);
  }
}

/** Even bytes go before odd ones, and each is stored as its difference from the last. */
export async function packBlock(raw: Buffer): Promise<Buffer> {
  const [shuffled, half] = [Buffer.allocUnsafe(raw.length), raw.length / 2];
  let [even, odd] = [128, raw[raw.length - 2]];
  for (let i = 0; i < half; i++) {
    shuffled[i] = raw[2 * i] - even + 128;
    shuffled[half + i] = raw[2 * i + 1] - odd + 128;
    even = raw[2 * i];
    odd = raw[2 * i + 1];
  }
  const packed = await promisify(deflate)(shuffled, { level: ZIP_LEVEL, chunkSize: 2 ** 18 });
  return packed.length < raw.length ? Buffer.from(packed) : raw;
}

export async function unpackBlock(packed: Buffer, bytes: number): Promise<Buffer> {
  if (packed.length === bytes) return packed;
  const shuffled = await promisify(inflate)(packed, { maxOutputLength: bytes, chunkSize: Math.max(64, bytes + 1) });
  const raw = Buffer.allocUnsafe(bytes);
  let [from, value] = [0, 128];
  for (const first of [0, 1])
    for (let to = first; to < bytes; to += 2) {
      value = (value + shuffled[from++] - 128) & 255;
      raw[to] = value;
    }
  return raw;
}

/** `corner` is the top left pixel of the data window, counted from that of the display window. */
export function encodeExr(
  raster: Raster,
  [left, top]: readonly number[],
  attributes: Attributes,
  blocks: readonly Buffer[],
): Buffer {
  const header = encodeHeader({
    ...attributes,
    channels: channelList(raster.channels),
    compression: { type: "compression", bytes: Buffer.from([ZIP]) },
    dataWindow: integers("box2i", left, top, left + raster.width - 1, top + raster.height - 1),
    lineOrder: { type: "lineOrder", bytes: Buffer.from([0]) },
  });
  const table = Buffer.alloc(blocks.length * 8);
  let at = header.length + table.length;
  const chunks = blocks.flatMap((block, index) => {
    table.writeBigUInt64LE(BigInt(at), index * 8);
    at += 8 + block.length;
    return [integers("", top + index * BLOCK_LINES, block.length).bytes, block];
  });
  return Buffer.concat([header, table, ...chunks]);
}

export interface ExrFile {
  readonly attributes: Attributes;
  readonly raster: Raster;
  packed(block: number): Buffer;
  unpacked(block: number): Promise<Buffer>;
}

/** Opens a file that `encodeExr` wrote, and that is known to be whole. */
export function openExr(file: Buffer): ExrFile {
  const { attributes, end } = decodeHeader(file) as { attributes: Attributes; end: number };
  const [left, top, right, bottom] = numbersOf(attributes.dataWindow);
  const raster = new Raster(right - left + 1, bottom - top + 1, channelsIn(attributes.channels));
  const packed = (block: number): Buffer => {
    const at = Number(file.readBigUInt64LE(end + block * 8)) + 8;
    return file.subarray(at, at + file.readUInt32LE(at - 4));
  };
  return {
    attributes,
    raster,
    packed,
    unpacked: (block) => unpackBlock(packed(block), raster.linesIn(block) * raster.lineBytes),
  };
}
