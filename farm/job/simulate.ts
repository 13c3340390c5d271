import { ClipShelf, type ClipSources } from "../../src/animate/shelf.ts";
import { isLayer } from "../../src/animate/timeline/program.ts";
import { naturalSpeed } from "../../src/animate/timeline/timeline.ts";
import { loadBodyTables } from "../../src/character/kit/store.ts";
import { personOf } from "../../src/character/person/person.ts";
import { drawTraits } from "../../src/character/traits/traits.ts";
import { LIMITS } from "../../src/core/limits.ts";
import type { DirectedAgent, Samples, Stage } from "../../src/direct/agent.ts";
import { direct, type Script } from "../../src/direct/direct.ts";
import { applyEdits } from "../../src/direct/edits.ts";
import { bakePath, type Path } from "../../src/scene/path.ts";
import { loadSet } from "../../src/scene/set.ts";
import type { ErrorAt } from "../../src/shot/load.ts";
import { weightsOf } from "../../src/shot/schema/values.ts";
import { placeAgents } from "./placing.ts";

export function bakePaths({ paths }: Script, errorAt: ErrorAt): Record<string, Path> {
  return Object.fromEntries(Object.entries(paths).map(([name, spec]) => [name, bakePath(name, spec, errorAt)]));
}

/** The clips whose own travel sets somebody's speed. They are the only ones that the simulation reads. */
export function drivingClips({ crowds }: Script): { clip: string; trim?: [number, number]; loop?: boolean }[] {
  return Object.values(crowds)
    .filter(({ move }) => move?.speed === "clip")
    .flatMap(({ play = "walk", timeline }) => [
      { play },
      ...timeline.filter((entry) => entry.frame === undefined && !isLayer({ ...entry, clip: "" })),
    ])
    .flatMap(({ play, ...entry }) => Object.keys(weightsOf(play)).map((clip) => ({ ...entry, clip })));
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
  const driving = drivingClips(script);
  const [shelf, tables] = [
    await ClipShelf.load(clips, driving),
    driving.length > 0 ? await loadBodyTables() : undefined,
  ];
  const cast = direct(script, placed.agents, {
    ...stage,
    clipSpeed: (cue, seed, character) =>
      tables
        ? naturalSpeed(shelf.get(cue, false).clip, personOf(tables, drawTraits(seed, character)).anatomy.leg) *
          (cue.speed ?? 1)
        : 0,
  });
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
