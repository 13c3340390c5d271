// Edit applies the shot's edits to the simulated tracks, and then mends collisions. Its input is a `DirectInput`.
// Paths are final after this stage. Its result is not stored, but goes into the archive.

import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { crowdOf } from "../../core/id-patterns.ts";
import { LIMITS } from "../../core/limits.ts";
import { withDefaultSignals } from "../../core/system/interruption.ts";
import { counted } from "../../core/text.ts";
import type { DirectedAgent, SampleRange } from "../../direct/agent.ts";
import { type AgentPlan, isSteeredOrMended } from "../../direct/agent-plan.ts";
import { walks } from "../../direct/collisions/collisions.ts";
import { isLocked, isWatched, type MendResult, mendCrowds } from "../../direct/collisions/mend-crowds.ts";
import { applyMends, type Mend, stepsOver } from "../../direct/collisions/offsets.ts";
import { samplesToMend } from "../../direct/collisions/solver.ts";
import { editPlans, samplesRead } from "../../direct/editing/apply.ts";
import { samplesToDetour } from "../../direct/editing/detours.ts";
import { findMoved } from "../../direct/editing/moved.ts";
import { type DirectInput, simulationInputOf } from "../../direct/input.ts";
import { resolveLooks } from "../../direct/looks.ts";
import { applyRecording, needsRecording, type Recording } from "../../direct/simulation/recording.ts";
import { canStep } from "../../direct/simulation/steering/standing/standers.ts";
import { withSteeringScene } from "../../direct/simulation/steering-scene.ts";
import type { ErrorAt } from "../../shot/load.ts";
import { type DirectedShot, directShot } from "./2-direct.ts";
import { simulate } from "./3-simulate.ts";

export interface FinalTrajectories extends MendResult {
  /** The agents before edits, with the tracks that the simulation gave them for the samples `recorded`. */
  readonly plans: readonly AgentPlan[];
  readonly recorded: SampleRange;
}

const asksToMend = ({ crowds }: DirectInput): boolean => Object.values(crowds).some(({ mend }) => mend);

/** What is left to do after the edits. */
interface Mending {
  /** The IDs of those whom edits move. */
  readonly edited: ReadonlySet<string>;
  readonly mends: boolean;
  /** Whether an edit may have led a walker into an obstacle. */
  readonly detours: boolean;
}

function mendingOf(input: DirectInput, { plans, agents, scene }: DirectedShot): Mending {
  const edited = findMoved(plans, input.edits, scene);
  const watched = agents.filter((agent) => isWatched(agent, input.crowds[crowdOf(agent.id)], edited.has(agent.id)));
  const hasWalls = input.set.length + input.obstacles.length > 0;
  return {
    edited,
    mends: watched.length > 0 && agents.some(walks),
    detours: hasWalls && watched.some((agent) => edited.has(agent.id) && walks(agent)),
  };
}

/** The samples that the simulation must cover to give the `wanted` ones. More than it can hold are refused. */
export function samplesToRecord(
  input: DirectInput,
  directed: DirectedShot,
  wanted: SampleRange,
  errorAt: ErrorAt,
): SampleRange {
  const { plans, scene } = directed;
  const { mends, detours } = mendingOf(input, directed);
  const mended = mends ? samplesToMend(wanted) : wanted;
  const [first, last] = samplesRead(input.edits, scene, detours ? samplesToDetour(mended) : mended);
  // A mended track reads one sample more at each end.
  const samples = [Math.min(Math.floor(first), 0) - 1, Math.max(Math.ceil(last), 0) + 1] as const;
  const length = samples[1] - samples[0];
  const movers = plans.filter(({ steered, gait }) => steered || gait).length;
  if (movers * length > LIMITS.steeredSamples && (asksToMend(input) || needsRecording(plans, samples)))
    throw errorAt(
      ["frames"],
      `${counted(movers, "mover")} over ${counted(Math.round(length / SAMPLES_A_SECOND), "second")} are more than one simulation can hold.`,
      "Put the origin nearer to the cut, or split the shot.",
    );
  return samples;
}

/** The recorded steps of those who can still take them after the edits, as far as they show in those samples. */
function stepsTaken(
  { steps }: Recording,
  agents: readonly DirectedAgent[],
  { crowds }: DirectInput,
  edited: ReadonlySet<string>,
  samples: SampleRange,
): Map<string, Mend> {
  const recorded = new Map(steps);
  const taken = new Map<string, Mend>();
  for (const agent of agents) {
    const own = recorded.get(agent.id);
    const crowd = crowds[crowdOf(agent.id)];
    if (!own || edited.has(agent.id) || isLocked(agent, crowd) || !canStep(agent, crowd)) continue;
    const shown = stepsOver(own, samples);
    if (shown.millimetres.some((value) => value !== 0)) taken.set(agent.id, shown);
  }
  return taken;
}

/** Gives everyone's final program and track for the `wanted` samples. It runs the earlier stages as it needs them. */
export async function finishTrajectories(
  input: DirectInput,
  wanted: SampleRange,
  errorAt: ErrorAt,
  onProgress?: (share: number) => unknown,
): Promise<FinalTrajectories> {
  const directed = await directShot(input, errorAt);
  const { scene } = directed;
  const recorded = samplesToRecord(input, directed, wanted, errorAt);
  const mending = mendingOf(input, directed);
  let { plans, agents } = directed;
  let steps = new Map<string, Mend>();
  if (needsRecording(plans, recorded)) {
    const recording = await simulate(simulationInputOf(input), recorded, errorAt, onProgress);
    plans = applyRecording(plans, recording, recorded[1]);
    agents = editPlans(plans, input.edits, scene).agents;
    steps = stepsTaken(recording, agents, input, mending.edited, recorded);
  }
  agents = resolveLooks(agents, wanted);
  if (!mending.mends)
    return { plans, recorded, agents: applyMends(agents, steps, scene.ground), mends: steps, unmended: [] };
  const before = new Map(plans.map(({ agent }) => [agent.id, agent]));
  const edited = new Map([...mending.edited].map((id) => [id, before.get(id)]));
  // The navmesh that steering used serves here too, if there was one.
  const needsNavmesh = plans.some(isSteeredOrMended) ? isSteeredOrMended : () => true;
  const mended = await withSteeringScene(input, directed, needsNavmesh, (steering) =>
    withDefaultSignals(() => mendCrowds({ agents, crowds: input.crowds, steps, edited }, wanted, steering)),
  );
  return { plans, recorded, ...mended };
}
