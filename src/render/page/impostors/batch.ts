// Draws a pass's impostors as quads that face a camera or a light.

import {
  BufferAttribute,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  StreamDrawUsage,
} from "three";
import { locatePelvis } from "../../../animate/pose/bounds.ts";
import { STATE } from "../../../animate/state.ts";
import { clamp, wrap } from "../../../core/math/scalar.ts";
import { IMPOSTOR_BUILDS, IMPOSTOR_PART, IMPOSTOR_RECORD, IMPOSTOR_SCALE_STEPS } from "../../impostors.ts";
import { isHeldOut, OVERRIDDEN } from "../../overrides.ts";
import { IMPOSTOR_LEVEL, INSTANCE } from "../../request.ts";
import type { CrowdPass } from "../crowd/crowd-pass.ts";
import type { Device } from "../device.ts";
import type { Kernels } from "../kernels.ts";
import type { Shader } from "../shaders/common.ts";
import { IMPOSTOR_UNIFORMS } from "../shaders/impostors.ts";
import { CELL_METRES, CELL_TEXELS, CELLS_ACROSS, ImpostorAtlas } from "./atlas.ts";
import { quantisedState, quantisePose } from "./pose.ts";

const AZIMUTH_STEPS = 16;
const ELEVATION_STEP = Math.PI / 12;
const MAX_IMPOSTORS = 8192;
/**
 * Each attribute's size and offset in words. They hold position and texel; tints; scale, mask, matte ID and overrides;
 * and the movement for motion vectors.
 */
const ATTRIBUTES = { corner: [4, 0], tints: [4, 4], idData: [3, 8], later: [3, 11] };
const WORDS = 14;

const pelvis = new Float64Array(3);
const later = new Float64Array(3);

export class ImpostorBatch {
  private readonly atlas: ImpostorAtlas;
  private readonly words = new Uint32Array(4 * MAX_IMPOSTORS * WORDS);
  private readonly floats = new Float32Array(this.words.buffer);
  private readonly vertices = new InterleavedBuffer(this.words, WORDS).setUsage(StreamDrawUsage);
  private readonly geometry = Object.assign(new BufferGeometry(), { boundingSphere: new Sphere() });
  private readonly clipNames = new Map<string, number>();
  /** For each of the request's clips, a number that stands for its content in every request. */
  private clipIds: readonly number[] = [];
  private readonly clipIdOf = (clip: number): number => this.clipIds[clip];
  private count = 0;

