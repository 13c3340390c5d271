// A bag is fixed to its hand, so an arm that holds one is kept hanging, whatever the clip does.
import { turnAbout, X, Y, Z } from "../../core/math/frames.ts";
import { blend, dot } from "../../core/math/quat.ts";
import { DEGREE } from "../../core/math/scalar.ts";
import { SIDES } from "../../rig/humanoid.ts";
import type { Body } from "../retargeting.ts";

/** For each side, the local rotations of shoulder, upper arm, forearm and hand. */
const HANGING = SIDES.map(({ sign }) =>
  Float64Array.from(
    [
      turnAbout(Z, 0),
      turnAbout(Z, -82 * sign * DEGREE).multiply(turnAbout(X, 10 * DEGREE)),
      turnAbout(Y, -10 * sign * DEGREE),
      turnAbout(Z, 0),
    ].flatMap((rotation) => rotation.toArray()),
  ),
);

/** A joint that the clip turns this far from hanging keeps half of the turn, and none gets further than that half. */
const HALVED = [20, 30, 24, 10].map((degrees) => Math.tan((degrees * DEGREE) / 2) ** 2);

export function hangLadenArms(local: Float64Array, { anatomy: { laden }, clearance }: Body): void {
  for (let side = 0; laden && side < 2; side++)
    for (let k = 0; laden[side] && k < 4; k++) {
      const q = (SIDES[side].shoulder + k) * 4;
      // Nothing is kept of a half turn, where the short way round would flip.
      const far = 1 - dot(local, q, HANGING[side], k * 4) ** 2;
      blend(local, q, HANGING[side], k * 4, (clearance * far) / (far + HALVED[k] * (1 - far)));
    }
}
