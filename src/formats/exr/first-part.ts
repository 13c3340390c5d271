// three's loader trusts a file, and loops for ever on some damaged ones. So it is given a file that we have put together
// from the checked pieces of another program's: the first part alone, at its full size, with only what decoding needs.
import { InputError } from "../../core/errors.ts";
import { upTo } from "../../core/math/scalar.ts";
import {
  type Attributes,
  channelList,
  decodeHeader,
  type ExrChannel,
  encodeHeader,
  FLAGS,
  integers,
} from "./header.ts";

interface Window {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** By compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const LINES_IN_A_CHUNK = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
/** Up to PIZ, whole numbers are packed as floats are, which matters since three knows only the latter. */
const LAST_LOSSLESS = 4;
const [WHOLE_NUMBERS, HALF, FLOAT] = [0, 1, 2];
/** After a channel's name: its type, four bytes that we pass over, and its sampling across and down. */
const CHANNEL_BYTES = 16;
const TILE_BYTES = 9;

export const damaged = (file: string): InputError =>
  new InputError({ file }, "The file is damaged or cut off.", "Copy or export it again.");
export const unread = (file: string, problem: string): InputError =>
  new InputError({ file }, problem, "Save it again as RGB, with ZIP.");

function channelsOf(list: Buffer, compression: number, file: string): ExrChannel[] {
  const channels: ExrChannel[] = [];
  for (let at = 0; list[at] !== 0; ) {
    const start = list.indexOf(0, at) + 1;
    if (start === 0 || start + CHANNEL_BYTES >= list.length) throw damaged(file);
    const name = list.toString("utf8", at, start - 1);
    const [type, , across, down] = upTo(4).map((word) => list.readInt32LE(start + 4 * word));
    const passedOver = type === WHOLE_NUMBERS && compression <= LAST_LOSSLESS && !/^[RGBY]$/.test(name);
    if (!(type === HALF || type === FLOAT || passedOver) || across !== 1 || down !== 1)
      throw unread(file, `Its channel ${name} holds whole numbers, or is subsampled.`);
    channels.push({ name, type: type === HALF ? "half" : "float" });
    at = start + CHANNEL_BYTES;
  }
  if (new Set(channels.filter(({ name }) => /^[RGBY]$/.test(name)).map(({ type }) => type)).size > 1)
    throw unread(file, "Some of its colours are halves, and some are floats.");
  return channels;
}

/** Where the first part's table of chunks begins, which is after the headers of all parts. */
function tableAt(bytes: Buffer, flags: number, firstEnd: number, file: string): number {
  if (!(flags & FLAGS.multiPart)) return firstEnd;
  let at = firstEnd;
  while (bytes[at] !== 0) {
    const next = decodeHeader(bytes, at);
    if (!next) throw damaged(file);
    at = next.end;
  }
  return at + 1;
}

export function firstPartOf(
  bytes: Buffer,
  { attributes, flags, end }: { attributes: Attributes; flags: number; end: number },
  { left, top, width, height }: Window,
  file: string,
): Buffer {
  const kind = flags & FLAGS.multiPart ? String(attributes.type?.bytes) : "";
  if (flags & FLAGS.multiPart ? kind.startsWith("deep") : flags & FLAGS.deep)
    throw unread(file, "It is a deep picture.");
  const tiles = flags & FLAGS.tiled || kind === "tiledimage" ? (attributes.tiles?.bytes ?? Buffer.alloc(0)) : undefined;
  const compression = attributes.compression?.bytes[0];
  if (!attributes.channels || compression === undefined || (tiles && tiles.length < TILE_BYTES)) throw damaged(file);
  if (compression >= LINES_IN_A_CHUNK.length)
    throw unread(file, `Its kind of compression, ${compression}, is not read.`);

  const [wide, high] = tiles ? [tiles.readUInt32LE(0), tiles.readUInt32LE(4)] : [width, LINES_IN_A_CHUNK[compression]];
  const [across, table] = [Math.ceil(width / wide), tableAt(bytes, flags, end, file)];
  const count = across * Math.ceil(height / high);
  if (!(table + 8 * count <= bytes.length)) throw damaged(file);
  let total = 0;
  const chunks = upTo(count).map((index) => {
    // A chunk begins with its part's number if there are several, then its place, and then its length.
    const start = Number(bytes.readBigUInt64LE(table + 8 * index)) + (flags & FLAGS.multiPart ? 4 : 0);
    const place = integers("", ...(tiles ? [index % across, Math.floor(index / across), 0, 0] : [top + index * high]));
    const data = start + place.bytes.length + 4;
    if (data > bytes.length || !place.bytes.equals(bytes.subarray(start, data - 4))) throw damaged(file);
    const stop = data + bytes.readUInt32LE(data - 4);
    total += stop - start;
    if (stop > bytes.length || total > bytes.length) throw damaged(file);
    return bytes.subarray(start, stop);
  });
  const oneLevel = tiles && { type: "tiledesc", bytes: Buffer.concat([tiles.subarray(0, 8)], TILE_BYTES) };
  const header = encodeHeader({
    channels: channelList(channelsOf(attributes.channels.bytes, compression, file)),
    compression: { type: "compression", bytes: Buffer.from([compression]) },
    dataWindow: integers("box2i", left, top, left + width - 1, top + height - 1),
    ...(oneLevel && { tiles: oneLevel }),
  });
  // three takes the chunks of one part in the order in which they lie, and passes over the table.
  return Buffer.concat([header, Buffer.alloc(8 * count), ...chunks]);
}
