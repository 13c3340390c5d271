// Runs the simulation forwards and backwards from the origin, and records it as plain data that can be cached.

import { type Presence, SAMPLES_A_SECOND, sliceTrajectory } from "../../animate/curves.ts";
import { upTo } from "../../core/math/scalar.ts";
import type { SampleRange } from "../agent.ts";
import type { AgentPlan } from "../agent-plan.ts";
import { sortByZOrder } from "../batching.ts";
import { type History, historyUntil, withHistory } from "../behaviour/history.ts";
import type { Mend } from "../collisions/offsets.ts";
import { isTimed } from "../input.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { encodeTrajectory, replay } from "../trajectories/codec.ts";
import { finishTrajectory, MARGIN_AHEAD_SAMPLES, MARGIN_SAMPLES } from "./finish-trajectory.ts";
import { Simulator } from "./simulator.ts";
import { mayStepAside } from "./steering/standing/standers.ts";
import type { SteeringScene } from "./world.ts";

/** Its firings number their triggers among those that are not timed, since the simulation is not given all the others. */
interface RecordedAgent extends History {
  /** Its number among `tracks`, if it was steered. */
  readonly track?: number;
  readonly appeared?: number;
  readonly left?: number;
  readonly arrived?: number;
}

export interface Recording {
  readonly samples: SampleRange;
  readonly agents: readonly (readonly [id: string, RecordedAgent])[];
  readonly tracks: readonly Uint8Array[];
  /** The steps that those who are not steered take from their marks. */
  readonly steps: readonly (readonly [id: string, Mend])[];
}

/** Later than any frame. */
const NEVER_SECONDS = 1e6;
const PAUSE_MILLISECONDS = 200;

const needsSteering = ({ steered, frozen }: MotionPlan, [first, last]: SampleRange): boolean =>
  steered && (!frozen || first < frozen.samples[0] || last > frozen.samples[1]);

const conditionalTriggersOf = ({ crowd }: MotionPlan): number[] =>
  crowd.triggers.flatMap((each, number) => (isTimed(each) ? [] : number));

/** Whether anything about those samples is left for a simulation to decide. */
export function needsRecording(plans: readonly MotionPlan[], samples: SampleRange): boolean {
  const hasOpenStates = ({ crowd, frozen }: MotionPlan): boolean =>
    crowd.states !== undefined && !(frozen?.history?.visits && samples[1] <= frozen.samples[1]);
  return (
    plans.some((plan) => needsSteering(plan, samples) || hasOpenStates(plan) || !plan.crowd.triggers.every(isTimed)) ||
    mayStepAside(plans)
  );
}

function presenceOf(
  { agent, spawnSeconds, frozen }: MotionPlan,
  { appeared, left }: RecordedAgent,
): Presence | undefined {
  const [from, until] = agent.present ?? [null, null];
  const waits = frozen ? from === NEVER_SECONDS : spawnSeconds !== undefined;
  const present = [waits ? (appeared ?? NEVER_SECONDS) : from, left ?? until] as const;
  return present[0] === null && present[1] === null ? undefined : present;
}

/** What happened to one agent in the forward simulation, apart from its track. */
function eventsOf(simulator: Simulator, agent: number): RecordedAgent {
  const { world, lifecycle, arrivals } = simulator;
  const { firings: fired = [], visits, deeds } = simulator.historyOf(agent);
  const firings = fired.map((firing) => ({
    ...firing,
    trigger: conditionalTriggersOf(world.plans[agent]).indexOf(firing.trigger),
  }));
  return {
    appeared: lifecycle.appeared[agent],
    left: lifecycle.left[agent],
    arrived: arrivals[agent],
    firings: firings.length > 0 ? firings : undefined,
    visits,
    deeds,
  };
}

/** Copies one agent's values, which begin at `at` in each step's row, into an array for each channel. */
function copyChannels(channels: readonly Float64Array[], rows: readonly Float32Array[], at: number): void {
  for (let step = 0; step < rows.length; step++)
    for (let channel = 0; channel < channels.length; channel++) channels[channel][step] = rows[step][at + channel];
}

/**
 * Simulates those samples, which include the origin. Now and then it pauses and calls `onProgress` with the share that
 * is done. That call may throw to stop it.
 */
