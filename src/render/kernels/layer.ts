// Draws far people into a layer that has four samples for each pixel. A triangle is shaded once for a pixel.
//
// | A pixel's bytes | Hold for each sample |
// |---|---|
// | 0 to 15 | Depth as a float, whose last 7 bits are how light wraps (2) and how far the surface faces up (5) |
// | 16 to 31 | The roots of the albedo, and of how far it faces the sun, counted from `LEAST_FACING` |
import {
  add,
  all,
  allW,
  allX,
  allY,
  allZ,
  holdsSamples,
  loadBytes,
  mul,
  OVERLAP,
  rounded,
  samplesBetween,
  sub,
  toBytes,
} from "./lanes";
import { colours, indices, NORMAL, PLACE, SCREEN, SPARE, uvs, WORK_BYTES, weave, work } from "./skin";
import { halvedPicture, halvingsFor, lookUp } from "./texture";
import { AREA, BYTES_AT_ONCE, CORNER_A, CORNER_B, CORNER_C, LISTED, listTriangles, TRIANGLE_BYTES } from "./triangles";

export const PIXEL_BYTES: i32 = 32;
export const LOW_BITS: i32 = 127;
const LEAST_FACING: f32 = -0.3;

/** What a texel's colour means. */
const GREY_FACTOR = 1;
const ROOTS = 2;
const LETTERING = 3;

/** For each set of samples, each one's share of their middle. */
const MIDDLES: i32 = <i32>memory.data(16 * 16, 16);
for (let set = 1; set < 16; set++)
  for (let sample = 0; sample < 4; sample++)
    store<f32>(MIDDLES + set * 16 + sample * 4, <f32>((set >> sample) & 1) / <f32>popcnt<i32>(set));

/** Where the picture's first pixel would be. */
let corner: i32 = 0;
let rowBytes: i32 = 0;
let window = f32x4(0, 0, 0, 0);
let toSun = f32x4(0, 0, 0, 0);
let thresholds = f32x4(0, 0, 0, 0);
let picture: i32 = 0;
let side = 0;
let meaning = 0;
let cutout = false;
let trimmed = false;
let trim = f32x4(0, 0, 0, 0);
let pattern: i32 = 0;
let patternSide = 0;
let factors = f32x4(1, 1, 1, 1);
let bytes = f32x4(0, 0, 0, 0);
let weaveScale: f32 = 0;

/** The layer holds those pixels of the picture. Nothing that is drawn depends on which they are. */
export function layerWindow(layer: i32, left: i32, top: i32, width: i32, height: i32): void {
  rowBytes = width * PIXEL_BYTES;
  corner = layer - top * rowBytes - left * PIXEL_BYTES;
  window = f32x4.convert_i32x4_s(i32x4(2 * left, 2 * top, 2 * (left + width) - 1, 2 * (top + height) - 1));
}

/** The way to the sun, and the alpha past which a cut-out covers each sample. */
export function setLight(x: f32, y: f32, z: f32, a: f32, b: f32, c: f32, d: f32, weaveSteps: f32): void {
  toSun = f32x4(x, y, z, 0);
  thresholds = f32x4(a, b, c, d);
  weaveScale = 1 / weaveSteps;
}

/** Reads a material as `FarLayer` writes it: six integers, and from the ninth word on three vectors. */
export function setMaterial(at: i32): void {
  picture = load<u32>(at);
  side = load<i32>(at, 4);
  meaning = load<i32>(at, 8);
  cutout = load<i32>(at, 12) !== 0;
  pattern = load<u32>(at, 16);
  patternSide = load<i32>(at, 20);
  trimmed = patternSide !== 0;
  trim = v128.load(at, 32);
  factors = v128.load(at, 48);
  bytes = v128.load(at, 64);
}

/** Whether any sample that the projected vertices span is further off than the nearest of them. */
function mayShow(first: i32, count: i32, nearer: f32): bool {
  let low = v128.load(work + first * WORK_BYTES, SCREEN);
  let high = low;
  for (let at = work + first * WORK_BYTES, end = at + count * WORK_BYTES; at < end; at += WORK_BYTES) {
    low = f32x4.pmin(low, v128.load(at, SCREEN));
    high = f32x4.pmax(high, v128.load(at, SCREEN));
  }
  const span = samplesBetween(low, high, window);
  if (!holdsSamples(span)) return false;
  const box = i32x4.shr_s(rounded(span), 1);
  const nearest = sub(mul(allZ(low), all(0.999)), all(nearer));
  for (let row = i32x4.extract_lane(box, 1); row <= i32x4.extract_lane(box, 3); row++) {
    const line = corner + row * rowBytes;
    const last = line + i32x4.extract_lane(box, 2) * PIXEL_BYTES;
    let shows = i32x4.splat(0);
    for (let at = line + i32x4.extract_lane(box, 0) * PIXEL_BYTES; at <= last; at += PIXEL_BYTES)
      shows = v128.or(shows, i32x4.lt_s(nearest, v128.load(at)));
    if (v128.any_true(shows)) return true;
  }
  return false;
}

