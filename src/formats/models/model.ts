import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { SourceSkeleton } from "../motion/take.ts";

/** A picture's file, as it was stored. */
export type Picture = Uint8Array;

/** In glTF's terms. Colours are linear. */
export interface SourceMaterial {
  readonly name: string;
  /** Red, green, blue and opacity. */
  readonly colour: readonly number[];
  readonly roughness: number;
  readonly metal: number;
  readonly twoSided: boolean;
  /** The opacity below which there is a hole. None for an opaque material. */
  readonly cutoff?: number;
  readonly colourMap?: Picture;
  readonly normalMap?: Picture;
  readonly occlusionMap?: Picture;
  /** Roughness in green, and metal in blue. */
  readonly roughnessMap?: Picture;
}

/** A morph target or blend shape. */
export interface Morph {
  readonly name: string;
  offsetOf(vertex: number): ArrayLike<number> | undefined;
}

/** Triangles of one material, in the file's own space, as they stand in the skeleton's rest pose. */
export interface SourceSurface {
  /** Its object's name in the file. */
  readonly name: string;
  readonly material: SourceMaterial;
  readonly positions: Float32Array;
  /** Zero where the file has none. */
  readonly normals: Float32Array;
  /** V runs down the picture. */
  readonly uvs: Float32Array;
  /** Linear red, green and blue factors. */
  readonly colours: Float32Array;
  /** Four of the skeleton's joints a vertex, with weights that sum to 1, or are all 0. */
  readonly joints: Uint16Array;
  readonly weights: Float32Array;
  readonly indices: Uint32Array;
  /** Without a skin, it is rigid on the joint that it hangs from, if any. */
  readonly skinned: boolean;
  readonly morphs: readonly Morph[];
}

export interface SourceModel {
  readonly skeleton: SourceSkeleton;
  readonly surfaces: readonly SourceSurface[];
  /** As the file states it, which may be wrong. */
  readonly metresPerUnit: number;
  /** A 4 by 4 matrix, by columns, that turns the axes that the file states to Y up and +Z ahead. */
  readonly axes: readonly number[];
  /** The pictures that the file names and does not hold. */
  readonly missingPictures: readonly string[];
}

export const PLAIN_MATERIAL: SourceMaterial = {
  name: "",
  colour: [0.6, 0.6, 0.6, 1],
  roughness: 0.7,
  metal: 0,
  twoSided: false,
};

/** Refuses a model before any room is made for it. */
export function checkModelSize(file: string, triangles: number): void {
  if (triangles > LIMITS.modelTriangles)
    throw new InputError(
      { file },
      `It has more than the limit of ${LIMITS.modelTriangles.toLocaleString("en")} triangles.`,
      "Export it without subdivision.",
    );
}
