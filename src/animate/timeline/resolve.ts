import { clamp, lerp } from "../../core/math/scalar.ts";
import { weakMemo } from "../../core/memo.ts";
import { noiseAt } from "../../core/random.ts";
import { ankleHeightOf } from "../../rig/anatomy.ts";
import { maskOf } from "../../rig/masks.ts";
import type { Mask, Rig } from "../../rig/rig.ts";
import { addChannels, CURSOR, pelvisChannel } from "../clip.ts";
import { MOMENT } from "../curves.ts";
import { sourceThrough } from "../retime.ts";
import { footStart, LAYER, layersEnd, longestState, MAX_LAYERS, MODE, STATE } from "../state.ts";
import { ALLOWED, addLean, addLife, NEARBY_SECONDS } from "./bearing.ts";
import { placeFeet } from "./footprints.ts";
import { SIDESTEP_RATE } from "./footwork.ts";
import { Blend, blendAcrossCuts } from "./inertia.ts";
import {
  type AnimationInstance,
  MAX_SEGMENTS,
  samplePath,
  samplePhase,
  WHOLE_BODY,
  weighSegments,
} from "./instance.ts";
import { fadeOf, type Play, seekByClock, seekByPhase } from "./play.ts";
import { mixGaits, mixStands, PlayMix, PURPOSE, TOTAL } from "./play-mix.ts";
import { strengthAt } from "./program.ts";
import { fitPelvisToSteps, measureStep } from "./step-length.ts";

/** The share by which the swing of the arms wanders from stride to stride. */
const SWING_WANDER = 0.28;
/** A lighter layer would show in no picture. */
const LEAST_WEIGHT = 1e-5;
const NO_MASK: Mask = [];
const ORIGIN = [0, 0, 0];

const now = new Float64Array(MOMENT.size);
const before = new Float64Array(MOMENT.size);
const after = new Float64Array(MOMENT.size);
const played = new Float64Array(MOMENT.size);
const shares = new Float64Array(MAX_SEGMENTS);
const cursor = new Float64Array(CURSOR.size);
/** A factor on the swing of the arms in this stride. */
const swing = new Float64Array(1);
const pelvis = new Float64Array(3);
const ownPelvis = new Float64Array(3);
const allowed = new Float64Array(ALLOWED.size);
const stands = new PlayMix();
const gaits = new PlayMix();
const blend = new Blend();

/** Adds the play, as the cursor has it. */
function addLayer(state: Float32Array, at: number, play: Play, mode: number, mask: Mask): void {
  if (cursor[CURSOR.weight] === 0 || state[at + STATE.layerCount] === MAX_LAYERS) return;
  const layer = layersEnd(state, at);
  state[at + STATE.layerCount]++;
  state[at + STATE.layerFloats] += LAYER.mask + mask.length;
  state[layer + LAYER.clip] = play.number;
  state[layer + LAYER.frame] = cursor[CURSOR.frame];
  state[layer + LAYER.weight] = cursor[CURSOR.weight];
  state[layer + LAYER.amplitude] = cursor[CURSOR.amplitude];
  state[layer + LAYER.mode] = mode;
  state[layer + LAYER.maskLength] = mask.length;
  for (let k = 0; k < mask.length; k++) state[layer + LAYER.mask + k] = mask[k];
  if (mode !== MODE.base || mask !== NO_MASK) return;
  const { shift } = play;
  const weight = cursor[CURSOR.weight];
  addChannels(ownPelvis.fill(0), play.clip, pelvisChannel(play.clip.rig), cursor);
  // A shift's turn is small, so its sine is taken as the angle.
  pelvis[0] += ownPelvis[0] + weight * shift[0] + ownPelvis[2] * shift[2];
  pelvis[1] += ownPelvis[1];
  pelvis[2] += ownPelvis[2] + weight * shift[1] - ownPelvis[0] * shift[2];
  state[at + STATE.turn] += weight * shift[2];
  allowed[ALLOWED.life] += weight * play.life;
}

/** Adds a play that goes by the clock, at the cursor's weight. */
function addTimedLayer(state: Float32Array, at: number, play: Play, mode: number, mask: Mask): void {
  if (cursor[CURSOR.weight] === 0) return;
  seekByClock(cursor, play, now);
  cursor[CURSOR.amplitude] = play.amplitude;
  addLayer(state, at, play, mode, mask);
}

