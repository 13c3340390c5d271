// The page's side of `../kernels`: their memory, and the copying of meshes and poses into it.
import type { Matrix4 } from "three";
import { fetchBytes } from "./assets.ts";
import { type BlockMesh, blockBytes, paddedVertexCount, STARTS } from "./mesh-block.ts";

type Kernel = (...values: (number | boolean)[]) => number;
type KernelFunctions = Readonly<
  Record<
    | "firstFreeByte"
    | "setMesh"
    | "setPose"
    | "skin"
    | "project"
    | "clearShadowMap"
    | "drawCasterPiece"
    | "copyWithBorder"
    | "downsample"
    | "setLayerWindow"
    | "setSampling"
    | "setMaterial"
    | "drawPiece"
    | "clearLayer"
    | "resolveLayer"
    | "clearOcclusionBuffer"
    | "cullOccluded"
    | "cullBackFaces"
    | "setPieceParams"
    | "writeVertices"
    | "writeLaterPositions"
    | "bakeImpostor",
    Kernel
  >
>;
type Exports = KernelFunctions &
  Record<"matrices" | "projection" | "mapBounds", WebAssembly.Global> & { memory: WebAssembly.Memory };

const PAGE_BYTES = 65536;
/** The kernels' working space for each vertex, which lies before the mesh's arrays. */
const WORK_BYTES = 64;

export class Kernels {
  readonly calls: KernelFunctions;
  readonly mapBounds: number;
  /** Views of the whole memory. `reserve` may replace them. */
  bytes!: Uint8Array;
  halves!: Uint16Array;
  words!: Uint32Array;
  floats!: Float32Array;
  private readonly memory: WebAssembly.Memory;
  private readonly matrices: number;
  private readonly projection: number;
  private readonly regions = new Map<string, { at: number; bytes: number }>();
  private end: number;

  private constructor(exports: Exports) {
    this.calls = exports;
    this.memory = exports.memory;
    this.end = exports.firstFreeByte();
    this.matrices = exports.matrices.value;
    this.projection = exports.projection.value;
    this.mapBounds = exports.mapBounds.value;
    this.refreshViews();
  }

  static async start(): Promise<Kernels> {
    return new Kernels((await WebAssembly.instantiate(await fetchBytes("kernels"))).instance.exports as Exports);
  }

  private refreshViews(): void {
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.halves = new Uint16Array(buffer);
    this.words = new Uint32Array(buffer);
    this.floats = new Float32Array(buffer);
  }

  /** Returns the address of a named region of at least that size. A new or moved region is passed to `onAllocate`. */
  reserve(name: string, bytes: number, onAllocate?: (at: number, bytes: number) => void): number {
    const old = this.regions.get(name);
    if (old && old.bytes >= bytes) return old.at;
    const region = { at: 64 * Math.ceil(this.end / 64), bytes: Math.max(bytes, 2 * (old?.bytes ?? 0)) };
    // A vector may be read or written a little past the end.
    this.end = region.at + region.bytes + 64;
    const shortfall = this.end - this.memory.buffer.byteLength;
    if (shortfall > 0) {
      this.memory.grow(Math.ceil(shortfall / PAGE_BYTES));
      this.refreshViews();
    }
    this.regions.set(name, region);
    onAllocate?.(region.at, region.bytes);
    return region.at;
  }

  /** Copies a mesh in. Without `surfaces`, it may copy only what a shadow needs. */
  setMesh(mesh: BlockMesh, surfaces: boolean): void {
    const count = paddedVertexCount(mesh);
    const start = this.reserve("mesh", WORK_BYTES * count + (mesh.block?.length ?? blockBytes(mesh)));
    const at = start + WORK_BYTES * count;
    this.calls.setMesh(start, count);
    if (mesh.block) this.bytes.set(mesh.block, at);
    else this.copyArrays(mesh, at, count, surfaces);
  }

  private copyArrays(mesh: BlockMesh, at: number, count: number, surfaces: boolean): void {
    const { bytes, halves, words, floats } = this;
    floats.set(mesh.positions, at >> 2);
    bytes.set(mesh.joints, at + STARTS.joints * count);
    bytes.set(mesh.weights, at + STARTS.weights * count);
    words.set(mesh.indices, (at + STARTS.indices * count) >> 2);
    if (!surfaces) return;
    floats.set(mesh.normals, (at + STARTS.normals * count) >> 2);
    halves.set(mesh.uvs, (at + STARTS.uvs * count) >> 1);
    halves.set(mesh.weave, (at + STARTS.weave * count) >> 1);
    bytes.set(mesh.colours, at + STARTS.colours * count);
  }

  /** Copies a pose in, as twelve floats for each skin joint. */
  setPose(matrices: Float32Array): void {
    this.floats.set(matrices, this.matrices >> 2);
    this.calls.setPose(matrices.length / 12);
  }

  setProjection(projection: Float32Array): void {
    this.floats.set(projection, this.projection >> 2);
  }
}

/**
 * Converts a matrix to clip space into one to sample coordinates, for a target of that size. Depth is in metres, or
 * from 0 to 1 if the matrix is orthographic.
 */
export function kernelProjectionOf(
  { elements }: Matrix4,
  width: number,
  height: number,
  isOrthographic: boolean,
): Float32Array {
  return Float32Array.from(elements, (value, at) => {
    const row = at % 4;
    const w = elements[at | 3];
    if (row < 2) return ((value + w) * (row === 0 ? width : height) - w) / 2;
    return row === 2 && isOrthographic ? (value + w) / 2 : w;
  });
}
