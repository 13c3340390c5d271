import type { Clip } from "../../../animate/clip.ts";
import { poseAgent } from "../../../animate/pose/pose.ts";
import { Pose } from "../../../animate/pose/skeleton.ts";
import { skinMatrices } from "../../../animate/pose/skin-matrices.ts";
import { FINISHES, type PersonMesh, type Piece } from "../../../character/person/mesh-types.ts";
import { memo } from "../../../core/memo.ts";
import { SKIN_JOINTS } from "../../../rig/twist.ts";
import { boxMesh, placeBox } from "../../proxy.ts";
import {
  DRAWN,
  type DrawRequest,
  FIRST_FAR_LEVEL,
  MOST_CASCADES,
  partName,
  type Triple,
  UNSEEN,
} from "../../request.ts";
import { DECAL_BIT } from "../shaders/materials.ts";
import type { MeshStream } from "./mesh-stream.ts";
import { isHeldOut, overrideOf } from "./overrides.ts";
import type { People } from "./people.ts";
import type { TextureArray } from "./texture-array.ts";

/** A matte's number is the agent's, plus 1, above this many bits of the part's. */
export const PART_BITS = 10;
const pose = new Pose();

/** Pieces that are drawn with one shader. */
export interface Tier {
  /** From one detail level up to another. */
  readonly levels: readonly [number, number];
  readonly textured: boolean;
  readonly trimmed: boolean;
  readonly cutout: boolean;
}

/** Near to far, so that the depth test spares what it can. */
export const TIERS: readonly Tier[] = [
  ...(
    [
      [0, FIRST_FAR_LEVEL],
      [FIRST_FAR_LEVEL, UNSEEN],
    ] as const
  ).flatMap((levels) =>
    [false, true].flatMap((cutout) => [false, true].map((trimmed) => ({ levels, textured: true, trimmed, cutout }))),
  ),
  { levels: [0, UNSEEN], textured: false, trimmed: false, cutout: false },
];

const isOf = (tier: Tier, { texture, trim, cutout }: Piece): boolean =>
  tier.textured === (texture !== undefined) && tier.trimmed === (trim !== undefined) && tier.cutout === cutout;

/** What a request's passes share. */
export interface Company {
  readonly request: DrawRequest;
  readonly people: People;
  readonly textures: TextureArray;
  readonly clips: readonly Clip[];
  /** Numbers the parts as they are first drawn. */
  readonly parts: Map<string, number>;
}

/** Poses one pass's agents once, and feeds them to whichever stream is being drawn. */
export class CrowdPass {
  private readonly rows: Uint32Array;
  private readonly count: number;
  private readonly matrices: Float32Array[] = [];
  private readonly later: Float32Array[] = [];
  private readonly boxes = memo((crowd: string) => memo((word: number) => boxMesh(word, crowd)));
  /** The values of `DRAWN.sample` that anyone seen has, in rising order. */
  readonly samples: readonly number[];

  constructor(
    private readonly company: Company,
    pass: number,
  ) {
    const { passes, setting } = company.request;
    this.rows = passes[pass].agents;
    this.count = this.rows.length / DRAWN.size;
    this.poseAll(this.matrices, DRAWN.state);
    if (setting.later && pass === setting.slices.length) this.poseAll(this.later, DRAWN.later);
    const samples = new Set<number>();
    for (let row = 0; row < this.count; row++)
      if (this.field(row, DRAWN.level) !== UNSEEN) samples.add(this.field(row, DRAWN.sample));
    this.samples = [...samples].sort();
  }

  private poseAll(out: Float32Array[], field: number): void {
    const {
      request: { states, setting },
      people,
      clips,
    } = this.company;
    const size = 12 * (setting.proxy ? 1 : SKIN_JOINTS.length);
    const all = new Float32Array(this.count * size);
    for (let row = 0; row < this.count; row++) {
      const state = this.field(row, field);
      out[row] = all.subarray(row * size, (row + 1) * size);
      if (setting.proxy) placeBox(out[row], states, state);
      else {
        const { body } = people.get(this.field(row, DRAWN.recipe));
        poseAgent(pose, states, state, body, clips);
        skinMatrices(out[row], pose, states, state, body.anatomy);
      }
    }
  }

