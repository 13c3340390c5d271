// Edits that put agents in a state. Unlike other edits, the simulation reads them.
import type { MovingAgent } from "../agent.ts";
import { selectAgents } from "../editing/selection.ts";
import { spanOf } from "../faces.ts";
import type { MotionEdit } from "../input.ts";
import type { SceneContext } from "../scene.ts";

export interface ForcedState {
  readonly state: string;
  /** Seconds from the origin. With no start, it is the opening state. With an end, nothing leads out of it before then. */
  readonly start?: number;
  readonly end?: number;
}

export function withForcedStates<
  Plan extends { readonly agent: MovingAgent; readonly forced?: readonly ForcedState[] },
>(plans: readonly Plan[], edits: readonly MotionEdit[], { clock, ground }: SceneContext): readonly Plan[] {
  if (edits.every(({ state }) => state === undefined)) return plans;
  const agents = new Map(plans.map(({ agent }) => [agent.id, agent]));
  const forced = new Map<string, ForcedState[]>();
  for (const { state, ...edit } of edits) {
    if (state === undefined) continue;
    for (const { id } of selectAgents(edit, agents, ground).chosen)
      forced.set(id, [...(forced.get(id) ?? []), { state, ...spanOf(edit, clock) }]);
  }
  return plans.map((plan) => ({ ...plan, forced: forced.get(plan.agent.id) }));
}
