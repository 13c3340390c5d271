export const DEGREE: number = Math.PI / 180;

// Posing calls these hundreds of times. V8 always inlines a function of a few operations, and otherwise may put its
// arguments on the heap, so they are built from such pieces.
const { abs, floor, max, min } = Math;

export function clamp(value: number, low: number, high: number): number {
  return min(high, max(low, value));
}

export function lerp(from: number, to: number, fraction: number): number {
  return from + (to - from) * fraction;
}

function ease(u: number): number {
  return u <= 0 ? 0 : u >= 1 ? 1 : hermite(u);
}

function hermite(u: number): number {
  return u * u * (3 - 2 * u);
}

/** 0 at `from`, 1 at `to`, and level at both. `from` may be the larger. */
export function smoothstep(from: number, to: number, value: number): number {
  return ease((value - from) / (to - from));
}

function fillet(overlap: number, width: number): number {
  return overlap > 0 ? (overlap * overlap) / width / 4 : 0;
}

function rounding(gap: number, width: number): number {
  return fillet(width - abs(gap), width);
}

function softRamp(value: number, width: number): number {
  return rounding(value, width) + max(value, 0);
}

/** The larger of the two, with the corner rounded where they are within `width` of each other. */
export function softMax(a: number, b: number, width: number): number {
  return a + softRamp(b - a, width);
}

/** The remainder, never negative. */
export function wrap(value: number, period: number): number {
  return value - floor(value / period) * period;
}

/** The angle that points as `radians` does and is nearest to `near`. */
export function unwrapAngle(radians: number, near: number): number {
  return radians - Math.round((radians - near) / (2 * Math.PI)) * 2 * Math.PI;
}

/** The Catmull-Rom curve from `b` to `c`. Equal keys give exactly that value. */
export function cubic(a: number, b: number, c: number, d: number, u: number): number {
  const before = b - a;
  const rise = c - b;
  const after = d - c;
  return b + 0.5 * u * (before + rise + u * (3 * rise - 2 * before - after + u * (before - 2 * rise + after)));
}

/** The value below which that fraction of the values lie. */
export function percentile(values: ArrayLike<number>, fraction: number): number {
  return Float64Array.from(values).sort()[Math.round(fraction * (values.length - 1))];
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** `[0, 1, ... count - 1]`. */
export function upTo(count: number): number[] {
  const numbers: number[] = [];
  while (numbers.length + 1 <= count) numbers.push(numbers.length);
  return numbers;
}
