// Takes a gait through a start, a stop or a turn: the feet go to footprints along a path, and the swing of the body
// follows the speed. The result is a performance like any capture, and is cut into pieces by the same code.
import { type Quaternion, Vector3 } from "three";
import { turnAbout, turned, X, Y, Z } from "../../core/math/frames.ts";
import { type Keys, linearAt, smoothAt } from "../../core/math/keys.ts";
import { power } from "../../core/math/power.ts";
import { clamp, DEGREE, lerp, smoothstep, softMax, upTo, wrap } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { JOINT, SIDES, type Side, USUAL_LEG_METRES } from "../../rig/humanoid.ts";
import { type GaitStyle, generateGait } from "./gaits.ts";
import { ankleOver, type Performance, Puppet } from "./puppet.ts";
import { hangArms, STANDING_FEET, standWith } from "./standing.ts";

export interface Footwork {
  readonly style: GaitStyle;
  readonly seconds: number;
  /** Metres a second, and degrees to the left, against seconds. */
  readonly speed: Keys;
  readonly heading: Keys;
  /** Degrees from the heading to the way that the body goes. */
  readonly drift?: number;
  /** The seconds at which the body passes over each foot in turn. */
  readonly marks: readonly number[];
  readonly firstLeg: number;
  /** Whether the first two footprints, and the last two, are those of someone who stands. */
  readonly stands: readonly [atStart: boolean, atEnd: boolean];
  /** Factors on the lifting of the toes as a foot lands, and of the heel as it leaves. By default by the stride's length. */
  readonly roll?: readonly [toes: number, heel: number];
}

const TABLE_ROWS = 64;
const PATH_RATE = 120;
/** A foot leaves the ground this much of a cycle after it has stopped carrying the body. */
const PUSH_OFF = 0.07;
const LEAST_LIFT_METRES = 0.028;
const LONGEST_REACH = 0.995;

/** One cycle of a steady gait from the left heel's strike, with what its left footprint does. */
const tabulate = memo((style: GaitStyle) => {
  const gait = generateGait(style);
  const rows = upTo(TABLE_ROWS + 1).map((row) => {
    const puppet = new Puppet();
    gait.pose(puppet, row / TABLE_ROWS);
    const foot = puppet.world(SIDES[0].foot);
    const pitch = Math.atan2(turned(Z, foot).y, turned(Y, foot).y);
    return { puppet, pitch, footprint: puppet.place(SIDES[0].foot).sub(ankleOver(turnAbout(X, -pitch))) };
  });
  const keysOf = (pick: (row: (typeof rows)[number], fraction: number) => number): Keys =>
    rows.map((row, index) => [index / TABLE_ROWS, pick(row, index / TABLE_ROWS)]);
  const [from, to] = style.legs.support;
  const behind = keysOf(({ footprint }) => footprint.z);
  const stride = (linearAt(behind, from) - linearAt(behind, to)) / (to - from);
  return {
    rows,
    stride,
    speed: stride / gait.seconds,
    ahead: keysOf(({ footprint }, fraction) => footprint.z + stride * fraction),
    lift: keysOf(({ footprint }) => Math.max(0, footprint.y)),
    pitch: keysOf(({ pitch }) => pitch),
    /** The left footprint as the body passes over it. */
    stance: rows[Math.round(((to + PUSH_OFF) / 2) * TABLE_ROWS)].footprint,
    leaves: to + PUSH_OFF,
    passes: (to + PUSH_OFF) / 2,
  };
});

interface Placing {
  readonly place: Vector3;
  readonly yaw: number;
}

function tracePath({ seconds, speed, heading, drift = 0 }: Footwork): (time: number) => Placing {
  const margin = 2;
  const place = new Vector3();
  const places = upTo((seconds + 2 * margin) * PATH_RATE + 2).map((tick) => {
    const time = tick / PATH_RATE - margin;
    const way = turned(Z, turnAbout(Y, (smoothAt(heading, time) + drift) * DEGREE));
    return place.addScaledVector(way, smoothAt(speed, time) / PATH_RATE).clone();
  });
  return (time) => {
    const tick = clamp((time + margin) * PATH_RATE, 0, places.length - 2);
    return {
      place: places[Math.floor(tick)].clone().lerp(places[Math.floor(tick) + 1], tick % 1),
      yaw: smoothAt(heading, time) * DEGREE,
    };
  };
}

