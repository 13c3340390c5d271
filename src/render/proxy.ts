// An agent as a box. It is sized from tables and placed from the state, so it needs neither a mesh nor a pose.
import { BoxGeometry, Color } from "three";
import { STATE } from "../animate/state.ts";
import type { PersonMesh } from "../character/mesh.ts";
import { clamp } from "../core/math/scalar.ts";
import { childAddress, randomAt } from "../core/random.ts";
import { type Anatomy, ankleHeightOf } from "../rig/anatomy.ts";

export const BOX_PART = "proxy";

/** In metres, to the centimetre. */
export interface Box {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

const centimetres = (metres: number, most = 1023): number => clamp(Math.round(metres * 100), 1, most);

/** A box is packed into one word, in which its depth has the two spare bits. */
const DEEPEST = 4095;

/** The box ends as far above the pelvis as the head does, so it sinks when its agent sits. */
export function boxOf(anatomy: Anatomy, states: Float32Array, at: number): Box {
  const { height, leg, chestRadius, bellyDepth, seatDepth, chassis } = anatomy;
  return {
    width: centimetres(chassis?.width ?? 2.6 * chestRadius) / 100,
    height: centimetres(states[at + STATE.pelvis + 1] + height - leg - ankleHeightOf(anatomy)) / 100,
    depth: centimetres(bellyDepth + seatDepth, DEEPEST) / 100,
  };
}

export const boxRadius = ({ width, height, depth }: Box): number => Math.hypot(width, height, depth) / 2;

export const packBox = ({ width, height, depth }: Box): number =>
  centimetres(width) | (centimetres(height) << 10) | (centimetres(depth, DEEPEST) << 20);

const unpackBox = (word: number): Box => ({
  width: (word & 1023) / 100,
  height: ((word >> 10) & 1023) / 100,
  depth: (word >>> 20) / 100,
});

/** Writes the one matrix that places a box. */
export function placeBox(out: Float32Array, states: Float32Array, at: number): void {
  const sine = Math.sin(states[at + STATE.heading]);
  const cosine = Math.cos(states[at + STATE.heading]);
  const x = states[at + STATE.pelvis];
  const z = states[at + STATE.pelvis + 2];
  out.set([cosine, 0, sine, states[at] + x * cosine + z * sine]);
  out.set([0, 1, 0, states[at + 1]], 4);
  out.set([-sine, 0, cosine, states[at + 2] - x * sine + z * cosine], 8);
}

/** Each crowd has a muted hue of its own, about as bright as clothes are. A box's front is paler. */
export function boxMesh(word: number, crowd: string): PersonMesh {
  const { width, height, depth } = unpackBox(word);
  const { attributes, index } = new BoxGeometry(width, height, depth).translate(0, height / 2, 0);
  const vertexCount = attributes.position.count;
  const hue = randomAt(childAddress(0, crowd), "proxy");
  const fourBytesEach = (make: (vertex: number) => number[]): Uint8Array =>
    Uint8Array.from({ length: vertexCount * 4 }, (_, at) => make(at >> 2)[at & 3] ?? 0);
  const indices = index?.array as Uint16Array;
  const material = { finish: "cloth", cutout: false, twoSided: false, castsShadow: true, pattern: 0 } as const;
  const run = { firstVertex: 0, vertexCount, firstIndex: 0, indexCount: indices.length };
  const colourBytes = (lightness: number): number[] =>
    new Color()
      .setHSL(hue, 0.4, lightness)
      .toArray()
      .map((linear) => 255 * Math.sqrt(linear));
  const side = colourBytes(0.17);
  const front = colourBytes(0.27);
  return {
    positions: attributes.position.array as Float32Array,
    normals: attributes.normal.array as Float32Array,
    joints: new Uint8Array(vertexCount * 4),
    weights: fourBytesEach(() => [255]),
    uvs: new Uint16Array(vertexCount * 2),
    weave: new Int16Array(vertexCount * 2),
    colours: fourBytesEach((vertex) => (attributes.normal.getZ(vertex) > 0 ? front : side)),
    indices,
    pieces: [{ ...material, ...run, part: BOX_PART, zone: "body", tags: [] }],
  };
}
