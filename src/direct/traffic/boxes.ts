// Vehicles as upright boxes.
import type { VehicleSize } from "../../character/casting/physique.ts";
import type { UprightBox } from "../../scene/navigation/vehicles.ts";
import type { GroundPoint } from "../../scene/places.ts";

/** Where a vehicle's middle is, and its heading in radians. */
export interface Pose extends GroundPoint {
  readonly heading: number;
}

export function boxOf({ length, width, height }: VehicleSize, { x, y = 0, z, heading }: Pose): UprightBox {
  return {
    x,
    z,
    alongX: Math.sin(heading),
    alongZ: Math.cos(heading),
    halfLength: length / 2,
    halfWidth: width / 2,
    low: y,
    high: y + height,
  };
}

const extentOf = (box: UprightBox, x: number, z: number): number =>
  box.halfLength * Math.abs(box.alongX * x + box.alongZ * z) +
  box.halfWidth * Math.abs(box.alongZ * x - box.alongX * z);

/** The widest gap between two boxes along any of their sides, from above. It is negative if they overlap. */
export function gapBetween(a: UprightBox, b: UprightBox): number {
  const gapAlong = (x: number, z: number): number =>
    Math.abs((b.x - a.x) * x + (b.z - a.z) * z) - extentOf(a, x, z) - extentOf(b, x, z);
  return Math.max(
    gapAlong(a.alongX, a.alongZ),
    gapAlong(a.alongZ, -a.alongX),
    gapAlong(b.alongX, b.alongZ),
    gapAlong(b.alongZ, -b.alongX),
  );
}

/** The place that many half lengths ahead of a box's middle, and half widths to its left. */
export function pointOn(box: UprightBox, ahead: number, left = 0): GroundPoint {
  return {
    x: box.x + ahead * box.halfLength * box.alongX + left * box.halfWidth * box.alongZ,
    z: box.z + ahead * box.halfLength * box.alongZ - left * box.halfWidth * box.alongX,
  };
}
