import { DoubleSide, Ray, Vector3 } from "three";
import type { Point } from "./navigation/navigator.ts";
import type { LoadedSet } from "./set.ts";
import { bvhOf } from "./set-ground.ts";

const ray = new Ray();
const end = new Vector3();

/** Whether the straight line between two places, raised by that many metres, meets none of a set's meshes. */
export function isClearAbove({ pieces }: LoadedSet, from: Point, to: Point, metres: number): boolean {
  ray.origin.set(from.x, from.y + metres, from.z);
  const length = ray.origin.distanceTo(end.set(to.x, to.y + metres, to.z));
  return length === 0 || pieces.every(({ mesh }) => !bvhOf(mesh).raycastFirst(ray.lookAt(end), DoubleSide, 0, length));
}
