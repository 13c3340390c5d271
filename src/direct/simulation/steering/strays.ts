import { weakMemo } from "../../../core/memo.ts";
import { TICK_SECONDS, type World } from "../world.ts";

/** Someone who is slower than these metres a second for these seconds is stuck. */
const STUCK = { speed: 0.3, seconds: 1.5 };

/** Companions who are stuck behind a wall from their group. They find their own way until they can see it again. */
class Strays {
  private readonly seconds: Float64Array;

  constructor(private readonly world: World) {
    this.seconds = new Float64Array(world.count);
  }

  has(agent: number): boolean {
    return this.seconds[agent] >= STUCK.seconds;
  }

  /** Call it once in a tick. It returns whether the agent has strayed from the first of its group. */
  update(agent: number, host: number): boolean {
    const { x, y, z, scene } = this.world;
    if (!this.has(agent) && this.world.speed(agent) > STUCK.speed) this.seconds[agent] = 0;
    else {
      const sees = scene.navigator?.walls.isClearBetween(x[agent], y[agent], z[agent], x[host], y[host], z[host]) ?? true;
      this.seconds[agent] = sees ? 0 : this.seconds[agent] + TICK_SECONDS;
    }
    return this.has(agent);
  }
}

export const straysOf: (world: World) => Pick<Strays, "has" | "update"> = weakMemo((world: World) => new Strays(world));
