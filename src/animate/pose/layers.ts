// Samples a state's clips, and blends them into local rotations.
import { blend, dot, invert, multiply, normalise, scaleTurn } from "../../core/math/quat.ts";
import type { Rig } from "../../rig/rig.ts";
import { type Clip, channelCount, rotationCount } from "../clip.ts";
import { LAYER, layersEnd, layersStart, MODE, nextLayer, STATE } from "../state.ts";

/** One layer's rotations. It grows to hold those of the largest rig. */
let sampled = new Float64Array(0);
const change = new Float64Array(4);

/**
 * Writes a layer's rotations from `first` up to `end`, not yet of unit length. Its amplitude scales the swinging
 * joints' distance from their mean.
 */
function sampleLayer(
  out: Float64Array,
  state: Float32Array,
  layer: number,
  clip: Clip,
  first: number,
  end: number,
): void {
  const { rig, rows, frames, mean } = clip;
  const frame = state[layer + LAYER.frame];
  const row = Math.min(Math.floor(frame), frames - 1);
  const fraction = frame - row;
  const before = row * channelCount(rig);
  const after = before + channelCount(rig);
  for (let k = first * 4; k < end * 4; k++) out[k] = rows[before + k] + (rows[after + k] - rows[before + k]) * fraction;
  const amplitude = state[layer + LAYER.amplitude];
  if (amplitude === 1) return;
  for (let range = 0; range < rig.swinging.length; range += 2) {
    const last = Math.min(end, rig.swinging[range + 1]) * 4;
    for (let k = Math.max(first, rig.swinging[range]) * 4; k < last; k++)
      out[k] = mean[k] + (out[k] - mean[k]) * amplitude;
  }
}

function addBaseLayer(
  out: Float64Array,
  state: Float32Array,
  layer: number,
  clip: Clip,
  first: number,
  end: number,
): void {
  sampleLayer(sampled, state, layer, clip, first, end);
  for (let q = first * 4; q < end * 4; q += 4) {
    const weight = dot(out, q, sampled, q) < 0 ? -state[layer + LAYER.weight] : state[layer + LAYER.weight];
    for (let k = q; k < q + 4; k++) out[k] += sampled[k] * weight;
  }
}

/**
 * Writes the base layers' weighted mean of the rotations from `first` up to `end`, and returns the layer after them.
 * Those with a mask come last, and have weights that sum to 0.
 */
function mixBaseLayers(
  out: Float64Array,
  state: Float32Array,
  at: number,
  clips: readonly Clip[],
  first: number,
  end: number,
): number {
  const last = layersEnd(state, at);
  let layer = layersStart(state, at);
  sampleLayer(out, state, layer, clips[state[layer + LAYER.clip]], first, end);
  const firstWeight = state[layer + LAYER.weight];
  if (firstWeight !== 1) for (let k = first * 4; k < end * 4; k++) out[k] *= firstWeight;
  layer = nextLayer(state, layer);
  for (; layer < last && state[layer + LAYER.mode] === MODE.base; layer = nextLayer(state, layer)) {
    const clip = clips[state[layer + LAYER.clip]];
    if (state[layer + LAYER.maskLength] === 0) addBaseLayer(out, state, layer, clip, first, end);
    for (let range = layer + LAYER.mask; range < nextLayer(state, layer); range += 2)
      addBaseLayer(out, state, layer, clip, Math.max(first, state[range] | 0), Math.min(end, state[range + 1] | 0));
  }
  for (let q = first * 4; q < end * 4; q += 4) normalise(out, q);
  return layer;
}

/** Radians from the pelvis beyond which no look takes the head. */
const WIDEST_LOOK = 1.45;

