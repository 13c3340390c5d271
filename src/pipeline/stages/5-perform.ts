// Perform chooses what each body does along its final path: its starts, stops and turns, its treads, its glances, its
// contacts and its posture. It reads no clip and no mesh, and moves no path. Its result goes into the archive.

import type { Contact } from "../../animate/contact/records.ts";
import type { Glance } from "../../animate/manoeuvres/manoeuvres.ts";
import { ROLLING } from "../../animate/tracks/rolling.ts";
import { CONTACTS, GLANCES, PASSES, POSTURE, POSTURE_CHANGES } from "../../animate/tracks/table.ts";
import type { TrackEvent } from "../../animate/tracks/track.ts";
import type { ArchivedAgent } from "../../archive/encode-batch.ts";
import { trackData } from "../../archive/tracks/optional.ts";
import { samplesOf, type Windows } from "../../archive/windows.ts";
import { once } from "../../core/memo.ts";
import type { DirectedAgent, SampleRange } from "../../direct/agent.ts";
import type { AgentPlan } from "../../direct/agent-plan.ts";
import { type Girth, girthOf } from "../../direct/girth.ts";
import type { DirectInput } from "../../direct/input.ts";
import { findContacts, mayBePaired, originalOf } from "../../perform/contacts.ts";
import { chooseGlances } from "../../perform/glances.ts";
import { chooseManoeuvres, samplesToPerform } from "../../perform/manoeuvres.ts";
import { type ChosenPostures, choosePostures } from "../../perform/postures.ts";
import { rollAlong } from "../../perform/rolling.ts";
import type { FinalTrajectories } from "./4-edit.ts";

/** What one agent does because of the others. */
export interface Interplay extends ChosenPostures {
  readonly glances?: readonly TrackEvent<Glance>[];
  readonly contacts?: readonly Contact[];
  /** Set for someone who may be met for a paired action, whether or not they are within the cut. */
  readonly bagless?: true;
}

/** The samples of the paths that are read in order to perform and archive those windows. */
export const samplesForWindows = (windows: Windows): SampleRange => samplesToPerform(samplesOf(windows));

/** An agent that an edit has moved or retimed has no glances, since it no longer passes the same people. */
function findGlances(
  plans: readonly AgentPlan[],
  seed: number,
  samples: SampleRange,
): (edited: DirectedAgent) => Interplay["glances"] {
  const agents = plans.map(({ agent }) => agent).filter(({ vehicle }) => !vehicle);
  const glances = chooseGlances(agents, seed, samples);
  const starts = new Map(agents.flatMap(({ id, start }) => (glances.has(id) ? [[id, start]] : [])));
  return ({ id, start, program }) =>
    start === starts.get(id) && !program.cues[0].retimes ? glances.get(id) : undefined;
}

/** A recast agent keeps the girth that steering gave it, so that its neighbours stay as they were. */
function measureGirths(plans: readonly AgentPlan[]): (edited: DirectedAgent) => Girth {
  const byId = once(() => new Map(plans.map((plan) => [plan.agent.id, plan])));
  return ({ id }) => girthOf((byId().get(id) ?? byId().get(originalOf(id))) as AgentPlan);
}

/** The part that looks at everyone at once. It returns what gives each of the final agents its share. */
export function performCrowd(
  { plans, agents }: Pick<FinalTrajectories, "plans" | "agents">,
  { seed, crowds, pairs }: Pick<DirectInput, "seed" | "crowds" | "pairs">,
  windows: Windows,
): (agent: DirectedAgent) => Interplay {
  const samples = samplesForWindows(windows);
  const glancesOf = findGlances(plans, seed, samples);
  const people = agents.filter(({ vehicle }) => !vehicle);
  const postures = choosePostures(people, measureGirths(plans), samples);
  const contacts = findContacts(people);
  const isPaired = mayBePaired(crowds, Object.keys(pairs));
  return (agent) => ({
    ...postures.get(agent.id),
    glances: glancesOf(agent),
    contacts: contacts.get(agent.id),
    bagless: isPaired(agent.id) || undefined,
  });
}

/** The part that looks at one agent alone, and so is shared out among the batches' tasks. */
export function performAgent(
  { program, trajectory, vehicle }: DirectedAgent,
  { glances, contacts, bagless, passes, lasting, changes }: Interplay,
  windows: Windows,
): Pick<ArchivedAgent, "program" | "manoeuvres" | "tracks"> {
  if (vehicle) return { program, tracks: program.pace && [trackData(ROLLING, rollAlong(trajectory))] };
  return {
    program: bagless ? { ...program, bagless } : program,
    manoeuvres:
      program.pace && chooseManoeuvres(trajectory(...samplesForWindows(windows)), samplesOf(windows), program),
    tracks: [
      glances && trackData(GLANCES, glances),
      contacts && trackData(CONTACTS, contacts),
      passes && trackData(PASSES, passes),
      lasting && trackData(POSTURE, lasting),
      changes && trackData(POSTURE_CHANGES, changes),
    ].filter((track) => track !== undefined),
  };
}
