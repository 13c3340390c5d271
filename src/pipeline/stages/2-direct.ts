// Direct decides who is in the shot, what each sets out to do and what each plays. Its input is a `DirectInput`.

import { LIMITS } from "../../core/limits.ts";
import type { DirectedAgent } from "../../direct/agent.ts";
import { type AgentPlan, planAgent } from "../../direct/agent-plan.ts";
import { editPlans } from "../../direct/editing/apply.ts";
import type { DirectInput, SimulationInput } from "../../direct/input.ts";
import { mayMove } from "../../direct/moves.ts";
import { type LoadedScene, loadScene } from "../../direct/scene.ts";
import type { ImportedCrowd } from "../../direct/spawning/imported.ts";
import { listSpawns, type SpawnList } from "../../direct/spawning/list-spawns.ts";
import type { ErrorAt } from "../../shot/load.ts";
import { placeAgents, placeStationsOnce } from "./1-populate.ts";

export interface DirectedShot {
  readonly scene: LoadedScene;
  /** The agents before edits. */
  readonly plans: readonly AgentPlan[];
  /** The agents after edits. Those that are steered are not on their final tracks yet. */
  readonly agents: readonly DirectedAgent[];
  readonly imported: readonly ImportedCrowd[];
  readonly warnings: readonly string[];
}

/** Places the crowds, and adds everyone who is emitted, imported or frozen. */
export async function spawnAgents(
  input: SimulationInput,
  errorAt: ErrorAt,
): Promise<SpawnList & { scene: LoadedScene }> {
  const scene = await loadScene(input, errorAt);
  const placed = await placeAgents(input, errorAt);
  const list = await listSpawns(input, placed.agents, scene);
  const { stations, seats, warnings } = await placeStationsOnce(input, errorAt);
  const risers = Object.entries(placed.seats).flatMap(([name, marks]) => (mayMove(input.crowds[name]) ? marks : []));
  return {
    ...list,
    scene: { ...scene, furniture: { stations, seats: [...seats, ...risers] } },
    warnings: [...placed.warnings, ...warnings, ...list.warnings],
  };
}

function checkKeyedJoints(agents: readonly DirectedAgent[], errorAt: ErrorAt): void {
  const agent = agents.find(({ program }) => program.overrides.length > LIMITS.keyedJoints);
  if (agent)
    throw errorAt(
      ["edits"],
      `The edits give ${agent.id} more than ${LIMITS.keyedJoints} keyed joints.`,
      "Put each joint's keys in one list.",
    );
}

/** A result holds functions and lines of the shot's file, so it is not stored. It lasts as long as its input does. */
const directedShots = new WeakMap<DirectInput, DirectedShot>();

/** Plans and edits a shot's agents, without running the simulation. */
export async function directShot(input: DirectInput, errorAt: ErrorAt): Promise<DirectedShot> {
  const known = directedShots.get(input);
  if (known) return known;
  const { scene, spawns, imported, warnings } = await spawnAgents(input, errorAt);
  const plans = spawns.map((spawn) => planAgent(input, spawn, scene));
  const edited = editPlans(plans, input.edits, scene);
  checkKeyedJoints(edited.agents, errorAt);
  const editWarnings = edited.warnings.map(
    ({ edit, key, problem, remedy }) => errorAt(["edits", edit, key], problem, remedy).message,
  );
  const directed = { scene, plans, agents: edited.agents, imported, warnings: [...warnings, ...editWarnings] };
  directedShots.set(input, directed);
  return directed;
}
