import { bodyRadius } from "../../../animate/pose/bounds.ts";
import { type Body, bodyOf } from "../../../animate/retargeting.ts";
import { statureOf } from "../../../character/features.ts";
import { ownHashOf } from "../../../character/own/casting.ts";
import type { OwnOutline } from "../../../character/own/model-types.ts";
import type { BodyTables } from "../../../character/person/kit-types.ts";
import type { PersonMesh } from "../../../character/person/mesh-types.ts";
import { type Person, personOf } from "../../../character/person/person.ts";
import { CARD_LEVEL, DRAWN, type DrawRequest, UNSEEN } from "../../request.ts";
import { Assets } from "../assets.ts";
import { MeshBuilder } from "./mesh-builder.ts";

export interface Extra {
  readonly person: Person;
  readonly body: Body;
  /** See `bodyRadius`. */
  readonly radius: number;
  /** By level. */
  readonly meshes: (PersonMesh | undefined)[];
  /** The number of the last request that drew each. */
  readonly drawnIn: number[];
  /** The builds that are under way, so that none is started twice. */
  readonly building: (Promise<void> | undefined)[];
}

/** About 50 bytes each, with their triangles. */
const MOST_VERTICES_KEPT = 16_000_000;
const ORDERS_AT_ONCE = 250;
/** A mesh that this many requests in a row have not drawn may go. */
const REQUESTS_KEPT = 48;
/** The mesh that cards are baked from. */
const LEVEL_OF_CARDS = 6;

/** The people whom the page has been told of. Node numbers them by the hash of their features, so twins share meshes. */
export class People {
  private readonly extras = new Map<number, Extra>();
  private readonly kit = new Assets<BodyTables | OwnOutline>("kit");
  private readonly builder = new MeshBuilder();
  private verticesKept = 0;
  private requests = 0;

  /** Makes ready every mesh that a request draws. */
  async prepare(request: DrawRequest): Promise<void> {
    await this.learn(request);
    const lacking: [Extra, number][] = [];
    const want = (extra: Extra, level: number): void => {
      const built = level === CARD_LEVEL ? LEVEL_OF_CARDS : level;
      extra.drawnIn[built] = this.requests;
      if (!extra.meshes[built]) lacking.push([extra, built]);
    };
    this.requests++;
    for (const { agents } of request.passes)
      for (let at = 0; at < agents.length; at += DRAWN.size) {
        const extra = this.get(agents[at + DRAWN.recipe]);
        if (agents[at + DRAWN.level] !== UNSEEN) want(extra, agents[at + DRAWN.level]);
        if (agents[at + DRAWN.maps] !== 0) want(extra, agents[at + DRAWN.casterLevel]);
      }
    if (this.requests % REQUESTS_KEPT === 0) this.forget(REQUESTS_KEPT);
    if (this.verticesKept > MOST_VERTICES_KEPT) this.forget(1);
    await this.build(lacking);
  }

  /** The names of the textures that a prepared request shows: through WebGL, and in the rows that `covers` calls far. */
  texturesOf({ passes }: DrawRequest, covers: Int32Array | undefined): [Set<string>, Set<string>] {
    const [near, far] = [new Set<string>(), new Set<string>()];
    for (const { agents } of passes)
      for (let at = 0, row = 0; at < agents.length; at += DRAWN.size, row++) {
        if (agents[at + DRAWN.level] >= CARD_LEVEL) continue;
        const names = covers && covers[4 * row] >= 0 ? far : near;
        for (const { texture } of this.meshOf(this.get(agents[at + DRAWN.recipe]), agents[at + DRAWN.level]).pieces)
          if (texture) names.add(texture);
      }
    return [near, far];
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
        radius: bodyRadius(person.anatomy),
        meshes: [],
        drawnIn: [],
        building: [],
      });
    }
  }

  private async build(wanted: readonly (readonly [Extra, number])[]): Promise<void> {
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

  /** Lets go of the meshes that none of the last so many requests drew. */
  private forget(requests: number): void {
    for (const { meshes, drawnIn } of this.extras.values())
      for (const [level, mesh] of meshes.entries()) {
        if (!mesh || drawnIn[level] > this.requests - requests) continue;
        this.verticesKept -= mesh.positions.length / 3;
        meshes[level] = undefined;
      }
  }

  get(number: number): Extra {
    return this.extras.get(number) as Extra;
  }

  /** Only for a level that the last request draws. */
  meshOf(extra: Extra, level: number): PersonMesh {
    return extra.meshes[level === CARD_LEVEL ? LEVEL_OF_CARDS : level] as PersonMesh;
  }
}
