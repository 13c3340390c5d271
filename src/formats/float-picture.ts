// Other programs' pictures of linear light: OpenEXR in any compression, and Radiance.
import { FloatType } from "three";
import { EXRLoader } from "three/examples/jsm/loaders/EXRLoader.js";

import { InputError, messageOf } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { decodeHeader, FLAGS, isExr, numbersOf } from "./exr/header.ts";
import { isRadiance, radianceHeader, radiancePixels } from "./hdr.ts";
import { conversion, convertColours, PRIMARIES, type Primaries } from "./primaries.ts";

export interface FloatPicture {
  readonly width: number;
  readonly height: number;
  /** Linear Rec.709, top row first. Every value is finite, and none is negative. */
  readonly rgb: Float32Array;
}

const AGAIN = "Copy or export it again.";
const BYTES_A_PIXEL = 16;
/** What an infinite sun becomes: the largest half. */
const FOR_INFINITY = 65504;

function checkSize(width: number, height: number, file: string): void {
  if (!(width > 0 && height > 0)) throw new InputError({ file }, "Its header gives it no size.", AGAIN);
  if (width * height * BYTES_A_PIXEL > LIMITS.unpackedBytes)
    throw new InputError(
      { file },
      `At ${width}x${height} it would unpack to more than the limit of ${LIMITS.unpackedBytes / 2 ** 20} MB.`,
      "Scale it down.",
    );
}

function decoded(bytes: Buffer, file: string): Float32Array {
  try {
    return new EXRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer).data as Float32Array;
  } catch (error) {
    const cause = messageOf(error).replace(/^THREE\.\w+: |\.$/g, "");
    throw new InputError({ file }, `Its pixels cannot be read: ${cause}.`, "Save it again as RGB, with ZIP.");
  }
}

/** The table of offsets runs up to the first chunk, and the chunk that lies last must end within the file. */
function isWhole(bytes: Buffer, table: number, chunkHead: number): boolean {
  let [first, last] = [bytes.length, 0];
  for (let at = table; at + 8 <= first; at += 8) {
    const offset = Number(bytes.readBigUInt64LE(at));
    if (offset <= at) return false;
    [first, last] = [Math.min(first, offset), Math.max(last, offset)];
  }
  const start = last + chunkHead;
  return last > 0 && start <= bytes.length && start + bytes.readUInt32LE(start - 4) <= bytes.length;
}

/** Gives the display window. */
function readExr(bytes: Buffer, file: string, assumed: Primaries): FloatPicture {
  const header = decodeHeader(bytes);
  if (!header?.attributes.dataWindow || !header.attributes.displayWindow)
    throw new InputError({ file }, "Its header is damaged or cut off.", AGAIN);
  const { attributes, flags, end } = header;
  if ((flags & 255) !== 2)
    throw new InputError(
      { file },
      `It is OpenEXR version ${flags & 255}, and only 2 is read.`,
      "Save it as version 2.",
    );
  const [data, shown] = [attributes.dataWindow, attributes.displayWindow].map((window) => {
    const [left, top, right, bottom] = numbersOf(window);
    checkSize(right - left + 1, bottom - top + 1, file);
    return { left, top, width: right - left + 1, height: bottom - top + 1 };
  });
  if (!(flags & (FLAGS.deep | FLAGS.multiPart)) && !isWhole(bytes, end, flags & FLAGS.tiled ? 20 : 8))
    throw new InputError({ file }, "The file is cut off.", AGAIN);
  const [rgba, rgb] = [decoded(bytes, file), new Float32Array(shown.width * shown.height * 3)];
  for (let y = 0; y < shown.height; y++)
    for (let x = 0; x < shown.width; x++) {
      const column = x + shown.left - data.left;
      const rowFromBottom = data.height - 1 - (y + shown.top - data.top);
      if (column < 0 || column >= data.width || rowFromBottom < 0 || rowFromBottom >= data.height) continue;
      for (let k = 0; k < 3; k++) {
        const value = rgba[(rowFromBottom * data.width + column) * 4 + k];
        rgb[(y * shown.width + x) * 3 + k] = Number.isFinite(value) ? value : value > 0 ? FOR_INFINITY : 0;
      }
    }
  const stated = attributes.chromaticities && numbersOf(attributes.chromaticities);
  convertColours(rgb, 3, conversion(stated ?? assumed, PRIMARIES.rec709));
  for (let i = 0; i < rgb.length; i++) if (!(rgb[i] > 0)) rgb[i] = 0;
  return { width: shown.width, height: shown.height, rgb };
}

/** `assumed` are the primaries of an EXR file that does not state its own. */
export function readFloatPicture(given: Uint8Array, file: string, assumed = PRIMARIES.rec709): FloatPicture {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  if (isExr(bytes)) return readExr(bytes, file, assumed);
  if (!isRadiance(bytes))
    throw new InputError({ file }, "This is neither an OpenEXR nor a Radiance picture.", "Save it as .exr or .hdr.");
  const { width, height } = radianceHeader(bytes, file);
  checkSize(width, height, file);
  return { width, height, rgb: radiancePixels(bytes, file) };
}
