import { type Body, bodyOf } from "../../../animate/retargeting.ts";
import { statureOf } from "../../../character/features.ts";
import { ownHashOf } from "../../../character/own/casting.ts";
import type { OwnOutline } from "../../../character/own/model-types.ts";
import type { BodyTables } from "../../../character/person/kit-types.ts";
import type { PersonMesh } from "../../../character/person/mesh-types.ts";
import { type Person, personOf } from "../../../character/person/person.ts";
import { DRAWN, type DrawRequest, UNSEEN } from "../../request.ts";
import { Assets } from "../assets.ts";
import { MeshBuilder } from "./mesh-builder.ts";

export interface Extra {
  readonly person: Person;
  readonly body: Body;
  /** By level. */
  readonly meshes: (PersonMesh | undefined)[];
  /** The builds that are under way, so that none is started twice. */
  readonly building: (Promise<void> | undefined)[];
}

/** About 50 bytes each, with their triangles. */
const MOST_VERTICES_KEPT = 16_000_000;
const ORDERS_AT_ONCE = 250;

/** The people whom the page has been told of. Node numbers them by the hash of their features, so twins share meshes. */
export class People {
  private readonly extras = new Map<number, Extra>();
  private readonly kit = new Assets<BodyTables | OwnOutline>("kit");
  private readonly builder = new MeshBuilder();
  private verticesKept = 0;

  /** Makes ready every mesh that a request draws, and returns the names of the textures that they show. */
  async prepare(request: DrawRequest): Promise<Set<string>> {
    await this.learn(request);
    const [seen, casting] = [[] as [Extra, number][], [] as [Extra, number][]];
    for (const { agents } of request.passes)
      for (let at = 0; at < agents.length; at += DRAWN.size) {
        const extra = this.get(agents[at + DRAWN.recipe]);
        if (agents[at + DRAWN.level] !== UNSEEN) seen.push([extra, agents[at + DRAWN.level]]);
        casting.push([extra, agents[at + DRAWN.casterLevel]]);
      }
    await this.build([...seen, ...casting]);
    const textures = new Set<string>();
    for (const [extra, level] of seen)
      for (const { texture } of this.meshOf(extra, level).pieces) if (texture) textures.add(texture);
    return textures;
  }

  private async learn({ newRecipes, forget }: DrawRequest): Promise<void> {
    if (forget) {
      this.extras.clear();
      this.verticesKept = 0;
    }
    await this.kit.load([
      "tables",
      ...newRecipes.flatMap(([, { features }]) => ownHashOf(features.type) ?? []).map((hash) => `model/${hash}`),
    ]);
    for (const [number, { features, retarget }] of newRecipes) {
      const person = personOf(
        this.kit.get("tables") as BodyTables,
        features,
        (hash) => this.kit.get(`model/${hash}`) as OwnOutline,
      );
      this.extras.set(number, {
        person,
        body: bodyOf(person.anatomy, statureOf(features), retarget),
        meshes: [],
        building: [],
      });
    }
  }

  private async build(wanted: readonly (readonly [Extra, number])[]): Promise<void> {
    if (this.verticesKept > MOST_VERTICES_KEPT) this.keepOnly(wanted);
    const builds = new Set<Promise<void>>();
    let batch: (readonly [Extra, number])[] = [];
    let built = Promise.resolve();
    for (const [extra, level] of wanted) {
      if (extra.meshes[level]) continue;
      if (!extra.building[level]) {
        // A batch is sent once this loop has filled it.
        if (batch.length % ORDERS_AT_ONCE === 0) {
          const own: typeof batch = [];
          [batch, built] = [own, Promise.resolve().then(() => this.order(own))];
        }
        batch.push([extra, level]);
        extra.building[level] = built;
      }
      builds.add(extra.building[level]);
    }
    await Promise.all(builds);
  }

  private async order(batch: readonly (readonly [Extra, number])[]): Promise<void> {
    try {
      const meshes = await this.builder.build(
        batch.map(([{ person }, level]) => ({ features: person.features, figure: person.figure, level })),
      );
      for (const [i, [extra, level]] of batch.entries()) {
        extra.meshes[level] = meshes[i];
        this.verticesKept += meshes[i].positions.length / 3;
      }
    } finally {
      for (const [extra, level] of batch) extra.building[level] = undefined;
    }
  }

  private keepOnly(wanted: readonly (readonly [Extra, number])[]): void {
    const kept = new Set(wanted.map(([{ meshes }, level]) => meshes[level]));
    this.verticesKept = 0;
    for (const { meshes } of this.extras.values())
      for (const [level, mesh] of meshes.entries())
        if (kept.has(mesh)) this.verticesKept += (mesh?.positions.length ?? 0) / 3;
        else meshes[level] = undefined;
  }

  get(number: number): Extra {
    return this.extras.get(number) as Extra;
  }

  /** Only for a level that the last request draws. */
  meshOf(extra: Extra, level: number): PersonMesh {
    return extra.meshes[level] as PersonMesh;
  }
}
