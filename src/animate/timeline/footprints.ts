// Where an agent's feet are at a moment, with no memory of the moment before.
//
// Each foot keeps a clock of its own. While the foot is planted its clock stands still, at the moment when the body
// passes over it; in the swing it catches up. The footprint is the agent's place and heading at that clock's time,
// plus an offset from the clips. So a planted foot cannot move, however the path bends or the speed changes.
import { clamp, DEGREE, lerp, smoothstep, softMax } from "../../core/math/scalar.ts";
import { FOOT } from "../clip.ts";
import { MOMENT, type Moment } from "../curves.ts";
import type { Body } from "../retargeting.ts";
import { footStart, STATE, STATE_FOOT } from "../state.ts";
import { mixStance, mixStanding, mixStepping, stance, standing, stepping } from "./foot-mix.ts";
import { FOOTING } from "./footing.ts";
import { type AnimationInstance, samplePathAtPhase } from "./instance.ts";
import { type PlayMix, TOTAL } from "./play-mix.ts";
import { climbOf, floorUnderPelvis, footingAt, liftShareOf, surveyFootprint, swingHeight } from "./terrain.ts";

const WIDEST_TURN = { outwards: 42 * DEGREE, inwards: 36 * DEGREE };
const SWIVEL_EASING = 15 * DEGREE;
/** For each radian of a lean into a climb. */
const HIPS_BACK_LEGS = 0.8;
const LOW_LIFT_LEGS = 0.05;

/** What the foot's clock shows now, and what it shows at the footprints behind and ahead. */
const clock = new Float64Array(MOMENT.size);
const behind = new Float64Array(MOMENT.size);
const ahead = new Float64Array(MOMENT.size);

/** The stride that the foot is taking. */
const STRIDE = {
  progress: 0,
  metres: 1,
  effort: 2,
  height: 3,
  shift: 4,
  slopeAhead: 5,
  slopeLeft: 6,
  /** How much of the clips' lift above `LOW_LIFT_LEGS` is given up. */
  lowered: 7,
  size: 8,
} as const;
const stride = new Float64Array(STRIDE.size);

/** Someone who stands still is always between two footprints too, but they coincide, so the step takes no effort. */
function timeStride(instance: AnimationInstance, now: Moment, gaits: PlayMix, leg: number): void {
  const { phase } = instance.body.anatomy.rig.legs[leg];
  mixStepping(instance, now, gaits, leg);
  clock[MOMENT.phase] = stepping[FOOT.phase];
  samplePathAtPhase(clock, instance, now);
  behind[MOMENT.phase] = Math.floor(now[MOMENT.phase] - phase) + phase;
  ahead[MOMENT.phase] = behind[MOMENT.phase] + 1;
  stride[STRIDE.progress] = clamp(clock[MOMENT.phase] - behind[MOMENT.phase], 0, 1);
  stride[STRIDE.effort] = 1;
  const transition = gaits.totals[TOTAL.transition];
  if (now[MOMENT.moving] === 1 && transition === 0 && instance.ground.level) return;

  samplePathAtPhase(behind, instance, now);
  samplePathAtPhase(ahead, instance, now);
  // A transition's foot goes straight from footprint to footprint, and its clip holds any curve in the swing.
  for (let curve = 0; curve <= MOMENT.heading; curve++)
    clock[curve] += transition * (lerp(behind[curve], ahead[curve], stride[STRIDE.progress]) - clock[curve]);
  const moved = Math.sqrt((ahead[MOMENT.x] - behind[MOMENT.x]) ** 2 + (ahead[MOMENT.z] - behind[MOMENT.z]) ** 2);
  // A turn on the spot counts as the distance that the toes cover.
  stride[STRIDE.metres] = moved + 0.2 * Math.abs(ahead[MOMENT.heading] - behind[MOMENT.heading]);
  stride[STRIDE.effort] = lerp(
    smoothstep(0, 0.12 * instance.body.anatomy.leg, stride[STRIDE.metres]),
    1,
    now[MOMENT.moving],
  );
}

/** A clip that carries the body puts the feet down itself, so they go by the present moment and not by their clocks. */
function yieldToCarrier(now: Moment): void {
  const carried = now[MOMENT.carried];
  clock[MOMENT.carried] = behind[MOMENT.carried] = ahead[MOMENT.carried] = carried;
  if (carried === 0) return;
  stride[STRIDE.effort] *= 1 - carried;
  for (const moment of [clock, behind, ahead])
    for (let curve = 0; curve <= MOMENT.heading; curve++) moment[curve] = lerp(moment[curve], now[curve], carried);
}

function groundStride(instance: AnimationInstance, now: Moment, leg: number): void {
  const { moves } = instance.timeline;
  const progress = stride[STRIDE.progress];
  surveyFootprint(instance, moves ? behind : now, leg, 0);
  surveyFootprint(instance, moves ? ahead : now, leg, 1);
  stride[STRIDE.height] = swingHeight(leg, progress, stride[STRIDE.metres]);
  stride[STRIDE.lowered] = 1 - liftShareOf(leg, stride[STRIDE.metres]);
  stride[STRIDE.shift] = footingAt(leg, FOOTING.shift, progress);
  stride[STRIDE.slopeAhead] = footingAt(leg, FOOTING.slopeAhead, progress);
  stride[STRIDE.slopeLeft] = footingAt(leg, FOOTING.slopeLeft, progress);
}

