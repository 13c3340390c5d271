// What an agent's clips ask of one foot, mixed across cross-fades. Each function fills the array that it is named for.
import { clamp } from "../../core/math/scalar.ts";
import { addChannels, CURSOR, FOOT, FOOT_CHANNELS, type Footfalls, footChannel } from "../clip.ts";
import { MOMENT, type Moment } from "../curves.ts";
import { SIDESTEP_RATE } from "./footwork.ts";
import type { AnimationInstance } from "./instance.ts";
import { type Play, seekByClock, seekByPhase } from "./play.ts";
import { mixGaits, mixStands, PlayMix, PURPOSE, TOTAL } from "./play-mix.ts";
import { STEP, step } from "./step-length.ts";

/** The standing clips' footprint, by `FOOT`. */
export const standing: Float64Array = new Float64Array(FOOT_CHANNELS);
/** The gaits' clock and lift, and their swerve from their stance, by `FOOT`. */
export const stepping: Float64Array = new Float64Array(FOOT_CHANNELS);
/** Where the foot stands beside the agent: metres across and along, and its yaw. */
export const stance: Float64Array = new Float64Array(3);

/** From a foot's ankle to its toes, in leg lengths, by which a turn of it counts as a distance. */
const TOE_REACH = 0.2;
/** A gait keeps this weight in someone who stands, so that their feet's clocks run on. */
const LEAST_MOVING = 1e-3;
/** Metres that are left between the ankles as one foot joins the other in a side step. */
const CLOSEST_FEET_METRES = 0.15;

const mix = new PlayMix();
const cursor = new Float64Array(CURSOR.size);
const own = new Float64Array(FOOT_CHANNELS);
/** One play's stance for one foot, and the phase at which it is asked for. */
const planted = new Float64Array(4);
const PHASE = 3;
const hurried = new Float64Array(MOMENT.size);
const nearby = new Float64Array(MOMENT.size);

/** A cross-fade between two stances becomes a step with each foot in turn. */
export function mixStanding(instance: AnimationInstance, now: Moment, leg: number): void {
  const { rig } = instance.body.anatomy;
  let spread = 0;
  mixStands(mix, instance, now, leg, false);
  standing.fill(0);
  cursor[CURSOR.weight] = 1;
  for (let index = 0; index < mix.count; index++) {
    const play = mix.plays[index];
    seekByClock(cursor, play, now);
    addChannels(own.fill(0), play.clip, footChannel(rig, leg), cursor);
    const { shift } = play;
    const x = own[FOOT.x];
    own[FOOT.x] = shift[0] + x * Math.cos(shift[2]) + own[FOOT.z] * Math.sin(shift[2]);
    own[FOOT.z] = shift[1] - x * Math.sin(shift[2]) + own[FOOT.z] * Math.cos(shift[2]);
    own[FOOT.yaw] += shift[2];
    for (let channel = 0; channel < FOOT_CHANNELS; channel++) standing[channel] += mix.weights[index] * own[channel];
    spread += mix.weights[index] * (own[FOOT.x] ** 2 + own[FOOT.z] ** 2 + (TOE_REACH * own[FOOT.yaw]) ** 2);
  }
  if (mix.count === 1) return;
  const centred = standing[FOOT.x] ** 2 + standing[FOOT.z] ** 2 + (TOE_REACH * standing[FOOT.yaw]) ** 2;
  const variance = Math.max(0, spread - centred);
  standing[FOOT.lift] += 0.05 * (variance / (variance + 0.0004));
}

/** Fills `planted` from its phase. A gait puts a foot down alike in each cycle, and a transition in its own way. */
function findPlanted({ clip, start }: Play, leg: number): void {
  if (clip.gait) {
    for (let k = 0; k < 3; k++) planted[k] = clip.gait.stance[leg][k];
    return;
  }
  const { stances, firstLeg } = clip.footfalls as Footfalls;
  const first = leg === firstLeg ? 1 : 0;
  const strides = (stances.length - 1 - first) >> 1;
  const stride = clamp(planted[PHASE] - start + (1 - first) / 2, 0, strides);
  const whole = Math.min(Math.floor(stride), strides - 1);
  const from = stances[first + 2 * whole];
  const to = stances[first + 2 * whole + 2];
  for (let k = 0; k < 3; k++) planted[k] = from[k] + (to[k] - from[k]) * (stride - whole);
}

