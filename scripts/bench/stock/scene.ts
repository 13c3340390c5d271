// What the stock three.js baseline and the peer are given: the same camera, light and places as ours, and 50 of our people.
import type { Anatomy } from "../../../src/rig/anatomy.ts";
import type { CameraSpec } from "../../../src/shot/schema/camera.ts";
import type { Look } from "../../../src/shot/schema/look.ts";

/** Full detail, 4 mm and 16 mm of error. */
export const STOCK_LEVELS = [0, 3, 5];
/** The texels across each texture's cell in the atlas. */
export const CELL = 256;

/** One cycle of a walk, in place. */
export interface StockWalk {
  readonly times: Float32Array;
  readonly hips: Float32Array;
  readonly rotations: readonly Float32Array[];
}

/** One person as one mesh with one material. Its UVs are in the atlas. */
export interface StockMesh {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly colours: Float32Array;
  readonly joints: Uint8Array;
  readonly weights: Uint8Array;
  readonly indices: Uint16Array | Uint32Array;
  readonly textured: boolean;
}

export interface StockPerson {
  readonly anatomy: Anatomy;
  /** Every detail level. */
  readonly levels: readonly StockMesh[];
  readonly walk: StockWalk;
}

export interface StockScene {
  readonly camera: CameraSpec;
  readonly look: Look;
  readonly resolution: readonly [number, number];
  readonly halfSide: number;
  readonly people: readonly StockPerson[];
  readonly atlas: { readonly texels: Uint8Array; readonly size: number };
  /** For the reference picture: everyone is drawn, and casts their shadow, at full detail. */
  readonly fullMeshes?: boolean;
}

export interface StockFrame {
  readonly seconds: number;
  /** x, z and heading of each agent. */
  readonly places: Float32Array;
  /** Four samples by multisampling, or else by drawing at twice the size. */
  readonly multisample: boolean;
}
