import type { Clip } from "../../../animate/clip.ts";
import { poseAgent } from "../../../animate/pose/pose.ts";
import { posePool } from "../../../animate/pose/skeleton.ts";
import { skinMatrixFloats, writeSkinMatrices } from "../../../animate/pose/skin-matrices.ts";
import { FINISHES, type PersonMesh } from "../../../character/mesh.ts";
import { memo } from "../../../core/memo.ts";
import { isHeldOut, overrideOf } from "../../overrides.ts";
import { boxMesh, placeBox } from "../../proxy.ts";
import {
  type DrawRequest,
  FIRST_FAR_LEVEL,
  type FrameSetup,
  FULL_SAMPLE_MASK,
  IMPOSTOR_LEVEL,
  INSTANCE,
  partName,
  SHADOW_ONLY,
} from "../../request.ts";

import { DECAL_BIT } from "../shaders/materials.ts";
import type { PieceParams, Skinner } from "../skinning/skinner.ts";
import { encodeDrawGroup } from "./draw-groups.ts";
import type { Faces } from "./faces.ts";
import type { PersonCache } from "./person-cache.ts";
import type { TextureArray } from "./texture-array.ts";

/** A matte ID holds the part's number in this many low bits, and above them the agent's number plus 1. */
export const PART_BITS = 10;
const POSES_A_BLOCK = 1024;
const BOX_FLOATS = 12;
const poseOf = posePool();
const scratchMatrices = memo((floats: number) => new Float32Array(floats));
const params: PieceParams = {
  group: 0,
  twoSided: false,
  solid: false,
  layer: 0,
  finish: 0,
  sampleMask: 0,
  matte: 0,
  override: undefined,
};

/** What a request's passes share. */
export interface FrameInputs {
  readonly request: DrawRequest;
  readonly people: PersonCache;
  readonly textures: TextureArray;
  readonly faces: Faces;
  readonly clips: readonly Clip[];
  /** See `farScreenBounds`. It is present only when the far rasteriser is in use. */
  readonly screenBounds: Int32Array | undefined;
  /** Numbers the parts as they are first drawn. */
  readonly parts: Map<string, number>;
}

/** The instances of one pass, each of which is a row of words. A row is posed when it is first drawn. */
export class CrowdPass {
  readonly setup: FrameSetup;
  readonly count: number;
  /** The distinct values of `INSTANCE.sample` among the visible rows, in rising order. */
  readonly samples: readonly number[];

  private readonly rows: Uint32Array;
  private readonly poses = new Map<number, Float32Array>();
  private readonly boxes = memo((crowd: string) => memo((word: number) => boxMesh(word, crowd)));
  private block = new Float32Array(0);
  private blockUsed = 0;
  private scratchRow = -1;
  private scratch: Float32Array = this.block;

  constructor(
    readonly inputs: FrameInputs,
    pass: number,
  ) {
    const { request } = inputs;
    this.setup = request.setup;
    this.rows = request.passes[pass].agents;
    this.count = this.rows.length / INSTANCE.size;

    const samples = new Set<number>();
    for (let row = 0; row < this.count; row++)
      if (this.field(row, INSTANCE.level) !== SHADOW_ONLY) samples.add(this.field(row, INSTANCE.sample));
    this.samples = [...samples].sort();
  }

  field(row: number, field: number): number {
    return this.rows[row * INSTANCE.size + field];
  }

  crowdOf(row: number): string {
    return this.inputs.request.crowds[this.field(row, INSTANCE.crowd)];
  }

  isFar(row: number): boolean {
    const { screenBounds } = this.inputs;
    return screenBounds !== undefined && screenBounds[4 * row] >= 0;
  }

  hasAny(test: (row: number) => boolean): boolean {
    for (let row = 0; row < this.count; row++) if (test(row)) return true;
    return false;
  }

  meshOf(row: number, level: number): PersonMesh {
    const { people, faces, request } = this.inputs;
    const recipe = this.field(row, INSTANCE.recipe);
    if (this.setup.proxy) return this.boxes(this.crowdOf(row))(recipe);
    return faces.meshOf(people.meshOf(people.get(recipe), level), request.states, this.field(row, INSTANCE.state));
  }

  matteOf(row: number, zone: string, part: string): number {
    const { parts } = this.inputs;
    const name = this.setup.display ? "" : partName(zone, part);
    if (!parts.has(name)) parts.set(name, parts.size);
    return ((this.field(row, INSTANCE.agent) + 1) << PART_BITS) | (parts.get(name) as number);
  }

  private matrixFloatsOf(row: number): number {
    if (this.setup.proxy) return BOX_FLOATS;
    return skinMatrixFloats(this.inputs.people.get(this.field(row, INSTANCE.recipe)).body.anatomy);
  }

