import type { Clip } from "../../../animate/clip.ts";
import { poseAgent } from "../../../animate/pose/pose.ts";
import { Pose } from "../../../animate/pose/skeleton.ts";
import { skinMatrices } from "../../../animate/pose/skin-matrices.ts";
import type { PersonMesh } from "../../../character/person/mesh.ts";
import { FINISHES } from "../../../character/person/wardrobe.ts";
import { SKIN_JOINTS } from "../../../rig/twist.ts";
import { DRAWN, MOST_CASCADES, type Pass, type Setting } from "../../request.ts";
import type { MeshStream } from "./mesh-stream.ts";
import type { People } from "./people.ts";
import type { TextureArray } from "./texture-array.ts";

const CAMERA = Float64Array.of(0, 0, 0, 1);
const MATRIX_FLOATS = SKIN_JOINTS.length * 12;
/** From this level on, nobody can see into a sleeve or under a skirt. */
const FIRST_ONE_SIDED_LEVEL = 4;
const pose = new Pose();

/** People who are drawn with one shader: those from one detail level up to another. */
export interface Tier {
  readonly levels: readonly [number, number];
  readonly cutouts?: boolean;
}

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
      for (const section of mesh.sections)
        if (section.finish !== "wisps" && section.finish !== "eye")
          stream.add(mesh, section, matrices, closeUp && section.finish === "cloth" ? undefined : away);
    }
  }

  /** The people at those detail levels: their cut-out parts, their solid ones, or both. */
  addSurfaces(stream: MeshStream, setting: Setting, textures: TextureArray, { levels, cutouts }: Tier): void {
    for (let agent = 0; agent < this.count; agent++) {
      const level = this.field(agent, DRAWN.level);
      if (level < levels[0] || level >= levels[1]) continue;
      const [mesh, matrices, cascade] = [
        this.meshOf(agent, level),
        this.matricesOf(agent),
        this.cascadeOf(agent, setting),
      ];
      for (const section of mesh.sections) {
        const finish = FINISHES.indexOf(section.finish);
        const isCutout = finish >= FINISHES.indexOf("hair");
        if (isCutout !== (cutouts ?? isCutout)) continue;
        const twoSided = isCutout || (section.finish !== "skin" && level < FIRST_ONE_SIDED_LEVEL);
        stream.add(
          mesh,
          section,
          matrices,
          twoSided ? undefined : CAMERA,
          textures.layerOf(section.texture),
          finish | (cascade << 4),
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
