// Skin as factors on the wearer's own tone. The data's photographs were lit, and have hair painted on the scalp: both
// are taken out.
import { luminance } from "../../../core/colour.ts";
import { clamp, lerp, smoothstep, upTo } from "../../../core/math/scalar.ts";
import { once } from "../../../core/memo.ts";
import { readDataJson } from "../../data/package-files.ts";
import { scalpShare } from "../../person/face-marks.ts";
import { TEXTURE_SIZE } from "../../person/kit-types.ts";
import type { KitTexture } from "../../person/mesh-types.ts";
import { boneAt } from "../modelling/mannequin.ts";
import type { Pair } from "../modelling/shape.ts";
import { EYE_CELL, headUv, skinShape } from "../parts/head.ts";
import { bleed, grain, meanColour, readPicture, sampleAt, TEXELS, textureOf, visitTexels } from "./texels.ts";

const BLUR_TEXELS = 9;

/** Sums over a square, twice. Each pass keeps a running sum along the rows, and turns the picture on its side. */
function blurred(values: Float32Array): Float32Array {
  return upTo(4).reduce((last) => {
    const result = new Float32Array(TEXELS);
    for (let row = 0; row < TEXTURE_SIZE; row++)
      for (let column = -BLUR_TEXELS, sum = 0; column < TEXTURE_SIZE; column++) {
        if (column + BLUR_TEXELS < TEXTURE_SIZE) sum += last[row * TEXTURE_SIZE + column + BLUR_TEXELS];
        if (column > BLUR_TEXELS) sum -= last[row * TEXTURE_SIZE + column - BLUR_TEXELS - 1];
        if (column >= 0) result[column * TEXTURE_SIZE + row] = sum;
      }
    return result;
  }, values);
}

/** The photograph over its own mean, with the broad light and shade of the texels that count divided out. */
async function unlit(name: string, counts: Float32Array): Promise<Float32Array> {
  const { mapDiffuse } = readDataJson<{ mapDiffuse: string }>(`public/data/skins/${name}/${name}.json`);
  const photo = await readPicture(`skins/${name}/${mapDiffuse}`, "colour");
  const tone = meanColour(photo, (texel) => counts[texel]);
  const [light, weight] = [
    counts.map((count, texel) => count * luminance(photo.subarray(texel * 4, texel * 4 + 3))),
    counts,
  ].map(blurred);
  const usual = luminance(tone);
  const gains = weight.map((count, texel) => (count > 1 ? ((usual * count) / light[texel]) ** 0.85 : 1));
  return photo.map((value, i) => (value / tone[i % 4]) * gains[i >> 2]);
}

/** 1 where the photograph shows bare skin, away from the seam with the body. */
const bareAt = (x: number, y: number): number =>
  (1 - Math.max(scalpShare(x, y + 0.012), scalpShare(x, y))) *
  smoothstep(-0.15, -0.12, y) *
  smoothstep(0.2, 0.16, Math.abs(x));
const placeOf = (weave: readonly Pair[] | undefined, between: (values: number[]) => number): Pair =>
  upTo(2).map((axis) => between((weave as Pair[]).map((pair) => pair[axis]))) as [number, number];

const headFaces = once(() => skinShape().filter(({ panel }) => panel === "head"));
const bareFace = once(() => {
  const counts = new Float32Array(TEXELS);
  visitTexels(headFaces(), (texel, { weave }, between) => {
    counts[texel] = bareAt(...placeOf(weave, between));
  });
  return counts;
});

/** Where the iris lies in the data's picture of an eye, and how wide one is. */
const IRIS = { u: 0.705, v: 0.299, radius: 0.116, metres: 0.0061 };

async function paintEye(texture: Uint8ClampedArray): Promise<void> {
  const photo = await readPicture("proxies/eyes/Low-Poly/textures/grey_eye.png", "colour");
  const cell = Math.ceil(EYE_CELL.size * TEXTURE_SIZE);
  for (const texel of upTo(cell * cell)) {
    const [column, row] = [texel % cell, Math.floor(texel / cell)];
    const [x, y] = [column, row].map((at) => ((at + 0.5) / cell - 0.5) * EYE_CELL.metres);
    const colour = upTo(3).map((k) =>
      sampleAt(photo, IRIS.u + (x * IRIS.radius) / IRIS.metres, IRIS.v + (y * IRIS.radius) / IRIS.metres, k),
    );
    const iris = smoothstep(1.06, 0.96, Math.hypot(x, y) / IRIS.metres);
    // The upper lid shades the eye, which is too fine a thing for a shadow map.
    const lidded = lerp(0.5, 1, smoothstep(-0.006, 0.001, y)) * lerp(1, 0.65, smoothstep(0.007, 0.013, Math.abs(x)));
    texture.set(
      [...colour.map((value) => 128 * lidded * lerp(value / 0.5, luminance(colour) / 0.34, iris)), 255 * iris],
      (row * TEXTURE_SIZE + column) * 4,
    );
  }
}

