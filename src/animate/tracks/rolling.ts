import type { CurveTrack } from "./track.ts";

/**
 * Only a vehicle that moves has this: the metres that it has rolled forwards since the origin, and the radians that it
 * turns to the left for each of them.
 */
export const ROLLING: CurveTrack = {
  name: "rolling",
  kind: "curves",
  channels: [
    { name: "metres", scale: 1000, tolerance: 2 },
    { name: "curvature", scale: 1000, tolerance: 1.5 },
  ],
};
