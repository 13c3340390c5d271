// Writes skinned pieces in the form that WebGL draws, which `VERTEX_WORDS` in `page/skinning/skinner.ts` describes.
import { add, cross, loadBytes, mul, roundToInt, splat, splatW, sub, swizzleYzx, toBytes } from "./simd";
import { colours, indices, NORMAL, POSITION, SCRATCH, uvs, vertexAt, WORK_BYTES, weave, work } from "./skin";

/** Lists the triangles that face a homogeneous point, or all with `bothSides`, and returns how many indices that is. */
export function cullBackFaces(list: i32, first: i32, count: i32, bothSides: bool, x: f32, y: f32, z: f32, w: f32): i32 {
  const point = f32x4(x, y, z, w);
  let to = list;
  for (let index = indices + first * 4, end = index + count * 4; index < end; index += 12) {
    const a = v128.load(vertexAt(index), POSITION);
    const edgeB = sub(v128.load(vertexAt(index + 4), POSITION), a);
    const edgeC = sub(v128.load(vertexAt(index + 8), POSITION), a);
    const normal = cross(edgeB, edgeC);
    const products = mul(normal, sub(point, mul(a, splatW(point))));
    const towards = f32x4.extract_lane(add(products, add(swizzleYzx(products), swizzleYzx(swizzleYzx(products)))), 0);
    store<u64>(to, load<u64>(index));
    store<u32>(to, load<u32>(index, 8), 8);
    to += 12 * (<i32>bothSides | <i32>(towards > 0));
  }
  return <i32>((to - list) >> 2);
}

let params: i32 = 0;

/** Takes the address of the words that `writeParams` in `page/skinning/cpu-skinner.ts` fills for each piece. */
export function setPieceParams(at: i32): void {
  params = at;
}

/**
 * Writes the vertices that a list uses, each once, and turns the list into 16-bit indices of them, counted from
 * `base`. Returns how many vertices it wrote.
 */
export function writeVertices(out: i32, words: i32, list: i32, count: i32, base: i32, first: i32, vertices: i32): i32 {
  for (let vertex = first; vertex < first + vertices; vertex++) store<i32>(work + vertex * WORK_BYTES, -1, SCRATCH);
  let written = 0;
  for (let index = 0; index < count; index++) {
    const vertex = load<u32>(list + index * 4);
    const at = work + vertex * WORK_BYTES;
    if (load<i32>(at, SCRATCH) < 0) {
      const to = out + written * words * 4;
      store<i32>(at, written++, SCRATCH);
      v128.store(to, v128.load(at, POSITION));
      if (words > 3) inline.always(writeSurface(to, vertex, v128.load(at, NORMAL)));
    }
    store<u16>(list + index * 2, base + load<i32>(at, SCRATCH));
  }
  return written;
}

function writeSurface(to: i32, vertex: u32, normal: v128): void {
  const colour = add(mul(loadBytes(colours + vertex * 4), v128.load(params, 32)), v128.load(params, 48));
  const normalBytes = i32x4.extract_lane(toBytes(roundToInt(add(mul(normal, splat(127)), splat(127.5)))), 0);
  store<u32>(to, (normalBytes & 0xffffff) | (load<u32>(params) << 24), 12);
  store<u32>(to, (i32x4.extract_lane(toBytes(roundToInt(colour)), 0) & 0xffffff) | (load<u32>(params, 4) << 24), 16);
  store<u32>(to, load<u32>(uvs + vertex * 4), 20);
  store<u32>(to, load<u8>(colours + vertex * 4, 3) | (load<u32>(params, 8) << 8), 24);
  store<u32>(to, load<u32>(params, 12), 28);
  store<u32>(to, load<u32>(weave + vertex * 4), 32);
  store<u64>(to, load<u64>(params, 16), 36);
}

/** After the piece is skinned again in its later pose, adds those positions to what `writeVertices` wrote. */
export function writeLaterPositions(out: i32, words: i32, first: i32, vertices: i32): void {
  for (let at = work + first * WORK_BYTES, end = at + vertices * WORK_BYTES; at < end; at += WORK_BYTES) {
    const number = load<i32>(at, SCRATCH);
    if (number < 0) continue;
    store<u64>(out + number * words * 4, load<u64>(at, POSITION), 44);
    store<u32>(out + number * words * 4, load<u32>(at, POSITION + 8), 52);
  }
}
