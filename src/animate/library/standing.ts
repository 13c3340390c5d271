// How someone stands: the base of the idles and of every gesture.
import { Vector3 } from "three";
import { turnAbout, turned, X, Y } from "../../core/math/frames.ts";
import { DEGREE } from "../../core/math/scalar.ts";
import { SIDES, type Side } from "../../rig/humanoid.ts";
import { ankleOver, type Puppet, STANDING_HEIGHT, type Triple } from "./puppet.ts";

/** A sine that goes round that many times in a loop. */
export const beat = (fraction: number, times: number, shift = 0): number =>
  Math.sin(2 * Math.PI * (times * fraction + shift));

/** Wanders between about -1 and 1, and repeats with the loop. */
export const drift = (fraction: number, slowest: number, shift: number): number =>
  0.55 * beat(fraction, slowest, shift) +
  0.3 * beat(fraction, 2 * slowest + 1, shift * 3.1) +
  0.15 * beat(fraction, 4 * slowest + 1, shift * 7.3);

export interface Stance {
  /** 1 is all on the left leg, -1 all on the right. */
  readonly weight: number;
  /** -1 to 1. */
  readonly breath: number;
  readonly dipMetres?: number;
  readonly lean?: number;
  readonly twist?: number;
}

/** Each ankle's metres out and ahead, and the degrees by which its toes are turned out. */
export const STANDING_FEET: readonly Triple[] = [
  [0.115, 0.012, 11],
  [0.115, -0.012, 9],
];

/** The hip over the bearing leg rises, the other knee gives, and the shoulders tilt the opposite way. */
export function standWith(puppet: Puppet, { weight, breath, dipMetres = 0, lean = 0, twist = 0 }: Stance): void {
  puppet.pelvis.set(0.045 * weight, STANDING_HEIGHT - 0.007 * weight * weight - dipMetres, 0.03 - 0.4 * dipMetres);
  puppet.turn("hips", [lean * 0.3 + 90 * dipMetres, 3 * weight + twist * 0.25, 3.4 * weight]);
  puppet.bend([1 + lean * 0.7 - 0.7 * breath - 40 * dipMetres, twist * 0.75 - 2 * weight, -5 * weight]);
  for (const [leg, side] of SIDES.entries()) puppet.stand(side, ...STANDING_FEET[leg]);
}

/** Stands on one foot's ball, with the heel raised by those degrees, and all of it that many metres off the floor. */
export function tiptoe(puppet: Puppet, side: Side, [x, z, toeOut]: Triple, degrees: number, lift: number): void {
  const facing = turnAbout(Y, side.sign * toeOut * DEGREE);
  const tilt = turnAbout(X, degrees * DEGREE);
  puppet.step(side, turned(ankleOver(tilt), facing).add(new Vector3(side.sign * x, lift, z)), facing, tilt);
}

export function hangArms(puppet: Puppet, fraction: number, weight: number): void {
  for (const side of SIDES)
    puppet.hang(
      side,
      -3 + 1.5 * drift(fraction, 2, side.sign * 0.2),
      7 + 1.5 * side.sign * weight,
      18,
      17 + 3 * drift(fraction, 3, side.sign * 0.35),
    );
}
