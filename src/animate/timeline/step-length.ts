// A clip's pelvis suits the clip's own steps. The path makes them longer or shorter, and the pelvis and feet
// must follow.
import { power } from "../../core/math/power.ts";
import { clamp, lerp, smoothstep } from "../../core/math/scalar.ts";
import { addChannels, CURSOR, pelvisChannel } from "../clip.ts";
import { MOMENT, type Moment } from "../curves.ts";
import { type AnimationInstance, samplePathAtPhase } from "./instance.ts";
import { warp } from "./phase-warp.ts";
import { seekByPhase } from "./play.ts";
import { type PlayMix, TOTAL } from "./play-mix.ts";

const LANDING_PHASE = 0.19;
/** Leg lengths, as are the next two. */
const USUAL_STEP = 0.8;
/** The dip before any landing, and what is added for each unit by which the square of the step's length has grown. */
const DIP = { least: 0.018, growth: 0.11 };
/** A longer step is mostly longer behind, where the heel can rise to it. So the pelvis is further ahead by this share. */
const AHEAD = 0.14;

/** Cycles that are taken from each end of a foot's contact, for each unit by which the step is stretched. */
const HURRY = { walking: 0.12, running: 0.2 };
/** A step that is shorter than this many leg lengths is within reach, however its clip times it. */
const EASY_STEP = 0.42;

export const STEP = {
  /** The dip and the distance ahead that the transitions need. */
  dip: 0,
  ahead: 1,
  /** The stretch of the steady gait's step. */
  stretch: 2,
  /** A leg reaches only so far, so in a longer step than its clip's a foot lands later and leaves sooner, by these cycles. */
  hurry: 3,
  /** The share of the pelvis's bounce that is given up, because treads make the steps quicker than the gait's own. */
  calm: 4,
  size: 5,
} as const;
/** The step that is being taken, by `STEP`. */
export const step: Float64Array = new Float64Array(STEP.size);

const behind = new Float64Array(MOMENT.size);
const ahead = new Float64Array(MOMENT.size);
const cursor = new Float64Array(CURSOR.size);
const bounce = new Float64Array(3);

/** Steps that are fitted to treads or transitions all differ, so the one that is being taken is measured on the path. */
function measureOnPath(instance: AnimationInstance, now: Moment, gaits: PlayMix): void {
  behind[MOMENT.phase] = Math.floor(2 * now[MOMENT.phase]) / 2;
  ahead[MOMENT.phase] = behind[MOMENT.phase] + 0.5;
  samplePathAtPhase(behind, instance, now);
  samplePathAtPhase(ahead, instance, now);
  const metres = Math.sqrt((ahead[MOMENT.x] - behind[MOMENT.x]) ** 2 + (ahead[MOMENT.z] - behind[MOMENT.z]) ** 2);
  const legs = metres / instance.body.anatomy.leg;
  const length = Math.min(1.4 * USUAL_STEP, legs);
  // A step that takes more than its half of a cycle is longer by as much.
  const slowed = Math.max(1, 2 * (ahead[MOMENT.cycles] - behind[MOMENT.cycles]));
  if (gaits.totals[TOTAL.transition] === 0) step[STEP.stretch] *= slowed;
  step[STEP.hurry] = 0;
  for (let index = 0; index < gaits.count; index++) {
    const { clip, start } = gaits.plays[index];
    const weight = gaits.weights[index];
    if (clip.gait) step[STEP.hurry] += (weight * legs) / Math.max(EASY_STEP, clip.gait.stride / 2);
    if (!clip.footfalls) continue;
    const own = clip.footfalls.lengths[Math.round(2 * (behind[MOMENT.phase] - start))] ?? length;
    const longer = Math.max(0, length - own);
    step[STEP.dip] += weight * (DIP.least * length ** 2 + DIP.growth * longer * (length + own));
    step[STEP.ahead] += weight * AHEAD * longer;
    step[STEP.hurry] += (weight * legs) / Math.max(EASY_STEP, own);
  }
}

