// Draws far people into a layer that has four samples for each pixel. A triangle's colour and normal are found
// once for a pixel. The normal's X and Y are those of its stereographic projection, about the line of sight.
//
// | A pixel's bytes | Hold for each sample |
// |---|---|
// | 0 to 15 | Depth as a float, whose last 8 bits are the finish (3) and the normal's Y (5) |
// | 16 to 31 | The square roots of the albedo, and of the normal's X, taken from 0 to 1 |
import {
  add,
  cross,
  EDGE_EPSILON,
  hasSamples,
  loadBytes,
  mul,
  roundToInt,
  sampleBounds,
  splat,
  splatW,
  splatX,
  splatY,
  splatZ,
  sub,
  toBytes,
} from "./simd";
import { colours, indices, NORMAL, POSITION, SCRATCH, SCREEN, uvs, WORK_BYTES, weave, work } from "./skin";
import { mipAddress, mipLevelFor, sampleBilinear } from "./texture";
import {
  AREA,
  BYTES_AT_ONCE,
  listTriangles,
  TRIANGLE_BYTES,
  TRIANGLE_LIST,
  VERTEX_A,
  VERTEX_B,
  VERTEX_C,
} from "./triangles";

export const PIXEL_BYTES: i32 = 32;
export const LOW_BITS: i32 = 255;
export const NORMAL_Y_BITS: i32 = 31;
/** A smooth normal may face a little away from the eye, so its projection is kept out to this radius. */
const WIDEST_NORMAL: f32 = 1.25;

/** Indices into `TEXEL_ENCODINGS`, of `character/materials.ts`. */
const GREY_FACTOR = 1;
const GAMMA_COLOUR = 2;
const LETTERING = 3;

/** For each sample mask, the weights that give the centroid of its samples. */
const CENTROID_WEIGHTS: i32 = <i32>memory.data(16 * 16, 16);
for (let set = 1; set < 16; set++)
  for (let sample = 0; sample < 4; sample++)
    store<f32>(CENTROID_WEIGHTS + set * 16 + sample * 4, <f32>((set >> sample) & 1) / <f32>popcnt<i32>(set));

/** Where the picture's first pixel would be. */
let layerOrigin: i32 = 0;
let rowBytes: i32 = 0;
let window = f32x4(0, 0, 0, 0);
let cameraRight = f32x4(0, 0, 0, 0);
let thresholds = f32x4(0, 0, 0, 0);
let texture: i32 = 0;
let side = 0;
let texelMode = 0;
let cutout = false;
let trimmed = false;
let trim = f32x4(0, 0, 0, 0);
let pattern: i32 = 0;
let patternSide = 0;
let factors = f32x4(1, 1, 1, 1);
let bytes = f32x4(0, 0, 0, 0);
let weaveScale: f32 = 0;

/** The layer holds those pixels of the picture. Nothing that is drawn depends on which they are. */
export function setLayerWindow(layer: i32, left: i32, top: i32, width: i32, height: i32): void {
  rowBytes = width * PIXEL_BYTES;
  layerOrigin = layer - top * rowBytes - left * PIXEL_BYTES;
  window = f32x4.convert_i32x4_s(i32x4(2 * left, 2 * top, 2 * (left + width) - 1, 2 * (top + height) - 1));
}

/** Sets the camera's right, each sample's alpha threshold, and the scale of weave coordinates. */
export function setSampling(x: f32, y: f32, z: f32, a: f32, b: f32, c: f32, d: f32, weaveSteps: f32): void {
  cameraRight = f32x4(x, y, z, 0);
  thresholds = f32x4(a, b, c, d);
  weaveScale = 1 / weaveSteps;
}

/** Reads a material as `FarRasteriser` writes it: six integers, and from the ninth word on three vectors. */
export function setMaterial(at: i32): void {
  texture = load<u32>(at);
  side = load<i32>(at, 4);
  texelMode = load<i32>(at, 8);
  cutout = load<i32>(at, 12) !== 0;
  pattern = load<u32>(at, 16);
  patternSide = load<i32>(at, 20);
  trimmed = patternSide !== 0;
  trim = v128.load(at, 32);
  factors = v128.load(at, 48);
  bytes = v128.load(at, 64);
}

