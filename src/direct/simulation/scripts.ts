// Moves the agents whose way is set out exactly for a while, as it is onto a seat or through a paired clip.
import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { type Placing, placingAt, seenFrom } from "../../animate/travel.ts";
import { clamp, smoothstep, unwrapAngle } from "../../core/math/scalar.ts";
import { stepFrom } from "../../scene/places.ts";
import type { Travel } from "../carrying.ts";
import type { World } from "./world.ts";

/** Where the agent is, in metres and radians, that many seconds after the script begins. */
export type Script = (seconds: number) => Placing;

/** The placing that is seen as `offset`, in legs of that length, by someone at `from`. */
export function placingFrom(from: Placing, [across, along, turn]: readonly number[], legMetres: number): Placing {
  const { x, z } = stepFrom({ x: from[0], z: from[1] }, from[2], along * legMetres, across * legMetres);
  return [x, z, from[2] + turn];
}

export function travelScript(from: Placing, { placings }: Travel, legMetres: number): Script {
  return (seconds) => {
    const reached = placingAt(placings, clamp(seconds * SAMPLES_A_SECOND, 0, placings.length - 1));
    return placingFrom(from, seenFrom(placings[0], reached), legMetres);
  };
}

export class Scripts {
  private readonly running = new Map<number, Script>();

  constructor(private readonly world: World) {}

  has(agent: number): boolean {
    return this.running.has(agent);
  }

  /** Wherever the agent is, it comes onto the script over the `easing` seconds. */
  begin(agent: number, script: Script, easing: number): void {
    const { world } = this;
    const start = world.seconds;
    const [x, z, heading] = script(0);
    const turns = unwrapAngle(heading, world.heading[agent]) - heading;
    const errors = [world.x[agent] - x, world.z[agent] - z, world.heading[agent] - heading - turns];
    world.rest(agent);
    world.pinned[agent] = 1;
    world.vx[agent] = world.vz[agent] = 0;
    this.running.set(agent, (seconds) => {
      const left = 1 - smoothstep(0, easing, seconds - start);
      const now = script(seconds - start);
      return [now[0] + left * errors[0], now[1] + left * errors[1], now[2] + turns + left * errors[2]];
    });
  }

  end(agent: number): void {
    this.running.delete(agent);
    this.world.pinned[agent] = 0;
  }

  /** Moves each of them on by one step. */
  move(): void {
    const { x, z, heading, seconds } = this.world;
    for (const [agent, script] of this.running)
      [x[agent], z[agent], heading[agent]] = script(seconds + 1 / SAMPLES_A_SECOND);
  }
}
