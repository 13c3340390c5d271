import { Quaternion } from "three";
import { normalise } from "../../../core/math/quat.ts";
import { JOINT_COUNT, PARENTS } from "../../../rig/humanoid.ts";
import { CHANNELS, type Clip, FEET, FOOT, PELVIS, ROTATIONS } from "../../clip.ts";
import { matchSigns, pelvisIn, type Row, rotationIn } from "../capture/capture.ts";
import type { FootKey } from "./foot-tracks.ts";

export type StoredFoot = FootKey & { readonly phase?: number };

/** Writes finished rows and feet as a clip. In a loop, the last of each repeats the first. */
export function assembleClip(
  source: readonly Row[],
  feet: readonly (readonly StoredFoot[])[],
  facts: Pick<Clip, "seconds" | "loops" | "gait">,
): Clip {
  const rows = new Float32Array(source.length * CHANNELS);
  const mean = new Float32Array(ROTATIONS * 4);
  const neutral = Float32Array.from({ length: ROTATIONS * 4 }, (_, k) => Number(k % 4 === 3));
  source.forEach((from, frame) => {
    const row = rows.subarray(frame * CHANNELS);
    for (let joint = 0; joint < JOINT_COUNT; joint++) {
      const parent = joint === 0 ? new Quaternion() : rotationIn(from, PARENTS[joint]).invert();
      parent.multiply(rotationIn(from, joint)).toArray(row, joint * 4);
    }
    pelvisIn(from).toArray(row, PELVIS);
    feet.forEach((keys, side) => {
      const key = keys[frame];
      key.tilt.toArray(row, (JOINT_COUNT + side) * 4);
      for (const [name, channel] of Object.entries(FOOT))
        row[FEET[side] + channel] = key[name as keyof typeof FOOT] ?? 0;
    });
    matchSigns(row, frame === 0 ? neutral : rows.subarray((frame - 1) * CHANNELS), ROTATIONS);
    for (let k = 0; k < mean.length; k++) mean[k] += row[k] + 1e-9 * neutral[k];
  });
  for (let at = 0; at < mean.length; at += 4) normalise(mean, at);
  return { ...facts, frames: source.length - 1, mirrored: false, rows, mean };
}