/** Whether any sample that the projected vertices span is further off than the nearest of them. */
function mayBeVisible(first: i32, count: i32, nearer: f32): bool {
  let low = v128.load(work + first * WORK_BYTES, SCREEN);
  let high = low;
  for (let at = work + first * WORK_BYTES, end = at + count * WORK_BYTES; at < end; at += WORK_BYTES) {
    low = f32x4.pmin(low, v128.load(at, SCREEN));
    high = f32x4.pmax(high, v128.load(at, SCREEN));
  }
  const span = sampleBounds(low, high, window);
  if (!hasSamples(span)) return false;
  const box = i32x4.shr_s(roundToInt(span), 1);
  const nearest = sub(mul(splatZ(low), splat(0.999)), splat(nearer));
  for (let row = i32x4.extract_lane(box, 1); row <= i32x4.extract_lane(box, 3); row++) {
    const line = layerOrigin + row * rowBytes;
    const last = line + i32x4.extract_lane(box, 2) * PIXEL_BYTES;
    let visible = i32x4.splat(0);
    for (let at = line + i32x4.extract_lane(box, 0) * PIXEL_BYTES; at <= last; at += PIXEL_BYTES)
      visible = v128.or(visible, i32x4.lt_s(nearest, v128.load(at)));
    if (v128.any_true(visible)) return true;
  }
  return false;
}

/** The sum of the first three lanes of each of four vectors. */
function sumsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  const first = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const second = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const zs = v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
  return add(add(v128.shuffle<f32>(first, second, 0, 1, 4, 5), v128.shuffle<f32>(first, second, 2, 3, 6, 7)), zs);
}

/** The unit normal of a vertex at that position, along the axes that `decodeFarFragment` has: across, up and away. */
function turnNormal(normal: v128, position: v128): v128 {
  const up = cross(cameraRight, position);
  const across = cross(position, up);
  const along = inline.always(sumsOf(mul(normal, across), mul(normal, up), mul(normal, position), splat(0)));
  const squares = inline.always(sumsOf(mul(across, across), mul(up, up), mul(position, position), mul(normal, normal)));
  return f32x4.div(along, f32x4.sqrt(add(mul(squares, splatW(squares)), splat(1e-12))));
}

/** The X and Y, from 0 to 1, of the stereographic projection of a turned normal of any length. */
function projectNormal(normal: v128): v128 {
  const squares = mul(normal, normal);
  const length = f32x4.sqrt(add(add(splatX(squares), splatY(squares)), add(splatZ(squares), splat(1e-6))));
  const projected = f32x4.div(mul(normal, splat(0.5 / WIDEST_NORMAL)), sub(length, splatZ(normal)));
  return f32x4.pmin(f32x4.pmax(add(projected, splat(0.5)), splat(0)), splat(1));
}

/** Replaces `POSITION` with albedo, `NORMAL` with the turned normal, and `SCRATCH` with UV and weave. */
function shadeVertices(first: i32, count: i32, depthBias: f32): void {
  for (let vertex = first; vertex < first + count; vertex++) {
    const at = work + vertex * WORK_BYTES;
    v128.store(at, inline.always(turnNormal(v128.load(at, NORMAL), v128.load(at, POSITION))), NORMAL);
    const encoded = mul(add(mul(loadBytes(colours + vertex * 4), factors), bytes), splat(<f32>1 / 255));
    v128.store(at, mul(encoded, encoded), POSITION);
    const depth = load<f32>(at, SCREEN + 8);
    store<f32>(at, depth + depthBias * (0.0012 + 0.00012 * depth), SCREEN + 8);
    if (texture === 0) continue;
    const uv = i32x4.extend_low_i16x8_u(v128.load32_zero(uvs + vertex * 4));
    const woven = i32x4.extend_low_i16x8_s(v128.load32_zero(weave + vertex * 4));
    const scales = v128.shuffle<f32>(splat(<f32>1 / 65535), splat(weaveScale), 0, 1, 4, 5);
    v128.store(at, mul(f32x4.convert_i32x4_s(v128.shuffle<i32>(uv, woven, 0, 1, 4, 5)), scales), SCRATCH);
  }
}