  private field(row: number, field: number): number {
    return this.rows[row * DRAWN.size + field];
  }

  private crowdOf(row: number): string {
    return this.company.request.crowds[this.field(row, DRAWN.crowd)];
  }

  private meshOf(row: number, level: number): PersonMesh {
    const [{ people, request }, recipe] = [this.company, this.field(row, DRAWN.recipe)];
    return request.setting.proxy ? this.boxes(this.crowdOf(row))(recipe) : people.meshOf(people.get(recipe), level);
  }

  /**
   * Only the faces turned from the light, which is a homogeneous point, cast shadows, so that no lit face can shadow
   * itself. Close up, the gaps between garments would show in such a shadow, so there both sides cast it.
   */
  addCasters(stream: MeshStream, map: number, light: readonly number[], heldOut: boolean): void {
    const { setting } = this.company.request;
    const away = Float64Array.from(light, (value) => -value);
    for (let row = 0; row < this.count; row++) {
      if (!((this.field(row, DRAWN.maps) >> map) & 1) || isHeldOut(setting, this.crowdOf(row)) !== heldOut) continue;
      const level = this.field(row, DRAWN.casterLevel);
      const closeUp = (setting.painter === "quick" ? this.field(row, DRAWN.level) : level) < FIRST_FAR_LEVEL;
      const mesh = this.meshOf(row, level);
      for (const piece of mesh.pieces)
        if (piece.castsShadow)
          stream.add(
            mesh,
            piece,
            this.matrices[row],
            setting.proxy || (closeUp && piece.finish === "cloth") ? undefined : away,
          );
    }
  }

  /** The pieces of one tier whose textures are in one bank, for the rows that are drawn in that sample. */
  addSurfaces(stream: MeshStream, tier: Tier, bank: number, sample: number, eye: Triple): void {
    const {
      request: { setting },
      textures,
      parts,
    } = this.company;
    const camera = Float64Array.of(...eye, 1);
    for (let row = 0; row < this.count; row++) {
      const level = this.field(row, DRAWN.level);
      if (level < tier.levels[0] || level >= tier.levels[1] || this.field(row, DRAWN.sample) !== sample) continue;
      const mesh = this.meshOf(row, level);
      let cascade = setting.painter === "quick" ? -1 : 0;
      for (const piece of mesh.pieces) {
        if (!isOf(tier, piece) || textures.bankOf(piece.texture) !== bank) continue;
        if (cascade < 0) cascade = this.cascadeOf(row);
        const part = setting.display ? "" : partName(piece.zone, piece.part);
        if (!parts.has(part)) parts.set(part, parts.size);
        stream.add(mesh, piece, this.matrices[row], piece.twoSided ? undefined : camera, {
          layer: textures.layerOf(piece.texture),
          finish: FINISHES.indexOf(piece.finish) | (piece.decal ? DECAL_BIT : 0) | (cascade << 4),
          matte: ((this.field(row, DRAWN.agent) + 1) << PART_BITS) | (parts.get(part) as number),
          override: overrideOf(setting, this.crowdOf(row), piece),
          later: this.later[row],
        });
      }
    }
  }

  /** The cascade that an agent's hips are in, or one past the last. */
  private cascadeOf(row: number): number {
    const [
      {
        request: { setting },
        people,
      },
      matrices,
    ] = [this.company, this.matrices[row]];
    const hips = setting.proxy ? 0.9 : people.get(this.field(row, DRAWN.recipe)).body.anatomy.bindPositions[1];
    const depth = setting.still.view.forward.reduce(
      (sum, axis, k) => sum + axis * (matrices[k * 4 + 3] + hips * matrices[k * 4 + 1]),
      0,
    );
    const cascade = setting.shadows.cascades.findIndex(({ farMetres }) => depth < farMetres);
    return cascade < 0 ? MOST_CASCADES.quick : cascade;
  }
}
