// An agent at one moment, as a short run of floats. It is all that posing reads besides the body and the clips,
// and it is what tile keys hash, so nothing can change a pose without changing a key.
//
// After the fixed fields come the feet, the layers, the filters' rotations, the face, the overrides and the reaches.
// The fixed fields say how long each of those is, so a state can be read through without its rig.

import { LIMITS } from "../core/limits.ts";
import { FACE_SIZE } from "../rig/face/channels.ts";
import type { Rig } from "../rig/rig.ts";
import { rotationCount } from "./clip.ts";

/** Offsets into a state. All but the place and heading are in the agent's own frame: +Z ahead, from its place. */
export const STATE = {
  place: 0,
  heading: 3,
  pelvis: 4,
  leanForward: 7,
  leanLeft: 8,
  /** Radians by which the whole body is turned to the left of its heading. */
  turn: 9,
  /** Radians by which the head is turned from where its clips have it. The spine takes a share. */
  lookLeft: 10,
  lookDown: 11,
  /** The height of the ground under the pelvis. */
  floor: 12,
  /** How many of the rig's first joints are posed. The rest keep their bind pose. */
  jointCount: 13,
  footCount: 14,
  layerCount: 15,
  /** The floats that the layers take, with their masks. */
  layerFloats: 16,
  /** The floats that the filters' rotations take, or 0 if there are no filters. */
  filteredFloats: 17,
  /** 1 where there is a face. Only those large enough to show one have it. */
  faced: 18,
  overrideCount: 19,
  reachCount: 20,
  /** Radians by which the shoulders are turned to the left, under a head that is not. */
  twist: 21,
  /** One over the metres that the arms may go from the agent's place: to the left, to the right and ahead. */
  crowding: 22,
  feet: 25,
} as const;

export const STATE_FOOT = {
  footprint: 0,
  yaw: 3,
  /** The part of `yaw` that comes from the path turning while the foot stays. */
  turn: 4,
  /** The ground's rise for each metre ahead of the foot, and to its left. */
  slopeAhead: 5,
  slopeLeft: 6,
  planted: 7,
  /** A factor on the roll of heel and toe. */
  roll: 8,
  size: 9,
} as const;

/** A layer ends with the `maskLength` numbers of its `Mask`. A base layer with none covers every joint. */
export const LAYER = { clip: 0, frame: 1, weight: 2, amplitude: 3, mode: 4, maskLength: 5, mask: 6 } as const;

/** Base layers have weights that sum to 1, and those of them with a mask to 0. The others then go over them, in order. */
export const MODE = { base: 0, override: 1, add: 2 } as const;

export const OVERRIDE = { joint: 0, weight: 1, add: 2, rotation: 3, size: 7 } as const;

/** Where an arm's palm is to be, and the way that it is to face. `pronation` is 1 for an overhand grip, and -1 for an underhand one. */
export const REACH = { arm: 0, weight: 1, palm: 2, normal: 5, pronation: 8, size: 9 } as const;

/** Each entry that shows can need five layers, and changes of pace and manoeuvres add a few more. */
export const MAX_LAYERS: number = 6 * LIMITS.entriesAtOnce + 16;

/** The most floats that a layer can take. A mask of every other joint is the longest. */
export const longestLayer = (jointCount: number): number => LAYER.mask + jointCount + 1;

export function longestState(rig: Rig): number {
  return (
    STATE.feet +
    rig.legs.length * STATE_FOOT.size +
    MAX_LAYERS * longestLayer(rig.joints.length) +
    rotationCount(rig) * 4 +
    FACE_SIZE +
    LIMITS.keyedJoints * OVERRIDE.size +
    rig.arms.length * REACH.size
  );
}

export function footStart(at: number, leg: number): number {
  return at + STATE.feet + leg * STATE_FOOT.size;
}

export function layersStart(state: Float32Array, at: number): number {
  return footStart(at, state[at + STATE.footCount] | 0);
}

export function nextLayer(state: Float32Array, layer: number): number {
  return layer + LAYER.mask + (state[layer + LAYER.maskLength] | 0);
}

/** The filters' rotations begin here. */
export function layersEnd(state: Float32Array, at: number): number {
  return layersStart(state, at) + (state[at + STATE.layerFloats] | 0);
}

export function layerCovers(state: Float32Array, layer: number, joint: number): boolean {
  for (let range = layer + LAYER.mask; range < nextLayer(state, layer); range += 2)
    if (joint >= state[range] && joint < state[range + 1]) return true;
  return state[layer + LAYER.mode] === MODE.base;
}

export function overridesStart(state: Float32Array, at: number): number {
  return layersEnd(state, at) + state[at + STATE.filteredFloats] + state[at + STATE.faced] * FACE_SIZE;
}

/** Where the face's channels begin, or -1 if the state has none. They are already faded by size. */
export function faceStart(state: Float32Array, at: number): number {
  return state[at + STATE.faced] ? overridesStart(state, at) - FACE_SIZE : -1;
}

/** The reaches begin here. */
export function overridesEnd(state: Float32Array, at: number): number {
  return overridesStart(state, at) + state[at + STATE.overrideCount] * OVERRIDE.size;
}

export function stateEnd(state: Float32Array, at: number): number {
  return overridesEnd(state, at) + state[at + STATE.reachCount] * REACH.size;
}