let texelsAt: i32 = 0;
let texelsSide = 0;
let tileAt: i32 = 0;
let tileSide = 0;
let letterSlope: f32 = 0;
let coverage = f32x4(0, 0, 0, 0);

/** Chooses a triangle's mip levels, from how its UV and weave change from one sample to the next. */
function chooseMipLevels(atA: i32, atB: i32, atC: i32, area: f32): void {
  const inverseArea = splat(1 / area);
  const edgeB = mul(sub(v128.load(atB, SCREEN), v128.load(atA, SCREEN)), inverseArea);
  const edgeC = mul(sub(v128.load(atC, SCREEN), v128.load(atA, SCREEN)), inverseArea);
  const uvB = sub(v128.load(atB, SCRATCH), v128.load(atA, SCRATCH));
  const uvC = sub(v128.load(atC, SCRATCH), v128.load(atA, SCRATCH));
  const across = sub(mul(uvB, splatY(edgeC)), mul(uvC, splatY(edgeB)));
  const down = sub(mul(uvC, splatX(edgeB)), mul(uvB, splatX(edgeC)));
  const x = mul(across, across);
  const y = mul(down, down);
  const spans = f32x4.pmax(add(x, v128.shuffle<f32>(x, x, 1, 0, 3, 2)), add(y, v128.shuffle<f32>(y, y, 1, 0, 3, 2)));
  const mipLevel = mipLevelFor(<f32>(side * side) * 4 * f32x4.extract_lane(spans, 0), side);
  texelsAt = mipAddress(texture, side, mipLevel);
  texelsSide = side >> mipLevel;
  // A glyph's distance runs from 0 to 1 over a twenty-fifth of its page.
  if (texelMode === LETTERING) letterSlope = 1 / (50 * sqrt<f32>(f32x4.extract_lane(spans, 0)) + 1e-4);
  if (pattern === 0) return;
  const tileMipLevel = mipLevelFor(<f32>(patternSide * patternSide) * 4 * f32x4.extract_lane(spans, 2), patternSide);
  tileAt = mipAddress(pattern, patternSide, tileMipLevel);
  tileSide = patternSide >> tileMipLevel;
}

/** Must match `decodeColour` in `page/shaders/materials.ts`. It leaves a cut-out's alpha in `coverage`. */
function applyTexture(dye: v128, position: v128): v128 {
  const texel = mul(inline.always(sampleBilinear(texelsAt, texelsSide, position)), splat(<f32>1 / 255));
  coverage = splatW(texel);
  if (texelMode === LETTERING) {
    coverage = add(mul(sub(coverage, splatX(trim)), splat(letterSlope)), splat(0.5));
    return dye;
  }
  const factor =
    texelMode === GAMMA_COLOUR
      ? mul(texel, texel)
      : mul(texelMode === GREY_FACTOR ? splatX(texel) : texel, splat(1.992));
  let mixed = dye;
  if (trimmed) {
    let share = coverage;
    if (pattern !== 0) {
      const woven = v128.shuffle<f32>(position, position, 2, 3, 2, 3);
      const tile = inline.always(sampleBilinear(tileAt, tileSide, sub(woven, f32x4.floor(woven))));
      share = f32x4.pmax(share, mul(splatX(tile), splat(<f32>1 / 255)));
    }
    mixed = add(dye, mul(sub(trim, dye), share));
    coverage = splat(1);
  }
  return mul(factor, mixed);
}

function interpolate(a: i32, b: i32, c: i32, weightB: v128, weightC: v128): v128 {
  const first = v128.load(a);
  return add(first, add(mul(sub(v128.load(b), first), weightB), mul(sub(v128.load(c), first), weightC)));
}

/**
 * A queued fragment holds each sample's barycentric weights of B and C and its depth, and then the addresses of its
 * pixel and its triangle.
 */
