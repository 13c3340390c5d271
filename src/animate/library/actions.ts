// What people do at a concert, on a march and in a panic.
import { type Keys, smoothAt } from "../../core/math/keys.ts";
import { lerp, smoothstep, wrap } from "../../core/math/scalar.ts";
import { SIDES } from "../../rig/humanoid.ts";
import { FLIGHT, WALK } from "./gait-styles.ts";
import { generateGait } from "./gaits.ts";
import { handsInFront, partly } from "./idles.ts";
import { LEFT, type Performance, RIGHT } from "./puppet.ts";
import { beat, drift, hangArms, STANDING_FEET, standWith, tiptoe } from "./standing.ts";
import { type Footwork, performFootwork } from "./stepper.ts";

export const JUMPS = 8;
const JUMP_SECONDS = 0.5;
/** The share of a jump that is spent in the air. It lands on the beat. */
const AIRBORNE = 0.5;
/** How far standing on the toes raises the body. */
const TIPTOE_METRES = 0.055;

export const JUMP: Performance = {
  seconds: JUMPS * JUMP_SECONDS,
  pose(puppet, t) {
    const own = wrap(t * JUMPS, 1);
    const flight = AIRBORNE * JUMP_SECONDS;
    const launch = (9.81 * flight) / 2;
    const since = (own - (1 - AIRBORNE)) * JUMP_SECONDS;
    const contact = JUMP_SECONDS - flight;
    // On the ground the legs are a spring, which takes the speed of the landing and gives it back.
    const height =
      since > 0
        ? launch * since - 4.905 * since * since
        : -((launch * contact) / Math.PI) * Math.sin((Math.PI * own) / (1 - AIRBORNE));
    const rise = TIPTOE_METRES + height;
    standWith(puppet, { weight: 0.15 * beat(t, 1), breath: 0, dipMetres: Math.max(0, -rise), twist: 6 * beat(t, 2) });
    puppet.pelvis.y += Math.max(0, rise) - 0.012;
    for (const leg of [0, 1])
      tiptoe(puppet, SIDES[leg], STANDING_FEET[leg], 26 * smoothstep(-0.035, TIPTOE_METRES, rise), Math.max(0, height));
    puppet.look([-5 - 4 * beat(t, JUMPS, 0.45), 7 * beat(t, 1, 0.2), 2 * beat(t, 2)]);
    const pump = 0.5 + 0.5 * beat(t, JUMPS, 0.5);
    puppet.hang(LEFT, 8 + 8 * pump, 14, 25, 75 + 18 * pump);
    puppet.hold(RIGHT, [0.27, lerp(0.42, 0.55, pump), 0.16], [1, -0.5, 0.45], [0, 1, 0.15], [-0.5, 0, 1]);
  },
};

export const DANCE_BEATS = 16;

/** The knees give on each beat, and the weight goes from side to side on every other. */
export const DANCE: Performance = {
  seconds: DANCE_BEATS / 2,
  pose(puppet, t) {
    const down = 0.5 + 0.5 * beat(t, DANCE_BEATS, 0.25);
    const weight = 1.5 * Math.tanh(1.6 * beat(t, DANCE_BEATS / 2, 0.25));
    const twist = 13 * beat(t, DANCE_BEATS / 2, 0.18) + 9 * beat(t, 1);
    standWith(puppet, { weight, breath: 0, dipMetres: 0.02 + 0.04 * down, lean: 2 + 3 * down, twist });
    for (const [leg, { sign }] of SIDES.entries())
      tiptoe(puppet, SIDES[leg], STANDING_FEET[leg], 16 * smoothstep(0.3, 1.4, -sign * weight), 0);
    puppet.look([2 + 7 * beat(t, DANCE_BEATS, 0.17), 0.5 * twist + 8 * drift(t, 1, 0.3), -2.5 * weight]);
    const raised = smoothstep(0.35, 0.8, beat(t, 1, 0.6));
    for (const side of SIDES) {
      const swing = side.sign * beat(t, DANCE_BEATS / 2, 0.14);
      puppet.hang(side, 10 - 17 * swing, 17 + 5 * down, 30, 88 - 12 * swing - 12 * down);
      partly(puppet, raised, () =>
        puppet.hold(side, [0.29 + 0.07 * swing, 0.42 - 0.06 * down, 0.16], [1, -0.5, 0.4], [0, 1, 0.1], [-0.5, 0, 1]),
      );
    }
  },
};

/** A phone is held up in both hands, and follows what it films. */
export const FILM: Performance = {
  seconds: 12,
  pose(puppet, t) {
    const pan = 11 * drift(t, 1, 0.2);
    standWith(puppet, { weight: 0.5 * Math.tanh(2 * beat(t, 1, 0.4)), breath: beat(t, 3), lean: -3, twist: pan });
    puppet.look([-6 + drift(t, 3, 0.1), pan, 0]);
    for (const side of SIDES)
      puppet.hold(side, [0.085, 0.23 + 0.012 * drift(t, 3, 0.5), 0.36], [0.55, -1, 0], [-0.3, 1, 0.2], [-1, 0, 0.15]);
  },
};

