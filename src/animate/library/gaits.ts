// Walks and runs from the sagittal curves that gait laboratories report: thigh, knee and foot angles in degrees,
// against percent of the cycle from heel strike.
import { Matrix3, Vector3 } from "three";
import { turnAbout, turned, X, Y, Z } from "../../core/math/frames.ts";
import { type Keys, smoothAt } from "../../core/math/keys.ts";
import { DEGREE, mean, upTo, wrap } from "../../core/math/scalar.ts";
import { SIDES, USUAL_LEG_METRES } from "../../rig/humanoid.ts";
import { USUAL_FOOT } from "../import/baking/foot-tracks.ts";
import { locateAnkle } from "../pose/foot-roll.ts";
import { type Performance, Puppet } from "./puppet.ts";

interface LegCurves {
  /** Forwards from upright. */
  readonly thigh: Keys;
  readonly knee: Keys;
  /** Toes up from level. */
  readonly foot: Keys;
  /** The share of the cycle in which the foot carries the body. */
  readonly support: readonly [number, number];
}

export const WALKING: LegCurves = {
  thigh: [
    [0, 23],
    [10, 21],
    [20, 12],
    [30, 2],
    [40, -8],
    [50, -15.5],
    [55, -15],
    [60, -9],
    [70, 10],
    [80, 23],
    [87, 26.5],
    [95, 24],
  ],
  knee: [
    [0, 5],
    [5, 11],
    [10, 16],
    [15, 18],
    [20, 16],
    [30, 10],
    [40, 7],
    [50, 15],
    [55, 26],
    [60, 40],
    [65, 54],
    [72, 63],
    [80, 54],
    [85, 40],
    [90, 23],
    [95, 8],
    [98, 4],
  ],
  foot: [
    [0, 20],
    [5, 9],
    [11, 0],
    [31, 0],
    [38, -2],
    [45, -8],
    [50, -17],
    [55, -32],
    [60, -51],
    [65, -62],
    [70, -55],
    [80, -24],
    [90, 7],
    [96, 20],
  ],
  support: [0.02, 0.52],
};

export const RUNNING: LegCurves = {
  thigh: [
    [0, 25],
    [10, 21],
    [20, 5],
    [30, -13],
    [38, -20],
    [45, -18],
    [55, -4],
    [65, 19],
    [75, 36],
    [83, 40],
    [92, 32],
  ],
  knee: [
    [0, 17],
    [7, 32],
    [15, 41],
    [25, 31],
    [36, 17],
    [43, 28],
    [52, 60],
    [62, 89],
    [68, 95],
    [76, 81],
    [85, 48],
    [93, 20],
  ],
  foot: [
    [0, 9],
    [6, 0],
    [17, 0],
    [24, -11],
    [31, -32],
    [38, -58],
    [48, -80],
    [58, -88],
    [68, -72],
    [78, -40],
    [88, -4],
    [95, 10],
  ],
  support: [0.02, 0.32],
};

/** Degrees, unless a name says otherwise. */
export interface GaitStyle {
  readonly legs: LegCurves;
  readonly stepsAMinute: number;
  /** A factor on the swing of the legs. */
  readonly reach: number;
  readonly lean: number;
  readonly swayMetres: number;
  readonly hipTurn: number;
  readonly hipDrop: number;
  readonly shoulderTurn: number;
  readonly armSwing: number;
  readonly armsBack: number;
  readonly elbow: number;
  readonly elbowSwing: number;
  readonly legsIn: number;
  readonly toeOut: number;
  readonly headDown: number;
  /** How far the arms are held out from the sides, besides the usual. */
  readonly armsOut: number;
  /** How far the trunk rolls over each foot. */
  readonly waddle: number;
}

/** A curve that repeats every 100, lightly smoothed so that its keys leave no corners. */
function cyclic(keys: Keys, fraction: number): number {
  const repeated = [-100, 0, 100].flatMap((shift) => keys.map(([x, value]) => [x + shift, value] as const));
  return mean([-1.5, -0.5, 0.5, 1.5].map((offset) => smoothAt(repeated, wrap(fraction, 1) * 100 + offset)));
}

const wave = (fraction: number, peak: number, times = 1): number => Math.cos(2 * Math.PI * times * (fraction - peak));

