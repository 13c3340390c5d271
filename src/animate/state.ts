// An agent at one moment, as a short run of floats. It is all that posing reads besides the body and the clips,
// and it is what tile keys hash, so nothing can change a pose without changing a key.

import { LIMITS } from "../core/limits.ts";
import { FACE_SIZE } from "../rig/face/channels.ts";
import { ROTATIONS } from "./clip.ts";

/** Offsets into a state. All but the place and heading are in the agent's own frame: +Z ahead, from its place. */
export const STATE = {
  place: 0,
  heading: 3,
  pelvis: 4,
  leanForward: 7,
  leanLeft: 8,
  /** The height of the ground under the pelvis. */
  floor: 9,
  feet: 10,
  layerCount: 28,
  /** 1 where filters have worked out the rotations, which then follow the layers. */
  filtered: 29,
  /** Overrides come last. */
  overrideCount: 30,
  /** 1 where a face lies between the rotations and the overrides. Only those large enough to show one have it. */
  faced: 31,
  layers: 32,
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

export const LAYER = { clip: 0, frame: 1, weight: 2, amplitude: 3, mode: 4, mask: 5, size: 6 } as const;

/** Base layers have weights that sum to 1. The others then go over them, in order. */
export const MODE = { base: 0, override: 1, add: 2 } as const;

export const OVERRIDE = { joint: 0, weight: 1, add: 2, rotation: 3, size: 7 } as const;

/** Each entry that shows can need three layers, and changes of pace add a few more. */
export const MOST_LAYERS: number = 4 * LIMITS.entriesAtOnce + 12;
export const LONGEST_STATE: number =
  STATE.layers + MOST_LAYERS * LAYER.size + ROTATIONS * 4 + FACE_SIZE + LIMITS.keyedJoints * OVERRIDE.size;

export function filteredStart(state: Float32Array, at: number): number {
  return at + STATE.layers + state[at + STATE.layerCount] * LAYER.size;
}

export function overridesStart(state: Float32Array, at: number): number {
  return filteredStart(state, at) + state[at + STATE.filtered] * ROTATIONS * 4 + state[at + STATE.faced] * FACE_SIZE;
}

/** Where the face's channels begin, or -1 if the state has none. They are already faded by size. */
export function faceStart(state: Float32Array, at: number): number {
  return state[at + STATE.faced] ? overridesStart(state, at) - FACE_SIZE : -1;
}

export function stateEnd(state: Float32Array, at: number): number {
  return overridesStart(state, at) + state[at + STATE.overrideCount] * OVERRIDE.size;
}
