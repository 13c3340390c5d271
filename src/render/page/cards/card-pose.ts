// Rounds an agent's state to one of the few poses that cards are baked in.
import { type Clip, FRAMES_A_CYCLE } from "../../../animate/clip.ts";
import { filteredStart, LAYER, MODE, STATE } from "../../../animate/state.ts";

const PHASES_A_CYCLE = 16;
const POSES_A_SECOND = 10;

/** A state with the strongest clip, and the strongest that goes over it, and nothing else. */
export const rounded: Float32Array = new Float32Array(STATE.layers + 2 * LAYER.size);

function addLayer(states: Float32Array, layer: number, clips: readonly Clip[]): void {
  const to = STATE.layers + LAYER.size * rounded[STATE.layerCount]++;
  const { gait, frames, seconds } = clips[states[layer + LAYER.clip]];
  const step = gait ? FRAMES_A_CYCLE / PHASES_A_CYCLE : Math.max(1, Math.round(frames / seconds / POSES_A_SECOND));
  rounded[to + LAYER.clip] = states[layer + LAYER.clip];
  rounded[to + LAYER.frame] = Math.min(frames, step * Math.round(states[layer + LAYER.frame] / step));
  rounded[to + LAYER.weight] = rounded[to + LAYER.amplitude] = 1;
  rounded[to + LAYER.mode] = states[layer + LAYER.mode];
  rounded[to + LAYER.mask] = states[layer + LAYER.mask];
}

/** Fills in `rounded`, and returns a name for it. `nameOf` names a clip by its content. */
export function roundPose(
  states: Float32Array,
  at: number,
  clips: readonly Clip[],
  nameOf: (clip: number) => number,
): string {
  let base = at + STATE.layers;
  let over = -1;
  for (let layer = base; layer < filteredStart(states, at); layer += LAYER.size) {
    const weight = states[layer + LAYER.weight];
    if (states[layer + LAYER.mode] !== MODE.base) over = weight > 0.5 ? layer : over;
    else if (weight > states[base + LAYER.weight]) base = layer;
  }
  rounded[STATE.layerCount] = 0;
  addLayer(states, base, clips);
  const name = `${nameOf(states[base + LAYER.clip])} ${rounded[STATE.layers + LAYER.frame]}`;
  if (over < 0) return name;
  addLayer(states, over, clips);
  const frame = rounded[STATE.layers + LAYER.size + LAYER.frame];
  return `${name} ${nameOf(states[over + LAYER.clip])} ${frame} ${states[over + LAYER.mode]} ${states[over + LAYER.mask]}`;
}
