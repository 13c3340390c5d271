// Shadow maps are fitted to the camera and the set. Were they fitted to the agents, one moved agent would change every tile.
import { Vector3 } from "three";
import { LEVEL_ERRORS_METRES } from "../../character/person/kit-types.ts";
import { between, Y } from "../../core/math/frames.ts";
import { clamp, DEGREE, upTo } from "../../core/math/scalar.ts";
import type { Look } from "../../shot/schema/look.ts";
import { type Cascade, FIRST_VERTEX_LIT_LEVEL, MOST_CASCADES, type Shadows, type View } from "../request.ts";
import { tripleOf } from "./view.ts";

/** Raised hands, or a jump, over the highest ground. */
const TALLEST_METRES = 3.2;
/** Shadows end where a person is this many pixels tall. */
const SMALLEST_PIXELS = 4;
const LEAST_RATIO = 2.6;
const NEAREST_SPLIT_METRES = 1.6;
const OVERLAP_METRES = 2.5;
const LARGEST_MAP = 2048;

/** The corners of the part of the view, between two depths, that lies between two heights. */
function cornersOf(view: View, near: number, far: number, [low, high]: readonly number[]): Vector3[] {
  const corners = upTo(8).map((i) =>
    new Vector3(...view.forward)
      .addScaledVector(new Vector3(...view.right), ((i & 1 ? 0.5 : -0.5) * view.width) / view.focalPixels)
      .addScaledVector(new Vector3(...view.up), ((i & 2 ? 0.5 : -0.5) * view.height) / view.focalPixels)
      .multiplyScalar(i & 4 ? far : near),
  );
  const edges = corners.flatMap((from, i) =>
    [1, 2, 4].filter((bit) => !(i & bit)).map((bit) => [from, corners[i | bit]]),
  );
  const crossings = edges.flatMap(([from, to]) =>
    [low, high]
      .filter((y) => (from.y - y) * (to.y - y) < 0)
      .map((y) => from.clone().addScaledVector(between(from, to), (y - from.y) / (to.y - from.y))),
  );
  return [...corners.filter(({ y }) => y >= low && y <= high), ...crossings];
}

function spanOf(points: readonly Vector3[], axis: Vector3): [number, number] {
  const distances = points.map((point) => point.dot(axis));
  return [Math.min(...distances), Math.max(...distances)];
}

/** `heights` are those of the lowest and highest ground or set. A `scale` of 0 gives no maps. */
export function planShadows(view: View, { sun }: Look, heights: readonly number[], scale: number): Shadows {
  const towards = new Vector3().setFromSphericalCoords(1, (90 - sun.elevation) * DEGREE, sun.azimuth * DEGREE);
  const across = new Vector3(Math.cos(sun.azimuth * DEGREE), 0, -Math.sin(sun.azimuth * DEGREE));
  const axes = [across, towards.clone().cross(across), towards];
  const slab = [heights[0] - 0.1 - view.position[1], heights[1] + TALLEST_METRES - view.position[1]];
  const whole = cornersOf(view, view.nearMetres, (1.7 * view.focalPixels) / SMALLEST_PIXELS, slab);
  const texels = clamp(2 ** Math.ceil(Math.log2(view.width * scale)), 512, LARGEST_MAP);
  const plan = { axes: [tripleOf(axes[0]), tripleOf(axes[1]), tripleOf(axes[2])] as const, texels };
  if (scale === 0 || whole.length === 0) return { ...plan, depths: [0, 1], cascades: [] };

  const [nearest, furthest] = spanOf(whole, new Vector3(...view.forward));
  const start = Math.min(furthest / 2, Math.max(nearest, (NEAREST_SPLIT_METRES * view.focalPixels) / view.width));
  const count = clamp(Math.round(Math.log(furthest / start) / Math.log(LEAST_RATIO)), 1, MOST_CASCADES);
  // Splits crowd towards the camera, where people are large.
  const splitAt = (i: number): number => (i === 0 ? nearest : start * (furthest / start) ** ((i / count) ** 1.25));
  const cascades = upTo(count).map((i): Cascade => {
    // People who are lit at their vertices take one cascade each, so their slices overlap by a body.
    const overlap =
      splitAt(i + 1) + OVERLAP_METRES > LEVEL_ERRORS_METRES[FIRST_VERTEX_LIT_LEVEL] * view.focalPixels
        ? OVERLAP_METRES
        : 0;
    const points = cornersOf(view, Math.max(0, splitAt(i) * 0.99 - overlap), splitAt(i + 1) * 1.01 + overlap, slab);
    const [[left, right], [bottom, top]] = [spanOf(points, axes[0]), spanOf(points, axes[1])];
    const metres = Math.max(right - left, top - bottom) * (1 + 16 / texels);
    return {
      farMetres: splitAt(i + 1) * (i === count - 1 ? 1.001 : 1),
      left: (left + right - metres) / 2,
      bottom: (bottom + top - metres) / 2,
      metres,
    };
  });
  const [lowest, highest] = spanOf(whole, towards);
  return { ...plan, cascades, depths: [lowest - 5, highest + (slab[1] - slab[0]) / towards.dot(Y) + 5] };
}
