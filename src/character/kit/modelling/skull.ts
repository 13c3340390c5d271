// The mannequin's skull, which hats, hair and headphones are fitted round.

import { DoubleSide, Ray, type Vector3 } from "three";
import { lerp, smoothstep } from "../../../core/math/scalar.ts";
import { once } from "../../../core/memo.ts";
import { betweenEyes, formOf, skinTree } from "./mannequin.ts";
import { centreOf, xyz } from "./shape.ts";

export const skullCentre = once(() => xyz(0, betweenEyes().y + 0.022, betweenEyes().z - 0.078));

/** The skull above the brows and the ears. */
export const cranium = once(() =>
  formOf("body").filter(
    (face) =>
      centreOf(face).y >
      betweenEyes().y + lerp(-0.02, 0.03, smoothstep(-0.05, -0.02, centreOf(face).z - skullCentre().z)),
  ),
);

export function onSkull(way: Vector3, gap: number): Vector3 {
  const ray = new Ray(skullCentre(), way.clone().normalize());
  return ray.at((skinTree().raycastFirst(ray, DoubleSide)?.distance ?? 0.09) + gap, xyz(0, 0, 0));
}
