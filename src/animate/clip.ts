// A clip on the humanoid skeleton. Lengths are in leg lengths, so that one clip serves every body.
import { JOINT_COUNT } from "../rig/humanoid.ts";

/** Every joint's local rotation, then each foot's tilt from its footprint. */
export const ROTATIONS: number = JOINT_COUNT + 2;

/** The point midway between the hip joints. Its height is above that of a flat foot's ankle. */
export const PELVIS: number = ROTATIONS * 4;

/**
 * A foot is stored as its footprint: the point of the ground that would lie under its ankle were it rolled flat.
 * While the foot is planted its footprint is constant, whatever heel and toe do.
 */
export const FOOT = {
  x: 0,
  lift: 1,
  z: 2,
  yaw: 3,
  /** In a gait, the phase of the cycle at which the body passes over the footprint. `x` and `z` are from there. */
  phase: 4,
  /** 1 while planted, easing to 0 soon before and after. */
  planted: 5,
} as const;
export const FOOT_CHANNELS = 6;
export const FEET: readonly number[] = [PELVIS + 3, PELVIS + 3 + FOOT_CHANNELS];
export const CHANNELS: number = PELVIS + 3 + 2 * FOOT_CHANNELS;

/** Even, so that half a cycle is a whole number of frames. */
export const FRAMES_A_CYCLE = 64;

/** A walk or run. Its cycles begin as the body passes over the left foot, and pass over the right one half way. */
export interface Gait {
  readonly cycles: number;
  /** Travel in one cycle. */
  readonly stride: number;
  /** `x`, `z` and `yaw` of each planted foot. */
  readonly stance: readonly (readonly number[])[];
}

export interface FaceTrack {
  /** The face's channels for each of the clip's rows. */
  readonly rows: Float32Array;
  /** Whether it blinks, and whether it moves the eyes, so that seeded ones would be too many. */
  readonly blinks: boolean;
  readonly looks: boolean;
}

export interface Clip {
  /** There is one more row than this. In a loop, the last row repeats the first. */
  readonly frames: number;
  /** A gait's length is that for the usual leg. */
  readonly seconds: number;
  readonly loops: boolean;
  readonly gait?: Gait;
  readonly mirrored: boolean;
  readonly rows: Float32Array;
  /** The mean of each rotation. */
  readonly mean: Float32Array;
  readonly face?: FaceTrack;
}

/** Offsets into a cursor: a place in a clip, and how strongly it counts. */
export const CURSOR = { frame: 0, weight: 1, amplitude: 2, size: 3 } as const;

/** Adds a run of channels, by the cursor's weight, to all of `sums`. */
export function addChannels(
  sums: Float64Array,
  { rows, frames }: Clip,
  firstChannel: number,
  cursor: Float64Array,
): void {
  const row = Math.min(Math.floor(cursor[CURSOR.frame]), frames - 1);
  const fraction = cursor[CURSOR.frame] - row;
  for (let k = 0, at = row * CHANNELS + firstChannel; k < sums.length; k++, at++)
    sums[k] += cursor[CURSOR.weight] * (rows[at] + (rows[at + CHANNELS] - rows[at]) * fraction);
}

/** One channel at the nearest frame. */
export function channelAt({ rows }: Clip, channel: number, frame: number): number {
  return rows[Math.round(frame) * CHANNELS + channel];
}
