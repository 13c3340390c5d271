export const DEGREE: number = Math.PI / 180;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function lerp(from: number, to: number, fraction: number): number {
  return from + (to - from) * fraction;
}

/** 0 at `from`, 1 at `to`, and level at both. `from` may be the larger. */
export function smoothstep(from: number, to: number, value: number): number {
  const u = clamp((value - from) / (to - from), 0, 1);
  return u * u * (3 - 2 * u);
}

/** The larger of the two, with the corner rounded where they are within `width` of each other. */
export function softMax(a: number, b: number, width: number): number {
  const overlap = Math.max(0, width - Math.abs(a - b));
  return Math.max(a, b) + (overlap * overlap) / (4 * width);
}

/** The remainder, never negative. */
export function wrap(value: number, period: number): number {
  return value - Math.floor(value / period) * period;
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
  return Array.from({ length: count }, (_, index) => index);
}