export const SIGN_BEATS = 8;

/** Both hands hold a board over the head by its edges, and push it up in time. */
export const SIGN: Performance = {
  seconds: 6,
  pose(puppet, t) {
    const push = 0.5 + 0.5 * beat(t, SIGN_BEATS, 0.25);
    const twist = 8 * beat(t, 1, 0.1);
    standWith(puppet, { weight: 0.5 * beat(t, 2), breath: beat(t, 2), dipMetres: 0.008 * (1 - push), lean: -3, twist });
    puppet.look([-4 - 2 * push, twist + 6 * drift(t, 2, 0.4), 0]);
    for (const side of SIDES)
      puppet.hold(side, [0.25, lerp(0.46, 0.53, push), 0.15], [1, -0.6, 0.5], [0, 1, 0.05], [-1, 0, 0.25]);
  },
};

/** The arm points ahead and a little up, with a jab now and then and a look round to see who has noticed. */
export const POINT: Performance = {
  seconds: 6,
  pose(puppet, t) {
    const jab = 0.035 * beat(t, 9) * Math.max(0, beat(t, 1, 0.1)) ** 2;
    standWith(puppet, { weight: -0.5 + 0.2 * beat(t, 1), breath: beat(t, 2), lean: 2, twist: 9 });
    const round = smoothstep(0.55, 0.63, t) * smoothstep(0.83, 0.75, t);
    puppet.look([-5 + 6 * round, -3 + 48 * round, 0]);
    hangArms(puppet, t, -0.5);
    puppet.hold(RIGHT, [0.27, 0.2 + 0.01 * drift(t, 3, 0), 0.44 + jab], [0.7, -1, 0], [0.2, 0.25, 1], [-0.6, -1, 0]);
  },
};

/** The head is a little to one side, and nods twice at a time. */
export const LISTEN: Performance = {
  seconds: 14,
  pose(puppet, t) {
    const nodding = smoothstep(0.55, 0.95, beat(t, 3, 0.1)) * (0.7 + 0.3 * beat(t, 1));
    standWith(puppet, { weight: 0.8 * Math.tanh(2.5 * beat(t, 1, 0.3)), breath: beat(t, 4), lean: 2 + nodding });
    puppet.look([3 + 4 * nodding * (1 + beat(t, 30)), 4 * drift(t, 2, 0.2), 4 * Math.tanh(2 * beat(t, 1, 0.55))]);
    handsInFront(puppet);
  },
};

const FLEEING_STRIDES = 6;

/** A hunched run, with one look back over the shoulder in every few strides. */
export function runScared(): Performance {
  const stride = generateGait(FLIGHT);
  return {
    seconds: FLEEING_STRIDES * stride.seconds,
    pose(puppet, t) {
      stride.pose(puppet, wrap(t * FLEEING_STRIDES, 1));
      const back = smoothstep(0.4, 0.5, t) * smoothstep(0.72, 0.62, t);
      puppet.bend([-5 * back, 36 * back, 0]);
      puppet.turn("neck", [0, 30 * back, 0]);
      puppet.turn("head", [0, 40 * back, 0]);
    },
  };
}

// biome-ignore format: a table
const TRIP: Footwork = {
  style: WALK,
  seconds: 2.6,
  speed: [[0, 1.2], [0.35, 1.2], [0.85, 2], [1.5, 1.2], [2.6, 1.1]],
  heading: [[0.3, 0], [0.9, 7], [1.8, 0]],
  marks: [-1, -0.47, 0.06, 0.52, 0.84, 1.18, 1.6, 2.1, 2.63, 3.16, 3.7],
  firstLeg: 0,
  stands: [false, false],
};
// biome-ignore format: a table
const PITCHING: Keys = [[0.3, 0], [0.75, 1], [1.05, 0.85], [1.9, 0]];

/** A toe catches, the trunk pitches over it, and three quick steps get the feet back underneath. */
export function stumble(): Performance {
  return performFootwork(TRIP, (puppet, seconds) => {
    const pitching = smoothAt(PITCHING, seconds);
    puppet.pelvis.y -= 0.09 * pitching;
    puppet.turn("hips", [17 * pitching, 0, 0]);
    puppet.bend([17 * pitching, 8 * pitching, 0]);
    puppet.turn("head", [-14 * pitching, 0, 0]);
    partly(puppet, smoothAt(PITCHING, seconds + 0.08), () => {
      puppet.hang(LEFT, 62, 34, 10, 38);
      puppet.hang(RIGHT, 30 + 25 * Math.sin(7 * seconds), 48, 0, 30);
    });
  });
}
