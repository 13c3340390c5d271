// A piece's base colour as a picture that needs none of our shaders.
import sharp from "sharp";
import { type KitTexture, type PersonMesh, type Piece, WEAVE_STEPS } from "../character/person/mesh-types.ts";
import { PATTERN_SIZE } from "../character/person/patterns.ts";
import { packedKitPiece } from "../character/store.ts";
import { toSrgb } from "../core/colour.ts";
import { rasterise } from "../core/math/raster.ts";
import { lerp } from "../core/math/scalar.ts";
import { once } from "../core/memo.ts";
import { unpack } from "../core/storage/pack.ts";

/** The kit's textures are factors up to 2, and a picture stops at 1. They are divided by this, and colours multiplied. */
export const headroomOf = ({ finish }: Piece): number =>
  finish === "painted" || finish === "lettering" ? 1 : finish === "hair" ? 1.8 : 1.25;

const LINEAR_STEPS = 4096;
const ENCODED = Uint8ClampedArray.from({ length: LINEAR_STEPS + 1 }, (_, step) => 255 * toSrgb(step / LINEAR_STEPS));

const loadTiles = once(async () => unpack<Uint8Array[]>(await packedKitPiece("tiles")));

/** The linear factor that each value of a texel's byte stands for. */
const factorsOf = ({ finish }: Piece): Float64Array =>
  Float64Array.from({ length: 256 }, (_, byte) =>
    finish === "lettering" ? 1 : finish === "painted" ? (byte / 255) ** 2 : byte / 128,
  );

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
  const [pattern, scale] = [new Uint8Array(size * size), PATTERN_SIZE / WEAVE_STEPS];
  for (let at = piece.firstIndex; at < piece.firstIndex + piece.indexCount; at += 3) {
    const [a, b, c] = [2 * indices[at], 2 * indices[at + 1], 2 * indices[at + 2]];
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

/** The rules of `colourOf` in the renderer's `shaders/materials.ts`. `colours` are those of no trim, and of all trim. */
function paint(
  piece: Piece,
  { size, colour }: KitTexture,
  [plain, trim]: readonly (readonly number[])[],
  pattern: Uint8Array | undefined,
): Uint8Array {
  const [factors, depth] = [factorsOf(piece), piece.cutout ? 4 : 3];
  const pixels = new Uint8Array(size * size * depth);
  for (let k = 0; k < 3; k++) {
    const channel = piece.finish === "cloth" || piece.finish === "hard" ? 0 : k;
    const dyes = Float64Array.from({ length: 256 }, (_, share) => LINEAR_STEPS * lerp(plain[k], trim[k], share / 255));
    for (let texel = 0; texel < size * size; texel++) {
      const share = Math.max(colour[texel * 4 + 3], pattern ? pattern[texel] : 0);
      const step = factors[colour[texel * 4 + channel]] * dyes[share];
      pixels[texel * depth + k] = ENCODED[Math.min(LINEAR_STEPS, (step + 0.5) | 0)];
    }
  }
  if (piece.cutout) for (let at = 3; at < pixels.length; at += 4) pixels[at] = colour[at];
  return pixels;
}

/** A PNG in sRGB. A piece with a trim has both its colours in a picture of its own, and `dye` is then the first. */
export async function pictureOf(
  mesh: PersonMesh,
  piece: Piece,
  texture: KitTexture,
  dye?: readonly number[],
): Promise<Buffer> {
  const [{ size }, undyed] = [texture, Array(3).fill(1 / headroomOf(piece))];
  const pattern =
    dye && piece.pattern > 0 ? patternOn(mesh, piece, (await loadTiles())[piece.pattern], size) : undefined;
  const pixels = paint(piece, texture, dye && piece.trim ? [dye, piece.trim] : [undyed, undyed], pattern);
  return sharp(pixels, { raw: { width: size, height: size, channels: piece.cutout ? 4 : 3 } })
    .png({ compressionLevel: 3 })
    .toBuffer();
}
