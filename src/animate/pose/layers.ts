import { blend, dot, invert, multiply, normalise, scaleTurn } from "../../core/math/quat.ts";
import { JOINT, JOINT_COUNT } from "../../rig/humanoid.ts";
import { CHANNELS, type Clip, ROTATIONS } from "../clip.ts";
import { filteredStart, LAYER, MODE, STATE } from "../state.ts";

const sampled = new Float64Array(ROTATIONS * 4);
const change = new Float64Array(4);

/** Writes a layer's rotations, not yet of unit length. Its amplitude scales the arms' distance from their mean. */
function sampleLayer(out: Float64Array, state: Float32Array, layer: number, { rows, frames, mean }: Clip): void {
  const frame = state[layer + LAYER.frame];
  const row = Math.min(Math.floor(frame), frames - 1);
  const fraction = frame - row;
  const first = row * CHANNELS;
  for (let k = 0; k < ROTATIONS * 4; k++)
    out[k] = rows[first + k] + (rows[first + CHANNELS + k] - rows[first + k]) * fraction;
  const amplitude = state[layer + LAYER.amplitude];
  if (amplitude !== 1)
    for (let k = JOINT.leftShoulder * 4; k < JOINT.leftUpperLeg * 4; k++)
      out[k] = mean[k] + (out[k] - mean[k]) * amplitude;
}

function applyOverlay(out: Float64Array, state: Float32Array, layer: number, clip: Clip): void {
  const weight = state[layer + LAYER.weight];
  sampleLayer(sampled, state, layer, clip);
  for (let joint = 0; joint < JOINT_COUNT; joint++) {
    if (!((state[layer + LAYER.mask] >> joint) & 1)) continue;
    normalise(sampled, joint * 4);
    if (state[layer + LAYER.mode] === MODE.override) blend(out, joint * 4, sampled, joint * 4, weight);
    else {
      invert(change, 0, clip.rows, joint * 4);
      multiply(change, 0, change, 0, sampled, joint * 4);
      scaleTurn(change, 0, weight);
      multiply(out, joint * 4, out, joint * 4, change, 0);
    }
  }
}

/** Writes the local rotations that a state's clips, or its filters, give. */
export function mixLayers(out: Float64Array, state: Float32Array, at: number, clips: readonly Clip[]): void {
  const end = filteredStart(state, at);
  if (state[at + STATE.filtered]) {
    for (let k = 0; k < ROTATIONS * 4; k++) out[k] = state[end + k];
    return;
  }
  let layer = at + STATE.layers;
  sampleLayer(out, state, layer, clips[state[layer + LAYER.clip]]);
  const firstWeight = state[layer + LAYER.weight];
  if (firstWeight !== 1) for (let k = 0; k < ROTATIONS * 4; k++) out[k] *= firstWeight;
  for (layer += LAYER.size; layer < end && state[layer + LAYER.mode] === MODE.base; layer += LAYER.size) {
    sampleLayer(sampled, state, layer, clips[state[layer + LAYER.clip]]);
    for (let q = 0; q < ROTATIONS * 4; q += 4) {
      const weight = dot(out, q, sampled, q) < 0 ? -state[layer + LAYER.weight] : state[layer + LAYER.weight];
      for (let k = q; k < q + 4; k++) out[k] += sampled[k] * weight;
    }
  }
  for (let q = 0; q < ROTATIONS * 4; q += 4) normalise(out, q);
  for (; layer < end; layer += LAYER.size) applyOverlay(out, state, layer, clips[state[layer + LAYER.clip]]);
}