/** Turns the body and the head as the state asks. Each joint of the spine makes its share of the look. */
function applyLook(out: Float64Array, state: Float32Array, at: number, { spine, lookShares }: Rig): void {
  if (state[at + STATE.turn] === 0 && state[at + STATE.lookLeft] === 0 && state[at + STATE.lookDown] === 0) return;
  // A clip that already looks over a shoulder leaves the neck less to give on that side.
  let twist = 0;
  for (let link = 1; link < spine.length && spine[link] < state[at + STATE.jointCount]; link++)
    twist += 2 * out[spine[link] * 4 + 1] * out[spine[link] * 4 + 3];
  const taken = (twist * Math.sign(state[at + STATE.lookLeft])) / WIDEST_LOOK;
  const left = state[at + STATE.lookLeft] * Math.min(1, Math.max(0, 1 - taken));
  for (let link = 0; link < spine.length && spine[link] < state[at + STATE.jointCount]; link++) {
    const share = link === 0 ? 0 : (lookShares[link] - lookShares[link - 1]) / 2;
    change[0] = share * state[at + STATE.lookDown];
    change[1] = link === 0 ? state[at + STATE.turn] / 2 : share * left;
    change[2] = 0;
    change[3] = 1;
    normalise(change, 0);
    multiply(out, spine[link] * 4, change, 0, out, spine[link] * 4);
  }
}

function applyOverlay(out: Float64Array, state: Float32Array, layer: number, clip: Clip, jointCount: number): void {
  const weight = state[layer + LAYER.weight];
  for (let range = layer + LAYER.mask; range < nextLayer(state, layer); range += 2) {
    const first = state[range] | 0;
    const end = Math.min(jointCount, state[range + 1] | 0);
    sampleLayer(sampled, state, layer, clip, first, end);
    for (let q = first * 4; q < end * 4; q += 4) {
      normalise(sampled, q);
      if (state[layer + LAYER.mode] === MODE.override) blend(out, q, sampled, q, weight);
      else {
        invert(change, 0, clip.rows, q);
        multiply(change, 0, change, 0, sampled, q);
        scaleTurn(change, 0, weight);
        multiply(out, q, out, q, change, 0);
      }
    }
  }
}

/** Writes how firmly the state's base clips rest each hand and knee on the floor. */
export function mixTouches(out: Float64Array, state: Float32Array, at: number, clips: readonly Clip[]): void {
  out.fill(0);
  for (let layer = layersStart(state, at); layer < layersEnd(state, at); layer = nextLayer(state, layer)) {
    const { touches, frames } = clips[state[layer + LAYER.clip]];
    if (!touches || state[layer + LAYER.mode] !== MODE.base) continue;
    const row = Math.min(Math.floor(state[layer + LAYER.frame]), frames - 1);
    const fraction = state[layer + LAYER.frame] - row;
    for (let k = 0, from = row * out.length; k < out.length; k++, from++)
      out[k] += state[layer + LAYER.weight] * (touches[from] + (touches[from + out.length] - touches[from]) * fraction);
  }
}

/** Writes the local rotations that a state's clips, or its filters, give to its posed joints and its feet. */
export function mixLayers(out: Float64Array, state: Float32Array, at: number, clips: readonly Clip[]): void {
  const end = layersEnd(state, at);
  const filteredFloats = state[at + STATE.filteredFloats];
  if (filteredFloats > 0) {
    for (let k = 0; k < filteredFloats; k++) out[k] = state[end + k];
    return;
  }
  if (sampled.length < out.length) sampled = new Float64Array(out.length);
  const { rig } = clips[state[layersStart(state, at) + LAYER.clip]];
  const jointCount = state[at + STATE.jointCount] | 0;
  const whole = jointCount === rig.joints.length;
  if (!whole) mixBaseLayers(out, state, at, clips, rig.joints.length, rotationCount(rig));
  let layer = mixBaseLayers(out, state, at, clips, 0, whole ? rotationCount(rig) : jointCount);
  applyLook(out, state, at, rig);
  for (; layer < end; layer = nextLayer(state, layer))
    applyOverlay(out, state, layer, clips[state[layer + LAYER.clip]], jointCount);
}
