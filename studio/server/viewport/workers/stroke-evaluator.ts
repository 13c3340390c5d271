import { physiquesOf } from "../../../../src/character/cast.ts";
import { hashData } from "../../../../src/core/storage/hash.ts";
import { planAgent } from "../../../../src/direct/agent-plan.ts";
import { applyEdits } from "../../../../src/direct/editing/apply.ts";
import type { DirectInput } from "../../../../src/direct/input.ts";
import type { SceneContext } from "../../../../src/direct/scene.ts";
import { loadScene } from "../../../../src/direct/scene.ts";
import { loadCasting } from "../../../../src/pipeline/inputs/casting.ts";
import { loadClipsAndSet } from "../../../../src/pipeline/inputs/inputs.ts";
import { loadPlacingFiles } from "../../../../src/pipeline/inputs/placing-files.ts";
import { type Population, populate } from "../../../../src/populate/populate.ts";
import { dabsOn, repaint } from "../../../../src/populate/repaint.ts";
import type { LoadedShot } from "../../../../src/shot/load.ts";
import { crowd } from "../../../../src/shot/schema/crowds.ts";
import type { Shot } from "../../../../src/shot/shot.ts";
import type { AgentDabs, StrokeResult } from "../../../protocol/viewport.ts";
import type { StrokeRequest } from "../requests.ts";
import { startingPlaces } from "./tracks.ts";

/**
 * Hashes what placing reads, apart from strokes. Strokes are included only where they can take sites from a crowd with
 * a `count`.
 */
function placementKey({ seed, paths, obstacles, set, crowds }: Shot): string {
  const all = Object.entries(crowds);
  const lastCounted = all.findLastIndex(([, { place }]) => place.count !== undefined);
  const places = all
    .map(([name, { place, face }], i) => ({
      name,
      face,
      place: i < lastCounted ? place : { ...place, paint: undefined },
    }))
    .filter(({ place }) => Object.values(place).some((value) => value !== undefined));
  return hashData({ seed, paths, obstacles, set, places });
}

/** Says what a stroke would do to a shot, with the code that places the shot itself. */
export class StrokeEvaluator {
  private constructor(
    private readonly key: string,
    private readonly input: DirectInput,
    private readonly scene: SceneContext,
    private readonly population: Population,
  ) {}

  /** Reuses the population of an earlier evaluator, whose files must not have changed, if only strokes differ. */
  static async open(loaded: LoadedShot, earlier?: StrokeEvaluator): Promise<StrokeEvaluator> {
    const { shot, errorAt } = loaded;
    const key = placementKey(loaded.shot);
    if (earlier?.key === key) {
      const { crowds, edits, origin, fps } = shot;
      return new StrokeEvaluator(
        key,
        { ...earlier.input, crowds, edits, origin, fps },
        { ...earlier.scene, clock: shot },
        earlier.population,
      );
    }
    const inputs = await loadClipsAndSet(loaded);
    const input: DirectInput = {
      ...shot,
      physiques: earlier?.input.physiques ?? physiquesOf(await loadCasting(loaded)),
      set: inputs.set.filter(({ roles }) => roles.includes("ground") || roles.includes("obstacle")),
      placing: (await loadPlacingFiles(loaded, inputs)).files,
      imports: [],
      clipSpeeds: {},
      travels: {},
      pairs: {},
      legs: {},
    };
    return new StrokeEvaluator(key, input, await loadScene(input, errorAt), await populate(input, errorAt));
  }

  dabsOn(ids: readonly string[]): AgentDabs {
    return [...dabsOn(this.population, this.input, ids)];
  }

  evaluate({ crowds: painted, stroke }: StrokeRequest): StrokeResult {
    const { scene } = this;
    const fresh = painted.filter((name) => !Object.hasOwn(this.input.crowds, name));
    const all = [...Object.entries(this.input.crowds), ...fresh.map((name) => [name, crowd.parse({})] as const)];
    // Neither who someone is nor how fast they go changes where they start.
    const crowds = Object.fromEntries(all.map(([name, each]) => [name, { ...each, cast: undefined }]));
    const input = { ...this.input, crowds };

    const { come, gone } = repaint(this.population, input, painted, stroke);
    const directed = come.map((agent) => planAgent(input, { ...agent, cast: undefined }, scene).agent);
    const { agents } = applyEdits(directed, input.edits, scene);
    return { ids: agents.map(({ id }) => id), places: startingPlaces(agents, scene.ground), gone };
  }
}
