// Feet and pelvis over a set's ground. Each foot is always between two footprints: one behind and one ahead.

import { power } from "../../core/math/power.ts";
import { cubic, lerp, smoothstep, wrap } from "../../core/math/scalar.ts";
import type { Anatomy } from "../../rig/anatomy.ts";
import type { Rig } from "../../rig/rig.ts";
import { DEEPEST_STEP_METRES } from "../../scene/ground.ts";
import { CURVE, MOMENT, type Moment } from "../curves.ts";
import { mixStance, stance } from "./foot-mix.ts";
import { FOOTING, findFooting } from "./footing.ts";
import type { AnimationInstance } from "./instance.ts";
import { STEP, step } from "./step-length.ts";

const RISER_METRES = 0.24;
const TWO_RISERS_METRES = 0.4;
const STEP_SECONDS = 0.6;

/** The footing behind and ahead of each foot in turn. It grows to hold those of the rig with most legs. */
let footings = new Float64Array(0);

/** Finds the ground under the footprint that the foot has when its clock shows that moment. `end` is 0 or 1. */
export function surveyFootprint(instance: AnimationInstance, clock: Moment, leg: number, end: number): void {
  const { legs } = instance.body.anatomy;
  if (footings.length < 2 * legs.length * FOOTING.size) footings = new Float64Array(2 * legs.length * FOOTING.size);
  mixStance(instance, clock, leg);
  const heading = clock[MOMENT.heading];
  const x = clock[MOMENT.x] + stance[0] * Math.cos(heading) + stance[1] * Math.sin(heading);
  const z = clock[MOMENT.z] - stance[0] * Math.sin(heading) + stance[1] * Math.cos(heading);
  const { ground } = instance;
  const at = (2 * leg + end) * FOOTING.size;
  const y = clock[MOMENT.y];
  findFooting(footings, at, ground, legs[leg].foot, x, y, z, heading + stance[2], DEEPEST_STEP_METRES);
  if (
    Math.abs(footings[at + FOOTING.height] - y) > RISER_METRES &&
    !isOnTheWay(instance, clock, footings[at + FOOTING.height])
  )
    findFooting(footings, at, ground, legs[leg].foot, x, y, z, heading + stance[2], RISER_METRES);
}

/** Whether the agent's path goes towards that height, or comes from it. Nobody steps onto a bench that they only pass. */
function isOnTheWay({ curves, agent }: AnimationInstance, clock: Moment, height: number): boolean {
  const side = Math.sign(height - clock[MOMENT.y]);
  for (let offset = -STEP_SECONDS; offset <= STEP_SECONDS; offset += 2 * STEP_SECONDS)
    if (side * (curves.valueAt(agent, CURVE.y, clock[MOMENT.seconds] + offset) - clock[MOMENT.y]) > 0.03) return true;
  return false;
}

/** One field of the foot's footing, that far from the footprint behind to the one ahead. */
export function footingAt(leg: number, field: number, progress: number): number {
  return lerp(footings[2 * leg * FOOTING.size + field], footings[(2 * leg + 1) * FOOTING.size + field], progress);
}

const heightAt = (leg: number, progress: number): number => footingAt(leg, FOOTING.height, progress);
const descentOf = (leg: number): number => Math.max(0, heightAt(leg, 0) - heightAt(leg, 1));

/** Metres by which a stride goes up or down, beyond what a slope accounts for. */
const stepRiseOf = (leg: number, strideMetres: number): number =>
  Math.abs(heightAt(leg, 1) - heightAt(leg, 0) - footingAt(leg, FOOTING.slopeAhead, 0.5) * strideMetres);

/** Over a slope the foot rises evenly. Over steps it rises early and comes down late, to clear their edges. */
export function swingHeight(leg: number, progress: number, strideMetres: number): number {
  const rise = heightAt(leg, 1) - heightAt(leg, 0);
  const stepped = smoothstep(0.02, 0.1, stepRiseOf(leg, strideMetres));
  const clearing = rise > 0 ? 1 - power(1 - progress, 6) : power(progress, 2.2);
  // A flight's edges stand out from a runner's stride by no more than they do from a walker's. A sheer drop's does.
  const sheer = smoothstep(0.9, 1.4, Math.abs(rise) / (strideMetres + 1e-9));
  const share = lerp(Math.min(1, TWO_RISERS_METRES / Math.abs(rise)), 1, sheer);
  return heightAt(leg, lerp(progress, clearing, stepped * share));
}

/** The share of its clip's lift that a foot keeps. A runner's heel has no room to fly up on stairs. */
export const liftShareOf = (leg: number, strideMetres: number): number =>
  1 - 0.7 * smoothstep(0.02, 0.3, stepRiseOf(leg, strideMetres));

const riseOf = (leg: number): number => Math.max(0, heightAt(leg, 1) - heightAt(leg, 0));

/** Metres that a foot climbs in its stride, eased from each foot's to its twin's, as a mean over the pairs. */
export function climbOf(now: Moment, { legs }: Rig): number {
  let sum = 0;
  let pairs = 0;
  for (let leg = 0; leg < legs.length; leg++) {
    const { twin, phase } = legs[leg];
    if (twin < leg) continue;
    sum += lerp(riseOf(twin), riseOf(leg), 0.5 - 0.5 * Math.cos(2 * Math.PI * (now[MOMENT.phase] - phase)));
    pairs++;
  }
  return sum / Math.max(1, pairs);
}

/** The ground under a leg and its twin: a smooth curve through the heights of their last two footprints and next two. */
function floorUnderPair(now: Moment, { rig, leg: legMetres }: Anatomy, leg: number): number {
  const { twin } = rig.legs[leg];
  const phase = now[MOMENT.phase] - rig.legs[leg].phase;
  if (twin === leg) return heightAt(leg, wrap(phase, 1));
  const steps = Math.floor(2 * phase);
  const u = 2 * phase - steps;
  const newer = steps & 1 ? twin : leg;
  const older = steps & 1 ? leg : twin;
  const through = cubic(heightAt(older, 0), heightAt(newer, 0), heightAt(older, 1), heightAt(newer, 1), u);
  const between = (heightAt(older, 0.5 + u / 2) + heightAt(newer, u / 2)) / 2;
  // Going down, the knee gives early, so that the lower foot arrives on a bent leg and does not snap straight.
  // The same step is a longer reach for a shorter leg.
  const give = 0.21 * Math.min(1.25, Math.max(1, rig.usualLegMetres / legMetres));
  // Going up, the pelvis waits for the push of the lower foot.
  const waits = 0.46 * give * Math.sin(Math.PI * u) ** 2 * Math.min(riseOf(older), riseOf(newer) + riseOf(older) / 2);
  const gives = give * lerp(descentOf(older), descentOf(newer), u);
  return lerp(between, through - waits * (1 - step[STEP.calm]) - gives, now[MOMENT.moving]);
}

/** The mean of the ground under each pair of legs. With no legs, it is the height of the agent's place. */
export function floorUnderPelvis(now: Moment, anatomy: Anatomy): number {
  const { legs } = anatomy.rig;
  let sum = 0;
  let pairs = 0;
  for (let leg = 0; leg < legs.length; leg++) {
    if (legs[leg].twin < leg) continue;
    sum += floorUnderPair(now, anatomy, leg);
    pairs++;
  }
  return pairs > 0 ? sum / pairs : now[MOMENT.y];
}