  private poseInto(out: Float32Array, row: number, state: number): void {
    const { request, people, clips } = this.inputs;
    if (this.setup.proxy) placeBox(out, request.states, state);
    else {
      const { body } = people.get(this.field(row, INSTANCE.recipe));
      const pose = poseOf(body.anatomy.rig);
      poseAgent(pose, request.states, state, body, clips);
      writeSkinMatrices(out, pose, request.states, state, body.anatomy);
    }
  }

  /** A row's skin matrices, in an array that the next call may overwrite. */
  scratchPose(row: number): Float32Array {
    if (this.scratchRow === row) return this.scratch;
    this.scratchRow = row;
    this.scratch = scratchMatrices(this.matrixFloatsOf(row));
    this.poseInto(this.scratch, row, this.field(row, INSTANCE.state));
    return this.scratch;
  }

  /** A row's matrices at `INSTANCE.state` or `INSTANCE.later`, which are kept for the pass. */
  private matricesOf(row: number, field: number): Float32Array {
    const state = this.field(row, field);
    let matrices = this.poses.get(state);
    if (!matrices) {
      const floats = this.matrixFloatsOf(row);
      if (this.blockUsed + floats > this.block.length) {
        this.block = new Float32Array(floats * Math.min(POSES_A_BLOCK, 2 * this.count));
        this.blockUsed = 0;
      }
      matrices = this.block.subarray(this.blockUsed, this.blockUsed + floats);
      this.blockUsed += floats;
      this.poseInto(matrices, row, state);
      this.poses.set(state, matrices);
    }
    return matrices;
  }

  castsIn(row: number, map: number, heldOut: boolean): boolean {
    return (
      ((this.field(row, INSTANCE.shadowMask) >> map) & 1) === 1 && isHeldOut(this.setup, this.crowdOf(row)) === heldOut
    );
  }

  /** A sharp shadow shows more of its caster than a soft one, so it goes by the level at which the person is seen. */
  isCloseCaster(row: number): boolean {
    return this.field(row, this.setup.slices.length > 1 ? INSTANCE.casterLevel : INSTANCE.level) < FIRST_FAR_LEVEL;
  }

  /**
   * Only faces that point away from the light cast shadows, which prevents shadow acne. Close up, the gaps between
   * garments would show in such a shadow, so there cloth casts from both sides.
   */
  addCasters(skinner: Skinner, map: number, heldOut: boolean): void {
    const { proxy } = this.setup;
    params.group = 0;
    for (let row = 0; row < this.count; row++) {
      const level = this.field(row, INSTANCE.casterLevel);
      if (level === IMPOSTOR_LEVEL || !this.castsIn(row, map, heldOut)) continue;
      const closeUp = this.isCloseCaster(row);
      const mesh = this.meshOf(row, level);
      skinner.bindMesh(mesh, this.matricesOf(row, INSTANCE.state));
      for (const piece of mesh.pieces) {
        params.twoSided = proxy || (closeUp && piece.finish === "cloth");
        if (piece.castsShadow) skinner.add(piece, params);
      }
    }
  }

  /** Whether WebGL draws the row's mesh, in that sample. */
  isMeshIn(row: number, sample: number): boolean {
    return (
      this.field(row, INSTANCE.level) < IMPOSTOR_LEVEL &&
      this.field(row, INSTANCE.sample) === sample &&
      !this.isFar(row)
    );
  }

  addSurfaces(skinner: Skinner, sample: number, moving: boolean): void {
    const { setup } = this;
    const { textures } = this.inputs;
    for (let row = 0; row < this.count; row++) {
      if (!this.isMeshIn(row, sample)) continue;
      const level = this.field(row, INSTANCE.level);
      const mesh = this.meshOf(row, level);
      skinner.bindMesh(
        mesh,
        this.matricesOf(row, INSTANCE.state),
        moving ? this.matricesOf(row, INSTANCE.later) : undefined,
      );
      params.sampleMask = this.field(row, INSTANCE.sampleMask);
      for (const piece of mesh.pieces) {
        params.group = encodeDrawGroup(
          piece,
          level,
          textures.bankOf(piece.texture),
          params.sampleMask !== FULL_SAMPLE_MASK,
        );
        params.twoSided = piece.twoSided;
        params.solid = !piece.cutout && params.sampleMask === FULL_SAMPLE_MASK;
        params.layer = textures.layerOf(piece.texture);
        params.finish = FINISHES.indexOf(piece.finish) | (piece.decal ? DECAL_BIT : 0);
        params.matte = this.matteOf(row, piece.zone, piece.part);
        params.override = overrideOf(setup, this.crowdOf(row), piece);
        skinner.add(piece, params);
      }
    }
  }
}
