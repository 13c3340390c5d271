// A person's pieces as the plain physically based materials that other programs read.
import sharp from "sharp";
import { type KitTexture, type PersonMesh, type Piece, WEAVE_STEPS } from "../character/person/mesh-types.ts";
import { TILE_NAMES, TILES } from "../character/person/patterns.ts";
import { loadTexture, type Sources } from "../character/store.ts";
import { toSrgb } from "../core/colour.ts";
import { rasterise } from "../core/math/raster.ts";
import { lerp, percentile, upTo, wrap } from "../core/math/scalar.ts";
import { hashData } from "../core/storage/hash.ts";

export interface PlainMaterial {
  /** The same for all pieces that can share it. */
  readonly key: string;
  readonly roughness: number;
  readonly metal: number;
  readonly alpha: "opaque" | "mask" | "blend";
  /** The alpha below which a mask is cut away. */
  readonly cutoff: number;
  readonly doubleSided: boolean;
  /** The base colour's picture, in sRGB. */
  png(): Promise<Buffer>;
}

export interface PlainPiece {
  readonly piece: Piece;
  readonly material: PlainMaterial;
  /** A linear factor on the picture: three for each of the piece's vertices. */
  readonly colours: Float32Array;
  /** The usual one of those, for a format that takes only one. */
  readonly color: readonly number[];
}

/** The kit's textures are factors up to 2, and a picture stops at 1. They are divided by this, and colours multiplied. */
const headroomOf = ({ finish }: Piece): number =>
  finish === "painted" || finish === "lettering" ? 1 : finish === "hair" ? 1.8 : 1.25;

const ENCODED = Uint8ClampedArray.from({ length: 4097 }, (_, step) => 255 * toSrgb(step / 4096));
const encoded = (linear: number): number => ENCODED[Math.min(4096, Math.round(linear * 4096))];
const usualOf = (colours: Float32Array): number[] =>
  upTo(3).map((k) =>
    percentile(
      colours.filter((_, i) => i % 3 === k),
      0.7,
    ),
  );

function factorAt({ finish }: Piece, { colour }: KitTexture, texel: number, channel: number): number {
  if (finish === "lettering") return 1;
  if (finish === "painted") return (colour[texel * 4 + channel] / 255) ** 2;
  return colour[texel * 4 + (finish === "cloth" || finish === "hard" ? 0 : channel)] / 128;
}

/** The share of the trim colour at each texel. */
function trimShares({ indices, uvs, weave }: PersonMesh, piece: Piece, { size, colour }: KitTexture): Float32Array {
  const [shares, tile] = [new Float32Array(size * size), TILES[TILE_NAMES[piece.pattern]]];
  if (piece.pattern === 0) return shares.map((_, texel) => colour[texel * 4 + 3] / 255);
  for (let at = piece.firstIndex; at < piece.firstIndex + piece.indexCount; at += 3) {
    const [a, b, c] = indices.subarray(at, at + 3);
    rasterise(
      [a, b, c].map((vertex) => [uvs[vertex * 2] / 65535, uvs[vertex * 2 + 1] / 65535]),
      size,
      (texel, second, third) => {
        const along = (k: number): number =>
          wrap(
            (weave[a * 2 + k] * (1 - second - third) + weave[b * 2 + k] * second + weave[c * 2 + k] * third) /
              WEAVE_STEPS +
              0.5,
            1,
          ) - 0.5;
        shares[texel] = Math.min(1, tile.shareAt(along(0), along(1)));
      },
    );
  }
  return shares;
}

/** A piece with a trim has both its colours in a picture of its own. `dye` is then the first. */
function pictureOf(mesh: PersonMesh, piece: Piece, texture: KitTexture, dye?: readonly number[]): Promise<Buffer> {
  const [{ size, colour }, headroom] = [texture, headroomOf(piece)];
  const [shares, pixels] = [dye && trimShares(mesh, piece, texture), new Uint8Array(colour.length)];
  for (let texel = 0; texel < size * size; texel++) {
    for (let k = 0; k < 3; k++)
      pixels[texel * 4 + k] = encoded(
        factorAt(piece, texture, texel, k) *
          (dye && shares && piece.trim ? lerp(dye[k], piece.trim[k], shares[texel]) : 1 / headroom),
      );
    pixels[texel * 4 + 3] = piece.cutout ? colour[texel * 4 + 3] : 255;
  }
  return sharp(pixels, { raw: { width: size, height: size, channels: 4 } })
    .png()
    .toBuffer();
}

/** The median of one channel of the surface map under the piece's vertices. */
function surfaceOf(
  { uvs }: PersonMesh,
  { firstVertex, vertexCount }: Piece,
  { size, surface }: KitTexture,
  channel: number,
): number {
  const cell = (at: number): number => Math.floor((uvs[at] / 65536) * (size / 2));
  return (
    Math.round(
      percentile(
        upTo(vertexCount).map(
          (i) => surface[(cell((firstVertex + i) * 2 + 1) * (size / 2) + cell((firstVertex + i) * 2)) * 4 + channel],
        ),
        0.5,
      ) / 12.75,
    ) / 20
  );
}

/** For a mesh at a textured level. `textures` keeps those that have been read, from one person to the next. */
export async function plainPieces(
  mesh: PersonMesh,
  sources: Sources | undefined,
  textures: Map<string, KitTexture>,
): Promise<PlainPiece[]> {
  const result: PlainPiece[] = [];
  for (const piece of mesh.pieces) {
    const [name, isLetter] = [piece.texture as string, piece.finish === "lettering"];
    const texture = textures.get(name) ?? (await loadTexture(name, sources));
    textures.set(name, texture);
    const given = Float32Array.from(
      { length: piece.vertexCount * 3 },
      (_, i) => (mesh.colours[(piece.firstVertex + Math.floor(i / 3)) * 4 + (i % 3)] / 255) ** 2,
    );
    const dye = piece.trim && !isLetter ? usualOf(given) : undefined;
    const colours = given.map((value, i) => Math.min(1, dye ? value / (dye[i % 3] + 1e-6) : value * headroomOf(piece)));
    const [cutoff, roughness, metal] =
      isLetter && piece.trim
        ? piece.trim
        : [0.5, surfaceOf(mesh, piece, texture, 1), surfaceOf(mesh, piece, texture, 2)];
    const alpha = piece.finish === "wisps" ? "blend" : piece.cutout ? "mask" : "opaque";
    const facts = { roughness, metal, cutoff, alpha, doubleSided: piece.twoSided } as const;
    const key = `${name}-${hashData([facts, piece.finish, dye && [dye, piece.trim, piece.pattern, piece.part]]).slice(0, 8)}`;
    result.push({
      piece,
      colours,
      color: usualOf(colours),
      material: { ...facts, key, png: () => pictureOf(mesh, piece, texture, dye) },
    });
  }
  return result;
}
