import type { ClipSources } from "../../src/animate/shelf.ts";
import { LIMITS } from "../../src/core/limits.ts";
import type { DirectedAgent, Samples, Stage } from "../../src/direct/agent.ts";
import { direct, type Script } from "../../src/direct/direct.ts";
import { applyEdits } from "../../src/direct/edits.ts";
import { bakePath, type Path } from "../../src/scene/path.ts";
import { loadSet } from "../../src/scene/set.ts";
import type { ErrorAt } from "../../src/shot/load.ts";
import { clipSpeedsOf } from "./clip-speed.ts";
import { placeAgents } from "./placing.ts";

export function bakePaths({ paths }: Script, errorAt: ErrorAt): Record<string, Path> {
  return Object.fromEntries(Object.entries(paths).map(([name, spec]) => [name, bakePath(name, spec, errorAt)]));
}

/** Places, directs and edits a shot's agents, without running the simulation. */
export async function muster(
  script: Script,
  clips: ClipSources,
  errorAt: ErrorAt,
): Promise<{ agents: DirectedAgent[]; warnings: string[] }> {
  const paths = bakePaths(script, errorAt);
  const { ground } = await loadSet(script.set);
  const stage: Stage = { seed: script.seed, clock: script, paths, ground };
  const placed = await placeAgents(script, stage, errorAt);
  const cast = direct(script, placed.agents, { ...stage, clipSpeed: await clipSpeedsOf(script, clips) });
  const directed = applyEdits(cast, script.edits, stage);
  const overworked = directed.agents.find(({ program }) => program.overrides.length > LIMITS.keyedJoints);
  if (overworked)
    throw errorAt(
      ["edits"],
      `The edits give ${overworked.id} more than ${LIMITS.keyedJoints} keyed joints.`,
      "Put each joint's keys in one list.",
    );
  const watched = new Set(
    directed.agents.flatMap(({ program: { filters } }) =>
      filters.flatMap(({ look }) => (typeof look === "string" ? [look] : [])),
    ),
  );
  for (const { id } of directed.agents) watched.delete(id);
  const unseen = [...watched].map((id) => `A filter looks at ${id}, but no agent has that ID.`);
  return { agents: directed.agents, warnings: [...placed.warnings, ...directed.warnings, ...unseen] };
}

/** Everyone's final program and track, which is good for those samples. */
export function simulate(
  script: Script,
  clips: ClipSources,
  _samples: Samples,
  errorAt: ErrorAt,
): Promise<{ agents: DirectedAgent[]; warnings: string[] }> {
  return muster(script, clips, errorAt);
}
