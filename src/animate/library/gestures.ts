import { type Keys, smoothAt } from "../../core/math/keys.ts";
import { lerp } from "../../core/math/scalar.ts";
import { SIDES } from "../../rig/humanoid.ts";
import { holdPhone } from "./idles.ts";
import { type Performance, RIGHT } from "./puppet.ts";
import { beat, drift, hangArms, STANDING_FEET, standWith } from "./standing.ts";

export const CLAP: Performance = {
  seconds: 4,
  pose(puppet, t) {
    standWith(puppet, { weight: 0.4 * beat(t, 1), breath: beat(t, 2), dipMetres: 0.002 * (1 + beat(t, 11)), lean: 1 });
    puppet.look([-2 + 2 * drift(t, 2, 0.2), 5 * beat(t, 1, 0.3), 1.5 * beat(t, 1)]);
    // Hands come together fast and rebound, so the gap is nearly a rectified sine.
    const gap = (Math.hypot(beat(t, 5.5), 0.25) - 0.25) * (0.1 + 0.02 * beat(t, 2, 0.1));
    for (const side of SIDES)
      puppet.hold(
        side,
        [0.028 + gap, -0.04 + 0.015 * beat(t, 1) - side.sign * (0.012 + 0.2 * gap), 0.27],
        [0.55, -1, -0.25],
        [gap * 2 - 0.08, 0.7 - 0.15 * side.sign, 0.75],
        [-1, 0.1 * side.sign, 0],
      );
  },
};

export const CHEER: Performance = {
  seconds: 4,
  pose(puppet, t) {
    standWith(puppet, {
      weight: 0.55 * beat(t, 2),
      breath: beat(t, 3),
      dipMetres: 0.016 * (1 - beat(t, 7)),
      lean: -4,
      twist: 7 * beat(t, 1),
    });
    puppet.look([-11 - 3 * beat(t, 7, -0.1), 9 * beat(t, 1, 0.05), 2 * beat(t, 2)]);
    for (const side of SIDES) {
      const pump = 0.5 + 0.5 * beat(t, 7, -0.08 + 0.04 * side.sign) * (0.8 + 0.2 * beat(t, 1, 0.25 * side.sign));
      puppet.hold(
        side,
        [0.31 + 0.03 * beat(t, 2, 0.25 * side.sign), lerp(0.43, 0.56, pump), lerp(0.12, 0.16, pump)],
        [1, -0.5, 0.45],
        [0.05, 1, 0.1],
        [-0.55, 0, 1],
      );
    }
  },
};

export const WAVE: Performance = {
  seconds: 3,
  pose(puppet, t) {
    standWith(puppet, { weight: 0.5 + 0.12 * beat(t, 1), breath: beat(t, 1), twist: 1.2 * beat(t, 6, 0.1) });
    puppet.bend([0, 0, -2.5]);
    puppet.look([-3 + beat(t, 2), -2, 2.5]);
    hangArms(puppet, t, 0.5);
    const swing = beat(t, 6) * (0.9 + 0.1 * beat(t, 1));
    puppet.hold(
      RIGHT,
      [0.36 + 0.07 * swing, 0.235 - 0.012 * swing, 0.2],
      [0.45, -1, 0.1],
      [0.1 + 0.5 * beat(t, 6, -0.1), 1, 0.08],
      [-0.15, 0, 1],
    );
  },
};

const EMPHASIS: readonly Keys[] = [
  [
    [0, 0.1],
    [0.2, 0.05],
    [0.28, 0.9],
    [0.42, 0.75],
    [0.5, 0.1],
    [0.72, 0.05],
    [0.79, 0.7],
    [0.9, 0.6],
    [1, 0.1],
  ],
  [
    [0, 0.3],
    [0.06, 1],
    [0.2, 0.7],
    [0.3, 1],
    [0.44, 0.8],
    [0.54, 0.25],
    [0.62, 0.95],
    [0.86, 0.8],
    [1, 0.3],
  ],
];

export const TALK: Performance = {
  seconds: 10,
  pose(puppet, t) {
    standWith(puppet, {
      weight: 0.7 * beat(t, 1, 0.1),
      breath: beat(t, 3),
      lean: 1.5 * drift(t, 4, 0.2),
      twist: 4 * drift(t, 2, 0.7),
    });
    puppet.look([2 + 2.5 * beat(t, 13) * (0.6 + 0.4 * beat(t, 3)), 9 * drift(t, 2, 0.65), 3 * drift(t, 3, 0.15)]);
    SIDES.forEach((side, index) => {
      const raised = smoothAt(EMPHASIS[index], t);
      const stress = raised * beat(t, 13, 0.05 * index) * (0.6 + 0.4 * beat(t, 3));
      const wrist = [
        lerp(0.23, 0.21, raised) + 0.05 * raised * drift(t, 4, index * 0.4),
        lerp(-0.37, -0.15, raised) - 0.025 * stress,
        lerp(0.1, 0.27, raised),
      ] as const;
      puppet.hold(
        side,
        wrist,
        [0.45, -0.6, -1],
        [0.25 * raised, lerp(-1, 0.25, raised) - 0.25 * stress, lerp(0.5, 1, raised)],
        [-1, 0.8 * raised, 0],
      );
    });
  },
};

export const PHONE: Performance = {
  seconds: 12,
  pose(puppet, t) {
    const weight = 0.8 * Math.tanh(2.5 * beat(t, 1, 0.1));
    const turn = 9 * drift(t, 1, 0.4);
    standWith(puppet, { weight, breath: beat(t, 3), lean: 2, twist: turn });
    puppet.look([7 + 2 * beat(t, 9) * Math.max(0, beat(t, 2)) ** 2, turn, 5 - 1.5 * weight]);
    hangArms(puppet, t, weight);
    puppet.hold(RIGHT, [0.112, 0.165, 0.14], [0.35, -1, 0.6], [-0.05, 1, -0.45], [-1, 0, -0.15]);
  },
};

export const TEXTING: Performance = {
  seconds: 12,
  pose(puppet, t) {
    standWith(puppet, { weight: 0.75 * Math.tanh(2.5 * beat(t, 1, 0.6)), breath: beat(t, 3), lean: 5 });
    puppet.look([27 + 1.5 * drift(t, 3, 0.3), 2 * drift(t, 2, 0.1), 0]);
    holdPhone(puppet, t);
  },
};

/** The palms lie on a rail or counter that is 1.05 m high and 0.3 m ahead, and stay there as the weight shifts. */
export const LEAN: Performance = {
  seconds: 14,
  pose(puppet, t) {
    const weight = 0.95 * Math.tanh(2.5 * beat(t, 1, 0.2)) + 0.06 * drift(t, 3, 0.4);
    const glance = 20 * Math.tanh(2 * drift(t, 2, 0.15));
    standWith(puppet, { weight, breath: beat(t, 4), dipMetres: 0.004, twist: 0.15 * glance });
    // The hips go back as the trunk goes forward, which keeps the weight over the feet.
    puppet.pelvis.z -= 0.07;
    puppet.turn("hips", [9, 0, 0]);
    puppet.bend([7 + 1.5 * drift(t, 2, 0.6), 0, 0]);
    puppet.look([4 + 3 * drift(t, 3, 0.3), glance, 1.5 * weight]);
    for (const [leg, side] of SIDES.entries()) {
      puppet.stand(side, ...STANDING_FEET[leg]);
      puppet.holdInWorld(side, [0.235, 1.075, 0.245], [0.5, -0.4, -1], [-0.25, -0.05, 1], [0, -1, 0]);
    }
  },
};
