// Reduces each pixel of the layer to two fragments, the nearest surface and the rest, for WebGL to light.
//
// | A fragment's word | Holds |
// |---|---|
// | First | Depth less 1.0's bits, whose last 10 are the finish (3) and the mean normal's Y (7), above 4 bits that name its samples. 0 for none |
// | Second | The root mean square of the samples' second words, by byte |

import { LOW_BITS, NORMAL_Y_BITS, PIXEL_BYTES } from "./far-layer";
import { add, mul, roundToInt, splat, toBytes } from "./simd";

const EMPTY: i32 = 0x7f000000;
const ONE: i32 = 0x3f800000;

export function clearLayer(layer: i32, pixels: i32): void {
  for (let at = layer; at < layer + pixels * PIXEL_BYTES; at += PIXEL_BYTES) v128.store(at, i32x4.splat(EMPTY));
}

function horizontalMin(v: v128): v128 {
  const pairs = i32x4.min_s(v, v128.shuffle<i32>(v, v, 1, 0, 3, 2));
  return i32x4.min_s(pairs, v128.shuffle<i32>(pairs, pairs, 2, 3, 0, 1));
}

/** The root mean square of each byte. The bytes are square roots of light, so this averages in linear light. */
function meanOf(words: v128, chosen: v128): i32 {
  const own = v128.and(words, chosen);
  const byChannel = i8x16.shuffle(own, own, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  const low = i16x8.extend_low_i8x16_u(byChannel);
  const high = i16x8.extend_high_i8x16_u(byChannel);
  const first = i32x4.dot_i16x8_s(low, low);
  const second = i32x4.dot_i16x8_s(high, high);
  const sums = i32x4.add(v128.shuffle<i32>(first, second, 0, 2, 4, 6), v128.shuffle<i32>(first, second, 1, 3, 5, 7));
  const share = splat(1 / <f32>popcnt<i32>(i32x4.bitmask(chosen)));
  return i32x4.extract_lane(toBytes(roundToInt(f32x4.sqrt(mul(f32x4.convert_i32x4_s(sums), share)))), 0);
}

function horizontalSum(v: v128): v128 {
  const pairs = add(v, v128.shuffle<f32>(v, v, 1, 0, 3, 2));
  return add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

function meanLane(floats: v128, chosen: v128): v128 {
  return mul(
    inline.always(horizontalSum(v128.and(floats, chosen))),
    splat(1 / <f32>popcnt<i32>(i32x4.bitmask(chosen))),
  );
}

/** The first word of a fragment at that depth, for the chosen samples. The word `nearest` gives its finish. */
function packFragment(depth: i32, nearest: i32, depths: v128, chosen: v128): i32 {
  const ys = f32x4.convert_i32x4_s(i32x4.shl(v128.and(depths, i32x4.splat(NORMAL_Y_BITS)), 2));
  const y = i32x4.extract_lane(roundToInt(inline.always(meanLane(ys, chosen))), 0);
  const low = ((nearest & LOW_BITS & ~NORMAL_Y_BITS) << 2) | y;
  return ((((depth & ~1023) | low) - ONE) << 4) | i32x4.bitmask(chosen);
}

/** The samples whose normals are within about 25 degrees of that of the sample at that depth. */
function facingLike(depths: v128, words: v128, depth: i32): v128 {
  const xs = i32x4.shr_u(words, 24);
  const x = inline.always(horizontalMin(v128.bitselect(xs, i32x4.splat(255), i32x4.eq(depths, i32x4.splat(depth)))));
  const ys = i32x4.sub(v128.and(depths, i32x4.splat(NORMAL_Y_BITS)), i32x4.splat(depth & NORMAL_Y_BITS));
  return v128.and(i32x4.le_s(i32x4.abs(i32x4.sub(xs, x)), i32x4.splat(16)), i32x4.le_s(i32x4.abs(ys), i32x4.splat(3)));
}

/**
 * Writes four words for each pixel, and empties the layer. Samples whose depths differ by less than the share `depthTolerance`
 * are one surface. It makes one fragment, unless it is alone in the pixel and curves, when a mean normal would catch
 * too much light.
 */
export function resolveLayer(layer: i32, pixels: i32, out: i32, depthTolerance: f32): void {
  const empty = i32x4.splat(EMPTY);
  for (let at = layer, to = out; at < layer + pixels * PIXEL_BYTES; at += PIXEL_BYTES, to += 16) {
    const depths = v128.load(at);
    const covered = i32x4.ne(depths, empty);
    const samples = i32x4.bitmask(covered);
    if (samples === 0) {
      v128.store(to, i32x4.splat(0));
      continue;
    }
    v128.store(at, empty);
    const words = v128.load(at, 16);
    const nearest = i32x4.extract_lane(inline.always(horizontalMin(depths)), 0);
    const limit = reinterpret<i32>(reinterpret<f32>(nearest) * (1 + depthTolerance)) | LOW_BITS;
    const surface = i32x4.le_s(depths, i32x4.splat(limit));
    const depth = i32x4.extract_lane(inline.always(meanLane(depths, surface)), 0);
    const isAlone = i32x4.bitmask(surface) === samples;
    const near = isAlone ? v128.and(surface, inline.always(facingLike(depths, words, nearest))) : surface;
    const far = v128.andnot(covered, near);
    store<i32>(to, inline.always(packFragment(depth, nearest, depths, near)));
    store<i32>(to, inline.always(meanOf(words, near)), 4);
    if (!v128.any_true(far)) {
      store<u64>(to, 0, 8);
      continue;
    }
    const next = i32x4.extract_lane(inline.always(horizontalMin(v128.bitselect(empty, depths, near))), 0);
    // The rest may be several surfaces, and the mean of their depths would lie in the air between them.
    store<i32>(to, inline.always(packFragment(isAlone ? depth : next, next, depths, far)), 8);
    store<i32>(to, inline.always(meanOf(words, far)), 12);
  }
}
