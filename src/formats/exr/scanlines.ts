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
/** As in the OpenEXR library. */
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

/** Four differences of nothing. Most of a matte is empty, and is passed over a word at a time. */
const LEVEL_WORD = 0x80808080;

const wordsIn = (bytes: Buffer): Uint32Array => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);

/** Even bytes go before odd ones, and each is stored as its difference from the last, plus 128. */
function shuffled(raw: Buffer): Buffer {
  const [out, words, half] = [Buffer.alloc(raw.length, 128), wordsIn(raw), raw.length / 2];
  for (let word = 0; word * 2 < half; word++) {
    if (words[word] === 0 && words[word - 1] === 0) continue;
    for (let i = word * 2; i < word * 2 + 2 && i < half; i++) {
      out[i] = raw[2 * i] - (i > 0 ? raw[2 * i - 2] : 128) + 128;
      out[half + i] = raw[2 * i + 1] - raw[2 * i - 1] + 128;
    }
  }
  out[half] = raw[1] - raw[raw.length - 2] + 128;
  return out;
}

function unshuffled(steps: Buffer): Buffer {
  const [raw, words, half] = [Buffer.alloc(steps.length), wordsIn(steps), steps.length / 2];
  let value = 128;
  for (let word = 0; word * 4 < steps.length; word++) {
    if (value === 0 && words[word] === LEVEL_WORD) continue;
    for (let i = word * 4; i < word * 4 + 4 && i < steps.length; i++) {
      value = (value + steps[i] - 128) & 255;
      raw[i < half ? 2 * i : 2 * (i - half) + 1] = value;
    }
  }
  return raw;
}

/** A block that ZIP would not shrink is stored as it is. */
export async function packBlock(raw: Buffer): Promise<Buffer> {
  const packed = await promisify(deflate)(shuffled(raw), { level: ZIP_LEVEL, chunkSize: 2 ** 18 });
  return packed.length < raw.length ? Buffer.from(packed) : raw;
}

async function unpackBlock(packed: Buffer, bytes: number): Promise<Buffer> {
  if (packed.length === bytes) return packed;
  return unshuffled(await promisify(inflate)(packed, { maxOutputLength: bytes, chunkSize: bytes + 4096 }));
}

/** The data window begins at `left` and `top`, counted from the corner of the display window. */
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
