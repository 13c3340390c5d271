import type { Clip } from "../../../animate/clip.ts";
import { poseAgent } from "../../../animate/pose/pose.ts";
import { Pose } from "../../../animate/pose/skeleton.ts";
import { skinMatrices } from "../../../animate/pose/skin-matrices.ts";
import { FINISHES, type PersonMesh, type Piece } from "../../../character/person/mesh-types.ts";
import { SKIN_JOINTS } from "../../../rig/twist.ts";
import { DRAWN, MOST_CASCADES, type Pass, type Setting } from "../../request.ts";
import { DECAL_BIT } from "../shaders/materials.ts";
import type { MeshStream } from "./mesh-stream.ts";
import type { People } from "./people.ts";
import type { TextureArray } from "./texture-array.ts";

const CAMERA = Float64Array.of(0, 0, 0, 1);
const MATRIX_FLOATS = SKIN_JOINTS.length * 12;
/** From this level on, the gaps between garments do not show in a shadow. */
const FIRST_ONE_SIDED_LEVEL = 4;
const pose = new Pose();

/** Pieces that are drawn with one shader. */
export interface Tier {
  /** From one detail level up to another. */
  readonly levels: readonly [number, number];
  readonly textured: boolean;
  readonly trimmed: boolean;
  readonly cutout: boolean;
}

const isOf = (tier: Tier, { texture, trim, cutout }: Piece): boolean =>
  tier.textured === (texture !== undefined) && tier.trimmed === (trim !== undefined) && tier.cutout === cutout;

/** Poses one moment's agents once, and feeds them to whichever stream is being drawn. */
export class CrowdPass {
  private readonly count: number;
  private readonly matrices: Float32Array;

  constructor(
    private readonly pass: Pass,
    private readonly people: People,
    states: Float32Array,
    clips: readonly Clip[],
  ) {
    this.count = pass.agents.length / DRAWN.size;
    this.matrices = new Float32Array(this.count * MATRIX_FLOATS);
    for (let agent = 0; agent < this.count; agent++) {
      const { body } = people.get(this.field(agent, DRAWN.recipe));
      poseAgent(pose, states, this.field(agent, DRAWN.state), body, clips);
      skinMatrices(this.matricesOf(agent), pose, states, this.field(agent, DRAWN.state), body.anatomy);
    }
  }

  private field(agent: number, field: number): number {
    return this.pass.agents[agent * DRAWN.size + field];
  }

  private matricesOf(agent: number): Float32Array {
    return this.matrices.subarray(agent * MATRIX_FLOATS, (agent + 1) * MATRIX_FLOATS);
  }

  private meshOf(agent: number, level: number): PersonMesh {
    return this.people.meshOf(this.people.get(this.field(agent, DRAWN.recipe)), level);
  }

  /**
   * Only the faces turned from the sun cast shadows, so that no lit face can shadow itself. Close up, the gaps between
   * garments would show in such a shadow, so there both sides cast it.
   */
  addCasters(stream: MeshStream, { shadows }: Setting, cascade: number): void {
    const away = Float64Array.of(...shadows.axes[2].map((value) => -value), 0);
    for (let agent = 0; agent < this.count; agent++) {
      if (!((this.field(agent, DRAWN.cascades) >> cascade) & 1)) continue;
      const closeUp = this.field(agent, DRAWN.level) < FIRST_ONE_SIDED_LEVEL;
      const [mesh, matrices] = [this.meshOf(agent, this.field(agent, DRAWN.casterLevel)), this.matricesOf(agent)];
      for (const piece of mesh.pieces)
        if (piece.castsShadow)
          stream.add(mesh, piece, matrices, closeUp && piece.finish === "cloth" ? undefined : away);
    }
  }

  /** The pieces of one tier whose textures are in one bank. */
  addSurfaces(stream: MeshStream, setting: Setting, textures: TextureArray, tier: Tier, bank: number): void {
    for (let agent = 0; agent < this.count; agent++) {
      const level = this.field(agent, DRAWN.level);
      if (level < tier.levels[0] || level >= tier.levels[1]) continue;
      const mesh = this.meshOf(agent, level);
      let cascade = -1;
      for (const piece of mesh.pieces) {
        if (!isOf(tier, piece) || textures.bankOf(piece.texture) !== bank) continue;
        if (cascade < 0) cascade = this.cascadeOf(agent, setting);
        const finish = FINISHES.indexOf(piece.finish) | (piece.decal ? DECAL_BIT : 0) | (cascade << 4);
        stream.add(
          mesh,
          piece,
          this.matricesOf(agent),
          piece.twoSided ? undefined : CAMERA,
          textures.layerOf(piece.texture),
          finish,
        );
      }
    }
  }

  /** The cascade that an agent's hips are in, or one past the last. */
  private cascadeOf(agent: number, { view: { forward }, shadows }: Setting): number {
    const matrices = this.matricesOf(agent);
    const hips = this.people.get(this.field(agent, DRAWN.recipe)).body.anatomy.bindPositions[1];
    const depth = forward.reduce(
      (sum, axis, row) => sum + axis * (matrices[row * 4 + 3] + hips * matrices[row * 4 + 1]),
      0,
    );
    const cascade = shadows.cascades.findIndex(({ farMetres }) => depth < farMetres);
    return cascade < 0 ? MOST_CASCADES : cascade;
  }
}