/** `gaits` has the weights by which the plays show. Call `measureStep` first. */
export function mixStepping(instance: AnimationInstance, now: Moment, gaits: PlayMix, leg: number): void {
  const { rig } = instance.body.anatomy;
  const { phase } = rig.legs[leg];
  const nearest = Math.round(now[MOMENT.phase] - phase) + phase;
  const transition = gaits.totals[TOTAL.transition];
  const steady = Math.max(LEAST_MOVING, (now[MOMENT.moving] - transition) / (1 - transition + 1e-12));
  const whole = transition + (1 - transition) * steady;
  hurried[MOMENT.phase] = now[MOMENT.phase] + step[STEP.hurry] * Math.sin(2 * Math.PI * (now[MOMENT.phase] - nearest));
  stepping.fill(0);
  cursor[CURSOR.weight] = 1;
  for (let index = 0; index < gaits.count; index++) {
    const play = gaits.plays[index];
    const { gait } = play.clip;
    const share = (gaits.weights[index] * (gait ? steady : 1)) / whole;
    seekByPhase(cursor, play, hurried);
    addChannels(own.fill(0), play.clip, footChannel(rig, leg), cursor);
    planted[PHASE] =
      own[FOOT.phase] + (gait ? Math.floor(hurried[MOMENT.phase] / gait.cycles) * gait.cycles : play.start);
    findPlanted(play, leg);
    own[FOOT.x] -= planted[0];
    own[FOOT.z] -= planted[1];
    own[FOOT.yaw] -= planted[2];
    own[FOOT.phase] = clamp(planted[PHASE] - nearest, -1, 1);
    for (let channel = 0; channel < FOOT_CHANNELS; channel++) stepping[channel] += share * own[channel];
  }
  stepping[FOOT.phase] += nearest;
}

/** In a side step the feet stand as far apart as keeps them from crossing, which depends on the path's speed. */
function widenStance(instance: AnimationInstance, clock: Moment, leg: number): void {
  const { curves, agent, body, timeline } = instance;
  const seconds = 1 / (SIDESTEP_RATE * timeline.segments[0].cadence * clock[MOMENT.stepRate]);
  nearby[MOMENT.seconds] = clock[MOMENT.seconds] + 0.1;
  curves.read(nearby, agent);
  const heading = clock[MOMENT.heading];
  const across =
    (nearby[MOMENT.x] - clock[MOMENT.x]) * Math.cos(heading) - (nearby[MOMENT.z] - clock[MOMENT.z]) * Math.sin(heading);
  const wanted = body.anatomy.rig.legs[leg].sign * (CLOSEST_FEET_METRES / 2 + (Math.abs(across / 0.1) * seconds) / 4);
  stance[0] += mix.totals[TOTAL.sideways] * clock[MOMENT.moving] * (wanted - stance[0]);
}

/** `clock` is the moment that the foot's own clock shows. Call `mixStanding` first. */
export function mixStance(instance: AnimationInstance, clock: Moment, leg: number): void {
  const { body, timeline } = instance;
  const free = 1 - clock[MOMENT.carried];
  let still = 1;
  stance.fill(0);
  if (timeline.moves) mixGaits(mix, instance, clock, PURPOSE.footprints);
  const moving = clock[MOMENT.moving];
  planted[PHASE] = clock[MOMENT.phase];
  for (let index = 0; timeline.moves && index < mix.count; index++) {
    const play = mix.plays[index];
    const weight = free * mix.weights[index] * (play.clip.gait ? moving : 1);
    findPlanted(play, leg);
    for (let k = 0; k < 3; k++) stance[k] += weight * planted[k];
  }
  if (timeline.moves) still = 1 - free * (1 - (1 - mix.totals[TOTAL.transition]) * (1 - moving));
  stance[0] = (stance[0] + still * standing[FOOT.x]) * body.anatomy.leg * body.stance;
  stance[1] = (stance[1] + still * standing[FOOT.z]) * body.anatomy.leg;
  stance[2] += still * standing[FOOT.yaw];
  if (timeline.moves && mix.totals[TOTAL.sideways] > 0) widenStance(instance, clock, leg);
  stance[0] += body.anatomy.rig.legs[leg].sign * body.stanceMetres;
}
