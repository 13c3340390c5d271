// Edit applies the shot's edits to the simulated tracks, and then mends collisions. Its input is a `DirectInput`.
// Paths are final after this stage. Its result is not stored, but goes into the archive.

import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { LIMITS } from "../../core/limits.ts";
import { withDefaultSignals } from "../../core/system/interruption.ts";
import { counted } from "../../core/text.ts";
import type { SampleRange } from "../../direct/agent.ts";
import { type AgentPlan, isSteeredOrMended } from "../../direct/agent-plan.ts";
import { type MendResult, mendCrowds } from "../../direct/collisions/mend-crowds.ts";
import { samplesToMend } from "../../direct/collisions/solver.ts";
import { editPlans, samplesRead } from "../../direct/editing/apply.ts";
import { type DirectInput, simulationInputOf } from "../../direct/input.ts";
import { resolveLooks } from "../../direct/looks.ts";
import { applyRecording, needsRecording } from "../../direct/simulation/recording.ts";
import { withSteeringScene } from "../../direct/simulation/steering-scene.ts";
import type { ErrorAt } from "../../shot/load.ts";
import { type DirectedShot, directShot } from "./2-direct.ts";
import { simulate } from "./3-simulate.ts";

export interface FinalTrajectories extends MendResult {
  /** The agents before edits, with the tracks that the simulation gave them for the samples `recorded`. */
  readonly plans: readonly AgentPlan[];
  readonly recorded: SampleRange;
}

const asksToMend = ({ crowds }: DirectInput): boolean => Object.values(crowds).some(({ mend }) => mend !== undefined);

/** The samples that the simulation must cover to give the `wanted` ones. More than it can hold are refused. */
export function samplesToRecord(
  input: DirectInput,
  { plans, scene }: DirectedShot,
  wanted: SampleRange,
  errorAt: ErrorAt,
): SampleRange {
  const [first, last] = samplesRead(input.edits, scene, asksToMend(input) ? samplesToMend(wanted) : wanted);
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
  let { plans, agents } = directed;
  if (needsRecording(plans, recorded)) {
    const recording = await simulate(simulationInputOf(input), recorded, errorAt, onProgress);
    plans = applyRecording(plans, recording, recorded[1]);
    agents = editPlans(plans, input.edits, scene).agents;
  }
  agents = resolveLooks(agents, wanted);
  if (!asksToMend(input)) return { plans, recorded, agents, mends: new Map(), unmended: [] };
  const mended = await withSteeringScene(input, directed, isSteeredOrMended, ({ navigator }) =>
    withDefaultSignals(() => mendCrowds(agents, input.crowds, wanted, scene, navigator?.walls)),
  );
  return { plans, recorded, ...mended };
}
