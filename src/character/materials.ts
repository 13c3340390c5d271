// The one table of materials. The shaders, the far rasteriser and the exports are all made from it.
import type { Finish } from "./mesh.ts";

/**
 * What the red, green and blue of a colour texture hold. `factors` multiply the vertex's colour, and 128 is 1. `grey`
 * has one such factor, in red. `colour` has the square roots of a colour. `none` leaves the vertex's colour as it is.
 */
export const TEXEL_ENCODINGS = ["factors", "grey", "colour", "none"] as const;
export type TexelEncoding = (typeof TEXEL_ENCODINGS)[number];

/** What a kind of surface has besides its maps and colours. The names are glTF's, where it has one. */
export interface MaterialModel {
  readonly texels: TexelEncoding;
  /** The roughness where no map is read: far off, on impostors, and on a piece with no texture. */
  readonly roughnessFactor: number;
  /** The index of refraction, which sets the reflectance at normal incidence. */
  readonly ior: number;
  /** Scales the whole specular lobe. */
  readonly specularFactor: number;
  /** How much of the surface's own colour is added to that reflectance, for light that has passed through a fibre. */
  readonly specularTint: number;
  /** The share of diffuse light that a paler sheen replaces at the silhouette. */
  readonly sheenFactor: number;
  /** How far the highlight is drawn out into a band, across strands that are taken to hang. */
  readonly anisotropyStrength: number;
  /** How far red, green and blue light reach past the terminator, as a cosine of at most a half. */
  readonly diffuseWrap: readonly [number, number, number];
  /** How far light spreads under the surface, which softens the edge of a shadow. */
  readonly scatteringMetres: number;
  /** Whether it lies under clothes, and so is drawn a little further off. */
  readonly isUnderCloth: boolean;
  /** Whether its coverage is blended in an export, and not cut at a half. */
  readonly isBlended: boolean;
}

const DIELECTRIC: MaterialModel = {
  texels: "factors",
  roughnessFactor: 0.55,
  ior: 1.5,
  specularFactor: 1,
  specularTint: 0,
  sheenFactor: 0,
  anisotropyStrength: 0,
  diffuseWrap: [0, 0, 0],
  scatteringMetres: 0.003,
  isUnderCloth: false,
  isBlended: false,
};

const FIBRES: MaterialModel = { ...DIELECTRIC, diffuseWrap: [0.3, 0.3, 0.3] };

/** A row for each finish of a person or a user's model, and one for all of a set's surfaces. */
export const MATERIALS: Readonly<Record<Finish | "set", MaterialModel>> = {
  skin: {
    ...DIELECTRIC,
    ior: 1.4,
    sheenFactor: 0.06,
    diffuseWrap: [0.3, 0.13, 0.08],
    scatteringMetres: 0.006,
    isUnderCloth: true,
  },
  eye: { ...DIELECTRIC, isUnderCloth: true },
  cloth: { ...DIELECTRIC, texels: "grey", roughnessFactor: 0.85, sheenFactor: 0.2 },
  hard: { ...DIELECTRIC, texels: "grey" },
  painted: { ...DIELECTRIC, texels: "colour", roughnessFactor: 0.85 },
  hair: { ...FIBRES, ior: 1.33, specularFactor: 0.3, specularTint: 0.12, anisotropyStrength: 0.8 },
  wisps: { ...FIBRES, specularFactor: 0, isBlended: true },
  lettering: { ...DIELECTRIC, texels: "none" },
  set: { ...DIELECTRIC, texels: "colour", scatteringMetres: 0 },
};

/** The linear factor on a vertex's colour that a byte of a colour texture stands for. */
export function decodeTexel(encoding: TexelEncoding, byte: number): number {
  if (encoding === "none") return 1;
  return encoding === "colour" ? (byte / 255) ** 2 : byte / 128;
}
