// Quaternions (x, y, z, w) and vectors inside flat arrays. Each function takes an array and an offset for every
// argument, allocates nothing, and may write over its inputs.

export type Floats = Float32Array | Float64Array;

/** out = a * b: the turn b, then the turn a. */
export function multiply(out: Floats, o: number, a: Floats, i: number, b: Floats, j: number): void {
  const ax = a[i];
  const ay = a[i + 1];
  const az = a[i + 2];
  const aw = a[i + 3];
  const bx = b[j];
  const by = b[j + 1];
  const bz = b[j + 2];
  const bw = b[j + 3];
  out[o] = aw * bx + ax * bw + ay * bz - az * by;
  out[o + 1] = aw * by + ay * bw + az * bx - ax * bz;
  out[o + 2] = aw * bz + az * bw + ax * by - ay * bx;
  out[o + 3] = aw * bw - ax * bx - ay * by - az * bz;
}

export function invert(out: Floats, o: number, q: Floats, i: number): void {
  out[o] = -q[i];
  out[o + 1] = -q[i + 1];
  out[o + 2] = -q[i + 2];
  out[o + 3] = q[i + 3];
}

export function normalise(q: Floats, i: number): void {
  const scale = 1 / Math.sqrt(q[i] * q[i] + q[i + 1] * q[i + 1] + q[i + 2] * q[i + 2] + q[i + 3] * q[i + 3]);
  q[i] *= scale;
  q[i + 1] *= scale;
  q[i + 2] *= scale;
  q[i + 3] *= scale;
}

export function dot(a: Floats, i: number, b: Floats, j: number): number {
  return a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2] + a[i + 3] * b[j + 3];
}

/** Moves `out` that fraction of the short way to `to`. */
export function blend(out: Floats, o: number, to: Floats, j: number, fraction: number): void {
  const weight = dot(out, o, to, j) < 0 ? -fraction : fraction;
  for (let k = 0; k < 4; k++) out[o + k] = out[o + k] * (1 - fraction) + to[j + k] * weight;
  normalise(out, o);
}

/** Multiplies the turn's angle by `factor`. */
export function scaleTurn(q: Floats, i: number, factor: number): void {
  const sine = Math.sqrt(q[i] * q[i] + q[i + 1] * q[i + 1] + q[i + 2] * q[i + 2]);
  if (sine < 1e-9) return;
  const half = Math.atan2(sine, Math.abs(q[i + 3])) * factor;
  const scale = (q[i + 3] < 0 ? -Math.sin(half) : Math.sin(half)) / sine;
  q[i] *= scale;
  q[i + 1] *= scale;
  q[i + 2] *= scale;
  q[i + 3] = Math.cos(half);
}

/** A turn about X (axis 0), Y (1) or Z (2). */
export function setTurn(out: Floats, o: number, axis: number, radians: number): void {
  out[o] = out[o + 1] = out[o + 2] = 0;
  out[o + axis] = Math.sin(radians / 2);
  out[o + 3] = Math.cos(radians / 2);
}

/** out = the vector `v`, turned by `q`. */
export function rotate(out: Floats, o: number, q: Floats, i: number, v: Floats, j: number): void {
  const qx = q[i];
  const qy = q[i + 1];
  const qz = q[i + 2];
  const qw = q[i + 3];
  const x = v[j];
  const y = v[j + 1];
  const z = v[j + 2];
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[o] = x + qw * tx + qy * tz - qz * ty;
  out[o + 1] = y + qw * ty + qz * tx - qx * tz;
  out[o + 2] = z + qw * tz + qx * ty - qy * tx;
}

/** The shortest turn from the direction of the vector `a` to that of `b`. Neither need be of unit length. */
export function setBetween(out: Floats, o: number, a: Floats, i: number, b: Floats, j: number): void {
  const ax = a[i];
  const ay = a[i + 1];
  const az = a[i + 2];
  const bx = b[j];
  const by = b[j + 1];
  const bz = b[j + 2];
  out[o] = ay * bz - az * by;
  out[o + 1] = az * bx - ax * bz;
  out[o + 2] = ax * by - ay * bx;
  // The last term keeps opposite and empty vectors from dividing by zero.
  out[o + 3] =
    Math.sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz)) + ax * bx + ay * by + az * bz + 1e-12;
  normalise(out, o);
}
