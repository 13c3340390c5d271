// Simulate steers the agents and fires the triggers that have conditions. Its input is a `SimulationInput`.
// Recordings are kept in this machine's cache, so that every command shares one.

import { join } from "node:path";
import { cacheFolder, readEntry, writeEntry } from "../../core/storage/cache.ts";
import { pack, unpack } from "../../core/storage/pack.ts";
import type { SampleRange } from "../../direct/agent.ts";
import { withForcedStates } from "../../direct/behaviour/forced.ts";
import type { SimulationInput } from "../../direct/input.ts";
import { planMotion } from "../../direct/motion-plan.ts";
import { type Recording, recordSimulation } from "../../direct/simulation/recording.ts";
import { withStandIns } from "../../direct/simulation/stand-ins.ts";
import { makesRoom } from "../../direct/simulation/steering/standing/standers.ts";
import { withSteeringScene } from "../../direct/simulation/steering-scene.ts";
import type { ErrorAt } from "../../shot/load.ts";
import { spawnAgents } from "./2-direct.ts";
import { hashCrowdInput } from "./key.ts";

export const simulationKeyOf = (input: SimulationInput): string => hashCrowdInput(input);

/** The agents are planned again from the input, so that nothing outside the key can reach the simulation. */
async function runSimulation(
  input: SimulationInput,
  samples: SampleRange,
  errorAt: ErrorAt,
  onProgress?: (share: number) => unknown,
): Promise<Recording> {
  const { scene, spawns } = await spawnAgents(input, errorAt);
  const planned = spawns.map((spawn) => planMotion(input, spawn, scene));
  const plans = withForcedStates(planned, input.edits, scene);
  // With nobody steered, the navmesh keeps those who step aside out of walls.
  const steers = plans.some(({ steered }) => steered);
  return withSteeringScene(
    input,
    { scene, plans },
    (plan) => (steers ? plan.steered : makesRoom(plan)),
    (steering) => recordSimulation(withStandIns(plans, input.edits, scene), steering, samples, onProgress),
  );
}

/** Gives a recording of at least those samples. `onProgress` may throw to stop the simulation. */
export async function simulate(
  input: SimulationInput,
  [first, last]: SampleRange,
  errorAt: ErrorAt,
  onProgress?: (share: number) => unknown,
): Promise<Recording> {
  const file = join(cacheFolder(), "simulations", simulationKeyOf(input));
  const stored = await readEntry(file);
  const known = stored && unpack<Recording>(stored);
  if (known && known.samples[0] <= first && known.samples[1] >= last) return known;
  const recording = await runSimulation(input, [first, last], errorAt, onProgress);
  await writeEntry(file, pack(recording));
  return recording;
}
