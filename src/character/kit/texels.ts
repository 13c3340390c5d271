import sharp from "sharp";
import { toLinear } from "../../core/colour.ts";
import { clamp, upTo } from "../../core/math/scalar.ts";
import { dataPath } from "../data/package-files.ts";
import { TEXTURE_SIZE } from "../person/kit-types.ts";
import type { Surface } from "./surface.ts";

export const TEXELS: number = TEXTURE_SIZE * TEXTURE_SIZE;
const LINEAR = upTo(256).map((byte) => toLinear(byte / 255));

/** One of the body data's pictures as RGBA from 0 to 1. A colour picture is brought to linear light. */
export async function readPicture(relative: string, kind: "colour" | "data"): Promise<Float32Array> {
  const bytes = await sharp(dataPath(`public/data/${relative}`))
    .resize(TEXTURE_SIZE, TEXTURE_SIZE, { fit: "fill" })
    .toColourspace("srgb")
    .ensureAlpha()
    .raw()
    .toBuffer();
  const values = new Float32Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) values[i] = kind === "colour" && i % 4 < 3 ? LINEAR[bytes[i]] : bytes[i] / 255;
  return values;
}

export function texelAt(u: number, v: number): number {
  const cell = (value: number): number => clamp(Math.floor(value * TEXTURE_SIZE), 0, TEXTURE_SIZE - 1);
  return cell(v) * TEXTURE_SIZE + cell(u);
}

/** Where each texel lies on a surface. */
export interface TexelMap {
  /** The triangle over each texel, or -1. */
  readonly triangles: Int32Array;
  readonly positions: Float32Array;
}

export function mapTexels({ triangles, uvs, positions }: Surface): TexelMap {
  const map = { triangles: new Int32Array(TEXELS).fill(-1), positions: new Float32Array(TEXELS * 3) };
  for (let first = 0; first < triangles.uvs.length; first += 3) {
    const [us, vs] = [0, 1].map((axis) =>
      upTo(3).map((k) => uvs[triangles.uvs[first + k] * 2 + axis] * TEXTURE_SIZE - 0.5),
    );
    const area = (us[1] - us[0]) * (vs[2] - vs[0]) - (us[2] - us[0]) * (vs[1] - vs[0]);
    const [a, b, c] = triangles.points.slice(first, first + 3);
    for (let v = Math.max(0, Math.ceil(Math.min(...vs))); v <= Math.min(TEXTURE_SIZE - 1, Math.max(...vs)); v++)
      for (let u = Math.max(0, Math.ceil(Math.min(...us))); u <= Math.min(TEXTURE_SIZE - 1, Math.max(...us)); u++) {
        const second = ((u - us[0]) * (vs[2] - vs[0]) - (us[2] - us[0]) * (v - vs[0])) / area;
        const third = ((us[1] - us[0]) * (v - vs[0]) - (u - us[0]) * (vs[1] - vs[0])) / area;
        if (!(second >= 0 && third >= 0 && second + third <= 1)) continue;
        const texel = v * TEXTURE_SIZE + u;
        map.triangles[texel] = first / 3;
        for (let axis = 0; axis < 3; axis++)
          map.positions[texel * 3 + axis] =
            positions[a * 3 + axis] * (1 - second - third) +
            positions[b * 3 + axis] * second +
            positions[c * 3 + axis] * third;
      }
  }
  return map;
}

/** The mean RGBA of the texels that `weightOf` counts. */
export function meanColour(picture: Float32Array, weightOf: (texel: number) => number): number[] {
  const sums = [0, 0, 0, 0];
  let total = 1e-9;
  for (let texel = 0; texel < TEXELS; texel++) {
    const weight = weightOf(texel);
    total += weight;
    if (weight > 0) for (let k = 0; k < 4; k++) sums[k] += picture[texel * 4 + k] * weight;
  }
  return sums.map((sum) => sum / total);
}

/** Gives unused texels the RGB of the nearest used one, so that no background bleeds in when the picture shrinks. */
export function bleed(texture: Uint8ClampedArray, used: (texel: number) => boolean): void {
  const reached = new Uint8Array(TEXELS);
  const queue = new Int32Array(TEXELS);
  let end = 0;
  for (let texel = 0; texel < TEXELS; texel++)
    if (used(texel)) {
      reached[texel] = 1;
      queue[end++] = texel;
    }
  const steps = [-1, 1, -TEXTURE_SIZE, TEXTURE_SIZE];
  for (let next = 0; next < end; next++)
    for (const step of steps) {
      const [from, to] = [queue[next], queue[next] + step];
      if (to < 0 || to >= TEXELS || reached[to]) continue;
      reached[to] = 1;
      texture.copyWithin(to * 4, from * 4, from * 4 + 3);
      queue[end++] = to;
    }
}