function writeFoot(state: Float32Array, at: number, { body }: AnimationInstance, now: Moment, shown: Moment): void {
  const legMetres = body.anatomy.leg;
  const moving = now[MOMENT.moving];
  const stretch = now[MOMENT.stretch];
  const progress = stride[STRIDE.progress];
  const swerve = stride[STRIDE.effort] * Math.min(1, stretch) * legMetres;
  const across = stance[0] + stepping[FOOT.x] * swerve + stride[STRIDE.shift] * Math.sin(stance[2]);
  const along = stance[1] + stepping[FOOT.z] * swerve + stride[STRIDE.shift] * Math.cos(stance[2]);
  const x = shown[MOMENT.x] - now[MOMENT.x];
  const z = shown[MOMENT.z] - now[MOMENT.z];
  const turn = shown[MOMENT.heading] - now[MOMENT.heading];
  const sine = Math.sin(now[MOMENT.heading]);
  const cosine = Math.cos(now[MOMENT.heading]);
  const lifted = stepping[FOOT.lift] - stride[STRIDE.lowered] * Math.max(0, stepping[FOOT.lift] - LOW_LIFT_LEGS);
  const swing = lifted * Math.min(1, 0.4 + 0.6 * stretch) + 0.08 * progress * (1 - progress) * (1 - moving);
  const lift = standing[FOOT.lift] * (1 - moving) + stride[STRIDE.effort] * swing;
  state[at + STATE_FOOT.footprint] = x * cosine - z * sine + across * Math.cos(turn) + along * Math.sin(turn);
  state[at + STATE_FOOT.footprint + 1] = stride[STRIDE.height] + lift * legMetres - now[MOMENT.y];
  state[at + STATE_FOOT.footprint + 2] = x * sine + z * cosine - across * Math.sin(turn) + along * Math.cos(turn);
  state[at + STATE_FOOT.yaw] = turn + stance[2] + stepping[FOOT.yaw] * moving;
  state[at + STATE_FOOT.turn] = turn;
  state[at + STATE_FOOT.slopeAhead] = stride[STRIDE.slopeAhead];
  state[at + STATE_FOOT.slopeLeft] = stride[STRIDE.slopeLeft];
  state[at + STATE_FOOT.planted] = lerp(standing[FOOT.planted], stepping[FOOT.planted], moving);
  state[at + STATE_FOOT.roll] = lerp(1, clamp(stretch, 0.3, 1.15), moving);
}

/** A hip turns a foot only so far. Beyond that the foot swivels on its ball, as it does in a sharp turn. */
function swivelFoot(state: Float32Array, at: number, { anatomy }: Body, leg: number): void {
  const { sign } = anatomy.rig.legs[leg];
  const turn = state[at + STATE_FOOT.turn];
  const widest = turn * sign > 0 ? WIDEST_TURN.outwards : WIDEST_TURN.inwards;
  const over = Math.sign(turn) * softMax(0, Math.abs(turn) - widest, SWIVEL_EASING);
  if (over === 0) return;
  const yaw = state[at + STATE_FOOT.yaw];
  const { ballZ } = anatomy.legs[leg].foot;
  state[at + STATE_FOOT.footprint] += ballZ * (Math.sin(yaw) - Math.sin(yaw - over));
  state[at + STATE_FOOT.footprint + 2] += ballZ * (Math.cos(yaw) - Math.cos(yaw - over));
  state[at + STATE_FOOT.yaw] -= over;
  state[at + STATE_FOOT.turn] -= over;
}

/** Writes the feet, the floor and the lean into a climb, into the state that begins at `at`. */
export function placeFeet(
  state: Float32Array,
  at: number,
  instance: AnimationInstance,
  now: Moment,
  gaits: PlayMix,
): void {
  const { timeline, ground } = instance;
  const { anatomy } = instance.body;
  const shown = timeline.moves ? clock : now;
  for (let leg = 0; leg < anatomy.legs.length; leg++) {
    // Nothing may be left over from another agent: even multiplied by zero, it could change a bit of a tile's key.
    stride.fill(0);
    stepping.fill(0);
    standing.fill(0);
    if (timeline.moves) {
      timeStride(instance, now, gaits, leg);
      yieldToCarrier(now);
    }
    if (now[MOMENT.moving] < 1 || shown[MOMENT.moving] < 1 || !ground.level) mixStanding(instance, now, leg);
    if (!ground.level) groundStride(instance, now, leg);
    mixStance(instance, shown, leg);
    writeFoot(state, footStart(at, leg), instance, now, shown);
    if (!timeline.moves) continue;
    swivelFoot(state, footStart(at, leg), instance.body, leg);
    // A transition's knees already follow its feet round.
    state[footStart(at, leg) + STATE_FOOT.turn] *= 1 - 0.85 * gaits.totals[TOTAL.transition];
  }
  state[at + STATE.floor] = (ground.level ? 0 : floorUnderPelvis(now, anatomy)) - now[MOMENT.y];
  if (ground.level) return;
  // A climber's hips stay back as the trunk goes forward, so each foot is put down ahead of them.
  const lean = Math.min(0.15, 0.25 * climbOf(now, anatomy.rig)) * now[MOMENT.moving];
  state[at + STATE.leanForward] += lean;
  state[at + STATE.pelvis + 2] = -HIPS_BACK_LEGS * lean * anatomy.leg;
}