/** For each texel of a head: where it lies in a photograph, how much of that it takes, and a mottling. */
const headMap = once(() => {
  const [texels, roughness] = [[] as number[][], new Float32Array(TEXELS)];
  const faces = headFaces().map((face) => ({ ...face, uvs: face.uvs.map(headUv), source: face.uvs }));
  visitTexels(faces, (texel, face, between) => {
    const [x, y] = placeOf(face.weave, between);
    texels.push([
      texel,
      ...placeOf((face as (typeof faces)[number]).source, between),
      bareAt(x, y),
      0.018 * (grain(1, x, y, 170, 170) + grain(2, x, y, 700, 700)),
    ]);
    roughness[texel] = 0.58 - 0.1 * smoothstep(0.05, 0.01, Math.abs(x)) * smoothstep(-0.09, -0.07, y);
  });
  return { texels, roughness };
});

/** A face, with the eye in a corner. `name` is one of the data's skins. */
export async function headTexture(name: string): Promise<KitTexture> {
  const photo = await unlit(name, bareFace());
  const [texture, { texels, roughness }] = [new Uint8ClampedArray(TEXELS * 4), headMap()];
  for (const [texel, u, v, bare, mottle] of texels)
    for (let k = 0; k < 3; k++)
      texture[texel * 4 + k] =
        128 *
        (bare > 0 ? lerp(1, clamp(sampleAt(photo, u, v, k), 0.15, 1.5) ** 0.85, bare) : 1) *
        (1 + mottle * (k === 0 ? 0.6 : 1.2));
  bleed(texture, (texel) => roughness[texel] > 0);
  await paintEye(texture);
  const inEye = (texel: number): boolean =>
    Math.max(texel % TEXTURE_SIZE, texel / TEXTURE_SIZE) < EYE_CELL.size * TEXTURE_SIZE;
  const pore = (seed: number, texel: number): number =>
    0.502 + 0.02 * grain(seed, (texel % TEXTURE_SIZE) / TEXTURE_SIZE, texel / TEXELS, 256, 256);
  return textureOf(texture, (texel) =>
    inEye(texel) ? [1, 0.12, 0, 0.502] : [pore(3, texel), roughness[texel] || 0.58, 0, pore(4, texel)],
  );
}

export async function bodyTexture(name: string): Promise<KitTexture> {
  const [counts, shares] = [new Float32Array(TEXELS), new Float32Array(TEXELS).fill(-1)];
  const sockets = new Uint8Array(TEXELS);
  const chin = boneAt("eye.L").y - 0.12;
  visitTexels(
    skinShape().filter(({ panel }) => panel === "body"),
    (texel, { corners }, between) => {
      const y = between(corners.map(({ at }) => at.y));
      counts[texel] = Number(y < chin);
      sockets[texel] = Number(y > chin + 0.09 && corners[0].at.z > 0.06);
      // Above the chin lies the inside of the mouth, which keeps its red.
      shares[texel] = y > chin + 0.03 && corners[0].at.z > 0.06 ? 1 : 0.55 * smoothstep(chin - 0.03, chin - 0.13, y);
    },
  );
  const photo = await unlit(name, counts);
  const texture = new Uint8ClampedArray(
    photo.map((value, i) => (i % 4 < 3 ? 128 * clamp(value, 0.1, 1.9) ** Math.max(0, shares[i >> 2]) : 0)),
  );
  // Too far off for eyes to be drawn, their sockets stand in for them.
  for (const [texel, isSocket] of sockets.entries()) if (isSocket) texture.set([44, 50, 58], texel * 4);
  bleed(texture, (texel) => shares[texel] >= 0);
  return textureOf(texture, () => [0.502, 0.58, 0, 0.502]);
}
