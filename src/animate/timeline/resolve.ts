import { clamp, smoothstep } from "../../core/math/scalar.ts";
import { maskBits } from "../../rig/masks.ts";
import { channelAt, type Gait, PELVIS } from "../clip.ts";
import { CURVE, stepRate } from "../curves.ts";
import { LAYER, MODE, MOST_LAYERS, STATE } from "../state.ts";
import { gaitFrame, gaitShare, NOW, placeFeet, strideBetween } from "./footprints.ts";
import { MOST_SEGMENTS, type Performer, phaseAt, shareOut } from "./performer.ts";
import { fadeOf, frameOf, type Play } from "./timeline.ts";

const GRAVITY = 9.81;
const LEAN_WINDOW_SECONDS = 0.3;
const LANDING_PHASE = 0.19;
const ARMS_AND_HEAD = maskBits(["arms", "headAndNeck"]);

const now = new Float64Array(NOW.size);
const shares = new Float64Array(MOST_SEGMENTS);
const pelvis = new Float64Array(3);

function addLayer(
  state: Float32Array,
  at: number,
  play: Play,
  frame: number,
  weight: number,
  amplitude: number,
  mode: number,
  mask: number,
): void {
  if (weight === 0 || state[at + STATE.layerCount] === MOST_LAYERS) return;
  const layer = at + STATE.layers + state[at + STATE.layerCount]++ * LAYER.size;
  state[layer + LAYER.clip] = play.number;
  state[layer + LAYER.frame] = frame;
  state[layer + LAYER.weight] = weight;
  state[layer + LAYER.amplitude] = amplitude;
  state[layer + LAYER.mode] = mode;
  state[layer + LAYER.mask] = mask;
  if (mode === MODE.base)
    for (let axis = 0; axis < 3; axis++) pelvis[axis] += weight * channelAt(play.clip, PELVIS + axis, frame);
}

/** Lists the clips that show, and finds by how much the gait's stride is stretched to fit the speed. */
function resolveLayers(state: Float32Array, at: number, performer: Performer): void {
  const { timeline, curves, agent, body, ground } = performer;
  const { segments, overlays } = timeline;
  const seconds = now[NOW.seconds];
  const moving = now[NOW.moving];
  const effort = curves.valueAt(agent, CURVE.effort, seconds);
  const speed = ground.level ? effort : strideBetween(performer, seconds - 0.2, seconds + 0.2) / 0.4;
  const first = shareOut(shares, segments, seconds, 0, 1);
  pelvis.fill(0);
  now[NOW.stretch] = 0;
  for (let index = first; index < segments.length; index++) {
    const { stand, gait, cadence } = segments[index];
    const share = shares[index];
    if (share === 0) continue;
    if (moving < 1)
      addLayer(state, at, stand, frameOf(stand, seconds), share * (1 - moving), stand.amplitude, MODE.base, 0);
    if (!gait) continue;
    const stretch = speed / (cadence * stepRate(effort) * (gait.clip.gait as Gait).stride * body.anatomy.leg);
    now[NOW.stretch] += share * stretch;
    addLayer(
      state,
      at,
      gait,
      gaitFrame(gait.clip, now[NOW.phase]),
      share * moving,
      gait.amplitude * clamp(stretch, 0.4, 1.25),
      MODE.base,
      0,
    );
  }
  // A layer that goes over the rest takes its share of all before it, so earlier ones must ask for more.
  for (let index = first; index < segments.length; index++) {
    const { stand, carried } = segments[index];
    if (!carried || shares[index] === 0) continue;
    let later = 0;
    for (let next = index + 1; next < segments.length; next++)
      if (segments[next].carried) later += shares[next] * moving;
    addLayer(
      state,
      at,
      stand,
      frameOf(stand, seconds),
      (shares[index] * moving) / (1 - later),
      stand.amplitude,
      MODE.override,
      ARMS_AND_HEAD,
    );
  }
  for (let index = 0; index < overlays.length; index++) {
    const overlay = overlays[index];
    const { start, end, weight = 1, add } = overlay.cue;
    const fadeIn = start === undefined ? 1 : smoothstep(start, start + fadeOf(overlay), seconds);
    const fadeOut = end === undefined ? 0 : smoothstep(end, end + fadeOf(overlay), seconds);
    addLayer(
      state,
      at,
      overlay,
      frameOf(overlay, seconds),
      weight * fadeIn * (1 - fadeOut),
      overlay.amplitude,
      add ? MODE.add : MODE.override,
      overlay.mask,
    );
  }
}

