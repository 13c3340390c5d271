// Finds a vehicle's wheels by their shape, so that they need no names and no rig.
import { Box3, Vector3 } from "three";
import type { Wheel } from "../../rig/vehicle.ts";
import type { Soup } from "../imported/bake/soup.ts";

/** Triangles that hang together, as their vertices and the box round those. */
interface Island {
  readonly vertices: number[];
  readonly box: Box3;
}

const MAX_WHEELS = 32;
/** Shares of a wheel's radius: how far off the ground it may be, and how far from round. */
const HOVER = 0.25;
const OUT_OF_ROUND = 0.15;
const SMALLEST_RADIUS_METRES = 0.05;

function islandsOf({ positions, indices, pointOf }: Soup): Island[] {
  const parents = pointOf.slice();
  const rootOf = (vertex: number): number => {
    let at = vertex;
    for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
    return at;
  };
  for (let at = 0; at < indices.length; at++) parents[rootOf(indices[at])] = rootOf(indices[at - (at % 3)]);
  const islands = new Map<number, Island>();
  const point = new Vector3();
  for (let vertex = 0; vertex < pointOf.length; vertex++) {
    const island = islands.get(rootOf(vertex)) ?? { vertices: [], box: new Box3() };
    islands.set(rootOf(vertex), island);
    island.vertices.push(vertex);
    island.box.expandByPoint(point.fromArray(positions, vertex * 3));
  }
  return [...islands.values()];
}

/** How far from an axle any of an island is. */
function reachFrom({ positions }: Soup, { vertices }: Island, [, y, z]: Wheel["hub"]): number {
  return vertices.reduce(
    (most, vertex) => Math.max(most, Math.hypot(positions[vertex * 3 + 1] - y, positions[vertex * 3 + 2] - z)),
    0,
  );
}

/**
 * A tyre is an island that stands on the ground and is round from the side. All that lies within it turns with it.
 * The soup must stand on y = 0 and face +Z. `jointOf` gives each vertex 0 for the body, or 1 more than its wheel.
 */
export function findWheels(soup: Soup): { wheels: Wheel[]; jointOf: Uint8Array } {
  const islands = islandsOf(soup);
  const isPartOf = (island: Island, { hub, radius, box }: Wheel & Island): boolean =>
    island.box.min.x > box.min.x - radius / 2 &&
    island.box.max.x < box.max.x + radius / 2 &&
    reachFrom(soup, island, hub) < (1 + OUT_OF_ROUND) * radius;
  const tyres: (Wheel & Island)[] = [];
  const heightOf = ({ box }: Island): number => box.max.y - box.min.y;
  for (const island of islands.toSorted((a, b) => heightOf(b) - heightOf(a))) {
    const { box } = island;
    const radius = heightOf(island) / 2;
    if (radius < SMALLEST_RADIUS_METRES || box.min.y > HOVER * radius || tyres.length === MAX_WHEELS) continue;
    const hub = box.getCenter(new Vector3()).toArray();
    const isRound =
      Math.abs((box.max.z - box.min.z) / 2 - radius) < OUT_OF_ROUND * radius &&
      reachFrom(soup, island, hub) < (1 + OUT_OF_ROUND) * radius;
    if (isRound && !tyres.some((tyre) => isPartOf(island, tyre))) tyres.push({ ...island, hub, radius });
  }
  tyres.sort((a, b) => Math.round(10 * (b.hub[2] - a.hub[2])) || b.hub[0] - a.hub[0]);
  const jointOf = new Uint8Array(soup.pointOf.length);
  for (const island of islands) {
    const joint = 1 + tyres.findIndex((tyre) => isPartOf(island, tyre));
    for (const vertex of island.vertices) jointOf[vertex] = joint;
  }
  return { wheels: tyres.map(({ hub, radius }) => ({ hub, radius })), jointOf };
}
