// Drops the triangles that cannot show: those that are behind others at every sample, or that fall between samples.
// A triangle is tested a little larger and nearer than it is, and hides others as if smaller and further off, so what
// WebGL then draws is the same to the byte.
import { add, all, allX, allY, areaOf, holdsSamples, least, most, mul, rounded, samplesBetween, sub } from "./lanes";
import { cornerAt, SCREEN } from "./skin";

/** Where the depths of the picture's first two by two samples would be. */
let corner: i32 = 0;
let rowBytes: i32 = 0;
let window = f32x4(0, 0, 0, 0);
let slack: f32 = 0;
let near: f32 = 0;

/** The sieve covers those squares of two by two samples. `samples` is how far WebGL may put an edge from where we do. */
export function clearSieve(at: i32, left: i32, top: i32, width: i32, height: i32, samples: f32, nearMetres: f32): void {
  rowBytes = width * 16;
  corner = at - top * rowBytes - left * 16;
  window = f32x4.convert_i32x4_s(i32x4(2 * left, 2 * top, 2 * (left + width) - 1, 2 * (top + height) - 1));
  slack = samples;
  near = nearMetres;
  for (let to = at; to < at + height * rowBytes; to += 16) v128.store(to, f32x4.splat(f32.MAX_VALUE));
}

function shows(a: v128, b: v128, c: v128, hides: bool): bool {
  const low = least(a, b, c);
  const high = most(a, b, c);
  const nearest = f32x4.extract_lane(low, 2);
  const furthest = f32x4.extract_lane(high, 2);
  if (nearest < 1.1 * near) return furthest > 0.9 * near;
  const span = inline.always(samplesBetween(sub(low, all(slack)), add(high, all(slack)), window));
  if (!inline.always(holdsSamples(span))) return false;
  const box = i32x4.shr_s(rounded(span), 1);
  const toB = sub(b, a);
  const toC = sub(c, a);
  const area = areaOf(toB, toC);
  const sign = all(area < 0 ? -1 : 1);
  const acrossB = mul(allY(toC), sign);
  const downB = f32x4.neg(mul(allX(toC), sign));
  const acrossC = f32x4.neg(mul(allY(toB), sign));
  const downC = mul(allX(toB), sign);
  const slackB = mul(add(f32x4.abs(acrossB), f32x4.abs(downB)), all(slack));
  const slackC = mul(add(f32x4.abs(acrossC), f32x4.abs(downC)), all(slack));
  const slackA = add(slackB, slackC);
  const front = all(nearest);
  // Skin and decals are shifted along the line of sight, and the depth buffer's steps grow with the distance squared.
  const back = all(hides ? 0.004 + furthest * (1.0005 + (3e-7 * furthest) / near) : f32.MAX_VALUE);
  const firsts = f32x4.convert_i32x4_s(i32x4.shl(box, 1));
  const firstXs = add(allX(firsts), f32x4(0, 1, 0, 1));
  let ys = add(allY(firsts), f32x4(0, 0, 1, 1));
  let seen = i32x4.splat(0);
  const wide = (i32x4.extract_lane(box, 2) - i32x4.extract_lane(box, 0)) * 16;
  let line = corner + i32x4.extract_lane(box, 1) * rowBytes + i32x4.extract_lane(box, 0) * 16;
  for (let rows = i32x4.extract_lane(box, 3) - i32x4.extract_lane(box, 1); rows >= 0; rows--, line += rowBytes) {
    const rowB = mul(downB, sub(ys, allY(a)));
    const rowC = mul(downC, sub(ys, allY(a)));
    ys = add(ys, all(2));
    let xs = firstXs;
    for (let at = line; at <= line + wide; at += 16) {
      const x = sub(xs, allX(a));
      xs = add(xs, all(2));
      const ofB = add(mul(acrossB, x), rowB);
      const ofC = add(mul(acrossC, x), rowC);
      const ofA = sub(sub(all(abs<f32>(area)), ofB), ofC);
      const held = v128.load(at);
      const missed = v128.or(v128.or(add(ofB, slackB), add(ofC, slackC)), add(ofA, slackA));
      seen = v128.or(seen, v128.andnot(f32x4.lt(front, held), missed));
      const unsure = v128.or(v128.or(sub(ofB, slackB), sub(ofC, slackC)), sub(ofA, slackA));
      v128.store(at, f32x4.pmin(held, v128.or(back, i32x4.shr_s(unsure, 31))));
    }
  }
  return i32x4.bitmask(seen) !== 0;
}

/** Keeps those of a list of projected triangles that may show, and returns how many indices are left. */
export function sift(list: i32, count: i32, hides: bool): i32 {
  let to = list;
  for (let index = list; index < list + count * 4; index += 12) {
    const a = v128.load(cornerAt(index), SCREEN);
    const b = v128.load(cornerAt(index + 4), SCREEN);
    const c = v128.load(cornerAt(index + 8), SCREEN);
    if (!inline.always(shows(a, b, c, hides))) continue;
    store<u64>(to, load<u64>(index));
    store<u32>(to, load<u32>(index, 8), 8);
    to += 12;
  }
  return <i32>((to - list) >> 2);
}
