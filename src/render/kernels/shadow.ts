// Draws casters into a map of the sun's: a square of floats, whose side is a multiple of 4.
import {
  add,
  all,
  allX,
  allY,
  allZ,
  areaOf,
  holdsSamples,
  least,
  most,
  mul,
  OVERLAP,
  rounded,
  samplesBetween,
  sub,
} from "./lanes";
import { cornerAt, indices, SCREEN } from "./skin";

/** For each map: the first and last texels drawn in, across and down. */
export const mapBounds: i32 = <i32>memory.data(8 * 16, 16);

/** Empties those texels, and forgets the map's bounds. */
export function clearMap(number: i32, map: i32, side: i32, left: i32, top: i32, width: i32, height: i32): void {
  for (let row = top; row < top + height; row++)
    for (let x = left & ~3; x < left + width; x += 4) v128.store(map + (row * side + x) * 4, f32x4.splat(1));
  v128.store(mapBounds + number * 16, i32x4(1 << 20, 1 << 20, -1, -1));
}

/** Draws a projected piece's faces that are turned from the sun, or all of them. */
export function castPiece(number: i32, map: i32, side: i32, first: i32, count: i32, bothSides: bool): void {
  const window = v128.shuffle<f32>(all(0), all(<f32>(side - 1)), 0, 1, 4, 5);
  let low = v128.load(mapBounds + number * 16);
  let high = low;
  for (let index = indices + first * 4, end = index + count * 4; index < end; index += 12) {
    const a = v128.load(cornerAt(index), SCREEN);
    const b = v128.load(cornerAt(index + 4), SCREEN);
    const c = v128.load(cornerAt(index + 8), SCREEN);
    const toB = sub(b, a);
    const toC = sub(c, a);
    const area = areaOf(toB, toC);
    if (!(area < -1e-6 || (bothSides && area > 1e-6))) continue;
    const span = inline.always(samplesBetween(least(a, b, c), most(a, b, c), window));
    if (!inline.always(holdsSamples(span))) continue;
    const box = rounded(span);
    low = i32x4.min_s(low, box);
    high = i32x4.max_s(high, box);
    const perArea = all(1 / area);
    const acrossB = mul(allY(toC), perArea);
    const downB = f32x4.neg(mul(allX(toC), perArea));
    const acrossC = f32x4.neg(mul(allY(toB), perArea));
    const downC = mul(allX(toB), perArea);
    const left = i32x4.extract_lane(box, 0) & ~3;
    const right = i32x4.extract_lane(box, 2);
    const firstXs = add(all(<f32>left), f32x4(0, 1, 2, 3));
    let y = allY(span);
    for (let row = i32x4.extract_lane(box, 1); row <= i32x4.extract_lane(box, 3); row++) {
      const rowB = add(mul(downB, sub(y, allY(a))), all(OVERLAP));
      const rowC = add(mul(downC, sub(y, allY(a))), all(OVERLAP));
      let xs = firstXs;
      for (let at = map + (row * side + left) * 4, last = map + (row * side + right) * 4; at <= last; at += 16) {
        const x = sub(xs, allX(a));
        const ofB = add(mul(acrossB, x), rowB);
        const ofC = add(mul(acrossC, x), rowC);
        const outside = i32x4.shr_s(v128.or(v128.or(ofB, ofC), sub(sub(all(1 + 3 * OVERLAP), ofB), ofC)), 31);
        const depth = add(allZ(a), add(mul(ofB, allZ(toB)), mul(ofC, allZ(toC))));
        // Outside, every bit is set, which is no number, and so never the less.
        v128.store(at, f32x4.pmin(v128.load(at), v128.or(depth, outside)));
        xs = add(xs, all(4));
      }
      y = add(y, all(1));
    }
  }
  v128.store(mapBounds + number * 16, v128.shuffle<i32>(low, high, 0, 1, 6, 7));
}