/** A bounce that is twice as quick is four times as hard, unless it is a quarter of the size. */
function measureCalm({ timeline: { footwork } }: AnimationInstance, now: Moment): void {
  behind[MOMENT.phase] = now[MOMENT.phase] - 0.5;
  ahead[MOMENT.phase] = now[MOMENT.phase] + 0.5;
  warp(behind, MOMENT.cycles, MOMENT.phase, footwork.cycles, footwork.phases);
  warp(ahead, MOMENT.cycles, MOMENT.phase, footwork.cycles, footwork.phases);
  const slowness = Math.min(1, ahead[MOMENT.cycles] - behind[MOMENT.cycles]);
  step[STEP.calm] = (1 - power(slowness, 4)) * smoothstep(1.9, 2.5, now[MOMENT.effort]);
}

/** The middle of the bounce is midway to where the pelvis is half a step on. A gait's surge is about 0. */
function calmBounce(pelvis: Float64Array, now: Moment, gaits: PlayMix): void {
  ahead[MOMENT.phase] = now[MOMENT.phase] + 0.25;
  bounce.fill(0);
  for (let index = 0; index < gaits.count; index++) {
    const play = gaits.plays[index];
    if (!play.clip.gait) continue;
    for (let sign = -1; sign <= 1; sign += 2) {
      seekByPhase(cursor, play, sign > 0 ? now : ahead);
      cursor[CURSOR.weight] = (sign * gaits.weights[index]) / 2;
      addChannels(bounce, play.clip, pelvisChannel(play.clip.rig), cursor);
    }
  }
  pelvis[1] -= step[STEP.calm] * now[MOMENT.moving] * bounce[1];
  pelvis[2] *= 1 - step[STEP.calm] * now[MOMENT.moving];
}

/** Fills in `step`. */
export function measureStep(instance: AnimationInstance, now: Moment, gaits: PlayMix): void {
  step.fill(0);
  if (now[MOMENT.moving] === 0) return;
  step[STEP.stretch] = step[STEP.hurry] = now[MOMENT.stretch];
  // Whether it ever meets a stair is not asked, since only a longer cut may know of that.
  const mayBeOnStairs = !instance.ground.level;
  if (gaits.totals[TOTAL.transition] > 0 || mayBeOnStairs) measureOnPath(instance, now, gaits);
  if (mayBeOnStairs) measureCalm(instance, now);
  const cycles = lerp(HURRY.walking, HURRY.running, smoothstep(2.1, 2.8, now[MOMENT.effort]));
  step[STEP.hurry] = cycles * clamp(step[STEP.hurry] - 1, 0, 0.5) * now[MOMENT.moving];
}

/** Changes a pelvis, which is in leg lengths. Call `measureStep` first. */
export function fitPelvisToSteps(pelvis: Float64Array, now: Moment, gaits: PlayMix): void {
  const moving = now[MOMENT.moving];
  if (moving === 0) return;
  if (step[STEP.calm] > 0) calmBounce(pelvis, now, gaits);
  // Short steps need no dip between them, so the pelvis stays nearer to its height over a straight leg.
  pelvis[1] += Math.max(0, 0.985 - pelvis[1]) * 0.6 * moving * Math.max(0, 1 - now[MOMENT.stretch]);
  const walking = smoothstep(2.5, 1.9, now[MOMENT.effort]) * (1 - now[MOMENT.carried]);
  if (walking === 0) return;
  // A walker comes down early to meet each step, and more for a lengthened one. Left to the leg's reach alone, the
  // pelvis would drop within a frame as the heel lands.
  const landing = power(Math.cos(2 * Math.PI * (now[MOMENT.phase] - LANDING_PHASE)), 4);
  const long = smoothstep(0.5 * USUAL_STEP, 1.7 * USUAL_STEP, now[MOMENT.stride]);
  const steady = long * Math.max(0, moving - gaits.totals[TOTAL.transition]);
  const stretch = clamp(step[STEP.stretch], 0.9 + 0.1 * smoothstep(0.6, 0.9, step[STEP.stretch]), 1.4);
  pelvis[1] -= walking * steady * landing * (DIP.least + DIP.growth * USUAL_STEP ** 2 * (stretch ** 2 - 1));
  pelvis[2] += walking * steady * AHEAD * (clamp(now[MOMENT.stretch], 0.7, 1.4) - 0.7);
  // This is 0 as the body passes over a foot, where one step's measure gives way to the next's.
  const between = Math.sin(2 * Math.PI * now[MOMENT.phase]) ** 2;
  pelvis[1] -= walking * step[STEP.dip] * (between + landing * Math.min(1, 4 * between)) * 0.6;
  pelvis[2] += walking * step[STEP.ahead] * between;
}
