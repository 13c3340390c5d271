import type { Node } from "@gltf-transform/core";
import { Box3, type Matrix4, Vector3 } from "three";
import { upTo } from "../../core/math/scalar.ts";
import { readAsset } from "../../core/storage/assets.ts";
import { readGltf } from "../../formats/gltf.ts";
import { movingNodesOf } from "../moving-nodes.ts";
import type { SetSource } from "../set.ts";

/** An upright box: its centre on the ground plan, the direction of one side, half its sides, and its heights. */
export interface Footprint {
  readonly x: number;
  readonly z: number;
  readonly alongX: number;
  readonly alongZ: number;
  readonly halfLength: number;
  readonly halfWidth: number;
  readonly low: number;
  readonly high: number;
}

/** A part of the set that moves as one body. */
export interface Vehicle {
  /** Of its nodes, and of the moving nodes above them. */
  readonly names: readonly string[];
  readonly solid: boolean;
  footprintAt(seconds: number): Footprint;
}

function footprintOf({ min, max }: Box3, matrix: Matrix4): Footprint {
  const corners = upTo(8).map((k) =>
    new Vector3((k & 1 ? max : min).x, (k & 2 ? max : min).y, (k & 4 ? max : min).z).applyMatrix4(matrix),
  );
  const [side] = [1, 2, 4]
    .map((k) => corners[k].clone().sub(corners[0]).setY(0))
    .sort((a, b) => b.length() - a.length());
  const { x: alongX, z: alongZ } = side.length() > 1e-9 ? side.normalize() : side.set(1, 0, 0);
  const centre = corners[0].clone().lerp(corners[7], 0.5);
  const half = (x: number, z: number): number =>
    Math.max(...corners.map((corner) => (corner.x - centre.x) * x + (corner.z - centre.z) * z));
  const heights = corners.map(({ y }) => y);
  return {
    x: centre.x,
    z: centre.z,
    alongX,
    alongZ,
    halfLength: half(alongX, alongZ),
    halfWidth: half(alongZ, -alongX),
    low: Math.min(...heights),
    high: Math.max(...heights),
  };
}

/** Metres from a place to a footprint's edge: less than 0 inside it. */
export function distanceFrom(
  { x, z, alongX, alongZ, halfLength, halfWidth }: Footprint,
  atX: number,
  atZ: number,
): number {
  const along = Math.abs((atX - x) * alongX + (atZ - z) * alongZ) - halfLength;
  const across = Math.abs((atX - x) * alongZ - (atZ - z) * alongX) - halfWidth;
  return along > 0 && across > 0 ? Math.sqrt(along * along + across * across) : Math.max(along, across);
}

export async function vehiclesOf(sources: readonly SetSource[]): Promise<Vehicle[]> {
  const vehicles: Vehicle[] = [];
  for (const { asset, roles } of sources) {
    const moving = movingNodesOf((await readGltf(await readAsset(asset), asset.name)).document, asset.name);
    for (const { node: body, matrixAt } of [...moving.values()].filter(({ node, body }) => node === body)) {
      const members = [...moving.values()].filter((each) => each.body === body);
      const [box, inverse] = [new Box3(), matrixAt(0).invert()];
      for (const member of members) {
        const matrix = member.node === body ? undefined : member.matrixAt(0).premultiply(inverse);
        for (const primitive of member.node.getMesh()?.listPrimitives() ?? []) {
          const positions = primitive.getAttribute("POSITION");
          for (let i = 0; positions && i < positions.getCount(); i++) {
            const point = new Vector3().fromArray(positions.getElement(i, []));
            box.expandByPoint(matrix ? point.applyMatrix4(matrix) : point);
          }
        }
      }
      const names = members.map(({ node }) => node.getName());
      for (let above: Node | null = body; above; above = above.getParentNode())
        if (moving.has(above)) names.push(above.getName());
      const solid = roles.includes("obstacle") && !box.isEmpty();
      if (box.isEmpty()) box.expandByPoint(new Vector3());
      vehicles.push({ names, solid, footprintAt: (seconds) => footprintOf(box, matrixAt(seconds)) });
    }
  }
  return vehicles;
}
