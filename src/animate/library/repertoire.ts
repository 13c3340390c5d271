// The built-in way of moving: which pieces it has of each kind, and who is likely to play each.
import type { Stature } from "../../character/features.ts";
import { smoothstep } from "../../core/math/scalar.ts";
import type { Casting, PieceKind } from "../repertoire/piece.ts";
import { pivot, RUNNING_PACE, start, steady, stop, turn, WALKING_PACE } from "./footwork.ts";
import { WALK } from "./gait-styles.ts";
import type { Footwork } from "./stepper.ts";

export interface Stock extends Casting {
  /** That of a built-in clip, unless it has footwork. */
  readonly name: string;
  readonly kind: PieceKind;
  readonly footwork?: Footwork;
}

const child = ({ age }: Stature): number => smoothstep(14, 8, age);
const young = ({ age }: Stature): number => smoothstep(45, 25, age) * smoothstep(10, 15, age);
const old = ({ age }: Stature): number => smoothstep(58, 80, age);
const heavy = ({ bmi }: Stature): number => smoothstep(28, 38, bmi);
const woman = ({ sex }: Stature): number => Number(sex === "female");
const agile = (stature: Stature): number => (1 - old(stature)) * (1 - heavy(stature));

const GAITS: Stock[] = [
  { name: "walk", kind: "walk", weight: (who) => 0.3 + 2 * agile(who) },
  { name: "walk-relaxed", kind: "walk" },
  { name: "walk-brisk", kind: "walk", weight: agile },
  { name: "walk-tired", kind: "walk", weight: (who) => 0.15 * (1 - child(who)) + 0.6 * old(who) },
  { name: "walk-swaying", kind: "walk", weight: (who) => 1.6 * woman(who) * (1 - child(who)) * (1 - old(who)) },
  { name: "walk-swagger", kind: "walk", weight: (who) => 1.2 * young(who) * (1 - woman(who)) },
  { name: "walk-heavy", kind: "walk", weight: (who) => 5 * heavy(who) },
  { name: "walk-old", kind: "walk", weight: (who) => 5 * old(who) },
  { name: "walk-child", kind: "walk", weight: (who) => 6 * child(who) },
  { name: "run", kind: "run", weight: (who) => 0.2 + agile(who) * (1 - child(who)) },
  { name: "run-loose", kind: "run", weight: (who) => 0.5 + 3 * child(who) },
  { name: "run-laboured", kind: "run", weight: (who) => 0.2 + 3 * (1 - agile(who)) },
];

const IDLES: Stock[] = [
  { name: "idle", kind: "idle" },
  { name: "idle-easy", kind: "idle" },
  { name: "idle-restless", kind: "idle", weight: (who) => 0.5 + 3 * child(who) },
  { name: "idle-slouching", kind: "idle", weight: (who) => 0.4 + old(who) },
  { name: "idle-looking", kind: "idle", handsBusy: true, weight: (who) => 0.6 + 2.5 * old(who) },
  { name: "idle-waiting", kind: "idle", handsBusy: true, weight: (who) => 1 + old(who) },
  { name: "idle-arms-folded", kind: "idle", handsBusy: true, weight: (who) => 2 * (1 - child(who)) * (1 - heavy(who)) },
  { name: "idle-hands-on-hips", kind: "idle", handsBusy: true, weight: () => 0.5 },
  { name: "idle-hand-on-hip", kind: "idle", handsBusy: true, weight: (who) => 0.3 + 0.6 * woman(who) },
  { name: "idle-pockets", kind: "idle", handsBusy: true, weight: (who) => 1.8 - 1.2 * woman(who) },
  { name: "idle-thinking", kind: "idle", handsBusy: true, weight: (who) => 0.4 * (1 - child(who)) * (1 - heavy(who)) },
  { name: "idle-scratching", kind: "idle", handsBusy: true, weight: () => 0.5 },
  { name: "idle-watch", kind: "idle", handsBusy: true, weight: (who) => 0.4 * (1 - child(who)) },
  { name: "texting", kind: "idle", handsBusy: true, weight: (who) => (0.5 + 1.5 * young(who)) * (1 - child(who)) },
  { name: "sit", kind: "sit", weight: () => 2 },
  { name: "sit-back", kind: "sit" },
  { name: "sit-forward", kind: "sit", handsBusy: true, weight: (who) => 1 - 0.8 * heavy(who) },
  { name: "sit-arms-folded", kind: "sit", handsBusy: true, weight: (who) => (1 - child(who)) * (1 - heavy(who)) },
  { name: "sit-texting", kind: "sit", handsBusy: true, weight: (who) => (0.2 + 0.6 * young(who)) * (1 - child(who)) },
];

const TRANSITIONS: Stock[] = Object.entries({ walk: WALKING_PACE, run: RUNNING_PACE }).flatMap(([gait, pace]) => [
  ...[0, 90, 165].map(
    (degrees): Stock => ({ name: `${gait} start ${degrees}`, kind: "start", footwork: start(pace, degrees) }),
  ),
  ...(gait === "walk" ? [0, 70] : [0]).map(
    (degrees): Stock => ({ name: `${gait} stop ${degrees}`, kind: "stop", footwork: stop(pace, degrees) }),
  ),
  ...(gait === "walk" ? [50, 90, 135, 180] : [50, 100]).flatMap((degrees) =>
    (["inner", "outer"] as const).map(
      (foot): Stock => ({ name: `${gait} turn ${degrees} ${foot}`, kind: "turn", footwork: turn(pace, degrees, foot) }),
    ),
  ),
]);

const PIVOTS: Stock[] = [
  [40, 2],
  [90, 3],
  [135, 4],
  [180, 4],
].map(([degrees, steps]) => ({ name: `pivot ${degrees}`, kind: "pivot", footwork: pivot(degrees, steps) }));

const CAREFUL = { ...WALK, stepsAMinute: 100, armSwing: 10, headDown: 8 };
const CLIMBING = { ...CAREFUL, lean: 6, headDown: 22, armSwing: 13, armsBack: 3, elbow: 62, hipDrop: 7 };
const DESCENDING = { ...CAREFUL, lean: 0, headDown: 30, armSwing: 8, armsBack: 4, armsOut: 3, elbow: 58, hipDrop: 6 };

const STRETCHES: Stock[] = [
  // In a crush the arms are kept in, and a little before the body.
  { name: "shuffle", kind: "shuffle", footwork: steady({ ...CAREFUL, armSwing: 5, armsBack: -8, elbow: 60 }, 0.35) },
  { name: "back step", kind: "back", footwork: steady(CAREFUL, 0.6, { drift: 180, roll: [0.35, 0.3] }) },
  { name: "left step", kind: "left", footwork: steady(CAREFUL, 0.35, { drift: 90, roll: [0, 0.2] }) },
  { name: "right step", kind: "right", footwork: steady(CAREFUL, 0.35, { drift: -90, roll: [0, 0.2] }) },
  { name: "upstairs", kind: "upstairs", footwork: steady(CLIMBING, 0.55, { roll: [0.1, 0.75] }) },
  { name: "downstairs", kind: "downstairs", footwork: steady(DESCENDING, 0.55, { roll: [-0.7, 0.75] }) },
];

export const BUILT_IN_REPERTOIRE: readonly Stock[] = [...GAITS, ...IDLES, ...TRANSITIONS, ...PIVOTS, ...STRETCHES];
