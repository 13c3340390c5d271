import { distanceToBox } from "../../../scene/navigation/vehicles.ts";
import { STEPS_A_TICK, type World } from "../world.ts";
import { isInTheWay } from "./traffic.ts";

const TICKS_AHEAD = 18;
const NEAR_METRES = 2;

/** Whether a moving node of the set is about to pass close by the agent, who must then not be slowed out of a dodge. */
export function isInDanger(world: World, agent: number): boolean {
  for (let tick = 1; tick <= TICKS_AHEAD && world.scene.vehicles.length > 0; tick++) {
    const before = world.footprintsIn((tick - 1) * STEPS_A_TICK);
    for (const [vehicle, box] of world.footprintsIn(tick * STEPS_A_TICK).entries()) {
      if (box.x === before[vehicle].x && box.z === before[vehicle].z) continue;
      if (distanceToBox(box, world.x[agent], world.z[agent]) < NEAR_METRES && isInTheWay(world, agent, vehicle, box))
        return true;
    }
  }
  return false;
}
