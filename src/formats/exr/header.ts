// An OpenEXR header is a list of named, typed attributes. All numbers are little-endian.

export interface Attribute {
  readonly type: string;
  readonly bytes: Buffer;
}
export type Attributes = Readonly<Record<string, Attribute>>;

export interface ExrChannel {
  readonly name: string;
  readonly type: "half" | "float";
}

const MAGIC = 20000630;
const VERSION = 2;
const FIRST_PART = 8;
const PIXEL_TYPES = { half: 1, float: 2 };
export const FLAGS = { tiled: 0x200, deep: 0x800, multiPart: 0x1000 } as const;

export const isExr = (bytes: Buffer): boolean => bytes.length >= 8 && bytes.readUInt32LE(0) === MAGIC;

export const text = (value: string): Attribute => ({ type: "string", bytes: Buffer.from(value) });
export const floats = (type: string, ...values: readonly number[]): Attribute => ({
  type,
  bytes: Buffer.from(Float32Array.from(values).buffer),
});
export const integers = (type: string, ...values: readonly number[]): Attribute => ({
  type,
  bytes: Buffer.from(Int32Array.from(values).buffer),
});

export function numbersOf({ type, bytes }: Attribute): number[] {
  const copy = Uint8Array.from(bytes.subarray(0, bytes.length & ~3)).buffer;
  return [...(type === "box2i" ? new Int32Array(copy) : new Float32Array(copy))];
}

/** SMPTE 12M: two decimal digits in each byte, from the frames up, with bit 6 for drop-frame. Frames stop at 39. */
export function timecode(hours: number, minutes: number, seconds: number, frames: number, drop: boolean): Attribute {
  const digits = [frames, seconds, minutes, hours].map((value) => (Math.floor(value / 10) << 4) | (value % 10));
  return { type: "timecode", bytes: Buffer.from([digits[0] | (drop ? 0x40 : 0), ...digits.slice(1), 0, 0, 0, 0]) };
}

export function channelList(channels: readonly ExrChannel[]): Attribute {
  const entries = channels.flatMap(({ name, type }) => [
    Buffer.from(`${name}\0`),
    integers("", PIXEL_TYPES[type], 0, 1, 1).bytes,
  ]);
  return { type: "chlist", bytes: Buffer.concat([...entries, Buffer.alloc(1)]) };
}

export function channelsIn({ bytes }: Attribute): ExrChannel[] {
  const channels: ExrChannel[] = [];
  for (let at = 0; bytes[at]; ) {
    const end = bytes.indexOf(0, at);
    channels.push({
      name: bytes.toString("utf8", at, end),
      type: bytes[end + 1] === PIXEL_TYPES.half ? "half" : "float",
    });
    at = end + 17;
  }
  return channels;
}

/** Of a file of one part, in scanlines unless it has `tiles`. Names have at most 31 bytes. */
export function encodeHeader(attributes: Attributes): Buffer {
  const entries = Object.entries(attributes).flatMap(([name, { type, bytes }]) => [
    Buffer.from(`${name}\0${type}\0`),
    integers("", bytes.length).bytes,
    bytes,
  ]);
  const flags = VERSION | (attributes.tiles ? FLAGS.tiled : 0);
  return Buffer.concat([integers("", MAGIC, flags).bytes, ...entries, Buffer.alloc(1)]);
}

/** A part's attributes, as views of `file`, and the byte after them. Nothing if they are damaged or cut off. */
export function decodeHeader(
  file: Buffer,
  partAt = FIRST_PART,
): { attributes: Attributes; flags: number; end: number } | undefined {
  if (!isExr(file)) return undefined;
  const attributes: Record<string, Attribute> = Object.create(null);
  let at = partAt;
  while (file[at] !== 0) {
    const nameEnd = file.indexOf(0, at);
    const start = file.indexOf(0, nameEnd + 1) + 5;
    if (nameEnd < 0 || start <= nameEnd + 5 || start > file.length) return undefined;
    const end = start + file.readUInt32LE(start - 4);
    if (end >= file.length) return undefined;
    const type = file.toString("latin1", nameEnd + 1, start - 5);
    attributes[file.toString("utf8", at, nameEnd)] = { type, bytes: file.subarray(start, end) };
    at = end;
  }
  return { attributes, flags: file.readUInt32LE(4), end: at + 1 };
}
