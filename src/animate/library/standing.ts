// How someone stands: the base of the idles and of every gesture.
import { type Keys, smoothAt } from "../../core/math/keys.ts";
import { SIDES } from "../../rig/humanoid.ts";
import { LEFT, type Performance, type Puppet, RIGHT, STANDING_HEIGHT } from "./puppet.ts";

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

/** The hip over the bearing leg rises, the other knee gives, and the shoulders tilt the opposite way. */
export function standWith(puppet: Puppet, { weight, breath, dipMetres = 0, lean = 0, twist = 0 }: Stance): void {
  puppet.pelvis.set(0.045 * weight, STANDING_HEIGHT - 0.007 * weight * weight - dipMetres, 0.03 - 0.4 * dipMetres);
  puppet.turn("hips", [lean * 0.3 + 90 * dipMetres, 3 * weight + twist * 0.25, 3.4 * weight]);
  puppet.bend([1 + lean * 0.7 - 0.7 * breath - 40 * dipMetres, twist * 0.75 - 2 * weight, -5 * weight]);
  puppet.stand(LEFT, 0.115, 0.012, 11);
  puppet.stand(RIGHT, 0.115, -0.012, 9);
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

const WEIGHT_SHIFTS: Keys = [
  [0, 0.7],
  [0.27, 0.85],
  [0.36, -0.75],
  [0.62, -0.9],
  [0.7, 0.1],
  [0.84, 0.15],
  [0.93, 0.68],
  [1, 0.7],
];
const GLANCES: Keys = [
  [0, 0],
  [0.12, 2],
  [0.16, 17],
  [0.29, 14],
  [0.33, -3],
  [0.52, -5],
  [0.565, -21],
  [0.68, -17],
  [0.73, 4],
  [0.95, 1],
  [1, 0],
];

/** Standing, shifting weight now and then, and glancing about by that factor. */
export function idle(
  curiosity: number,
  arms: (puppet: Puppet, fraction: number, weight: number) => void = hangArms,
): Performance {
  return {
    seconds: 16,
    pose(puppet, fraction) {
      const weight = smoothAt(WEIGHT_SHIFTS, fraction) + 0.06 * drift(fraction, 4, 0.1);
      const glance = curiosity * smoothAt(GLANCES, fraction);
      standWith(puppet, {
        weight,
        breath: beat(fraction, 4),
        lean: 0.8 * drift(fraction, 3, 0.6),
        twist: 0.25 * glance,
      });
      puppet.look([
        2 + 2.5 * drift(fraction, 3, 0.3),
        glance + drift(fraction, 5, 0.8),
        1.2 * drift(fraction, 2, 0.45),
      ]);
      arms(puppet, fraction, weight);
    },
  };
}

export function handsBehind(puppet: Puppet): void {
  for (const side of SIDES) puppet.hold(side, [0.075, -0.35, -0.15], [1, 0, -0.7], [-0.6, -1, 0], [0, 0.2, -1]);
}

export function handsInFront(puppet: Puppet): void {
  for (const side of SIDES)
    puppet.hold(side, [0.085, -0.365, 0.15 + 0.012 * side.sign], [1, 0, -0.5], [-0.75, -1, 0.15], [-0.2, 0, -1]);
}