function poseLegs(puppet: Puppet, style: GaitStyle, fraction: number): void {
  const { legs, reach } = style;
  const midStance = mean([...legs.support]);
  const sway = style.swayMetres * wave(fraction, midStance + 0.03);
  puppet.pelvis.set(sway, 0, 0.007 * wave(fraction, 0.13, 2));
  puppet.turn("hips", [
    style.lean * 0.6 + 0.8 * wave(fraction, 0.4, 2),
    -style.hipTurn * wave(fraction, legs === RUNNING ? 0.85 : 0),
    style.hipDrop * wave(fraction, 0.14),
  ]);
  SIDES.forEach((side, index) => {
    const own = fraction - index / 2;
    const inwards = -side.sign * style.legsIn * DEGREE - sway / USUAL_LEG_METRES;
    const thigh = turnAbout(Z, inwards).multiply(turnAbout(X, -reach * cyclic(legs.thigh, own) * DEGREE));
    puppet.setWorld(side.upperLeg, thigh.multiply(turnAbout(Y, side.sign * style.toeOut * 0.3 * DEGREE)));
    puppet.local[side.lowerLeg] = turnAbout(X, Math.sqrt(reach) * cyclic(legs.knee, own) * DEGREE);
    puppet.setWorld(
      side.foot,
      turnAbout(Y, side.sign * style.toeOut * DEGREE).multiply(turnAbout(X, -reach * cyclic(legs.foot, own) * DEGREE)),
    );
  });
}

/** The pelvis rises and falls once in each step, by the sine that best keeps the supporting foot on the floor. */
function pelvisHeight(style: GaitStyle): (fraction: number) => number {
  const terms = (fraction: number): Vector3 => new Vector3(1, wave(fraction, 0, 2), wave(fraction, 0.125, 2));
  const normal = new Matrix3().multiplyScalar(0);
  const sums = new Vector3();
  const ankle = new Float64Array(3);
  const [from, to] = style.legs.support;
  for (const fraction of upTo(40).map((i) => from + ((to - from) * i) / 39)) {
    const puppet = new Puppet();
    poseLegs(puppet, style, fraction);
    const pitch = turnAbout(X, -Math.asin(turned(Z, puppet.world(SIDES[0].foot)).y));
    locateAnkle(ankle, 0, Float64Array.from(pitch.toArray()), 0, USUAL_FOOT);
    const row = terms(fraction);
    sums.addScaledVector(row, ankle[1] * USUAL_LEG_METRES - puppet.place(SIDES[0].foot).y);
    for (const k of upTo(9)) normal.elements[k] += row.getComponent(k % 3) * row.getComponent(Math.floor(k / 3));
  }
  const fit = sums.applyMatrix3(normal.invert());
  return (fraction) => fit.dot(terms(fraction));
}

export function generateGait(style: GaitStyle): Performance {
  const heightAt = pelvisHeight(style);
  const running = style.legs === RUNNING;
  // An arm is furthest back as the leg on its own side is furthest forward.
  const back = running ? 0.88 : 0.99;
  return {
    seconds: 120 / style.stepsAMinute,
    pose(puppet, fraction) {
      poseLegs(puppet, style, fraction);
      puppet.pelvis.y = heightAt(fraction);
      const twist = style.shoulderTurn * wave(fraction, back) + style.hipTurn * wave(fraction, running ? 0.85 : 0);
      puppet.bend([
        style.lean * 0.7 + 0.6 * wave(fraction, 0.1, 2),
        twist,
        -1.3 * style.hipDrop * wave(fraction, 0.15) - style.waddle * wave(fraction, 0.3),
      ]);
      puppet.look([style.headDown + 0.7 * wave(fraction, 0.3, 2), 0.15 * style.shoulderTurn * wave(fraction, back), 0]);
      SIDES.forEach((side, index) => {
        const own = fraction - index / 2;
        // Nobody is symmetrical.
        const swing = -wave(own, back) * (index ? 0.9 : 1.05);
        const elbow = style.elbow - style.elbowSwing * wave(own, back + 0.05);
        puppet.hang(
          side,
          style.armSwing * swing - style.armsBack,
          (running ? 13 : 9) + style.armsOut - swing,
          (running ? 22 : 9) + 3 * swing,
          elbow,
        );
      });
    },
  };
}
