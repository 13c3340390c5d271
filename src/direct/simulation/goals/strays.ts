import { weakMemo } from "../../../core/memo.ts";
import { TICK_SECONDS, type World } from "../world.ts";
import { Wayfinder } from "./wayfinder.ts";

/** Someone who is slower than these metres a second for these seconds is stuck. */
const STUCK = { speed: 0.3, seconds: 3 };

/** Companions who are stuck behind a wall from their group. They go round it, however far that takes them. */
class Strays {
  private readonly seconds: Float64Array;
  private readonly ways = new Map<number, Wayfinder>();

  constructor(private readonly world: World) {
    this.seconds = new Float64Array(world.count);
  }

  has(agent: number): boolean {
    return this.ways.has(agent);
  }

  /** Leads the agent towards the first of its group if it has strayed, and says whether it has. Call it once a tick. */
  leadBack(agent: number, host: number, speed: number): boolean {
    const { world, seconds, ways } = this;
    const { x, y, z } = world;
    const walls = world.scene.navigator?.walls;
    const isCutOff =
      (ways.has(agent) || world.speed(agent) < STUCK.speed) &&
      walls?.isClearBetween(x[agent], y[agent], z[agent], x[host], y[host], z[host]) === false;
    seconds[agent] = isCutOff ? seconds[agent] + TICK_SECONDS : 0;
    if (seconds[agent] < STUCK.seconds) {
      ways.delete(agent);
      return false;
    }
    const way = ways.get(agent) ?? new Wayfinder(world, agent);
    ways.set(agent, way);
    if (way.pursue({ x: x[host], y: y[host], z: z[host] })) return false;
    world.walk(agent, way.x, way.z, speed);
    return true;
  }
}

export const straysOf: (world: World) => Pick<Strays, "has" | "leadBack"> = weakMemo(
  (world: World) => new Strays(world),
);
