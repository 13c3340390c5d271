// A piece's base colour as a picture that needs none of our shaders.

import { PATTERN_SIZE } from "../../character/kit/patterns.ts";
import { decodeTexel, MATERIALS } from "../../character/materials.ts";
import { type KitTexture, type PersonMesh, type Piece, WEAVE_STEPS } from "../../character/mesh.ts";
import { loadPackedAsset } from "../../character/store.ts";
import { toSrgb } from "../../core/colour.ts";
import { rasterise } from "../../core/math/raster.ts";
import { lerp, upTo } from "../../core/math/scalar.ts";
import { once } from "../../core/memo.ts";
import { unpack } from "../../core/storage/pack.ts";
import { sharp } from "../../core/system/sharp.ts";

/** The kit's textures are factors up to 2, and a picture stops at 1. They are divided by this, and colours multiplied. */
export const headroomOf = ({ finish }: Piece): number =>
  finish === "painted" || finish === "lettering" ? 1 : finish === "hair" ? 1.8 : 1.25;

const LINEAR_STEPS = 4096;
const ENCODED = Uint8ClampedArray.from({ length: LINEAR_STEPS + 1 }, (_, step) => 255 * toSrgb(step / LINEAR_STEPS));

const loadTiles = once(async () => unpack<Uint8Array[]>(await loadPackedAsset("tiles")));

/** The linear factor that each value of a texel's byte stands for. */
const factorsOf = ({ finish }: Piece): Float64Array =>
  Float64Array.from({ length: 256 }, (_, byte) => decodeTexel(MATERIALS[finish].texels, byte));

/** A repeating tile's byte between its texels, whose centres are whole numbers. */
function filtered(tile: Uint8Array, x: number, y: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const last = PATTERN_SIZE - 1;
  const upper = (top & last) * PATTERN_SIZE;
  const lower = ((top + 1) & last) * PATTERN_SIZE;
  return lerp(
    lerp(tile[upper + (left & last)], tile[upper + ((left + 1) & last)], x - left),
    lerp(tile[lower + (left & last)], tile[lower + ((left + 1) & last)], x - left),
    y - top,
  );
}

/** The pattern's byte at each texel of a picture of that size. */
function patternOn({ indices, uvs, weave }: PersonMesh, piece: Piece, tile: Uint8Array, size: number): Uint8Array {
  const pattern = new Uint8Array(size * size);
  const scale = PATTERN_SIZE / WEAVE_STEPS;
  for (let at = piece.firstIndex; at < piece.firstIndex + piece.indexCount; at += 3) {
    const a = 2 * indices[at];
    const b = 2 * indices[at + 1];
    const c = 2 * indices[at + 2];
    const corners = [a, b, c].map((corner) => [uvs[corner] / 65535, uvs[corner + 1] / 65535]);
    rasterise(corners, size, (texel, second, third) => {
      const first = 1 - second - third;
      const x = weave[a] * first + weave[b] * second + weave[c] * third;
      const y = weave[a + 1] * first + weave[b + 1] * second + weave[c + 1] * third;
      pattern[texel] = filtered(tile, x * scale - 0.5, y * scale - 0.5) + 0.5;
    });
  }
  return pattern;
}

/** One channel's colour, in `LINEAR_STEPS`, for each byte of the trim's share. */
const dyesOf = (plain: number, trim: number): Float64Array =>
  Float64Array.from({ length: 256 }, (_, share) => LINEAR_STEPS * lerp(plain, trim, share / 255));

const encoded = (steps: number): number => ENCODED[steps < LINEAR_STEPS ? (steps + 0.5) | 0 : LINEAR_STEPS];

/** Multiplies each texel's factors by its mix of the dye and the trim. */
function paint(piece: Piece, colour: Uint8Array, dyes: readonly Float64Array[], pattern: Uint8Array): Uint8Array {
  const factors = factorsOf(piece);
  const depth = piece.cutout ? 4 : 3;
  // Cloth's factor is grey, and its other channels hold its relief.
  const step = MATERIALS[piece.finish].texels === "grey" ? 0 : 1;
  const [reds, greens, blues] = dyes;
  const pixels = new Uint8Array(pattern.length * depth);
  for (let texel = 0, from = 0, to = 0; texel < pattern.length; texel++, from += 4, to += depth) {
    const share = Math.max(colour[from + 3], pattern[texel]);
    pixels[to] = encoded(factors[colour[from]] * reds[share]);
    pixels[to + 1] = encoded(factors[colour[from + step]] * greens[share]);
    pixels[to + 2] = encoded(factors[colour[from + 2 * step]] * blues[share]);
    if (depth === 4) pixels[to + 3] = colour[from + 3];
  }
  return pixels;
}

/** A PNG in sRGB. A piece with a trim has both its colours in a picture of its own, and `dye` is then the first. */
export async function pictureOf(
  mesh: PersonMesh,
  piece: Piece,
  texture: KitTexture,
  dye?: readonly number[],
): Promise<Buffer> {
  const { size, colour } = texture;
  const undyed = 1 / headroomOf(piece);
  const dyes = upTo(3).map((k) => (dye && piece.trim ? dyesOf(dye[k], piece.trim[k]) : dyesOf(undyed, undyed)));
  const tile = dye && piece.pattern > 0 ? (await loadTiles())[piece.pattern] : undefined;
  const pixels = paint(piece, colour, dyes, tile ? patternOn(mesh, piece, tile, size) : new Uint8Array(size * size));
  return sharp(pixels, { raw: { width: size, height: size, channels: piece.cutout ? 4 : 3 } })
    .png({ compressionLevel: 3 })
    .toBuffer();
}
