// A boxer who spars with a partner a metre ahead. The left foot leads, and neither foot leaves its place.
import { lerp, smoothstep } from "../../core/math/scalar.ts";
import { JOINT, type Side } from "../../rig/humanoid.ts";
import { LEFT, type Performance, type Puppet, RIGHT, STANDING_HEIGHT, type Triple } from "./puppet.ts";
import { beat, drift, tiptoe } from "./standing.ts";

const SECONDS = 8;
const BOBS = 14;
/** The seconds at which each punch lands, and at which the head is lowest. */
const JABS = [0.9, 2.3, 2.75, 6.1];
const CROSSES = [3.15, 6.5];
const DUCK = 4.7;

/** Each ankle's metres out and ahead, and the degrees by which its toes are turned out. */
const LEAD_FOOT: Triple = [0.12, 0.14, -14];
const REAR_FOOT: Triple = [0.17, -0.24, 38];
/** Where the wrists are as punches land. The knuckles are then just short of the partner's guard. */
const JAB_WRIST: Triple = [0.04, 1.4, 0.68];
const CROSS_WRIST: Triple = [0, 1.38, 0.66];

/** From 0 to 1 and back about each of those seconds. A punch goes out more quickly than it comes back. */
const thrown = (seconds: number, landings: readonly number[], out: number, back: number): number =>
  Math.max(...landings.map((at) => smoothstep(at - out, at, seconds) * smoothstep(at + back, at, seconds)));

const mix = (from: Triple, to: Triple, amount: number): Triple => [
  lerp(from[0], to[0], amount),
  lerp(from[1], to[1], amount),
  lerp(from[2], to[2], amount),
];

/** The guard goes with the head, which it is measured from. The fist turns palm down as it goes out. */
function punch(puppet: Puppet, side: Side, [x, y, z]: Triple, landed: Triple, reach: number): void {
  const head = puppet.place(JOINT.head);
  puppet.holdInWorld(
    side,
    mix([side.sign * head.x + x, head.y + y, head.z + z], landed, reach),
    mix([0.25, -1, 0], [0.9, -0.7, 0], reach),
    mix([-0.15, 1, 0.45], [-0.1, 0.1, 1], reach),
    mix([-1, 0, -0.45], [-0.25, -1, 0], reach),
  );
}

export const FIGHT: Performance = {
  seconds: SECONDS,
  pose(puppet, t) {
    const seconds = t * SECONDS;
    const jab = thrown(seconds, JABS, 0.17, 0.26);
    const cross = thrown(seconds, CROSSES, 0.2, 0.34);
    // The hips begin a punch, and are the last to come back.
    const jabbing = thrown(seconds, JABS, 0.24, 0.3);
    const crossing = thrown(seconds, CROSSES, 0.3, 0.5);
    const duck = thrown(seconds, [DUCK], 0.42, 0.55);
    const weave = duck * Math.tanh(3 * (seconds - DUCK));
    const bob = beat(t, BOBS) * (1 - duck);
    const sway = drift(t, 3, 0.2);

    puppet.pelvis.set(
      -0.02 + 0.025 * sway + 0.03 * crossing + 0.09 * weave,
      STANDING_HEIGHT - 0.065 + 0.014 * bob - 0.012 * crossing - 0.17 * duck,
      -0.03 + 0.018 * beat(t, BOBS / 2, 0.1) + 0.035 * jabbing + 0.08 * crossing - 0.05 * duck,
    );
    puppet.turn("hips", [0, -32 - 6 * jabbing + 30 * crossing, 0]);
    puppet.turn("hips", [6 + 3 * crossing + 15 * duck, 0, 0]);
    puppet.bend([8 - bob + 15 * duck, 8 - 17 * jabbing + 24 * crossing, -3 * sway - 22 * weave]);
    puppet.look([11 + 6 * duck, -6 + 5 * crossing, -2 * sway - 8 * weave]);
    tiptoe(puppet, LEFT, LEAD_FOOT, 0, 0);
    tiptoe(puppet, RIGHT, REAR_FOOT, 11 + 4 * bob + 22 * crossing, 0);

    const fidget = 0.012 * beat(t, BOBS, -0.2);
    punch(puppet, LEFT, [0.1, -0.15 + fidget, 0.27 + 0.02 * drift(t, 5, 0.5) - 0.07 * duck], JAB_WRIST, jab);
    punch(puppet, RIGHT, [0.11, -0.15 + 0.6 * fidget, 0.14], CROSS_WRIST, cross);
  },
};
