// Keeps inner layers inside outer ones. The data fits each garment to the body alone, so on a heavy or bending body
// a waistband would come through the shirt over it, and a shoulder through its sleeve.
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { upTo } from "../../core/math/scalar.ts";
import { pointNormals } from "../person/normals.ts";
import type { Surface } from "./surface.ts";

export function treeOf({ positions, triangles }: Surface): MeshBVH {
  return new MeshBVH(
    new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)).setIndex([...triangles.points]),
  );
}

const POKING_METRES = 0.012;

/**
 * For each of the inner surface's points, how many edges lie between it and the nearest bare point, up to 4. A point
 * is covered if the outer surface is within `gapMetres` straight outside it, or if it pokes a little way through.
 */
export function depthUnder(inner: Surface, outer: Surface, gapMetres: number): Uint8Array {
  const [tree, { points }] = [treeOf(outer), inner.triangles];
  const normals = pointNormals(inner.positions, points);
  const depths = new Uint8Array(normals.length / 3);
  for (const point of new Set(points)) {
    const normal = new Vector3().fromArray(normals, point * 3);
    const from = new Vector3().fromArray(inner.positions, point * 3).addScaledVector(normal, -POKING_METRES);
    if (tree.raycastFirst(new Ray(from, normal), DoubleSide, 0, POKING_METRES + gapMetres)) depths[point] = 4;
  }
  for (const _ of upTo(3))
    points.forEach((point, corner) => {
      const next = points[corner - (corner % 3) + ((corner + 1) % 3)];
      depths[point] = Math.min(depths[point], depths[next] + 1);
      depths[next] = Math.min(depths[next], depths[point] + 1);
    });
  return depths;
}

/** The surface with each point moved inwards by that many metres. */
export function sunk(surface: Surface, metresAt: (point: number) => number): Surface {
  const normals = pointNormals(surface.positions, surface.triangles.points);
  const moved = (values: Float32Array): Float32Array =>
    values.map((value, i) => value - normals[i] * metresAt(Math.floor(i / 3)));
  return { ...surface, positions: moved(surface.positions), offsets: moved(surface.offsets) };
}
