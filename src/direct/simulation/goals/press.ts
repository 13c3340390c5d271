import { toGroundPoint } from "../../../scene/places.ts";
import type { World } from "../world.ts";
import type { Goal, Walker } from "./goal.ts";

/** Those who press towards one place, or on the barrier that a path draws. */
export class Press {
  constructor(
    private readonly world: World,
    private readonly target: string | readonly number[],
  ) {}

  join({ agent }: Walker): Goal & { quit?(): void } {
    const { world, target } = this;
    const spot = typeof target === "string" ? world.scene.paths[target].points[0] : toGroundPoint(target);
    return () => world.walk(agent, spot.x - world.x[agent], spot.z - world.z[agent], 1);
  }
}