/** Lists the clips of someone who stands, as far as they do. */
function resolveStands(state: Float32Array, at: number, instance: AnimationInstance, rough: boolean): void {
  if (now[MOMENT.moving] === 1) return;
  mixStands(stands, instance, now, WHOLE_BODY, rough);
  for (let index = 0; index < stands.count; index++) {
    cursor[CURSOR.weight] = stands.weights[index] * (1 - now[MOMENT.moving]);
    addTimedLayer(state, at, stands.plays[index], MODE.base, NO_MASK);
  }
  pelvis[0] += stands.totals[TOTAL.sway] * (1 - now[MOMENT.moving]);
}

const stretchOf = ({ clip: { gait }, tempo }: Play): number => (gait ? now[MOMENT.stride] / gait.stride : tempo);
const amplitudeOf = (play: Play): number => play.amplitude * swing[0] * clamp(stretchOf(play), 0.4, 1.25);

/**
 * Lists the gaits and transitions, and finds by how much their strides are stretched to fit the speed. A transition
 * shows whatever the speed is, so it adds to the moment's `moving`.
 */
function resolveGaits(state: Float32Array, at: number, instance: AnimationInstance, first: number): void {
  const { timeline, body, ground } = instance;
  const { segments, march, noise, unevenness } = timeline;
  const moving = now[MOMENT.moving];
  const covered = Math.sqrt((after[MOMENT.x] - before[MOMENT.x]) ** 2 + (after[MOMENT.z] - before[MOMENT.z]) ** 2);
  let cadence = 0;
  for (let index = first; index < segments.length; index++) {
    cadence += shares[index] * segments[index].cadence;
    if (segments[index].stand.cue.carries) now[MOMENT.carried] += shares[index];
  }
  const free = Math.max(0, 1 - now[MOMENT.carried]);
  const cyclesASecond = march?.beat ? march.tempo / (2 * march.beat.period) : now[MOMENT.stepRate] * cadence;
  const speed = ground.level ? now[MOMENT.effort] : covered / (2 * NEARBY_SECONDS);
  const quickening = lerp(1, SIDESTEP_RATE, gaits.totals[TOTAL.sideways]);
  now[MOMENT.stride] = speed / (quickening * cyclesASecond * body.anatomy.leg);
  swing[0] = 1 + SWING_WANDER * unevenness * noiseAt(noise + 6, now[MOMENT.cycles] / 1.7);
  for (let index = 0; index < gaits.count; index++) {
    const play = gaits.plays[index];
    now[MOMENT.stretch] += gaits.weights[index] * stretchOf(play);
    seekByPhase(cursor, play, now);
    cursor[CURSOR.weight] = free * gaits.weights[index] * (play.clip.gait ? moving : 1);
    cursor[CURSOR.amplitude] = amplitudeOf(play);
    addLayer(state, at, play, MODE.base, NO_MASK);
  }
  now[MOMENT.moving] = free * (1 - (1 - gaits.totals[TOTAL.transition]) * (1 - moving));
  allowed[ALLOWED.lean] = free * (1 - gaits.totals[TOTAL.transition]);
}

/** The hips are in it because the spine turns against them. */
const upperBodyOf = weakMemo((rig: Rig) => maskOf(rig, ["hips", "upperBody"]));

/** Lists the layers that make the cuts between pieces inertial. */
function resolveCuts(state: Float32Array, at: number, { body }: AnimationInstance): void {
  for (let index = 0; index < blend.count; index++) {
    const play = blend.plays[index];
    played[MOMENT.phase] = blend.phases[index];
    seekByPhase(cursor, play, played);
    cursor[CURSOR.weight] = now[MOMENT.moving] * blend.weights[index];
    cursor[CURSOR.amplitude] = amplitudeOf(play);
    if (Math.abs(cursor[CURSOR.weight]) > LEAST_WEIGHT)
      addLayer(state, at, play, MODE.base, upperBodyOf(body.anatomy.rig));
  }
}

/** Lists the standing clips that a mover carries above their legs, and then the timeline's own layers. */
function resolveOverlays(
  state: Float32Array,
  at: number,
  { timeline: { segments, overlays }, body }: AnimationInstance,
  first: number,
): void {
  // A layer that goes over the rest takes its share of all before it, so earlier ones must ask for more.
  for (let index = first; index < segments.length; index++) {
    if (!segments[index].onArms || shares[index] === 0) continue;
    let left = 1;
    for (let next = index + 1; next < segments.length; next++)
      if (segments[next].onArms) left -= shares[next] * now[MOMENT.moving];
    cursor[CURSOR.weight] = Math.min(1, (shares[index] * now[MOMENT.moving]) / Math.max(left, 1e-9));
    addTimedLayer(state, at, segments[index].stand, MODE.override, body.anatomy.rig.gesturing);
  }
  for (let index = 0; index < overlays.length; index++) {
    const overlay = overlays[index];
    const { weight = 1, add } = overlay.cue;
    cursor[CURSOR.weight] = weight * strengthAt(overlay.span, now[MOMENT.seconds], fadeOf(overlay));
    addTimedLayer(state, at, overlay, add ? MODE.add : MODE.override, overlay.mask);
  }
}

