// A vehicle's rig is a rigid body with a joint at the hub of each wheel.
import { upTo } from "../core/math/scalar.ts";
import { memo } from "../core/memo.ts";
import type { Anatomy } from "./anatomy.ts";
import { defineRig } from "./define-rig.ts";
import type { Rig } from "./rig.ts";

export interface Wheel {
  readonly hub: readonly [x: number, y: number, z: number];
  readonly radius: number;
}

/** The body is joint 0, and the wheels follow it from front to back. */
export const vehicleRig: (wheelCount: number) => Rig = memo((wheelCount: number) =>
  defineRig({
    name: "vehicle",
    joints: [{ name: "body" }, ...upTo(wheelCount).map((wheel) => ({ name: `wheel${wheel + 1}`, parent: "body" }))],
    neck: "body",
    head: "body",
    bounds: [],
    extremity: { joint: "body", beyond: 0 },
    usualLegMetres: 1,
  }),
);

/** The anatomy of a vehicle of that size, which stands on y = 0 about the origin. Its root is in its middle. */
export function vehicleAnatomy(length: number, width: number, height: number, wheels: readonly Wheel[]): Anatomy {
  const middle = height / 2;
  return {
    rig: vehicleRig(wheels.length),
    helperCount: 0,
    offsets: Float64Array.from([0, 0, 0, ...wheels.flatMap(({ hub: [x, y, z] }) => [x, y - middle, z])]),
    bindPositions: Float64Array.from([0, middle, 0, ...wheels.flatMap(({ hub }) => hub)]),
    bindRotations: Float64Array.from(upTo(1 + wheels.length).flatMap(() => [0, 0, 0, 1])),
    height,
    legs: [],
    leg: middle,
    arm: 0,
    hipRadius: width / 2,
    chestRadius: width / 2,
    bellyDepth: length / 2,
    seatDepth: length / 2,
    thighRadius: 0,
    wearsSkirt: false,
    ownShape: true,
    chassis: { length, width, wheelRadii: wheels.map(({ radius }) => radius) },
  };
}
