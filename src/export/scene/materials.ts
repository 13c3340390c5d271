// A person's pieces as the plain physically based materials that other programs read.
import { MATERIALS } from "../../character/materials.ts";
import { type KitTexture, type PersonMesh, type Piece, TEXTURE_SIZES } from "../../character/mesh.ts";
import { type CastFiles, loadTexture } from "../../character/store.ts";
import { percentile, upTo } from "../../core/math/scalar.ts";
import { memo, weakMemo } from "../../core/memo.ts";
import { hashData } from "../../core/storage/hash.ts";
import { headroomOf, pictureOf } from "./textures.ts";

export interface PlainMaterial {
  /** The same for all pieces that can share it. */
  readonly key: string;
  readonly roughness: number;
  readonly metal: number;
  readonly alpha: "opaque" | "mask" | "blend";
  /** The alpha below which a mask is cut away. */
  readonly cutoff: number;
  readonly doubleSided: boolean;
  /** The kit's texture that it is made from. */
  readonly texture: KitTexture;
  /** The base colour's picture, in sRGB. */
  png(): Promise<Buffer>;
}

export interface PlainPiece {
  readonly piece: Piece;
  readonly material: PlainMaterial;
  /** A linear factor on the picture: three for each of the piece's vertices. */
  readonly colours: Float32Array;
}

/** Roughness and metal are rounded to so many steps, so that people share materials. */
const FINISH_STEPS = 20;
const ROUGHNESS = 1;
const METAL = 2;

const textureLoader = weakMemo((sources: CastFiles) => memo((name: string) => loadTexture(name, sources)));

/** Stands in for a piece that has no texture. It leaves the vertices' colours as they are. */
const blankTexture = memo((finish: Piece["finish"]): KitTexture => {
  const [size] = TEXTURE_SIZES;
  const { texels, roughnessFactor } = MATERIALS[finish];
  const factorOfOne = texels === "colour" ? 255 : 128;
  const roughness = Math.round(255 * roughnessFactor);
  return {
    size,
    colour: new Uint8Array(4 * size * size).map((_, at) => (at % 4 === 3 ? 0 : factorOfOne)),
    surface: new Uint8Array(size * size).map((_, at) =>
      at % 4 === ROUGHNESS ? roughness : at % 4 === METAL ? 0 : 128,
    ),
  };
});

/** One colour for all of those, a little on the bright side, since creases darken some. */
export function usualOf(colours: Float32Array): number[] {
  const channel = new Float32Array(colours.length / 3);
  return upTo(3).map((k) => {
    for (let vertex = 0; vertex < channel.length; vertex++) channel[vertex] = colours[3 * vertex + k];
    return percentile(channel, 0.7);
  });
}

/** The median of one channel of the surface map under the piece's vertices. */
function surfaceOf({ uvs }: PersonMesh, piece: Piece, { size, surface }: KitTexture, channel: number): number {
  const cell = (at: number): number => Math.floor((uvs[at] / 65536) * (size / 2));
  const bytes = new Uint8Array(piece.vertexCount);
  for (let i = 0, at = 2 * piece.firstVertex; i < bytes.length; i++, at += 2)
    bytes[i] = surface[(cell(at + 1) * (size / 2) + cell(at)) * 4 + channel];
  return Math.round((percentile(bytes, 0.5) * FINISH_STEPS) / 255) / FINISH_STEPS;
}

function plainPiece(mesh: PersonMesh, piece: Piece, texture: KitTexture): PlainPiece {
  const isLetter = piece.finish === "lettering";
  const headroom = headroomOf(piece);
  const colours = new Float32Array(piece.vertexCount * 3);
  for (let vertex = 0; vertex < piece.vertexCount; vertex++)
    for (let k = 0; k < 3; k++)
      colours[3 * vertex + k] = (mesh.colours[4 * (piece.firstVertex + vertex) + k] / 255) ** 2;
  const dye = piece.trim && !isLetter ? usualOf(colours) : undefined;
  for (let at = 0; at < colours.length; at++)
    colours[at] = Math.min(1, dye ? colours[at] / (dye[at % 3] + 1e-6) : colours[at] * headroom);
  // Lettering has no second colour, and keeps these in its place.
  const [cutoff, roughness, metal] =
    isLetter && piece.trim
      ? piece.trim
      : [0.5, surfaceOf(mesh, piece, texture, ROUGHNESS), surfaceOf(mesh, piece, texture, METAL)];
  const alpha = MATERIALS[piece.finish].isBlended ? "blend" : piece.cutout ? "mask" : "opaque";
  const facts = { roughness, metal, cutoff, alpha, doubleSided: piece.twoSided } as const;
  const digest = hashData([facts, piece.finish, dye && [dye, piece.trim, piece.pattern, piece.part]]);
  const key = `${piece.texture ?? "blank"}-${digest.slice(0, 8)}`;
  return { piece, colours, material: { ...facts, key, texture, png: () => pictureOf(mesh, piece, texture, dye) } };
}

/** A texture is read once for all meshes of the same `sources`. */
export function plainPieces(mesh: PersonMesh, sources: CastFiles): Promise<PlainPiece[]> {
  const load = textureLoader(sources);
  return Promise.all(
    mesh.pieces.map(async (piece) =>
      plainPiece(mesh, piece, piece.texture ? await load(piece.texture) : blankTexture(piece.finish)),
    ),
  );
}
