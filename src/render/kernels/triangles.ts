// Picks out the projected triangles that are worth rasterising. Whether one is cannot be predicted, and a wrong guess
// costs the processor more than the test does, so each is written to the list and the list grows by the answer.
import { areaOf, holdsSamples, least, most, rounded, samplesBetween, sub } from "./lanes";
import { cornerAt, SCREEN } from "./skin";

/** A listed triangle has the first and last samples that it spans, across and down, as integers. Then come these. */
export const CORNER_A: i32 = 16;
export const CORNER_B: i32 = 20;
export const CORNER_C: i32 = 24;
export const AREA: i32 = 28;
export const TRIANGLE_BYTES: i32 = 32;

const MOST_LISTED: i32 = 128;
/** Of indices, for that many. */
export const BYTES_AT_ONCE: i32 = 12 * MOST_LISTED;
export const LISTED: i32 = <i32>memory.data(MOST_LISTED * TRIANGLE_BYTES, 16);

/** Lists those that span a sample of `window` and, unless `bothSides`, have an area below 0. Returns the list's end. */
export function listTriangles(from: i32, end: i32, bothSides: bool, window: v128): i32 {
  const leastOfBacks: f32 = bothSides ? 1e-6 : f32.POSITIVE_INFINITY;
  let to = LISTED;
  for (let index = from; index < end; index += 12) {
    const atA = cornerAt(index);
    const atB = cornerAt(index + 4);
    const atC = cornerAt(index + 8);
    const a = v128.load(atA, SCREEN);
    const b = v128.load(atB, SCREEN);
    const c = v128.load(atC, SCREEN);
    const area = areaOf(sub(b, a), sub(c, a));
    const span = inline.always(samplesBetween(least(a, b, c), most(a, b, c), window));
    v128.store(to, rounded(span));
    store<i32>(to, atA, CORNER_A);
    store<i32>(to, atB, CORNER_B);
    store<i32>(to, atC, CORNER_C);
    store<f32>(to, area, AREA);
    to +=
      TRIANGLE_BYTES * ((<i32>(area < -1e-6) | <i32>(area > leastOfBacks)) & <i32>inline.always(holdsSamples(span)));
  }
  return to;
}