/** Turns `PLACE` into albedo and facing, `SPARE` into UV and weave, and the last lane of `SCREEN` into how far up. */
function shadeVertices(first: i32, count: i32, behind: f32): void {
  for (let vertex = first; vertex < first + count; vertex++) {
    const at = work + vertex * WORK_BYTES;
    const normal = v128.load(at, NORMAL);
    const squares = mul(normal, normal);
    const sunward = mul(normal, toSun);
    const perLength = f32x4.div(all(1), f32x4.sqrt(add(add(squares, allY(squares)), add(allZ(squares), all(1e-12)))));
    const facing = allX(mul(add(add(sunward, allY(sunward)), allZ(sunward)), perLength));
    const share = f32x4.pmax(mul(sub(facing, all(LEAST_FACING)), all(1 / (1 - LEAST_FACING))), all(0));
    const roots = mul(add(mul(loadBytes(colours + vertex * 4), factors), bytes), all(<f32>1 / 255));
    v128.store(at, v128.shuffle<f32>(mul(roots, roots), share, 0, 1, 2, 4), PLACE);
    const depth = load<f32>(at, SCREEN + 8);
    store<f32>(at, depth + behind * (0.0012 + 0.00012 * depth), SCREEN + 8);
    store<f32>(at, 15.5 + 15.5 * f32x4.extract_lane(mul(allY(normal), perLength), 0), SCREEN + 12);
    if (picture === 0) continue;
    const uv = i32x4.extend_low_i16x8_u(v128.load32_zero(uvs + vertex * 4));
    const woven = i32x4.extend_low_i16x8_s(v128.load32_zero(weave + vertex * 4));
    const scales = v128.shuffle<f32>(all(<f32>1 / 65535), all(weaveScale), 0, 1, 4, 5);
    v128.store(at, mul(f32x4.convert_i32x4_s(v128.shuffle<i32>(uv, woven, 0, 1, 4, 5)), scales), SPARE);
  }
}

let texelsAt: i32 = 0;
let texelsSide = 0;
let tileAt: i32 = 0;
let tileSide = 0;
let letterSlope: f32 = 0;
let coverage = f32x4(0, 0, 0, 0);

/** Picks the sizes of picture for a triangle, from how its UV and weave change from one sample to the next. */
function choosePictures(atA: i32, atB: i32, atC: i32, area: f32): void {
  const perArea = all(1 / area);
  const toB = mul(sub(v128.load(atB, SCREEN), v128.load(atA, SCREEN)), perArea);
  const toC = mul(sub(v128.load(atC, SCREEN), v128.load(atA, SCREEN)), perArea);
  const uvB = sub(v128.load(atB, SPARE), v128.load(atA, SPARE));
  const uvC = sub(v128.load(atC, SPARE), v128.load(atA, SPARE));
  const across = sub(mul(uvB, allY(toC)), mul(uvC, allY(toB)));
  const down = sub(mul(uvC, allX(toB)), mul(uvB, allX(toC)));
  const x = mul(across, across);
  const y = mul(down, down);
  const spans = f32x4.pmax(add(x, v128.shuffle<f32>(x, x, 1, 0, 3, 2)), add(y, v128.shuffle<f32>(y, y, 1, 0, 3, 2)));
  const halvings = halvingsFor(<f32>(side * side) * 4 * f32x4.extract_lane(spans, 0), side);
  texelsAt = halvedPicture(picture, side, halvings);
  texelsSide = side >> halvings;
  // A glyph's distance runs from 0 to 1 over a twenty-fifth of its page.
  if (meaning === LETTERING) letterSlope = 1 / (50 * sqrt<f32>(f32x4.extract_lane(spans, 0)) + 1e-4);
  if (pattern === 0) return;
  const tileHalvings = halvingsFor(<f32>(patternSide * patternSide) * 4 * f32x4.extract_lane(spans, 2), patternSide);
  tileAt = halvedPicture(pattern, patternSide, tileHalvings);
  tileSide = patternSide >> tileHalvings;
}