/** Finishes the pelvis from what the clips have added up to. */
function resolvePelvis(state: Float32Array, at: number, instance: AnimationInstance): void {
  const { anatomy, hipHeight } = instance.body;
  fitPelvisToSteps(pelvis, now, gaits);
  state[at + STATE.pelvis] = (pelvis[0] + state[at + STATE.leanLeft]) * anatomy.leg;
  state[at + STATE.pelvis + 1] = state[at + STATE.floor] + ankleHeightOf(anatomy) + pelvis[1] * hipHeight * anatomy.leg;
  state[at + STATE.pelvis + 2] += pelvis[2] * anatomy.leg;
}

/** Writes all of a state but its feet and pelvis, which is enough for `mixLayers`. */
function resolveLayers(
  state: Float32Array,
  at: number,
  instance: AnimationInstance,
  seconds: number,
  centre: ArrayLike<number>,
  rough: boolean,
): void {
  const { timeline, curves, agent } = instance;
  const { joints, legs } = instance.body.anatomy.rig;
  state.fill(0, at, footStart(at, legs.length));
  state[at + STATE.jointCount] = joints.length;
  state[at + STATE.footCount] = legs.length;
  now.fill(0)[MOMENT.seconds] = seconds;
  now[MOMENT.sourceSeconds] = timeline.retimes ? sourceThrough(timeline.retimes, seconds) : seconds;
  samplePath(now, instance);
  for (let axis = 0; axis < 3; axis++) state[at + STATE.place + axis] = now[axis] - centre[axis];
  state[at + STATE.heading] = now[MOMENT.heading];
  pelvis.fill(0);
  allowed.fill(0);
  blend.count = 0;
  const first = weighSegments(shares, instance, now, WHOLE_BODY);
  if (timeline.moves) {
    samplePhase(now, instance);
    before[MOMENT.seconds] = seconds - NEARBY_SECONDS;
    after[MOMENT.seconds] = seconds + NEARBY_SECONDS;
    curves.read(before, agent);
    curves.read(after, agent);
    mixGaits(gaits, instance, now, rough ? PURPOSE.rough : PURPOSE.pose);
    if (!rough) blendAcrossCuts(blend, instance, now, gaits);
    resolveGaits(state, at, instance, first);
    addLean(state, at, before, now, after, allowed);
  }
  resolveStands(state, at, instance, rough);
  resolveCuts(state, at, instance);
  if (!rough) addLife(state, at, instance, now, allowed, pelvis);
  resolveOverlays(state, at, instance, first);
}

const scratchStateOf = weakMemo((rig: Rig) => new Float32Array(longestState(rig)));

/** Returns a state that has only the agent's layers at that time. The next call writes over it. */
export function resolveLayersAlone(instance: AnimationInstance, seconds: number): Float32Array {
  const state = scratchStateOf(instance.body.anatomy.rig);
  resolveLayers(state, 0, instance, seconds, ORIGIN, false);
  return state;
}

/**
 * Writes the agent's state at that time, with its place measured from `centre`. Any order of calls gives the same
 * answers. Filters, the face and joint overrides are added afterwards.
 */
export function resolveState(
  state: Float32Array,
  at: number,
  instance: AnimationInstance,
  seconds: number,
  centre: ArrayLike<number>,
): void {
  resolveLayers(state, at, instance, seconds, centre, false);
  measureStep(instance, now, gaits);
  placeFeet(state, at, instance, now, gaits);
  resolvePelvis(state, at, instance);
}

/**
 * The same for a figure too small to show a foot. It plays only the clips that its cues name, over a floor that is level
 * with its place.
 */
export function resolveWithoutFeet(
  state: Float32Array,
  at: number,
  instance: AnimationInstance,
  seconds: number,
  centre: ArrayLike<number>,
): void {
  resolveLayers(state, at, instance, seconds, centre, true);
  measureStep(instance, now, gaits);
  resolvePelvis(state, at, instance);
}
