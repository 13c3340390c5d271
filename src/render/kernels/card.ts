// Draws a skinned mesh into a card's cell, turned by `projection`, with its origin in the middle.
import { add, all, allX, allY, allZ, areaOf, least, most, mul, rounded, samplesBetween, sub, toBytes } from "./lanes";
import { colours, cornerAt, indices, NORMAL, PLACE, projection, SCREEN, WORK_BYTES, work } from "./skin";

const SIDE = 32;

function turned(v: v128): v128 {
  const across = add(mul(v128.load(projection), allX(v)), mul(v128.load(projection, 16), allY(v)));
  return add(across, mul(v128.load(projection, 32), allZ(v)));
}

/** Returns the bytes of the left, top, right and bottom of what it drew. A vertex's red is its zone. */
export function bakeCard(out: i32, vertices: i32, count: i32, metres: f32): i32 {
  const scale = mul(f32x4(32, -32, 255, 0), all(1 / metres));
  for (let at = work; at < work + vertices * WORK_BYTES; at += WORK_BYTES) {
    v128.store(at, add(mul(turned(v128.load(at, PLACE)), scale), f32x4(15.5, 15.5, 127.5, 0)), SCREEN);
    v128.store(at, turned(v128.load(at, NORMAL)), NORMAL);
  }
  memory.fill(out, 0, 4 * SIDE * SIDE);
  let low = i32x4.splat(SIDE);
  let high = i32x4.splat(0);
  for (let index = indices; index < indices + count * 4; index += 12) {
    const a = v128.load(cornerAt(index), SCREEN);
    const toB = sub(v128.load(cornerAt(index + 4), SCREEN), a);
    const toC = sub(v128.load(cornerAt(index + 8), SCREEN), a);
    const area = areaOf(toB, toC);
    if (area > -1e-6) continue;
    const box = rounded(
      samplesBetween(least(a, add(a, toB), add(a, toC)), most(a, add(a, toB), add(a, toC)), f32x4(0, 0, 31, 31)),
    );
    for (let y = i32x4.extract_lane(box, 1); y <= i32x4.extract_lane(box, 3); y++)
      for (let x = i32x4.extract_lane(box, 0); x <= i32x4.extract_lane(box, 2); x++) {
        const texel = i32x4(x, y, x, y);
        const from = sub(f32x4.convert_i32x4_s(texel), a);
        const ofB = areaOf(from, toC) / area;
        const ofC = areaOf(toB, from) / area;
        const ofA: f32 = 1 - ofB - ofC;
        const depth = add(a, add(mul(toB, all(ofB)), mul(toC, all(ofC))));
        const to = out + 4 * (y * SIDE + x);
        if (min(ofA, min(ofB, ofC)) < -1e-4 || f32x4.extract_lane(depth, 2) < <f32>load<u8>(to, 3)) continue;
        const normal = add(
          mul(v128.load(cornerAt(index), NORMAL), all(ofA)),
          add(
            mul(v128.load(cornerAt(index + 4), NORMAL), all(ofB)),
            mul(v128.load(cornerAt(index + 8), NORMAL), all(ofC)),
          ),
        );
        const squares = mul(normal, normal);
        const unit = f32x4.div(
          normal,
          f32x4.sqrt(add(add(allX(squares), allY(squares)), add(allZ(squares), all(1e-9)))),
        );
        v128.store32_lane(
          to,
          toBytes(rounded(v128.shuffle<f32>(add(mul(unit, all(127)), all(127.5)), depth, 0, 0, 1, 6))),
          0,
        );
        const nearest = ofA >= max(ofB, ofC) ? 0 : ofB >= ofC ? 4 : 8;
        store<u8>(to, load<u8>(colours + 4 * load<i32>(index + nearest)));
        low = i32x4.min_s(low, texel);
        high = i32x4.max_s(high, i32x4.add(texel, i32x4.splat(1)));
      }
  }
  return i32x4.extract_lane(toBytes(v128.shuffle<i32>(i32x4.min_s(low, high), high, 0, 1, 6, 7)), 0);
}