/** The rules of `colourOf` in `shaders/materials.ts`. It leaves a cut-out's coverage in `coverage`. */
function textured(dye: v128, place: v128): v128 {
  const texel = mul(inline.always(lookUp(texelsAt, texelsSide, place)), all(<f32>1 / 255));
  coverage = allW(texel);
  if (meaning === LETTERING) {
    coverage = add(mul(sub(coverage, allX(trim)), all(letterSlope)), all(0.5));
    return dye;
  }
  const factor = meaning === ROOTS ? mul(texel, texel) : mul(meaning === GREY_FACTOR ? allX(texel) : texel, all(1.992));
  let mixed = dye;
  if (trimmed) {
    let share = coverage;
    if (pattern !== 0) {
      const woven = v128.shuffle<f32>(place, place, 2, 3, 2, 3);
      const tile = inline.always(lookUp(tileAt, tileSide, sub(woven, f32x4.floor(woven))));
      share = f32x4.pmax(share, mul(allX(tile), all(<f32>1 / 255)));
    }
    mixed = add(dye, mul(sub(trim, dye), share));
    coverage = all(1);
  }
  return v128.shuffle<f32>(mul(factor, mixed), dye, 0, 1, 2, 7);
}

function between(a: i32, b: i32, c: i32, ofB: v128, ofC: v128): v128 {
  const first = v128.load(a);
  return add(first, add(mul(sub(v128.load(b), first), ofB), mul(sub(v128.load(c), first), ofC)));
}

/** A pixel that a triangle may win: each sample's shares of B and C and its depth, and then where pixel and triangle are. */
const OF_C: i32 = 16;
const DEPTH: i32 = 32;
const PIXEL: i32 = 48;
const TRIANGLE: i32 = 52;
const FRAGMENT_BYTES: i32 = 64;
const MOST_FRAGMENTS: i32 = 128;
const FRAGMENTS: i32 = <i32>memory.data(MOST_FRAGMENTS * FRAGMENT_BYTES, 16);

/** Shades the fragments up to `end`, in the samples where they are still the nearest. */
function shadeFragments(end: i32, wrap: i32): void {
  const hasPicture = picture !== 0;
  let chosenFor = 0;
  for (let fragment = FRAGMENTS; fragment < end; fragment += FRAGMENT_BYTES) {
    const at = load<i32>(fragment, PIXEL);
    const depth = v128.load(fragment, DEPTH);
    const held = v128.load(at);
    let won = i32x4.lt_s(depth, held);
    const triangle = load<i32>(fragment, TRIANGLE);
    const atA = load<i32>(triangle, CORNER_A);
    const atB = load<i32>(triangle, CORNER_B);
    const atC = load<i32>(triangle, CORNER_C);
    const shares = v128.load(MIDDLES + i32x4.bitmask(won) * 16);
    const sharesB = mul(v128.load(fragment), shares);
    const sharesC = mul(v128.load(fragment, OF_C), shares);
    const pairs = add(v128.shuffle<f32>(sharesB, sharesC, 0, 4, 1, 5), v128.shuffle<f32>(sharesB, sharesC, 2, 6, 3, 7));
    const middle = add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
    const middleB = allX(middle);
    const middleC = allY(middle);
    let shade = inline.always(between(atA + PLACE, atB + PLACE, atC + PLACE, middleB, middleC));
    if (hasPicture) {
      if (triangle !== chosenFor) inline.always(choosePictures(atA, atB, atC, load<f32>(triangle, AREA)));
      chosenFor = triangle;
      const place = inline.always(between(atA + SPARE, atB + SPARE, atC + SPARE, middleB, middleC));
      shade = inline.always(textured(shade, place));
      if (cutout) won = v128.and(won, f32x4.gt(coverage, thresholds));
    }
    const word = allX(toBytes(rounded(mul(f32x4.sqrt(f32x4.abs(shade)), all(255)))));
    const up = rounded(allW(inline.always(between(atA + SCREEN, atB + SCREEN, atC + SCREEN, middleB, middleC))));
    const low = v128.or(v128.and(up, i32x4.splat(31)), i32x4.splat(wrap << 5));
    v128.store(at, v128.bitselect(v128.or(v128.andnot(depth, i32x4.splat(LOW_BITS)), low), held, won));
    v128.store(at, v128.bitselect(word, v128.load(at, 16), won), 16);
  }
}

