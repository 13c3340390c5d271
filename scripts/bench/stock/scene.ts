// What the stock three.js baseline is given: the same camera, light and places as ours, and 50 of our people.
import type { PersonMesh } from "../../../src/character/person/mesh-types.ts";
import type { Anatomy } from "../../../src/rig/anatomy.ts";
import type { CameraSpec } from "../../../src/shot/schema/camera.ts";
import type { Look } from "../../../src/shot/schema/look.ts";

/** Full detail, 4 mm and 16 mm of error. */
export const STOCK_LEVELS = [0, 3, 5];
export const ATLAS = { cell: 256, columns: 16, rows: 8 } as const;

/** One cycle of a walk, in place. */
export interface StockWalk {
  readonly times: Float32Array;
  readonly hips: Float32Array;
  readonly rotations: readonly Float32Array[];
}

export interface StockPerson {
  readonly anatomy: Anatomy;
  readonly levels: readonly PersonMesh[];
  readonly walk: StockWalk;
}

export interface StockScene {
  readonly camera: CameraSpec;
  readonly look: Look;
  readonly resolution: readonly [number, number];
  readonly halfSide: number;
  readonly people: readonly StockPerson[];
  /** The textures, by their order in the atlas. */
  readonly textures: readonly string[];
  readonly atlas: Uint8Array;
}

export interface StockFrame {
  readonly seconds: number;
  /** x, z and heading of each agent. */
  readonly places: Float32Array;
  /** Four samples by multisampling, or else by drawing at twice the size. */
  readonly multisample: boolean;
}