/** A body leans by the angle at which gravity balances its acceleration: fully into a curve, less so into a start. */
function resolveLean(state: Float32Array, at: number, { curves, agent }: Performer): void {
  const before = now[NOW.seconds] - LEAN_WINDOW_SECONDS;
  const after = now[NOW.seconds] + LEAN_WINDOW_SECONDS;
  const turning =
    (curves.valueAt(agent, CURVE.heading, after) - curves.valueAt(agent, CURVE.heading, before)) /
    (2 * LEAN_WINDOW_SECONDS);
  const early = curves.valueAt(agent, CURVE.effort, before);
  const late = curves.valueAt(agent, CURVE.effort, after);
  const climbing = (curves.valueAt(agent, CURVE.y, after + 0.3) - curves.valueAt(agent, CURVE.y, before - 0.3)) / 1.2;
  state[at + STATE.leanLeft] = clamp((0.5 * (early + late) * turning) / GRAVITY, -0.3, 0.3);
  state[at + STATE.leanForward] = clamp(
    (0.4 * (late - early)) / (2 * LEAN_WINDOW_SECONDS * GRAVITY) + 0.25 * Math.max(0, climbing),
    -0.1,
    0.2,
  );
}

/**
 * Leg lengths by which a walker comes down early to meet each step, and more for a lengthened one. Left to the leg's
 * reach alone, the pelvis would drop within a frame as the heel lands.
 */
function dipForLanding(metresASecond: number): number {
  const depth = 0.015 + 0.07 * (clamp(now[NOW.stretch], 0.9, 1.4) ** 2 - 1);
  const nearness = Math.cos(2 * Math.PI * (now[NOW.phase] - LANDING_PHASE)) ** 4;
  return depth * nearness * now[NOW.moving] * smoothstep(2.5, 1.9, metresASecond);
}

/**
 * Writes the agent's state at that time, with its place measured from `centre`. Any order of calls gives the same
 * answers. Filters and joint overrides are added afterwards.
 */
export function resolveState(
  state: Float32Array,
  at: number,
  performer: Performer,
  seconds: number,
  centre: ArrayLike<number>,
): void {
  const { curves, agent, timeline, body } = performer;
  now[NOW.seconds] = seconds;
  for (let axis = 0; axis < 3; axis++) {
    now[NOW.x + axis] = curves.valueAt(agent, axis, seconds);
    state[at + STATE.place + axis] = now[NOW.x + axis] - centre[axis];
  }
  state[at + STATE.heading] = now[NOW.heading] = curves.valueAt(agent, CURVE.heading, seconds);
  now[NOW.phase] = timeline.moves ? phaseAt(performer, seconds) : 0;
  now[NOW.moving] = timeline.moves ? gaitShare(performer, seconds) : 0;
  state[at + STATE.layerCount] = state[at + STATE.filtered] = state[at + STATE.overrideCount] = 0;
  state[at + STATE.leanLeft] = state[at + STATE.leanForward] = 0;

  resolveLayers(state, at, performer);
  if (timeline.moves) resolveLean(state, at, performer);
  placeFeet(state, at, performer, now);

  const { leg, foot } = body.anatomy;
  // Short steps need no dip between them, so the pelvis stays nearer to its height over a straight leg.
  const height = pelvis[1] + Math.max(0, 0.985 - pelvis[1]) * 0.6 * now[NOW.moving] * Math.max(0, 1 - now[NOW.stretch]);
  const dip = timeline.moves ? dipForLanding(curves.valueAt(agent, CURVE.effort, seconds)) : 0;
  state[at + STATE.pelvis] = (pelvis[0] + state[at + STATE.leanLeft]) * leg;
  state[at + STATE.pelvis + 1] = state[at + STATE.floor] + foot.ankleY + (height * body.hipHeight - dip) * leg;
  state[at + STATE.pelvis + 2] = pelvis[2] * leg;
}