/** Draws the listed triangles. As in `listTriangles`, a pixel is kept, and a row is ended, with no branch. */
function drawTriangles(end: i32, wrap: i32, samples: i32): void {
  const barred = i32x4.eq(v128.and(i32x4.splat(samples), i32x4(1, 2, 4, 8)), i32x4.splat(0));
  const origin = corner;
  const step = rowBytes;
  let to = FRAGMENTS;
  for (let triangle = LISTED; triangle < end; triangle += TRIANGLE_BYTES) {
    const a = v128.load(load<i32>(triangle, CORNER_A), SCREEN);
    const toB = sub(v128.load(load<i32>(triangle, CORNER_B), SCREEN), a);
    const toC = sub(v128.load(load<i32>(triangle, CORNER_C), SCREEN), a);
    const box = i32x4.shr_s(v128.load(triangle), 1);
    const perArea = all(1 / load<f32>(triangle, AREA));
    const acrossB = mul(allY(toC), perArea);
    const downB = f32x4.neg(mul(allX(toC), perArea));
    const acrossC = f32x4.neg(mul(allY(toB), perArea));
    const downC = mul(allX(toB), perArea);
    const firsts = f32x4.convert_i32x4_s(i32x4.shl(box, 1));
    const firstXs = add(allX(firsts), f32x4(0, 1, 0, 1));
    let xs = firstXs;
    let ys = add(allY(firsts), f32x4(0, 0, 1, 1));
    const wide = (i32x4.extract_lane(box, 2) - i32x4.extract_lane(box, 0)) * PIXEL_BYTES;
    let at = origin + i32x4.extract_lane(box, 1) * step + i32x4.extract_lane(box, 0) * PIXEL_BYTES;
    let rowEnd = at + wide;
    const last = origin + i32x4.extract_lane(box, 3) * step + i32x4.extract_lane(box, 2) * PIXEL_BYTES;
    do {
      const x = sub(xs, allX(a));
      const y = sub(ys, allY(a));
      const ofB = add(mul(acrossB, x), add(mul(downB, y), all(OVERLAP)));
      const ofC = add(mul(acrossC, x), add(mul(downC, y), all(OVERLAP)));
      const outside = v128.or(v128.or(ofB, ofC), v128.or(sub(sub(all(1 + 3 * OVERLAP), ofB), ofC), barred));
      const own = v128.or(add(allZ(a), add(mul(ofB, allZ(toB)), mul(ofC, allZ(toC)))), i32x4.splat(LOW_BITS));
      const depth = v128.bitselect(i32x4.splat(i32.MAX_VALUE), own, i32x4.shr_s(outside, 31));
      v128.store(to, ofB);
      v128.store(to, ofC, OF_C);
      v128.store(to, depth, DEPTH);
      store<i32>(to, at, PIXEL);
      store<i32>(to, triangle, TRIANGLE);
      to += FRAGMENT_BYTES * <i32>v128.any_true(i32x4.lt_s(depth, v128.load(at)));
      if (to === FRAGMENTS + MOST_FRAGMENTS * FRAGMENT_BYTES) {
        shadeFragments(to, wrap);
        to = FRAGMENTS;
      }
      const ends = -(<i32>(at === rowEnd));
      at += PIXEL_BYTES + (ends & (step - wide - PIXEL_BYTES));
      rowEnd += ends & step;
      xs = v128.bitselect(firstXs, add(xs, all(2)), i32x4.splat(ends));
      ys = add(ys, v128.and(all(2), i32x4.splat(ends)));
    } while (at <= last);
  }
  shadeFragments(to, wrap);
}

/**
 * Draws a skinned and projected piece in a set of each pixel's samples, unless all of it is hidden already.
 * `behind` is 1 for skin and -1 for a decal, as in `LAYERING`.
 */
export function drawPiece(
  firstVertex: i32,
  vertices: i32,
  firstIndex: i32,
  count: i32,
  twoSided: bool,
  behind: f32,
  wrap: i32,
  samples: i32,
): void {
  if (!mayShow(firstVertex, vertices, 0.002)) return;
  shadeVertices(firstVertex, vertices, behind);
  for (let index = indices + firstIndex * 4, end = index + count * 4; index < end; index += BYTES_AT_ONCE)
    drawTriangles(listTriangles(index, min(end, index + BYTES_AT_ONCE), twoSided, window), wrap, samples);
}
