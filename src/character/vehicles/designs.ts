// The built-in vehicles, as measurements in metres. Z runs from the back to the front, from the middle.
import type { Keys } from "../../core/math/keys.ts";

type Span = readonly [back: number, front: number];

export interface VehicleDesign {
  readonly length: number;
  /** Of the body, without its mirrors. */
  readonly width: number;
  readonly height: number;
  /** The height of the sills above the road. */
  readonly clearance: number;
  readonly wheelRadius: number;
  readonly axles: Span;
  /** The height of the boot, the window line and the bonnet, against Z. */
  readonly belt: Keys;
  /** Where the cabin meets the belt, and where its roof is level. The screens slope between the two. */
  readonly cabin: Span;
  readonly roof: Span;
  /** How much narrower each side is at the roof than at the belt, and how much is painted above the windows. */
  readonly tumblehome: number;
  readonly header: number;
  readonly windows: readonly Span[];
  readonly hasRearScreen: boolean;
  /** Where the edges of doors are. */
  readonly seams: readonly number[];
  /** Glazed doors that reach down to the sill. */
  readonly doors?: readonly Span[];
  readonly lampHeights: Span;
  /** How far the corners lie behind the middle of each end. */
  readonly bow: number;
}

const CAR = { clearance: 0.19, tumblehome: 0.19, header: 0.07, hasRearScreen: true, bow: 0.24 };

// biome-ignore format: a table reads best with each list on one line.
export const DESIGNS = {
  saloon: {
    ...CAR, length: 4.6, width: 1.8, height: 1.44, wheelRadius: 0.325, axles: [-1.3, 1.42],
    belt: [[-2.3, 0.93], [-2.1, 1], [-1.5, 1], [1, 0.94], [1.9, 0.82], [2.3, 0.68]],
    cabin: [-1.72, 1.15], roof: [-0.95, 0.28], windows: [[-1.3, -0.28], [-0.18, 0.92]],
    seams: [-1.02, -0.23, 0.9], lampHeights: [0.8, 0.6],
  },
  hatchback: {
    ...CAR, length: 4.05, width: 1.74, height: 1.47, wheelRadius: 0.31, axles: [-1.32, 1.22],
    belt: [[-2.025, 0.96], [-1.8, 1.02], [1, 0.93], [1.7, 0.82], [2.025, 0.68]],
    cabin: [-1.97, 1.1], roof: [-1.48, 0.2], windows: [[-1.35, -0.4], [-0.3, 0.86]],
    seams: [-1.05, -0.35, 0.78], lampHeights: [0.84, 0.6],
  },
  estate: {
    ...CAR, length: 4.6, width: 1.8, height: 1.48, wheelRadius: 0.325, axles: [-1.28, 1.42],
    belt: [[-2.3, 0.94], [-2.1, 1], [1, 0.94], [1.9, 0.82], [2.3, 0.68]],
    cabin: [-2.25, 1.15], roof: [-1.82, 0.28], windows: [[-1.85, -1.14], [-1.05, -0.28], [-0.18, 0.92]],
    seams: [-1, -0.23, 0.9], lampHeights: [0.82, 0.6],
  },
  suv: {
    ...CAR, length: 4.5, width: 1.84, height: 1.68, clearance: 0.27, wheelRadius: 0.37, axles: [-1.32, 1.36],
    belt: [[-2.25, 1.08], [-2.05, 1.15], [1, 1.1], [1.9, 1.01], [2.25, 0.88]],
    cabin: [-2.2, 1.1], roof: [-1.8, 0.35], windows: [[-1.75, -1.15], [-1.05, -0.28], [-0.18, 0.88]],
    seams: [-0.98, -0.23, 0.84], lampHeights: [0.96, 0.79],
  },
  van: {
    length: 5.4, width: 2, height: 2.3, clearance: 0.26, wheelRadius: 0.35, axles: [-1.55, 1.75],
    belt: [[-2.7, 1.26], [1.75, 1.24], [2.4, 1.06], [2.7, 0.88]],
    cabin: [-2.69, 1.95], roof: [-2.6, 0.85], tumblehome: 0.13, header: 0.36, windows: [[0.45, 1.62]],
    hasRearScreen: false, seams: [-0.95, 0.33, 1.3], lampHeights: [1, 0.78], bow: 0.16,
  },
  bus: {
    length: 11.6, width: 2.5, height: 3, clearance: 0.3, wheelRadius: 0.48, axles: [-2.7, 3.2],
    belt: [[-5.8, 1.3], [4.6, 1.3], [5.8, 1.1]],
    cabin: [-5.79, 5.79], roof: [-5.66, 5.5], tumblehome: 0.06, header: 0.45,
    windows: [[-5.3, -3.9], [-3.8, -2.4], [-2.3, -0.9], [-0.8, 0.6], [0.7, 2.3], [2.4, 4], [4.1, 5.4]],
    hasRearScreen: true, seams: [-4.2, -1.6, 2], doors: [[-0.75, 0.55], [4.15, 5.3]], lampHeights: [1, 0.72], bow: 0.14,
  },
} as const satisfies Record<string, VehicleDesign>;

export type DesignName = keyof typeof DESIGNS;
