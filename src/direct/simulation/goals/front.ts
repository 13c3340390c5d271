// What a crowd presses on, as one of its members sees it: a barrier along a path, or a ring round a place.
import { wrap } from "../../../core/math/scalar.ts";
import type { Path } from "../../../scene/paths/path.ts";
import type { GroundPoint } from "../../../scene/places.ts";

/** The part of a front that is nearest to someone. */
export interface Front {
  readonly spot: GroundPoint;
  /** The unit direction from the front into the crowd. */
  readonly normalX: number;
  readonly normalZ: number;
  /** Whether there is a rail to hold, as there is not round a place or past the end of a barrier. */
  readonly hasRail: boolean;
}

/** Gives the front from where someone is now. */
export type FrontFinder = (x: number, z: number) => Front;

/** A place is left this much room on all sides, for whoever is there. */
const RING_METRES = 0.5;
/** The search along a path first takes strides of this many of its points. */
const STRIDE = 10;

export function ringAround(middle: GroundPoint): FrontFinder {
  return (x, z) => {
    const metres = Math.hypot(x - middle.x, z - middle.z);
    const normalX = metres > 0 ? (x - middle.x) / metres : 0;
    const normalZ = metres > 0 ? (z - middle.z) / metres : 1;
    const spot = { x: middle.x + RING_METRES * normalX, y: middle.y, z: middle.z + RING_METRES * normalZ };
    return { spot, normalX, normalZ, hasRail: false };
  };
}

/** The barrier for one person, who keeps to the side of it that they are first seen on. */
export function barrierAlong({ points, headings, closed }: Path): FrontFinder {
  const last = points.length - 1;
  let nearest = 0;
  let side = 0;
  return (x, z) => {
    const squaredTo = (point: number): number => (points[point].x - x) ** 2 + (points[point].z - z) ** 2;
    for (let point = 0; side === 0 && point <= last; point += STRIDE)
      if (squaredTo(point) < squaredTo(nearest)) nearest = point;
    for (const step of [1, -1])
      for (;;) {
        const next = closed ? wrap(nearest + step, last) : nearest + step;
        if (next < 0 || next > last || squaredTo(next) >= squaredTo(nearest)) break;
        nearest = next;
      }
    const spot = points[nearest];
    const leftX = Math.cos(headings[nearest]);
    const leftZ = -Math.sin(headings[nearest]);
    side ||= (x - spot.x) * leftX + (z - spot.z) * leftZ < 0 ? -1 : 1;
    const past = Math.abs((x - spot.x) * leftZ - (z - spot.z) * leftX);
    return { spot, normalX: side * leftX, normalZ: side * leftZ, hasRail: past < 0.1 };
  };
}
