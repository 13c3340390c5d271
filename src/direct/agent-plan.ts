// Adds to an agent's motion what it plays: its clips, filters and faces.
import type { BeatSpec } from "../animate/beat.ts";
import type { Program } from "../animate/timeline/program.ts";
import { crowdOf } from "../core/id-patterns.ts";
import { type Clock, secondsAt } from "../core/time.ts";
import type { Crowd } from "../shot/schema/crowds.ts";
import { beatOf } from "../shot/schema/motion.ts";
import type { DirectedAgent } from "./agent.ts";
import { type History, withHistory } from "./behaviour/history.ts";
import { faceOf } from "./faces.ts";
import type { DirectInput } from "./input.ts";
import { type MotionPlan, planMotion } from "./motion-plan.ts";
import type { SceneContext } from "./scene.ts";
import type { Spawn } from "./spawning/spawn.ts";
import { timelineCuesOf, withFirings } from "./triggers/cues.ts";

export interface AgentPlan extends MotionPlan {
  readonly agent: DirectedAgent;
  readonly crowd: Crowd;
  /** The seconds at which it first reached a goal, once the simulation has found that. */
  readonly arrived?: number;
  /** What it plays as far as the shot alone decides, and what the simulation or its frozen path adds to that. */
  readonly scripted: Program;
  readonly history: History;
}

const NO_HISTORY: History = {};

function beatSpecOf({ tempo = 0, sound, frame }: ReturnType<typeof beatOf>, clock: Clock): BeatSpec {
  const start = secondsAt(clock, frame ?? clock.origin);
  return sound === undefined ? { start, tempo } : { start, sound };
}

function buildProgram(
  { agent, baseClip, gait, seat, rises, maySit, firings, address }: MotionPlan,
  crowd: Crowd,
  clock: Clock,
): Program {
  const program: Program = {
    cues: [{ clip: baseClip }, ...timelineCuesOf(crowd, clock, address)],
    pace: gait,
    motion: crowd.motion === undefined ? undefined : crowdOf(agent.id),
    beat: crowd.beat === undefined ? undefined : beatSpecOf(beatOf(crowd.beat), clock),
    seat: rises ? undefined : seat,
    bagless: maySit || undefined,
    vary: crowd.vary,
    filters: crowd.filters,
    overrides: [],
    face: faceOf(crowd, clock),
  };
  return withFirings(program, crowd.triggers, firings, address);
}

export function planAgent(input: DirectInput, spawn: Spawn, scene: SceneContext): AgentPlan {
  const crowd = input.crowds[spawn.crowd];
  const plan = planMotion(input, spawn, scene);
  const { id, start, present, trajectory } = plan.agent;
  const scripted = buildProgram(plan, crowd, input);
  const history = plan.frozen?.history ?? NO_HISTORY;
  const program = withHistory(scripted, history, plan, crowd);
  const agent: DirectedAgent = {
    id,
    character: plan.character,
    program,
    start,
    present,
    trajectory,
    deeds: history.deeds,
    ...(plan.physique.vehicle && { vehicle: plan.physique.vehicle, locked: true }),
  };
  return { ...plan, crowd, scripted, history, agent: plan.frozen ? { ...agent, locked: true } : agent };
}

/** Whether steering or mending must keep this agent out of walls. */
export const isSteeredOrMended = ({ steered, crowd, gait }: AgentPlan): boolean =>
  steered || (crowd.mend !== undefined && gait !== undefined);
