// Perform chooses what each body does along its final path: its starts, stops and turns, its treads and its glances.
// It reads no clip and no body, and moves no path. Its result is not stored, but goes into the archive.

import type { Glance } from "../../animate/manoeuvres/manoeuvres.ts";
import { ROLLING } from "../../animate/tracks/rolling.ts";
import { GLANCES } from "../../animate/tracks/table.ts";
import type { TrackEvent } from "../../animate/tracks/track.ts";
import type { ArchivedAgent } from "../../archive/encode-batch.ts";
import { trackData } from "../../archive/tracks/optional.ts";
import { samplesOf, type Windows } from "../../archive/windows.ts";
import type { DirectedAgent, SampleRange } from "../../direct/agent.ts";
import { chooseGlances } from "../../perform/glances.ts";
import { chooseManoeuvres, samplesToPerform } from "../../perform/manoeuvres.ts";
import { rollAlong } from "../../perform/rolling.ts";
import type { FinalTrajectories } from "./4-edit.ts";

export type Glances = readonly TrackEvent<Glance>[];

/** The samples of the paths that are read in order to perform and archive those windows. */
export const samplesForWindows = (windows: Windows): SampleRange => samplesToPerform(samplesOf(windows));

/**
 * The part that looks at everyone at once. It returns what gives an agent its glances. One that an edit has moved or
 * retimed has none, since it no longer passes the same people.
 */
export function performCrowd(
  { plans }: Pick<FinalTrajectories, "plans">,
  seed: number,
  windows: Windows,
): (edited: Omit<DirectedAgent, "trajectory">) => Glances | undefined {
  const agents = plans.map(({ agent }) => agent).filter(({ vehicle }) => !vehicle);
  const glances = chooseGlances(agents, seed, samplesForWindows(windows));
  const starts = new Map(agents.flatMap(({ id, start }) => (glances.has(id) ? [[id, start]] : [])));
  return ({ id, start, program }) =>
    start === starts.get(id) && !program.cues[0].retimes ? glances.get(id) : undefined;
}

/** The part that looks at one agent alone, and so is shared out among the batches' tasks. */
export function performAgent(
  { program, trajectory, vehicle }: DirectedAgent,
  glances: Glances | undefined,
  windows: Windows,
): Pick<ArchivedAgent, "manoeuvres" | "tracks"> {
  if (vehicle) return { tracks: program.pace && [trackData(ROLLING, rollAlong(trajectory))] };
  return {
    manoeuvres:
      program.pace && chooseManoeuvres(trajectory(...samplesForWindows(windows)), samplesOf(windows), program),
    tracks: glances && [trackData(GLANCES, glances)],
  };
}
