// Short names for what every kernel does with four floats.

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function splatX(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 0, 0, 0, 0);
}

export function splatY(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 1, 1, 1);
}

export function splatZ(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 2, 2, 2, 2);
}

export function splatW(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 3, 3, 3, 3);
}

export function swizzleYzx(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
}

export function cross(a: v128, b: v128): v128 {
  return swizzleYzx(sub(mul(a, swizzleYzx(b)), mul(swizzleYzx(a), b)));
}

export function min3(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmin(f32x4.pmin(a, b), c);
}

export function max3(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmax(f32x4.pmax(a, b), c);
}

/** The nearest integers, for values within four million. The instruction that saturates is several times slower. */
export function roundToInt(v: v128): v128 {
  return i32x4.sub(add(v, f32x4.splat(12582912)), i32x4.splat(0x4b400000));
}

/** Packs four integers, clamped from 0 to 255, into the bytes of the first lane. */
export function toBytes(integers: v128): v128 {
  const halves = i16x8.narrow_i32x4_s(integers, integers);
  return i8x16.narrow_i16x8_u(halves, halves);
}

export function loadBytes(at: i32): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at))));
}

/** Twice the area of the triangle with those two edges. Below 0 if it faces a camera, or is turned from the sun. */
export function signedArea(first: v128, second: v128): f32 {
  const products = mul(first, v128.shuffle<f32>(second, second, 1, 0, 2, 3));
  return f32x4.extract_lane(sub(products, splatY(products)), 0);
}

/**
 * The first and last samples, in X and Y, that lie between two corners and within `window`, which has the same form.
 */
export function sampleBounds(low: v128, high: v128, window: v128): v128 {
  const first = f32x4.pmax(f32x4.ceil(low), window);
  const last = f32x4.pmin(f32x4.floor(high), v128.shuffle<f32>(window, window, 2, 3, 2, 3));
  return v128.shuffle<f32>(first, last, 0, 1, 4, 5);
}

export function hasSamples(box: v128): bool {
  return i32x4.all_true(f32x4.le(v128.shuffle<f32>(box, box, 0, 1, 0, 1), v128.shuffle<f32>(box, box, 2, 3, 2, 3)));
}

/** A sample this far outside an edge, as a share of the triangle, is still inside, so that rounding opens no crack. */
export const EDGE_EPSILON: f32 = 2e-5;
