// What the two ways of skinning have in common.
import type { BufferGeometry } from "three";
import type { PersonMesh, Piece } from "../../../character/mesh.ts";
import type { Override } from "../../overrides.ts";
import type { Rectangle, View } from "../../request.ts";
import type { Shader } from "../shaders/common.ts";

/**
 * The number of words in each layout of a vertex. Each layout extends the one before it.
 *
 * | Kind | Adds |
 * |---|---|
 * | `caster` | `position` |
 * | `withMatteId` | `surfaceData`: normal and layer, colour and finish, UV, detail and mask. `trimData`: trim and pattern, weave. `idData`: its matte's number, and its overrides |
 * | `moving` | `later`: its position a moment later |
 */
export const VERTEX_WORDS = { caster: 3, withMatteId: 11, moving: 14 } as const;

/** Describes one draw of a crowd, into the picture or a shadow map. */
export interface SkinningRequest {
  readonly vertexWords: number;
  /** One-sided pieces keep only the triangles that face this homogeneous point. */
  readonly facing: readonly number[];
  /** Whether such faces run anticlockwise in the target. */
  readonly anticlockwise: boolean;
  /** Present for the picture, and not for a shadow map. `bounds` is in pixels. */
  readonly viewport?: { readonly view: View; readonly samplesAcross: number; readonly bounds: Rectangle };
}

/** How one piece of one agent is drawn. */
export interface PieceParams {
  /** Pieces of one group share a shader. Groups are drawn in rising order. */
  group: number;
  twoSided: boolean;
  /** Whether it covers every sample that it spans, and so can occlude others. */
  solid: boolean;
  layer: number;
  /** Its index in `FINISHES`, combined with `DECAL_BIT`. */
  finish: number;
  sampleMask: number;
  matte: number;
  override: Override | undefined;
}

/** Draws with the shader for that group, changed by `adapt`. */
export type Draw = (geometry: BufferGeometry, group: number, adapt?: (shader: Shader) => Shader) => void;

export interface Skinner {
  begin(request: SkinningRequest): void;
  /** The pieces that follow are of that mesh, in that pose. The arrays must not change before `finish`. */
  bindMesh(mesh: PersonMesh, matrices: Float32Array, later?: Float32Array): void;
  add(piece: Piece, params: PieceParams): void;
  finish(draw: Draw): void;
}

export function packTrim({ trim, pattern }: Piece): number {
  let word = pattern << 24;
  for (let k = 0; trim && k < 3; k++) word |= Math.round(255 * Math.sqrt(trim[k])) << (8 * k);
  return word;
}
