// Keeps meshes on the GPU and skins them there. Everyone's mesh is different, so what WebGL instances is a meshlet: a
// short run of triangles whose vertex shader pulls its own vertices. A frame uploads only poses, and a few words for
// each meshlet.

import {
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  StreamDrawUsage,
} from "three";
import type { PersonMesh, Piece } from "../../../character/mesh.ts";
import { memo } from "../../../core/memo.ts";
import type { Device } from "../device.ts";
import { MESHLET, MESHLET_INDICES, SKINNING_UNIFORMS, withShaderSkinning } from "../shaders/skinning.ts";
import { BUFFER_TEXTURE_WIDTH, BufferTexture } from "./buffer-texture.ts";
import { type Draw, type PieceParams, packTrim, type Skinner, type SkinningRequest } from "./skinner.ts";

/** A texel takes 16 bytes. Past this many the buffer is cleared, and meshes are uploaded again as they are drawn. */
const MAX_MESH_TEXELS = BUFFER_TEXTURE_WIDTH * 8192 * 0.75;
const MESHLETS_AT_ONCE = 2 ** 14;

interface Meshlets {
  words: Uint32Array;
  used: number;
}

export class ShaderSkinner implements Skinner {
  private readonly meshes = new BufferTexture();
  private readonly poses = new BufferTexture();
  private readonly instances = new InstancedInterleavedBuffer(
    new Uint32Array(MESHLETS_AT_ONCE * MESHLET.size),
    MESHLET.size,
  );
  private readonly geometry = Object.assign(new InstancedBufferGeometry(), { boundingSphere: new Sphere() });
  /** By group, one-sided and then two-sided. */
  private readonly meshlets: Meshlets[] = [];
  private readonly adapters = memo((side: "front" | "back" | undefined) => memo(withShaderSkinning(side)));
  private meshOffsets = new WeakMap<PersonMesh, number>();
  private request!: SkinningRequest;
  /** Where the vertices, the indices, the pose and the later pose begin. */
  private readonly offsets = new Uint32Array(4);

  constructor(private readonly device: Device) {
    this.instances.setUsage(StreamDrawUsage);
    for (const [number, name] of ["meshlet", "offsets", "params", "colourOverride"].entries())
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.instances, 4, 4 * number));
    this.geometry.setDrawRange(0, MESHLET_INDICES);
  }

  begin(request: SkinningRequest): void {
    this.request = request;
    if (this.meshes.used < MAX_MESH_TEXELS) return;
    this.meshOffsets = new WeakMap();
    this.meshes.clear();
  }

  /** Stores a mesh once, as three texels for each vertex and then the indices, and returns its first texel. */
  private storeMesh(mesh: PersonMesh): number {
    const known = this.meshOffsets.get(mesh);
    if (known !== undefined) return known;
    const { positions, normals, uvs, weave, indices } = mesh;
    const count = positions.length / 3;
    const first = this.meshes.allocate(3 * count + Math.ceil(indices.length / 4));
    const { words, floats } = this.meshes;
    const wordAt = (bytes: Uint8Array, at: number): number =>
      bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    for (let vertex = 0, at = 4 * first; vertex < count; vertex++, at += 12) {
      for (let k = 0; k < 3; k++) {
        floats[at + k] = positions[3 * vertex + k];
        floats[at + 4 + k] = normals[3 * vertex + k];
      }
      words[at + 3] = wordAt(mesh.joints, 4 * vertex);
      words[at + 7] = wordAt(mesh.weights, 4 * vertex);
      words[at + 8] = wordAt(mesh.colours, 4 * vertex);
      words[at + 9] = uvs[2 * vertex] | (uvs[2 * vertex + 1] << 16);
      words[at + 10] = (weave[2 * vertex] & 65535) | (weave[2 * vertex + 1] << 16);
    }
    words.set(indices, 4 * (first + 3 * count));
    this.meshOffsets.set(mesh, first);
    return first;
  }

  private storePose(matrices: Float32Array): number {
    const first = this.poses.allocate(matrices.length / 4);
    this.poses.floats.set(matrices, 4 * first);
    return first;
  }

  bindMesh(mesh: PersonMesh, matrices: Float32Array, later?: Float32Array): void {
    const { offsets } = this;
    offsets[0] = this.storeMesh(mesh);
    offsets[1] = 4 * (offsets[0] + mesh.positions.length);
    offsets[2] = this.storePose(matrices);
    offsets[3] = later ? this.storePose(later) : offsets[2];
  }

  add(piece: Piece, { group, twoSided, layer, finish, sampleMask, matte, override }: PieceParams): void {
    const { offsets } = this;
    const number = 2 * group + Number(twoSided);
    this.meshlets[number] ??= { words: new Uint32Array(1024 * MESHLET.size), used: 0 };
    const meshlets = this.meshlets[number];
    for (let first = 0; first < piece.indexCount; first += MESHLET_INDICES, meshlets.used += MESHLET.size) {
      if (meshlets.used === meshlets.words.length) {
        const old = meshlets.words;
        meshlets.words = new Uint32Array(2 * old.length);
        meshlets.words.set(old);
      }
      const { words, used: at } = meshlets;
      words[at + MESHLET.firstIndex] = offsets[1] + piece.firstIndex + first;
      words[at + MESHLET.indexCount] = piece.indexCount - first;
      words[at + MESHLET.idData] = matte;
      words[at + MESHLET.idData + 1] = override?.word ?? 0;
      words[at + MESHLET.vertices] = offsets[0];
      words[at + MESHLET.pose] = offsets[2];
      words[at + MESHLET.pose + 1] = offsets[3];
      words[at + MESHLET.params] = layer;
      words[at + MESHLET.params + 1] = finish;
      words[at + MESHLET.params + 2] = sampleMask;
      words[at + MESHLET.params + 3] = packTrim(piece);
      for (let k = 0; k < 3; k++)
        words[at + MESHLET.colourOverride + k] =
          (4096 * (override?.factors[k] ?? 1)) | ((256 * (override?.bytes[k] ?? 0)) << 16);
    }
  }

  finish(draw: Draw): void {
    const { instances, geometry } = this;
    if (this.poses.used === 0) return;
    this.device.setUniforms(
      SKINNING_UNIFORMS.of({ meshBuffer: this.meshes.upload(), poseBuffer: this.poses.upload() }),
    );
    this.meshlets.forEach((meshlets, number) => {
      const adapt = this.adapters(number & 1 ? undefined : this.request.anticlockwise ? "front" : "back");
      for (let first = 0; first < meshlets.used; first += instances.array.length) {
        const words = meshlets.words.subarray(first, Math.min(meshlets.used, first + instances.array.length));
        instances.array.set(words);
        instances.addUpdateRange(0, words.length);
        instances.needsUpdate = true;
        geometry.instanceCount = words.length / MESHLET.size;
        draw(geometry, number >> 1, adapt);
      }
      meshlets.used = 0;
    });
    this.poses.clear();
  }
}
