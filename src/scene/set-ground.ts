// The ground that a set's meshes make, found by casting rays down at them.
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { weakMemo } from "../core/memo.ts";
import { type Ground, LEVEL_GROUND } from "./ground.ts";
import type { SetMesh } from "./set-mesh.ts";

/** The highest floor that someone can reach from their own within a stride or two. */
export const HIGHEST_STEP_METRES = 1;
const HEADROOM_METRES = 1.9;

/** The lowest surface with room to stand on it that has no solid block resting on it, or else the top one. */
function lowestFloor(surfaces: { y: number; facesUp: boolean }[]): number | undefined {
  const rising = surfaces.sort((a, b) => a.y - b.y);
  const blocks = (floor: number, { y, facesUp }: (typeof surfaces)[number]): boolean =>
    y > floor + (facesUp ? 1e-3 : -1e-3) && y < floor + HEADROOM_METRES;
  return (rising.find(({ y, facesUp }) => facesUp && !rising.some((other) => blocks(y, other))) ?? rising.at(-1))?.y;
}

const buildBvh = weakMemo(
  (positions: Float32Array) =>
    new MeshBVH(new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3))),
);

/** A mesh's bounding volume hierarchy, for rays and overlaps. It is built once. */
export const bvhOf = ({ positions }: Pick<SetMesh, "positions">): MeshBVH => buildBvh(positions);

/** Beyond the meshes the ground is level, at 0 or at their lowest point if that is lower. */
export function groundOf(meshes: readonly Pick<SetMesh, "positions" | "lowest" | "highest">[]): Ground {
  if (meshes.length === 0) return LEVEL_GROUND;
  const range = [
    Math.min(0, ...meshes.map(({ lowest }) => lowest)),
    Math.max(0, ...meshes.map(({ highest }) => highest)),
  ] as const;
  const trees = meshes.map(bvhOf);
  const ray = new Ray(new Vector3(), new Vector3(0, -1, 0));
  return {
    level: false,
    range,
    heightAt(x, z, near) {
      ray.origin.set(x, near === undefined ? range[1] + 1 : near + HIGHEST_STEP_METRES, z);
      if (near !== undefined)
        return Math.max(range[0], ...trees.map((tree) => tree.raycastFirst(ray, DoubleSide)?.point.y ?? range[0]));
      const hits = trees.flatMap((tree) => tree.raycast(ray, DoubleSide));
      return (
        lowestFloor(hits.map(({ point, face }) => ({ y: point.y, facesUp: (face?.normal.y ?? 0) > 0 }))) ?? range[0]
      );
    },
  };
}