export async function recordSimulation(
  given: readonly MotionPlan[],
  scene: SteeringScene,
  [first, last]: SampleRange,
  onProgress?: (share: number) => unknown,
): Promise<Recording> {
  const plans = sortByZOrder(given, ({ agent }) => agent);
  const back = MARGIN_SAMPLES - first;
  const on =
    last + (plans.some(({ spawnSeconds }) => spawnSeconds !== undefined) ? MARGIN_AHEAD_SAMPLES : MARGIN_SAMPLES);
  const future = new Simulator(plans, scene, on);
  const past = new Simulator(plans, scene, back, future);
  let pausedAt = performance.now();
  const isPauseDue = (): boolean => performance.now() - pausedAt > PAUSE_MILLISECONDS;
  const pause = async (): Promise<void> => {
    await new Promise(setImmediate);
    await onProgress?.((future.world.step + past.world.step) / (on + back));
    pausedAt = performance.now();
  };
  const advance = async (simulator: Simulator, steps: number): Promise<void> => {
    for (let step = 0; step < steps; step++) {
      simulator.advance();
      if (isPauseDue()) await pause();
    }
  };
  await advance(future, on);
  if (plans.some(({ steered, gait }) => steered || gait)) await advance(past, back);
  const record = await collectRecords(plans, { future, past }, [first, last], async () => isPauseDue() && pause());
  return { samples: [first, last], ...record, steps: future.room.log.joinedTo(past.room.log) };
}

/** Joins the two runs' steps, and encodes each steered agent's finished trajectory. It calls `breathe` after each. */
async function collectRecords(
  plans: readonly MotionPlan[],
  { future, past }: { future: Simulator; past: Simulator },
  [first, last]: SampleRange,
  breathe: () => Promise<unknown>,
): Promise<Pick<Recording, "agents" | "tracks">> {
  const { recordedAgents, width, world } = future;
  const back = MARGIN_SAMPLES - first;
  const rows = [...past.rows.slice(1).reverse(), ...future.rows];
  const channels = upTo(width).map(() => new Float64Array(rows.length));
  const tracks: Uint8Array[] = [];
  const agents: [string, RecordedAgent][] = [];
  for (const [agent, plan] of plans.entries()) {
    const events = eventsOf(future, agent);
    const steered = recordedAgents[tracks.length] === agent;
    if (steered || events.firings || events.visits || events.deeds)
      agents.push([plan.agent.id, { ...events, track: steered ? tracks.length : undefined }]);
    if (!steered) continue;
    copyChannels(channels, rows, tracks.length * width);
    const trajectory = finishTrajectory(plan, channels, -back, presenceOf(plan, events), world.scene.ground);
    tracks.push(encodeTrajectory(sliceTrajectory(trajectory, back + first, back + last)));
    await breathe();
  }
  return { agents, tracks };
}

/**
 * Gives the plans their recorded tracks and firings. What happened after the sample `last` is left out, so that a
 * longer recording gives the same result.
 */
export function applyRecording(
  plans: readonly AgentPlan[],
  { samples, agents, tracks }: Recording,
  last: number,
): AgentPlan[] {
  const byId = new Map(agents);
  const by = (seconds: number | undefined): number | undefined =>
    seconds !== undefined && seconds <= last / SAMPLES_A_SECOND ? seconds : undefined;
  return plans.map((plan) => {
    const recorded = byId.get(plan.agent.id);
    if (!recorded) return plan;
    const firings = recorded.firings?.map((firing) => ({
      ...firing,
      trigger: conditionalTriggersOf(plan)[firing.trigger],
    }));
    const history = historyUntil(
      { ...recorded, firings },
      Math.max(last, plan.frozen?.samples[1] ?? 0) / SAMPLES_A_SECOND,
    );
    const program = withHistory(plan.scripted, history, plan, plan.crowd);
    const agent = { ...plan.agent, simulated: true, deeds: history.deeds, program };
    if (recorded.track === undefined) return { ...plan, history, agent };
    const present = presenceOf(plan, { appeared: by(recorded.appeared), left: by(recorded.left) });
    return {
      ...plan,
      history,
      arrived: plan.frozen?.arrived ?? by(recorded.arrived),
      agent: { ...agent, present, trajectory: replay(tracks[recorded.track], samples[0]) },
    };
  });
}
