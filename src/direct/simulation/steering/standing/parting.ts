// Finds where people who are placed inside each other can stand clear, as near to their marks as will do.
import type { World } from "../../world.ts";
import { bodiesOf, WIDEST_METRES } from "../bodies.ts";
import { isFirmGround } from "./footing.ts";

/** Arms and clothes give by this much, so two who are placed that near to touching are left where they are. */
const GIVE_METRES = 0.05;
/** Centres nearer than this are always parted. It is a little over what counts as a collision. */
const LEAST_METRES = 0.412;
/** Each round passes a push on by one person, so this also bounds how far a change of placing is felt. */
const ROUNDS = 40;

/** The least that two who stand may be apart, given the distance at which they touch. */
export const leastApart = (touching: number): number => Math.max(LEAST_METRES, touching - GIVE_METRES);

export interface Spot {
  x: number;
  z: number;
}

/**
 * Gives a new spot for each who needs one. Only those who `stand` count, and nobody goes more than their `limitOf`
 * metres, which is 0 for someone who cannot step.
 */
export function partStanders(
  world: World,
  stands: (agent: number) => boolean,
  limitOf: (agent: number) => number,
): Map<number, Spot> {
  const { x, z, grid, heading } = world;
  const bodies = bodiesOf(world);
  const spots = new Map<number, Spot>();
  let unsettled = new Set(world.plans.flatMap((_, agent) => (stands(agent) && limitOf(agent) > 0 ? agent : [])));
  for (let round = 0; round < ROUNDS && unsettled.size > 0; round++) {
    const moved = new Map<number, Spot>();
    const next = new Set<number>();
    for (const agent of unsettled) {
      const from = spots.get(agent) ?? { x: x[agent], z: z[agent] };
      const to = { ...from };
      const near = grid.found.subarray(0, grid.gather(agent, WIDEST_METRES + (round > 0 ? 0.3 : 0)));
      for (const other of near) {
        const spot = spots.get(other);
        const dx = from.x - (spot?.x ?? x[other]);
        const dz = from.z - (spot?.z ?? z[other]);
        const apart = Math.sqrt(dx * dx + dz * dz);
        if (apart > bodies.mostTouching(agent, other) || !stands(other)) continue;
        const touching = bodies.touching(agent, other, dx, dz, apart);
        if (apart >= leastApart(touching)) continue;
        const push = (touching - apart) * (limitOf(other) > 0 ? 0.5 : 1);
        // Two on the very same spot part to the sides of the first.
        const first = heading[Math.min(agent, other)];
        to.x += push * (apart > 1e-6 ? dx / apart : Math.sign(agent - other) * Math.cos(first));
        to.z += push * (apart > 1e-6 ? dz / apart : Math.sign(other - agent) * Math.sin(first));
      }
      if (to.x === from.x && to.z === from.z) continue;
      const share = Math.min(1, limitOf(agent) / world.distance(agent, to.x, to.z));
      to.x = x[agent] + share * (to.x - x[agent]);
      to.z = z[agent] + share * (to.z - z[agent]);
      if (isFirmGround(world, agent, to.x, to.z)) moved.set(agent, to);
      next.add(agent);
      for (const other of near) if (stands(other) && limitOf(other) > 0) next.add(other);
    }
    for (const [agent, spot] of moved) spots.set(agent, spot);
    unsettled = next;
  }
  return spots;
}
