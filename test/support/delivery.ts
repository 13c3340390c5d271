import { join } from "node:path";
import { draw } from "./drawing.ts";
import { PLAIN_CAST } from "./rehearsal.ts";

/** One person in front of another, and a third apart. Nothing else is seen, not even their shadows. */
export const trio = (output = {}, more = {}) => ({
  frames: "1001",
  resolution: "192x108",
  camera: { position: [0, 1.2, 6], target: [0, 1, 0] },
  look: { catch: 0 },
  characters: { extra: PLAIN_CAST },
  crowds: {
    front: { cast: "extra", place: { points: [[-1, 1]] } },
    'back "é"': {
      cast: "extra",
      place: {
        points: [
          [-1.1, -1],
          [2, 0],
        ],
      },
    },
  },
  output: { transparent: true, ...output },
  ...more,
});
export const BACK = 'back "é"';

/** `file("1001.exr")` is a path among the frames. */
export async function deliver(shot, options = {}) {
  const result = await draw(shot, options);
  return { ...result, file: (rest) => join(result.out, "frames", `shot.${rest}`) };
}
