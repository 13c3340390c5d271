import type { DirectedAgent } from "../agent.ts";
import { editPlans } from "../editing/apply.ts";
import type { MotionEdit } from "../input.ts";
import type { MotionPlan } from "../motion-plan.ts";
import type { SceneContext } from "../scene.ts";

/** Edits take whole agents, but of a program they read only these two keys to move one. */
function asEditable({ agent, character, gait, seat }: MotionPlan): DirectedAgent {
  return { ...agent, character, program: { cues: [], pace: gait, seat, vary: 0, filters: [], overrides: [] } };
}

/**
 * Adds a stand-in wherever edits or mends have moved a frozen agent, so that steered agents avoid it where it is seen.
 */
export function withStandIns(
  plans: readonly MotionPlan[],
  edits: readonly MotionEdit[],
  scene: SceneContext,
): readonly MotionPlan[] {
  const frozen = plans.filter((plan) => plan.frozen);
  if (frozen.length === 0) return plans;
  const unmoved = new Set(frozen.map(({ agent }) => agent.trajectory));
  const editable = frozen.map((plan) => ({ agent: asEditable(plan), frozen: plan.frozen }));
  const moved = editPlans(editable, edits, scene).agents.filter(({ trajectory }) => !unmoved.has(trajectory));
  const movedIds = new Set(moved.map(({ id }) => id));
  const crowd = { ...frozen[0].crowd, triggers: [], states: undefined };
  const standIns = moved.map(
    ({ id, start, present, trajectory, program }): MotionPlan => ({
      ...frozen[0],
      crowd,
      agent: { id: `\0${id}`, start, present, trajectory },
      gait: program.pace,
      steered: false,
      frozen: undefined,
      carrier: undefined,
      rises: false,
      seat: undefined,
      firings: [],
    }),
  );
  return [...plans.map((plan) => (movedIds.has(plan.agent.id) ? { ...plan, displaced: true } : plan)), ...standIns];
}
