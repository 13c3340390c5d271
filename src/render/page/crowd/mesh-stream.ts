import {
  BufferAttribute,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  StreamDrawUsage,
} from "three";
import type { PersonMesh, Piece } from "../../../character/person/mesh-types.ts";
import { type Override, redye } from "./overrides.ts";
import { addTriangles, skinPiece, type VertexBuffer } from "./skinning.ts";

/** Large enough for a crowd to take a few dozen calls, and small enough for one to be drawn while the next is skinned. */
const MOST_VERTICES = 2 ** 15;
const MOST_INDICES = MOST_VERTICES * 6;

/** What the film painter adds to each vertex. */
export interface Extras {
  /** Its matte's number, and its overrides. */
  readonly marks?: boolean;
  /** Its place a moment later. */
  readonly later?: boolean;
}

/** How one piece of one agent is drawn. */
export interface Dress {
  layer: number;
  /** Its number in `FINISHES`, with `DECAL_BIT` and a cascade. */
  finish: number;
  matte: number;
  override?: Override;
  later?: Float32Array;
}

const PLAIN: Dress = { layer: 0, finish: 0, matte: 0 };

/** Merges skinned people into one geometry, and has it drawn each time that it fills. */
export class MeshStream implements VertexBuffer {
  readonly floats: Float32Array;
  readonly words: Uint32Array;
  private readonly geometry = new BufferGeometry();
  private readonly indices = new Uint32Array(MOST_INDICES);
  private readonly vertices: InterleavedBuffer;
  private readonly marks: BufferAttribute | undefined;
  private readonly later: BufferAttribute | undefined;
  private vertexCount = 0;
  private indexCount = 0;
  private draw: (geometry: BufferGeometry) => void = () => undefined;

  constructor(
    readonly stride: number,
    { marks, later }: Extras = {},
  ) {
    const attribute = (name: string, size: number): BufferAttribute =>
      this.geometry.setAttribute(
        name,
        new BufferAttribute(new Uint32Array(MOST_VERTICES * size), size).setUsage(StreamDrawUsage),
      ).attributes[name] as BufferAttribute;
    this.marks = marks ? attribute("marks", 2) : undefined;
    this.later = later ? attribute("later", 3) : undefined;
    this.floats = new Float32Array(MOST_VERTICES * stride);
    this.words = new Uint32Array(this.floats.buffer);
    // three gives a buffer one type, so the shaders take words and unpack them.
    this.vertices = new InterleavedBuffer(this.words, stride).setUsage(StreamDrawUsage);
    this.geometry.setAttribute("position", new InterleavedBufferAttribute(this.vertices, 3, 0));
    if (stride > 3) this.geometry.setAttribute("surface", new InterleavedBufferAttribute(this.vertices, 3, 3));
    if (stride > 6) this.geometry.setAttribute("trimming", new InterleavedBufferAttribute(this.vertices, 2, 6));
    this.geometry.setIndex(new BufferAttribute(this.indices, 1).setUsage(StreamDrawUsage));
    this.geometry.boundingSphere = new Sphere();
  }

  /** Everything that `fill` adds is drawn, in order, by `draw`. */
  run(draw: (geometry: BufferGeometry) => void, fill: () => void): void {
    this.draw = draw;
    fill();
    this.flush();
  }

  add(
    mesh: PersonMesh,
    piece: Piece,
    matrices: Float32Array,
    facing: Float64Array | undefined,
    { layer, finish, matte, override, later }: Dress = PLAIN,
  ): void {
    if (this.vertexCount + piece.vertexCount > MOST_VERTICES || this.indexCount + piece.indexCount > MOST_INDICES)
      this.flush();
    skinPiece(this, this.vertexCount, mesh, piece, matrices, layer, finish);
    if (override) redye(this, this.vertexCount, piece.vertexCount, override);
    if (this.marks) {
      const [marks, word] = [this.marks.array, override?.word ?? 0];
      for (let at = 2 * this.vertexCount, end = at + 2 * piece.vertexCount; at < end; at += 2) {
        marks[at] = matte;
        marks[at + 1] = word;
      }
    }
    if (this.later && later) {
      const words = this.later.array as Uint32Array;
      skinPiece(
        { words, floats: new Float32Array(words.buffer), stride: 3 },
        this.vertexCount,
        mesh,
        piece,
        later,
        0,
        0,
      );
    }
    this.indexCount = addTriangles(this.indices, this.indexCount, this, this.vertexCount, mesh, piece, facing);
    this.vertexCount += piece.vertexCount;
  }

  private flush(): void {
    const index = this.geometry.index as BufferAttribute;
    if (this.indexCount > 0) {
      this.vertices.addUpdateRange(0, this.vertexCount * this.stride);
      index.addUpdateRange(0, this.indexCount);
      this.vertices.needsUpdate = index.needsUpdate = true;
      for (const extra of [this.marks, this.later]) {
        if (!extra) continue;
        extra.addUpdateRange(0, this.vertexCount * extra.itemSize);
        extra.needsUpdate = true;
      }
      this.geometry.setDrawRange(0, this.indexCount);
      this.draw(this.geometry);
    }
    this.vertexCount = this.indexCount = 0;
  }
}
