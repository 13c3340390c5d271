import { Vector3 } from "three";
import { between, Y, Z } from "../../core/math/frames.ts";
import type { CameraSpec } from "../../shot/schema/camera.ts";
import type { Resolution } from "../../shot/shot.ts";
import type { Triple, View } from "../request.ts";

const SENSOR_MILLIMETRES = 36;

export const tripleOf = ({ x, y, z }: Vector3): Triple => [x, y, z];

export function viewOf({ position, target, focalLength }: CameraSpec, [width, height]: Resolution): View {
  const from = new Vector3(...position);
  const forward = between(from, new Vector3(...target)).normalize();
  // Looking straight down, -Z is at the top of the picture, as on a plan.
  const right = forward
    .clone()
    .cross(Math.abs(forward.y) > 1 - 1e-9 ? Z.clone().negate() : Y)
    .normalize();
  return {
    width,
    height,
    position: tripleOf(from),
    right: tripleOf(right),
    up: tripleOf(right.clone().cross(forward)),
    forward: tripleOf(forward),
    focalPixels: (width * focalLength) / SENSOR_MILLIMETRES,
    // A long lens looks at far things, and needs the depth buffer's precision out there.
    nearMetres: Math.max(0.1, focalLength / 200),
  };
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