const WEIGHT_C: i32 = 16;
const DEPTH: i32 = 32;
const PIXEL: i32 = 48;
const TRIANGLE: i32 = 52;
const FRAGMENT_BYTES: i32 = 64;
const MAX_FRAGMENTS: i32 = 128;
const FRAGMENTS: i32 = <i32>memory.data(MAX_FRAGMENTS * FRAGMENT_BYTES, 16);

/** Shades the fragments up to `end`, in the samples where they are still the nearest. */
function shadeFragments(end: i32, finish: i32): void {
  const hasTexture = texture !== 0;
  let chosenFor = 0;
  for (let fragment = FRAGMENTS; fragment < end; fragment += FRAGMENT_BYTES) {
    const at = load<i32>(fragment, PIXEL);
    const depth = v128.load(fragment, DEPTH);
    const storedDepth = v128.load(at);
    let passed = i32x4.lt_s(depth, storedDepth);
    const triangle = load<i32>(fragment, TRIANGLE);
    const atA = load<i32>(triangle, VERTEX_A);
    const atB = load<i32>(triangle, VERTEX_B);
    const atC = load<i32>(triangle, VERTEX_C);
    const shares = v128.load(CENTROID_WEIGHTS + i32x4.bitmask(passed) * 16);
    const sharesB = mul(v128.load(fragment), shares);
    const sharesC = mul(v128.load(fragment, WEIGHT_C), shares);
    const pairs = add(v128.shuffle<f32>(sharesB, sharesC, 0, 4, 1, 5), v128.shuffle<f32>(sharesB, sharesC, 2, 6, 3, 7));
    const centroid = add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
    const centroidB = splatX(centroid);
    const centroidC = splatY(centroid);
    let shade = inline.always(interpolate(atA + POSITION, atB + POSITION, atC + POSITION, centroidB, centroidC));
    if (hasTexture) {
      if (triangle !== chosenFor) inline.always(chooseMipLevels(atA, atB, atC, load<f32>(triangle, AREA)));
      chosenFor = triangle;
      const position = inline.always(interpolate(atA + SCRATCH, atB + SCRATCH, atC + SCRATCH, centroidB, centroidC));
      shade = inline.always(applyTexture(shade, position));
      if (cutout) passed = v128.and(passed, f32x4.gt(coverage, thresholds));
    }
    const normal = inline.always(interpolate(atA + NORMAL, atB + NORMAL, atC + NORMAL, centroidB, centroidC));
    const projected = inline.always(projectNormal(normal));
    shade = v128.shuffle<f32>(shade, projected, 0, 1, 2, 4);
    const word = splatX(toBytes(roundToInt(mul(f32x4.sqrt(f32x4.abs(shade)), splat(255)))));
    const y = mul(splatY(projected), splat(<f32>NORMAL_Y_BITS));
    // Each sample rounds differently, so that their mean has two more bits.
    const up = roundToInt(add(y, f32x4(-0.375, 0.125, 0.375, -0.125)));
    const low = v128.or(v128.and(up, i32x4.splat(NORMAL_Y_BITS)), i32x4.splat(finish << 5));
    v128.store(at, v128.bitselect(v128.or(v128.andnot(depth, i32x4.splat(LOW_BITS)), low), storedDepth, passed));
    v128.store(at, v128.bitselect(word, v128.load(at, 16), passed), 16);
  }
}

