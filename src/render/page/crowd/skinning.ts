// Skins on the CPU, straight into the buffers that are drawn. A software renderer does it no faster in a shader.
import type { PersonMesh, Piece } from "../../../character/person/mesh-types.ts";

/** In 32-bit words: position, then normal and texture layer, colour and finish, and UV. */
export const VERTEX_WORDS = 6;
/** A piece with a trim also has its trim colour and pattern, and its weave. */
export const TRIMMED_WORDS = 8;

export interface VertexBuffer {
  readonly floats: Float32Array;
  readonly words: Uint32Array;
  /** Words for each vertex: 3 for positions alone. */
  readonly stride: number;
}

const BYTE = 1 / 255;

/** Writes a piece's vertices from `first` on. `layer` and `finish` ride in the spare bytes; the top half of `finish` is the cascade. */
export function skinPiece(
  out: VertexBuffer,
  first: number,
  mesh: PersonMesh,
  piece: Piece,
  matrices: Float32Array,
  layer: number,
  finish: number,
): void {
  const { floats, words, stride } = out;
  const { positions, normals, joints, weights, colours, uvs, weave } = mesh;
  const trim = piece.trim?.reduce(
    (word, linear, k) => word | (Math.round(255 * Math.sqrt(linear)) << (8 * k)),
    piece.pattern << 24,
  );
  const end = piece.firstVertex + piece.vertexCount;
  for (let vertex = piece.firstVertex, to = first * stride; vertex < end; vertex++, to += stride) {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    const normalX = normals[vertex * 3];
    const normalY = normals[vertex * 3 + 1];
    const normalZ = normals[vertex * 3 + 2];
    let outX = 0;
    let outY = 0;
    let outZ = 0;
    let turnedX = 0;
    let turnedY = 0;
    let turnedZ = 0;
    for (let k = vertex * 4; k < vertex * 4 + 4 && weights[k] > 0; k++) {
      const m = joints[k] * 12;
      const weight = weights[k] * BYTE;
      outX += weight * (matrices[m] * x + matrices[m + 1] * y + matrices[m + 2] * z + matrices[m + 3]);
      outY += weight * (matrices[m + 4] * x + matrices[m + 5] * y + matrices[m + 6] * z + matrices[m + 7]);
      outZ += weight * (matrices[m + 8] * x + matrices[m + 9] * y + matrices[m + 10] * z + matrices[m + 11]);
      if (stride === 3) continue;
      turnedX += weight * (matrices[m] * normalX + matrices[m + 1] * normalY + matrices[m + 2] * normalZ);
      turnedY += weight * (matrices[m + 4] * normalX + matrices[m + 5] * normalY + matrices[m + 6] * normalZ);
      turnedZ += weight * (matrices[m + 8] * normalX + matrices[m + 9] * normalY + matrices[m + 10] * normalZ);
    }
    floats[to] = outX;
    floats[to + 1] = outY;
    floats[to + 2] = outZ;
    if (stride === 3) continue;
    words[to + 3] =
      (turnedX * 127 + 128) | ((turnedY * 127 + 128) << 8) | ((turnedZ * 127 + 128) << 16) | (layer << 24);
    words[to + 4] =
      colours[vertex * 4] | (colours[vertex * 4 + 1] << 8) | (colours[vertex * 4 + 2] << 16) | (finish << 24);
    words[to + 5] = uvs[vertex * 2] | (uvs[vertex * 2 + 1] << 16);
    if (stride === VERTEX_WORDS) continue;
    words[to + 6] = trim as number;
    words[to + 7] = (weave[vertex * 2] & 65535) | (weave[vertex * 2 + 1] << 16);
  }
}

/**
 * Appends the piece's triangles that face a point, and returns the new count. The point is homogeneous: the camera
 * is (0, 0, 0, 1), and a direction has 0 last. With no point, all are kept.
 */
export function addTriangles(
  out: Uint32Array,
  count: number,
  { floats, stride }: VertexBuffer,
  first: number,
  { indices }: PersonMesh,
  piece: Piece,
  facing: Float64Array | undefined,
): number {
  const shift = first - piece.firstVertex;
  let used = count;
  for (let at = piece.firstIndex, end = at + piece.indexCount; at < end; at += 3) {
    const a = indices[at] + shift;
    const b = indices[at + 1] + shift;
    const c = indices[at + 2] + shift;
    out[used] = a;
    out[used + 1] = b;
    out[used + 2] = c;
    if (facing) {
      const x = floats[a * stride];
      const y = floats[a * stride + 1];
      const z = floats[a * stride + 2];
      const ux = floats[b * stride] - x;
      const uy = floats[b * stride + 1] - y;
      const uz = floats[b * stride + 2] - z;
      const vx = floats[c * stride] - x;
      const vy = floats[c * stride + 1] - y;
      const vz = floats[c * stride + 2] - z;
      const towards =
        (uy * vz - uz * vy) * (facing[0] - x * facing[3]) +
        (uz * vx - ux * vz) * (facing[1] - y * facing[3]) +
        (ux * vy - uy * vx) * (facing[2] - z * facing[3]);
      used += 3 * +(towards > 0);
    } else used += 3;
  }
  return used;
}
