// Who steps aside while they stand, and whether a shot has anyone who may need to.

import { CURVE } from "../../../../animate/curves.ts";
import { BUILT_IN } from "../../../../animate/library/built-in.ts";
import { isLayer } from "../../../../animate/timeline/program.ts";
import { once, weakMemo } from "../../../../core/memo.ts";
import { weightsOf } from "../../../../shot/schema/values.ts";
import type { DirectedAgent } from "../../../agent.ts";
import type { MotionPlan } from "../../../motion-plan.ts";
import { Grid } from "../../grid.ts";
import { Bodies, WIDEST_METRES } from "../bodies.ts";
import { leastApart } from "./parting.ts";

/** Sitting on the ground, leaning, or walking on the spot, would be broken off by a step. */
const OFF_THE_FEET = /^(sit|stand-up|stumble|lean|walk|march|jog|run)/;

/**
 * Whether someone who plays that clip on the spot can take a step. Steering reads no clip, and one of the user's may
 * have them lie or kneel, so it holds them unless their crowd asks for mending.
 */
function canStepIn(clip: string, { mend }: Pick<MotionPlan["crowd"], "mend">): boolean {
  return BUILT_IN.has(clip) ? !OFF_THE_FEET.test(clip) : Boolean(mend);
}

/** The same of all that an agent plays on its whole body. */
export const canStep = ({ program }: DirectedAgent, crowd: Pick<MotionPlan["crowd"], "mend">): boolean =>
  program.cues.every((cue) => isLayer(cue) || canStepIn(cue.clip, crowd));

/** The clips that a crowd's triggers and states play where they give no move, station or partner. */
const clipsOnTheSpot = weakMemo(({ triggers, states = {} }: MotionPlan["crowd"]): string[] =>
  [...triggers, ...Object.values(states).filter(({ use, meet }) => !use && !meet)].flatMap(({ play, move }) =>
    play && !move ? Object.keys(weightsOf(play)) : [],
  ),
);

/** Whether the agent makes room whenever it stands and is not pinned. */
export function makesRoom(plan: MotionPlan): boolean {
  const { agent, crowd, seat, rises, steered } = plan;
  if ((seat && !rises) || plan.frozen || plan.physique.vehicle) return false;
  if (crowd.mend === false || crowd.move?.avoid === false) return false;
  // An ID that begins with a null is a stand-in for a frozen agent.
  if (!steered && (plan.gait || agent.present || agent.id.startsWith("\0"))) return false;
  // A walker's clips go with steps already.
  if (rises || plan.route.speeds) return !clipsOnTheSpot(crowd).some((clip) => clip.startsWith("sit"));
  return canStepIn(plan.baseClip, crowd) && clipsOnTheSpot(crowd).every((clip) => canStepIn(clip, crowd));
}

function overlapsAsPlaced(plans: readonly MotionPlan[]): boolean {
  const x = Float64Array.from(plans, ({ agent }) => agent.start.x);
  const y = Float64Array.from(plans, ({ agent }) => agent.trajectory(0, 0).curves[CURVE.y][0]);
  const z = Float64Array.from(plans, ({ agent }) => agent.start.z);
  const heading = Float64Array.from(plans, ({ agent }) => agent.start.heading);
  const grid = new Grid({ x, y, z, state: new Uint8Array(plans.length).fill(1) });
  grid.rebuild();
  const bodies = once(() => new Bodies({ plans, count: plans.length, x, z, heading }));
  const overlaps = (agent: number, other: number): boolean => {
    const dx = x[agent] - x[other];
    const dz = z[agent] - z[other];
    const apart = Math.sqrt(dx * dx + dz * dz);
    return apart < leastApart(bodies().touching(agent, other, dx, dz, apart));
  };
  return plans.some(
    (plan, agent) => makesRoom(plan) && grid.some(agent, WIDEST_METRES, (other) => overlaps(agent, other)),
  );
}

/** Whether anyone who is not steered may have to step aside, for someone who moves or from an overlap. */
export const mayStepAside: (plans: readonly MotionPlan[]) => boolean = weakMemo(
  (plans: readonly MotionPlan[]) =>
    plans.some((plan) => !plan.steered && makesRoom(plan)) &&
    (plans.some(({ gait }) => gait) || overlapsAsPlaced(plans.filter(({ seat }) => !seat))),
);
