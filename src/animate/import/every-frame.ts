import { type Keys, linearAt } from "../../core/math/keys.ts";
import { upTo } from "../../core/math/scalar.ts";

/** The straight lines between keys at each of that many frames, in one pass: a long take has thousands of keys. */
export function atEveryFrame(keys: Keys, frames: number): number[] {
  let behind = 0;
  return upTo(frames).map((frame) => {
    while (behind + 1 < keys.length && keys[behind + 1][0] <= frame) behind++;
    return linearAt(keys.slice(behind, behind + 2), frame);
  });
}