/** Draws the listed triangles. As in `listTriangles`, fragments are queued and rows are ended without branches. */
function drawTriangles(end: i32, finish: i32, samples: i32): void {
  const maskedOut = i32x4.eq(v128.and(i32x4.splat(samples), i32x4(1, 2, 4, 8)), i32x4.splat(0));
  const origin = layerOrigin;
  const step = rowBytes;
  let to = FRAGMENTS;
  for (let triangle = TRIANGLE_LIST; triangle < end; triangle += TRIANGLE_BYTES) {
    const a = v128.load(load<i32>(triangle, VERTEX_A), SCREEN);
    const edgeB = sub(v128.load(load<i32>(triangle, VERTEX_B), SCREEN), a);
    const edgeC = sub(v128.load(load<i32>(triangle, VERTEX_C), SCREEN), a);
    const box = i32x4.shr_s(v128.load(triangle), 1);
    const inverseArea = splat(1 / load<f32>(triangle, AREA));
    const dBdx = mul(splatY(edgeC), inverseArea);
    const dBdy = f32x4.neg(mul(splatX(edgeC), inverseArea));
    const dCdx = f32x4.neg(mul(splatY(edgeB), inverseArea));
    const dCdy = mul(splatX(edgeB), inverseArea);
    const firsts = f32x4.convert_i32x4_s(i32x4.shl(box, 1));
    const firstXs = add(splatX(firsts), f32x4(0, 1, 0, 1));
    let xs = firstXs;
    let ys = add(splatY(firsts), f32x4(0, 0, 1, 1));
    const wide = (i32x4.extract_lane(box, 2) - i32x4.extract_lane(box, 0)) * PIXEL_BYTES;
    let at = origin + i32x4.extract_lane(box, 1) * step + i32x4.extract_lane(box, 0) * PIXEL_BYTES;
    let rowEnd = at + wide;
    const last = origin + i32x4.extract_lane(box, 3) * step + i32x4.extract_lane(box, 2) * PIXEL_BYTES;
    do {
      const x = sub(xs, splatX(a));
      const y = sub(ys, splatY(a));
      const weightB = add(mul(dBdx, x), add(mul(dBdy, y), splat(EDGE_EPSILON)));
      const weightC = add(mul(dCdx, x), add(mul(dCdy, y), splat(EDGE_EPSILON)));
      const outside = v128.or(
        v128.or(weightB, weightC),
        v128.or(sub(sub(splat(1 + 3 * EDGE_EPSILON), weightB), weightC), maskedOut),
      );
      const ownDepth = v128.or(
        add(splatZ(a), add(mul(weightB, splatZ(edgeB)), mul(weightC, splatZ(edgeC)))),
        i32x4.splat(LOW_BITS),
      );
      const depth = v128.bitselect(i32x4.splat(i32.MAX_VALUE), ownDepth, i32x4.shr_s(outside, 31));
      v128.store(to, weightB);
      v128.store(to, weightC, WEIGHT_C);
      v128.store(to, depth, DEPTH);
      store<i32>(to, at, PIXEL);
      store<i32>(to, triangle, TRIANGLE);
      to += FRAGMENT_BYTES * <i32>v128.any_true(i32x4.lt_s(depth, v128.load(at)));
      if (to === FRAGMENTS + MAX_FRAGMENTS * FRAGMENT_BYTES) {
        shadeFragments(to, finish);
        to = FRAGMENTS;
      }
      const ends = -(<i32>(at === rowEnd));
      at += PIXEL_BYTES + (ends & (step - wide - PIXEL_BYTES));
      rowEnd += ends & step;
      xs = v128.bitselect(firstXs, add(xs, splat(2)), i32x4.splat(ends));
      ys = add(ys, v128.and(splat(2), i32x4.splat(ends)));
    } while (at <= last);
  }
  shadeFragments(to, finish);
}

/**
 * Draws a skinned and projected piece in a set of each pixel's samples, unless all of it is hidden already.
 * `depthBias` is 1 for skin and -1 for a decal, as in `DEPTH_BIAS`.
 */
export function drawPiece(
  firstVertex: i32,
  vertices: i32,
  firstIndex: i32,
  count: i32,
  twoSided: bool,
  depthBias: f32,
  finish: i32,
  samples: i32,
): void {
  if (!mayBeVisible(firstVertex, vertices, 0.002)) return;
  shadeVertices(firstVertex, vertices, depthBias);
  for (let index = indices + firstIndex * 4, end = index + count * 4; index < end; index += BYTES_AT_ONCE)
    drawTriangles(listTriangles(index, min(end, index + BYTES_AT_ONCE), twoSided, window), finish, samples);
}
