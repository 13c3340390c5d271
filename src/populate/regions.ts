import { locateOnPath, type Path } from "../scene/path.ts";
import { nearestOnSegment, type Spot, spotOf } from "../scene/places.ts";
import type { Box } from "../scene/sites.ts";
import type { Stroke } from "../shot/schema/placing.ts";

/** A patch of the ground plan. */
export interface Region {
  readonly box: Box;
  /** Square metres, roughly. */
  readonly area: number;
  holds(x: number, z: number): boolean;
  /** The height that picks the floor there, where the shot gives one. */
  heightAt(x: number, z: number): number | undefined;
}

function boxAround(spots: readonly Spot[], margin: number): Box {
  const extreme = (pick: (a: number, b: number) => number, axis: "x" | "z"): number =>
    spots.reduce((most, spot) => pick(most, spot[axis]), spots[0][axis]);
  return {
    minX: extreme(Math.min, "x") - margin,
    minZ: extreme(Math.min, "z") - margin,
    maxX: extreme(Math.max, "x") + margin,
    maxZ: extreme(Math.max, "z") + margin,
  };
}

const inBox = ({ minX, minZ, maxX, maxZ }: Box, x: number, z: number): boolean =>
  x >= minX && x <= maxX && z >= minZ && z <= maxZ;

/** The corners' heights, each counting for more the nearer it is. */
function heightAmong(spots: readonly Spot[], x: number, z: number): number | undefined {
  let [sum, total] = [0, 0];
  for (const spot of spots) {
    if (spot.y === undefined) continue;
    const weight = 1 / ((spot.x - x) ** 2 + (spot.z - z) ** 2 + 1e-6);
    sum += spot.y * weight;
    total += weight;
  }
  return total > 0 ? sum / total : undefined;
}

const side = (a: Spot, b: Spot, c: Spot): number => (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);

/** The first corner whose edge crosses another edge, or -1. */
export function firstCrossing(places: readonly number[][]): number {
  const corners = places.map(spotOf);
  const edges = corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);
  return edges.findIndex(([a, b]) =>
    edges.some(([c, d]) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0),
  );
}

export function areaRegion(places: readonly number[][]): Region {
  const corners = places.map(spotOf);
  const twiceArea = corners.reduce(
    (sum, corner, i) => sum + side(corners[0], corner, corners[(i + 1) % corners.length]),
    0,
  );
  return {
    box: boxAround(corners, 0),
    area: Math.abs(twiceArea) / 2,
    heightAt: (x, z) => heightAmong(corners, x, z),
    holds(x, z) {
      let inside = false;
      for (let i = 0, a = corners[corners.length - 1]; i < corners.length; a = corners[i++]) {
        const b = corners[i];
        if (a.z > z !== b.z > z && x < a.x + ((z - a.z) * (b.x - a.x)) / (b.z - a.z)) inside = !inside;
      }
      return inside;
    },
  };
}

export function pathRegion(path: Path): Region {
  const { width } = path;
  const outline = path.points.filter((_, i) => i % 20 === 0 || i === path.points.length - 1);
  const near = strokeAlong(outline, width / 2 + (10 * path.length) / path.points.length);
  return {
    box: near.box,
    area: path.length * width,
    heightAt: (x, z) => locateOnPath(path, x, z).y,
    holds(x, z) {
      if (!near.holds(x, z)) return false;
      const { along, lane } = locateOnPath(path, x, z);
      return Math.abs(lane) <= width / 2 && (path.closed || (along >= 0 && along <= path.length));
    },
  };
}

function strokeAlong(spots: readonly Spot[], radius: number): Region {
  const box = boxAround(spots, radius);
  const length = spots.reduce(
    (sum, spot, i) => sum + Math.hypot(spot.x - (spots[i - 1] ?? spot).x, spot.z - (spots[i - 1] ?? spot).z),
    0,
  );
  return {
    box,
    area: 2 * radius * length + Math.PI * radius ** 2,
    heightAt: (x, z) => heightAmong(spots, x, z),
    holds: (x, z) =>
      inBox(box, x, z) &&
      spots.some((spot, i) => nearestOnSegment(spot, spots[i + 1] ?? spot, x, z).distance <= radius),
  };
}

export function strokeRegion({ stroke, radius }: Stroke): Region {
  return strokeAlong(stroke.map(spotOf), radius);
}