function layFootprints(footwork: Footwork, pathAt: (time: number) => Placing): Placing[] {
  const { style, marks, firstLeg, stands, seconds, speed, drift = 0 } = footwork;
  const { stance } = tabulate(style);
  return marks.map((mark, k) => {
    const leg = (firstLeg + k) % 2;
    const { sign } = SIDES[leg];
    const standsAt = stands[0] && k < 2 ? 0 : stands[1] && k >= marks.length - 2 ? seconds : undefined;
    const { place, yaw } = pathAt(standsAt ?? mark);
    const going = standsAt === undefined ? smoothstep(0.2, 1.1, smoothAt(speed, mark)) : 0;
    const sideways = Math.abs(Math.sin(drift * DEGREE)) * smoothAt(speed, mark) * ((marks[2] - marks[0]) / 4);
    const [x, z, toeOut] = STANDING_FEET[leg];
    const offset = new Vector3(sign * (lerp(x, stance.x, going) + sideways), 0, lerp(z, stance.z, going));
    // A foot is put down already turned some of the way that the body is going to.
    const lead = standsAt === undefined ? 0.4 * (pathAt(mark + 0.25).yaw - yaw) : 0;
    return {
      place: place.add(offset.applyAxisAngle(Y, yaw)),
      yaw: yaw + lead + sign * lerp(toeOut, style.toeOut, going) * DEGREE,
    };
  });
}

interface PlacedFoot {
  readonly side: Side;
  readonly ankle: Vector3;
  readonly facing: Quaternion;
  readonly tilt: Quaternion;
}

/** `steps` counts footfalls: the body is over the footprint `k` when it is `k`. */
function placeFoot(footwork: Footwork, footprints: readonly Placing[], leg: number, steps: number): PlacedFoot {
  const { style, firstLeg, roll } = footwork;
  const table = tabulate(style);
  const parity = (leg + firstLeg) % 2;
  const cycles = (steps - parity) / 2 + table.passes;
  const fraction = wrap(cycles, 1);
  const last = footprints.length - 1 - ((footprints.length - 1 + parity) % 2);
  const footprintOf = (cycle: number): Placing => footprints[clamp(parity + 2 * cycle, parity, last)];
  const from = footprintOf(Math.floor(cycles));
  const to = footprintOf(Math.floor(cycles) + 1);
  const sizeOf = (a: Placing, b: Placing): number =>
    Math.min(
      1.1,
      Math.max(
        0,
        b.place
          .clone()
          .sub(a.place)
          .dot(turned(Z, turnAbout(Y, b.yaw))),
      ) / table.stride,
    );
  const effort = smoothstep(0, 0.08, from.place.distanceTo(to.place) + 0.2 * Math.abs(to.yaw - from.yaw));
  const swing = clamp((fraction - table.leaves) / (1 - table.leaves), 0, 1);
  const left = linearAt(table.ahead, table.leaves);
  const landed = linearAt(table.ahead, 1);
  const size = sizeOf(from, to);
  const gone = (linearAt(table.ahead, Math.max(fraction, table.leaves)) - left) / (landed - left);
  const progress = lerp(smoothstep(0, 1, swing), gone, Math.min(1, size));
  const pitch = linearAt(table.pitch, fraction);
  const heel = roll?.[1] ?? effort * lerp(0.22, 1, size);
  const toes =
    roll?.[0] ?? power(fraction < table.passes ? sizeOf(footprintOf(Math.floor(cycles) - 1), from) : size, 0.7);
  const tilt = turnAbout(X, -pitch * (pitch > 0 ? toes : heel));
  const arc = Math.sin(Math.PI * swing);
  const lift = Math.max(effort * LEAST_LIFT_METRES * arc, size * linearAt(table.lift, fraction) * Math.min(1, 4 * arc));
  const facing = turnAbout(Y, lerp(from.yaw, to.yaw, progress));
  const ankle = from.place
    .clone()
    .lerp(to.place, progress)
    .add(turned(ankleOver(tilt), facing));
  return { side: SIDES[leg], ankle: ankle.setY(ankle.y + lift), facing, tilt };
}

