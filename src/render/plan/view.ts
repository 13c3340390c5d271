import type { Vector3 } from "three";
import { type Camera, cameraAt } from "../../scene/camera.ts";
import type { Triple, View } from "../request.ts";

export const tripleOf = ({ x, y, z }: Vector3): Triple => [x, y, z];

export function viewOf(camera: Camera): View {
  const { position, right, up, forward, focalPixels, focalMillimetres } = cameraAt(camera, 0);
  const [width, height] = camera.size;
  const nearMetres = Math.max(0.1, focalMillimetres / 200);
  return { width, height, position, right, up, forward, focalPixels: focalPixels[0], nearMetres };
}

export function along(axis: Triple, x: number, y: number, z: number): number {
  return axis[0] * x + axis[1] * y + axis[2] * z;
}

/** Writes the left, top, right and bottom pixel that a sphere can cover, and returns whether it is in the picture. */
export function coverSphere(out: Float64Array, view: View, x: number, y: number, z: number, radius: number): boolean {
  const depth = along(view.forward, x, y, z);
  const far = depth + radius;
  if (far < view.nearMetres) return false;
  const near = Math.max(view.nearMetres, depth - radius);
  for (let axis = 0; axis < 2; axis++) {
    const centre = axis === 0 ? along(view.right, x, y, z) : -along(view.up, x, y, z);
    const size = axis === 0 ? view.width : view.height;
    const low = size / 2 + view.focalPixels * Math.min((centre - radius) / near, (centre - radius) / far) - 1;
    const high = size / 2 + view.focalPixels * Math.max((centre + radius) / near, (centre + radius) / far) + 1;
    if (high < 0 || low >= size) return false;
    out[axis] = Math.max(0, low);
    out[axis + 2] = Math.min(size - 1, high);
  }
  return true;
}
