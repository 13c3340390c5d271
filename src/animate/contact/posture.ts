// Adds to a state the posture that the archive has for it: the turn of the shoulders, a lean, and the arms' room.
import { DEGREE, lerp, smoothstep } from "../../core/math/scalar.ts";
import type { AgentBatch } from "../crowd/source.ts";
import { MOMENT } from "../curves.ts";
import { STATE } from "../state.ts";
import { type AnimationInstance, MAX_SEGMENTS, WHOLE_BODY, weighSegments } from "../timeline/instance.ts";
import { PASSES, POSTURE, POSTURE_CHANGES } from "../tracks/table.ts";
import type { EventSampler } from "../tracks/track.ts";
import { PASSING_SECONDS, type Pass, POSTURE_FIELD, POSTURE_SECONDS, type Posture } from "./records.ts";

export interface Postures {
  readonly lasting: Posture | undefined;
  readonly changes: EventSampler<Posture> | undefined;
  readonly passes: EventSampler<Pass> | undefined;
}

export function posturesOf(batch: AgentBatch, agent: number): Postures | undefined {
  const lasting = batch.constantOf(POSTURE, agent);
  const changes = batch.eventsOf(POSTURE_CHANGES);
  const passes = batch.eventsOf(PASSES);
  return lasting || changes?.has(agent) || passes?.has(agent) ? { lasting, changes, passes } : undefined;
}

/** The shoulders are held still for this long on each side of a pass. */
const ABREAST_SECONDS = 0.15;
/** The share of the shoulders' move that the hips make. The rest is a lean. */
const HIP_SHARE = 0.45;
/** From the hips to the shoulders, in leg lengths. */
const TRUNK_LEGS = 0.58;

/** The share of a sway that is taken out, and the most leg lengths that the hips are moved for it. */
const STILLNESS = { share: 0.85, legs: 0.12 };

const mixed = new Float64Array(POSTURE_FIELD.size);
const shares = new Float64Array(MAX_SEGMENTS);
const moment = new Float64Array(MOMENT.size);

/** Room is mixed as its inverse, which goes smoothly to nothing where there is no limit. */
function mixPosture(posture: Posture | undefined, weight: number): void {
  for (let field = 0; posture && field < POSTURE_FIELD.size; field++)
    mixed[field] += weight * (field < POSTURE_FIELD.room ? posture[field] : posture[field] && 100 / posture[field]);
}

function mixPasses(passes: EventSampler<Pass>, agent: number, seconds: number): void {
  for (let back = 1; back >= 0; back--) {
    const pass = passes.eventAt(agent, seconds, back);
    if (!pass) continue;
    const [twist, room] = pass.value;
    const weight = smoothstep(PASSING_SECONDS, ABREAST_SECONDS, Math.abs(seconds - pass.seconds - PASSING_SECONDS));
    const side = POSTURE_FIELD.room + (room > 0 ? 0 : 1);
    if (twist !== 0) mixed[POSTURE_FIELD.twist] = lerp(mixed[POSTURE_FIELD.twist], twist, weight);
    mixed[side] = Math.max(mixed[side], (weight * 100) / Math.abs(room));
  }
}

/** The share of the body that no clip carries. A fall or a paired action is played as it was made. */
function freedomOf(instance: AnimationInstance, seconds: number): number {
  const { carries, segments } = instance.timeline;
  if (!carries) return 1;
  moment[MOMENT.seconds] = seconds;
  let free = 0;
  for (let index = weighSegments(shares, instance, moment, WHOLE_BODY); index < segments.length; index++)
    if (!segments[index].stand.cue.carries) free += shares[index];
  return free;
}

/** Takes most of the straying and swaying out of someone who has no room for it. */
function keepStill(state: Float32Array, at: number, still: number, legMetres: number): void {
  const most = STILLNESS.legs * legMetres;
  const share = still * STILLNESS.share;
  for (let axis = 0; axis < 3; axis += 2)
    state[at + STATE.pelvis + axis] -= share * most * Math.tanh(state[at + STATE.pelvis + axis] / most);
  state[at + STATE.turn] *= 1 - share;
  state[at + STATE.leanLeft] *= 1 - share;
}

export function addPosture(
  state: Float32Array,
  at: number,
  instance: AnimationInstance,
  { lasting, changes, passes }: Postures,
  seconds: number,
): void {
  const { agent, body } = instance;
  mixed.fill(0);
  mixPosture(lasting, 1);
  const change = changes?.eventAt(agent, seconds);
  if (change) {
    const progress = smoothstep(0, POSTURE_SECONDS, seconds - change.seconds);
    mixPosture(change.value, progress);
    if (progress < 1) mixPosture(changes?.eventAt(agent, seconds, 1)?.value, 1 - progress);
  }
  if (passes) mixPasses(passes, agent, seconds);
  // Even adding nothing could change the sign of a zero, and so a tile's key.
  if (mixed.every((value) => value === 0)) return;
  const free = freedomOf(instance, seconds);
  keepStill(state, at, free * mixed[POSTURE_FIELD.still], body.anatomy.leg);
  const left = (free * mixed[POSTURE_FIELD.left]) / 100;
  const ahead = (free * mixed[POSTURE_FIELD.ahead]) / 100;
  const leaning = (1 - HIP_SHARE) / (TRUNK_LEGS * body.anatomy.leg);
  state[at + STATE.twist] = free * mixed[POSTURE_FIELD.twist] * DEGREE + 0;
  state[at + STATE.pelvis] += HIP_SHARE * left;
  state[at + STATE.pelvis + 2] += HIP_SHARE * ahead;
  state[at + STATE.leanLeft] += leaning * left;
  state[at + STATE.leanForward] += leaning * ahead;
  for (let side = 0; side < 3; side++) state[at + STATE.crowding + side] = free * mixed[POSTURE_FIELD.room + side];
}