  constructor(
    private readonly device: Device,
    kernels: Kernels,
  ) {
    this.atlas = new ImpostorAtlas(kernels);
    for (const [name, [size, first]] of Object.entries(ATTRIBUTES))
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.vertices, size, first));
    const corners = Uint16Array.from(
      { length: 6 * MAX_IMPOSTORS },
      (_, at) => 4 * Math.floor(at / 6) + [0, 1, 2, 2, 1, 3][at % 6],
    );
    this.geometry.setIndex(new BufferAttribute(corners, 1));
  }

  /** Draws the rows that pass `accepts`, in order, facing a homogeneous point. */
  draw(crowd: CrowdPass, facing: readonly number[], accepts: (row: number) => boolean, shader: Shader): void {
    const { clipNames } = this;
    const { states, clips } = crowd.inputs.request;
    this.clipIds = clips.map((hash) => clipNames.get(hash) ?? clipNames.set(hash, clipNames.size).size - 1);
    for (let row = 0; row < crowd.count; row++) {
      if (!accepts(row)) continue;
      locatePelvis(pelvis, states, crowd.field(row, INSTANCE.state));
      const x = facing[0] - pelvis[0] * facing[3];
      const y = facing[1] - pelvis[1] * facing[3];
      const z = facing[2] - pelvis[2] * facing[3];
      const azimuth = Math.atan2(x, z);
      const elevation = Math.atan2(y, Math.sqrt(x * x + z * z));
      const cell = this.findOrBakeCell(crowd, row, azimuth, elevation, shader);
      this.addQuad(crowd, row, cell, azimuth, elevation);
      if (this.count === MAX_IMPOSTORS) this.flush(shader);
    }
    this.flush(shader);
  }

  /** The atlas's cell for a row's build and pose, seen from that direction. A full atlas is drawn with `shader` and cleared. */
  private findOrBakeCell(crowd: CrowdPass, row: number, azimuth: number, elevation: number, shader: Shader): number {
    const { atlas } = this;
    const { request, people, clips } = crowd.inputs;
    const { states, impostorRecords } = request;
    const state = crowd.field(row, INSTANCE.state);
    const turn = azimuth - states[state + STATE.heading];
    const azimuthStep = wrap(Math.round((turn * AZIMUTH_STEPS) / (2 * Math.PI)), AZIMUTH_STEPS);
    const elevationStep = clamp(Math.round(elevation / ELEVATION_STEP), -6, 6);
    const build = impostorRecords[crowd.field(row, INSTANCE.impostorRecord) + IMPOSTOR_RECORD.build];
    const buildAndView = build + IMPOSTOR_BUILDS.length * (azimuthStep + AZIMUTH_STEPS * elevationStep);
    const name = `${quantisePose(states, state, clips, this.clipIdOf)} ${buildAndView}`;
    const cell = atlas.cellOf(name);
    if (cell !== undefined) return cell;
    if (atlas.isFull) {
      this.flush(shader);
      atlas.clear();
    }
    const person = people.get(crowd.field(row, INSTANCE.recipe));
    const mesh = people.meshOf(person, IMPOSTOR_LEVEL);
    const bakedAzimuth = (2 * Math.PI * azimuthStep) / AZIMUTH_STEPS;
    return atlas.bake(name, mesh, person.body, quantisedState, clips, bakedAzimuth, elevationStep * ELEVATION_STEP);
  }

  private addQuad(crowd: CrowdPass, row: number, cell: number, azimuth: number, elevation: number): void {
    const { words, floats } = this;
    const { bounds } = this.atlas;
    const { states, impostorRecords } = crowd.inputs.request;
    const record = crowd.field(row, INSTANCE.impostorRecord);
    const metres =
      ((impostorRecords[record + IMPOSTOR_RECORD.scale] / IMPOSTOR_SCALE_STEPS) * CELL_METRES) / CELL_TEXELS;
    const sine = Math.sin(azimuth);
    const cosine = Math.cos(azimuth);
    const matte = crowd.matteOf(row, "body", IMPOSTOR_PART);
    locatePelvis(later, states, crowd.field(row, INSTANCE.later));
    for (let corner = 0, at = 4 * WORDS * this.count++; corner < 4; corner++, at += WORDS) {
      const u = bounds[4 * cell + (corner & 1 ? 2 : 0)];
      const v = bounds[4 * cell + (corner & 2 ? 3 : 1)];
      const across = (u - CELL_TEXELS / 2) * metres;
      const up = (CELL_TEXELS / 2 - v) * metres;
      floats[at] = pelvis[0] + across * cosine - up * Math.sin(elevation) * sine;
      floats[at + 1] = pelvis[1] + up * Math.cos(elevation);
      floats[at + 2] = pelvis[2] - across * sine - up * Math.sin(elevation) * cosine;
      words[at + 3] = u | (v << 8) | ((cell % CELLS_ACROSS) << 16) | (Math.floor(cell / CELLS_ACROSS) << 24);
      for (let k = 0; k < 4; k++) words[at + 4 + k] = impostorRecords[record + IMPOSTOR_RECORD.tints + k];
      words[at + 8] = impostorRecords[record + IMPOSTOR_RECORD.scale] | (crowd.field(row, INSTANCE.sampleMask) << 16);
      words[at + 9] = matte;
      words[at + 10] = isHeldOut(crowd.setup, crowd.crowdOf(row)) ? OVERRIDDEN.heldOut : 0;
      for (let k = 0; k < 3; k++) floats[at + 11 + k] = later[k] - pelvis[k];
    }
  }

  private flush(shader: Shader): void {
    if (this.count === 0) return;
    this.vertices.addUpdateRange(0, 4 * WORDS * this.count);
    this.vertices.needsUpdate = true;
    this.geometry.setDrawRange(0, 6 * this.count);
    this.device.setUniforms(IMPOSTOR_UNIFORMS.of({ impostorAtlas: this.atlas.upload() }));
    this.device.draw(this.geometry, shader);
    this.count = 0;
  }
}
