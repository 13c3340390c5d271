import { DataUtils } from "three";

const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);
const LARGEST = 65504;
const SMALLEST_NORMAL = 2 ** -14;

/** The nearest half's bits. three's own conversion cuts digits off, which darkens. What is too large stays finite. */
export function toHalf(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.min(Math.abs(value), LARGEST);
  if (!(size >= SMALLEST_NORMAL)) return sign | Math.round(size * 2 ** 24);
  float[0] = size;
  return sign | ((bits[0] - 0x38000000 + 0xfff + ((bits[0] >>> 13) & 1)) >>> 13);
}

export const fromHalf: (half: number) => number = DataUtils.fromHalfFloat;
