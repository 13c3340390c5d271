// The flat arrays that Node bakes from the body data, and that the page turns into people.
import { JOINTS } from "../../rig/humanoid.ts";
import type { Weights } from "./targets.ts";

/** Points with every target's offset beside them, so that morphing a few points reads little memory. */
export interface MorphTable {
  readonly base: Float32Array;
  /** By point, then target row, then axis. */
  readonly offsets: Int16Array;
  readonly rowCount: number;
}

export const METRES_PER_OFFSET = 1e-4;

/** Writes one morphed point to `out` at `at`. */
export function morphPoint(
  out: Float32Array | Float64Array,
  at: number,
  table: MorphTable,
  point: number,
  { rows, weights }: Weights,
): void {
  const { offsets, base } = table;
  const first = point * table.rowCount * 3;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let i = 0; i < rows.length; i++) {
    const cell = first + rows[i] * 3;
    const weight = weights[i];
    x += offsets[cell] * weight;
    y += offsets[cell + 1] * weight;
    z += offsets[cell + 2] * weight;
  }
  out[at] = base[point * 3] + x * METRES_PER_OFFSET;
  out[at + 1] = base[point * 3 + 1] + y * METRES_PER_OFFSET;
  out[at + 2] = base[point * 3 + 2] + z * METRES_PER_OFFSET;
}

/** The joints, then places on the left half of the body. */
export const LANDMARKS = [
  ...JOINTS,
  "crown",
  "sole",
  "heel",
  "toeTip",
  "indexKnuckle",
  "littleKnuckle",
  "hipSide",
  "chestSide",
  "belly",
  "seat",
  "thighFront",
] as const;
export type Landmark = (typeof LANDMARKS)[number];

/** The axes of `BodyTables.stoutness`, after sex. */
export const STOUTNESS_GRID = {
  stage: [0.4, 1, 1.5, 2, 2.5, 3],
  muscle: [-1, 0, 1],
  tall: [-0.6, 0, 0.5],
  fat: [-3, -1, 0, 0.35, 0.7, 1, 1.4, 2, 3],
} as const;

/** All that is needed to size a person and find their joints, with no mesh. */
export interface BodyTables {
  readonly landmarks: MorphTable;
  /** The logarithm of volume over height cubed, at each node of the grid. */
  readonly stoutness: Float32Array;
  /** What a shape set, or a slider at 1, adds to that logarithm: by sex, then name. */
  readonly stoutnessShifts: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** How far each shoe reaches below the bare foot, for each metre of the foot's length. */
  readonly soleDepths: Readonly<Record<string, number>>;
}

/** Which of a person's colours a vertex takes. */
export const DYES = ["skin", "top", "bottom", "inner", "accent", "shoes", "hair", "eyes"] as const;
export type Dye = (typeof DYES)[number];

/** The most that each detail level's surface strays from the full mesh. */
export const LEVEL_ERRORS_METRES: readonly number[] = [0, 0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064];

/** From this level on, a texture is smaller than a pixel: vertices carry its mean, and UV seams are welded. */
export const FIRST_PLAIN_LEVEL = 5;

/** A part at one detail level. Points have positions; vertices are points split by UV and dye. */
export interface PartLevel {
  /** The base points that this level reads. The first six measure the scale of its offsets, a pair for each axis. */
  readonly basePoints: Uint16Array;
  /** The spans of those pairs at which the offsets are true. */
  readonly spans: readonly number[];
  /** Three indices into `basePoints` for each point, with their weights and an offset in metres. */
  readonly anchors: Uint16Array;
  readonly anchorWeights: Float32Array;
  readonly offsets: Float32Array;
  readonly joints: Uint8Array;
  readonly jointWeights: Uint8Array;
  readonly pointOfVertex: Uint16Array;
  readonly uvs: Uint16Array;
  readonly dyes: Uint8Array;
  /** Red, green and blue factors on the dye, where 128 is 1. */
  readonly shades: Uint8Array;
  readonly indices: Uint16Array;
}

export interface Part {
  readonly levels: readonly PartLevel[];
  /** For hair: how far it hides each of the body's points, from 0 to 255. */
  readonly covers?: Uint8Array;
}

export const TEXTURE_SIZE = 512;
