import { DoubleSide, Quaternion, Ray, Vector3 } from "three";
import { Z } from "../../core/math/frames.ts";
import { upTo } from "../../core/math/scalar.ts";
import { pointNormals } from "../person/normals.ts";
import { treeOf } from "./layering.ts";
import type { Surface } from "./surface.ts";

const RAYS = 12;
const REACH_METRES = 0.06;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Spread over a hemisphere about +Z as a matt surface weighs it. */
const DIRECTIONS = upTo(RAYS)
  .map((ray) =>
    new Vector3().setFromCylindricalCoords(
      Math.sqrt((ray + 0.5) / RAYS),
      ray * GOLDEN_ANGLE,
      Math.sqrt(1 - (ray + 0.5) / RAYS),
    ),
  )
  .map(({ x, y, z }) => new Vector3(x, z, y));

/** The share of nearby sky that each point sees past its own surface: low in eye sockets, nostrils and ears. */
export function opennessOf(surface: Surface): Float32Array {
  const [tree, { points }] = [treeOf(surface), surface.triangles];
  const normals = pointNormals(surface.positions, points);
  const raw = new Float32Array(normals.length / 3);
  for (const point of new Set(points)) {
    const normal = new Vector3().fromArray(normals, point * 3);
    const [turn, from] = [
      new Quaternion().setFromUnitVectors(Z, normal),
      new Vector3().fromArray(surface.positions, point * 3).addScaledVector(normal, 0.0008),
    ];
    raw[point] =
      DIRECTIONS.filter(
        (direction) =>
          !tree.raycastFirst(new Ray(from, direction.clone().applyQuaternion(turn)), DoubleSide, 0, REACH_METRES),
      ).length / RAYS;
  }
  // So few rays are noisy, so each point takes the mean of the triangles around it.
  const [sums, counts] = [new Float32Array(raw.length), new Float32Array(raw.length)];
  points.forEach((point, corner) => {
    for (const k of upTo(3)) sums[point] += raw[points[corner - (corner % 3) + k]];
    counts[point] += 3;
  });
  return sums.map((sum, point) => (counts[point] > 0 ? sum / counts[point] : 1));
}
