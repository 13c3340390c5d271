// Placing and directing stop at their first mistake, and need a valid shot. So in a shot that has mistakes, each crowd
// is checked by itself, as far as its own keys and files allow.

import type { ClipSources } from "../../animate/clip-table.ts";
import { EVERYONE } from "../../character/cast.ts";
import { createTemplate } from "../../character/casting/apply-spec.ts";
import { defaultTables } from "../../character/tables/load.ts";
import type { Mistakes } from "../../core/mistakes.ts";
import { isSteeredOrMended, planAgent } from "../../direct/agent-plan.ts";
import { checkClipUses } from "../../direct/checks/clip-uses.ts";
import { checkGoals } from "../../direct/checks/goals.ts";
import type { DirectInput } from "../../direct/input.ts";
import { type LoadedScene, loadScene } from "../../direct/scene.ts";
import { withSteeringScene } from "../../direct/simulation/steering-scene.ts";
import { listSpawns } from "../../direct/spawning/list-spawns.ts";
import { firstCrossing } from "../../scene/regions.ts";
import { canBeDirected, canBePlaced, hasClock } from "../../shot/checks/references.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { DirectFiles } from "../inputs/direct-files.ts";
import { placeAgents } from "../stages/1-populate.ts";

/** What is left of a shot that has mistakes. */
interface PartialShot {
  readonly loaded: LoadedShot;
  readonly input: DirectInput;
  readonly scene: LoadedScene;
  readonly clips: ClipSources;
  /** Whether the input has all of the set. Without it, nothing can be said of routes and goals. */
  readonly hasWholeSet: boolean;
}

async function checkCrowdAlone(shot: PartialShot, name: string, mistakes: Mistakes): Promise<void> {
  const { loaded, scene, clips } = shot;
  const { errorAt } = loaded;
  const crowd = { ...shot.input.crowds[name], cast: undefined };
  const imports = shot.input.imports.filter(([owner]) => owner === name);
  const input: DirectInput = { ...shot.input, crowds: { [name]: crowd }, edits: [], imports };
  const placed = await placeAgents(input, errorAt);
  if (!canBeDirected(loaded, name)) return;
  const uncast = placed.agents.map((agent) => ({ ...agent, cast: undefined }));
  const { spawns } = await listSpawns(input, uncast, scene);
  const plans = spawns.map((spawn) => planAgent(input, spawn, scene));
  const agents = plans.map(({ agent }) => agent);
  await mistakes.attempt(() => checkClipUses(loaded, clips, plans, agents));
  if (shot.hasWholeSet)
    await withSteeringScene(input, { scene, plans }, isSteeredOrMended, (steering) =>
      checkGoals(input.crowds, plans, steering, errorAt),
    );
}

/** Notes what placing and directing find wrong with each crowd that no known mistake bears on. */
export async function checkEachCrowd(
  loaded: LoadedShot,
  files: DirectFiles,
  { clips, hasSet }: { clips: ClipSources; hasSet: boolean },
  mistakes: Mistakes,
): Promise<void> {
  const { paths, obstacles, crowds, frozen } = files.input;
  const input: DirectInput = {
    ...files.input,
    paths: Object.fromEntries(Object.entries(paths).filter(([name]) => !loaded.hasMistakeAt(["paths", name]))),
    obstacles: obstacles.filter((corners) => firstCrossing(corners) < 0),
    frozen: hasClock(loaded) ? frozen : undefined,
    // No mistake that is looked for here depends on who anyone is, or on how fast they go.
    physiques: { [EVERYONE]: createTemplate({}, await defaultTables(), "").physique },
    clipSpeeds: {},
    travels: {},
    pairs: {},
    legs: {},
  };
  const scene = await loadScene(input, loaded.errorAt);
  const shot = { loaded, input, scene, clips, hasWholeSet: hasSet && input.obstacles.length === obstacles.length };
  for (const [name, { place }] of Object.entries(crowds)) {
    const lacksSet = !hasSet && (place.nodes ?? place.seats) !== undefined;
    if (canBePlaced(loaded, name) && !files.unread.has(name) && !lacksSet)
      await mistakes.attempt(() => checkCrowdAlone(shot, name, mistakes), loaded.placeOf(["crowds", name]));
  }
}
