import { type Body, bodyOf } from "../../../animate/retargeting.ts";
import type { BodyTables, MorphTable, Part } from "../../../character/person/kit-types.ts";
import { buildMesh } from "../../../character/person/mesh.ts";
import type { PersonMesh } from "../../../character/person/mesh-types.ts";
import { type Person, personOf } from "../../../character/person/person.ts";
import { wornBy } from "../../../character/person/wardrobe.ts";
import { DRAWN, type DrawRequest, UNSEEN } from "../../request.ts";
import { Assets } from "../assets.ts";

export interface Extra {
  readonly person: Person;
  readonly body: Body;
  readonly meshes: (PersonMesh | undefined)[];
}

/** About 40 bytes each, with their triangles. */
const MOST_VERTICES_KEPT = 16_000_000;

/** The people whom the page has been told of, and their meshes at the levels that have been drawn. */
export class People {
  private readonly extras = new Map<number, Extra>();
  private readonly kit = new Assets<BodyTables | MorphTable>("kit");
  private readonly parts = new Assets<Part>("kit/part");
  private verticesKept = 0;

  /** Makes ready every mesh that a request draws, and returns the names of the textures that they show. */
  async prepare(request: DrawRequest): Promise<Set<string>> {
    await this.learn(request);
    const textures = new Set<string>();
    for (const { agents } of request.passes)
      for (let at = 0; at < agents.length; at += DRAWN.size)
        if (agents[at + DRAWN.level] !== UNSEEN)
          for (const { texture } of this.meshOf(this.get(agents[at + DRAWN.recipe]), agents[at + DRAWN.level]).pieces)
            if (texture) textures.add(texture);
    return textures;
  }

  private async learn({ newRecipes, forget }: DrawRequest): Promise<void> {
    if (forget) {
      this.extras.clear();
      this.verticesKept = 0;
    }
    if (newRecipes.length === 0) return;
    await Promise.all([
      this.kit.load(["tables", "morphs"]),
      this.parts.load(newRecipes.flatMap(([, { traits }]) => wornBy(traits).map(({ part }) => part))),
    ]);
    for (const [number, { traits, retarget }] of newRecipes) {
      const person = personOf(this.kit.get("tables") as BodyTables, traits);
      this.extras.set(number, { person, body: bodyOf(person.anatomy, traits, retarget), meshes: [] });
    }
  }

  get(number: number): Extra {
    return this.extras.get(number) as Extra;
  }

  meshOf(extra: Extra, level: number): PersonMesh {
    const kept = extra.meshes[level];
    if (kept) return kept;
    if (this.verticesKept > MOST_VERTICES_KEPT) {
      for (const { meshes } of this.extras.values()) meshes.length = 0;
      this.verticesKept = 0;
    }
    const mesh = buildMesh(
      this.kit.get("morphs") as MorphTable,
      (name) => this.parts.get(name),
      extra.person.traits,
      extra.person.figure,
      level,
    );
    extra.meshes[level] = mesh;
    this.verticesKept += mesh.positions.length / 3;
    return mesh;
  }
}
