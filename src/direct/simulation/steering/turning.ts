// Which way agents face. A walker faces the way that they go. Someone who stands turns on the spot, and does so before
// they set off.
import { SAMPLES_A_SECOND } from "../../../animate/curves.ts";
import { clamp, DEGREE, unwrapAngle } from "../../../core/math/scalar.ts";
import { turnTowards } from "../../trajectories/gait.ts";
import { AGENT_STATUS, type World } from "../world.ts";

/**
 * People face along their velocity plus this much of their preferred direction, so that a jostle or a sidestep does not
 * spin them.
 */
const INTENT = 0.35;
/** Radians in a step: to face another way, to set off walking, and to run. */
const PIVOT = { facing: 1.9 / SAMPLES_A_SECOND, walking: 3 / SAMPLES_A_SECOND, running: 4.5 / SAMPLES_A_SECOND };
const RUNNING_SPEED = 2.2;
/** Someone sets off once they face within this of their way. They finish the turn as they gather speed. */
const SETTING_OFF = 55 * DEGREE;
/** Someone who has stopped settles for this many steps before they turn. */
const SETTLING_STEPS = 14;

export function turnAgent(world: World, agent: number): void {
  const { state, heading, vx, vz, preferredVx, preferredVz, pivoting, stillSteps, direction } = world;
  const wanted = Math.sqrt(preferredVx[agent] ** 2 + preferredVz[agent] ** 2);
  const walks = state[agent] === AGENT_STATUS.walking;
  const isStill = !walks && vx[agent] === 0 && vz[agent] === 0;
  stillSteps[agent] = isStill ? Math.min(SETTLING_STEPS, stillSteps[agent] + 1) : 0;
  if (world.shuffling[agent] && !Number.isNaN(world.facing[agent])) {
    heading[agent] += clamp(unwrapAngle(world.facing[agent] - heading[agent], 0), -PIVOT.facing, PIVOT.facing);
    return;
  }
  const pivots = walks ? pivoting[agent] === 1 : wanted > 0 && stillSteps[agent] === SETTLING_STEPS;
  if (!pivots) {
    const intent = walks ? INTENT / (wanted + 1e-12) : 0;
    heading[agent] = turnTowards(
      heading[agent],
      direction * (vx[agent] + intent * preferredVx[agent]),
      direction * (vz[agent] + intent * preferredVz[agent]),
    );
    return;
  }
  const way = Math.atan2(direction * preferredVx[agent], direction * preferredVz[agent]);
  const left = unwrapAngle(way - heading[agent], 0);
  const most = !walks ? PIVOT.facing : wanted > RUNNING_SPEED ? PIVOT.running : PIVOT.walking;
  heading[agent] += clamp(left, -most, most);
  if (Math.abs(left) < SETTING_OFF) pivoting[agent] = 0;
}