/** Mixes standing with the gait at that fraction of its cycle, by how much of the gait's swing there is. */
function swingBody(puppet: Puppet, style: GaitStyle, fraction: number, swing: number): void {
  const { rows } = tabulate(style);
  const row = wrap(fraction, 1) * TABLE_ROWS;
  const from = rows[Math.floor(row)].puppet;
  const to = rows[Math.floor(row) + 1].puppet;
  standWith(puppet, { weight: 0, breath: 0 });
  puppet.look([2, 0, 0]);
  hangArms(puppet, 0, 0);
  for (const [joint, rotation] of puppet.local.entries())
    rotation.slerp(from.local[joint].clone().slerp(to.local[joint], row % 1), swing);
  puppet.pelvis.lerp(from.pelvis.clone().lerp(to.pelvis, row % 1), swing);
}

/** Lowers the pelvis until both feet are within reach. */
function sinkToFeet(puppet: Puppet, feet: readonly PlacedFoot[]): void {
  let sink = 0;
  for (const { side, ankle } of feet) {
    const hip = puppet.place(side.upperLeg);
    const level = Math.hypot(hip.x - ankle.x, hip.z - ankle.z);
    const reach = Math.sqrt(Math.max(0.3, (LONGEST_REACH * USUAL_LEG_METRES) ** 2 - level ** 2));
    sink = softMax(sink, hip.y - ankle.y - reach, 0.008);
  }
  puppet.pelvis.y -= sink;
}

/** `embellish` may change the pose above the legs, at a time in seconds. */
export function performFootwork(
  footwork: Footwork,
  embellish?: (puppet: Puppet, seconds: number) => void,
): Performance {
  const { style, seconds, speed, marks, firstLeg, stands, drift = 0 } = footwork;
  const table = tabulate(style);
  const pathAt = tracePath(footwork);
  const footprints = layFootprints(footwork, pathAt);
  const stepsAt: Keys = marks.map((mark, k) => [mark, k]);
  const last = marks.length - 1;
  return {
    seconds,
    pose(puppet, fraction) {
      const time = fraction * seconds;
      const steps = smoothAt(stepsAt, time, false);
      const { place, yaw } = pathAt(time);
      const forwards = (at: number): number => smoothAt(speed, at) * Math.max(0, Math.cos(drift * DEGREE));
      const stepping =
        (stands[0] ? smoothstep(0.1, 0.8, steps) : 1) * (stands[1] ? smoothstep(last - 0.1, last - 0.8, steps) : 1);
      // The arms go on swinging for a moment after the body has slowed.
      const swing = Math.max(0.22 * stepping, power(clamp(forwards(time - 0.1) / table.speed, 0, 1), 0.7));
      swingBody(puppet, style, (steps + firstLeg) / 2 + table.passes, swing);

      // A slow step needs the weight well over the foot that stays.
      puppet.pelvis.x += 0.042 * stepping * (1 - swing) * Math.cos(Math.PI * (steps + firstLeg + 0.12));
      const speeding = (forwards(time + 0.3) - forwards(time - 0.1)) / 0.4;
      const turning = (pathAt(time + 0.2).yaw - pathAt(time - 0.2).yaw) / 0.4;
      const pitch = clamp(3.2 * speeding, -6, 16);
      const bank = clamp((-0.7 * forwards(time) * turning) / 9.81 / DEGREE, -16, 16);
      puppet.pelvis.x -= 0.6 * USUAL_LEG_METRES * bank * DEGREE;
      puppet.pelvis.y -= 0.012 * Math.max(0, -speeding) + 0.002 * Math.abs(bank);
      puppet.turn("hips", [0.6 * pitch, 0, bank]);
      puppet.bend([0.4 * pitch, 0.06 * (turning / DEGREE), -0.3 * bank]);
      puppet.turn("head", [-0.7 * pitch + 3 * Math.min(1, Math.abs(turning)), 0.04 * (turning / DEGREE), -0.5 * bank]);
      embellish?.(puppet, time);

      puppet.local[JOINT.hips].premultiply(turnAbout(Y, yaw));
      puppet.pelvis.applyAxisAngle(Y, yaw).add(place);
      const feet = SIDES.map((_, leg) => placeFoot(footwork, footprints, leg, steps));
      sinkToFeet(puppet, feet);
      // A planted foot's knee goes some of the way round with the hips.
      for (const { side, ankle, facing, tilt } of feet) {
        const knee = facing.clone().slerp(turnAbout(Y, yaw), 0.6);
        puppet.step(side, ankle, knee, knee.clone().invert().multiply(facing).multiply(tilt));
      }
    },
  };
}
