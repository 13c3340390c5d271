// Groups of two to four companions keep one pace, and walk abreast where there is room (Moussaid et al. 2010).

import { clamp, upTo } from "../../../core/math/scalar.ts";
import { randomAt } from "../../../core/random.ts";
import { groupSizeAt } from "../../spawning/group-size.ts";
import { bodiesOf } from "../steering/bodies.ts";
import { AGENT_STATUS, type World } from "../world.ts";
import { straysOf } from "./strays.ts";

/** Placed agents become companions only if they start this near each other. */
const GROUPING_METRES = 1.7;
const ABREAST_METRES = [0, 0, 0.66, 0.62, 0.54];

/**
 * Groups that were emitted together stay as they are. Placed agents are grouped with their nearest neighbours, in a
 * seeded order.
 */
export function formGroups(world: World): number[][] {
  const { plans, grid, x, z } = world;
  const sociable = upTo(world.count).filter(
    (agent) => plans[agent].crowd.move?.groups && plans[agent].steered && !plans[agent].frozen,
  );
  const groupsById = new Map<string, number[]>();
  const free = new Set(sociable.filter((agent) => plans[agent].spawnSeconds === undefined));
  for (const agent of sociable) {
    const { groupId } = plans[agent];
    if (groupId) groupsById.set(groupId, [...(groupsById.get(groupId) ?? []), agent]);
  }
  const groups = [...groupsById.values()];
  const rank = (agent: number): number => randomAt(plans[agent].address, "host");
  for (const host of [...free].sort((a, b) => rank(a) - rank(b))) {
    if (!free.has(host)) continue;
    const { crowd, address } = plans[host];
    const members = [host];
    const size = groupSizeAt(crowd.move?.groups ?? true, address);
    const away = (other: number): number => world.distance(other, x[host], z[host]);
    for (const other of [...grid.found.subarray(0, grid.gather(host, GROUPING_METRES))].sort(
      (a, b) => away(a) - away(b),
    )) {
      const near = members.every((member) => world.distance(member, x[other], z[other]) < GROUPING_METRES);
      const seen =
        world.scene.navigator?.walls.isClearBetween(
          x[host],
          world.y[host],
          z[host],
          x[other],
          world.y[other],
          z[other],
        ) ?? true;
      if (members.length < size && free.has(other) && plans[other].crowd === crowd && near && seen) members.push(other);
    }
    if (members.length < 2) continue;
    for (const member of members) free.delete(member);
    groups.push(members);
  }
  return groups;
}

/**
 * Gives a group's members the first one's direction and the slowest one's pace, with a pull towards each one's place in
 * the row.
 */
export function keepTogether(world: World, group: readonly number[], density: Float64Array): void {
  const { x, z, preferredVx, preferredVz, state } = world;
  const { pressing } = bodiesOf(world);
  const members = group.filter((agent) => state[agent] >= AGENT_STATUS.resting && !pressing[agent]);
  if (members.length < 2) return;
  const [host] = members;
  if (state[host] !== AGENT_STATUS.walking) {
    for (const agent of members.slice(1)) {
      world.rest(agent);
      world.arrived[agent] = world.arrived[host];
      if (world.speed(agent) === 0 && preferredVx[host] === 0 && preferredVz[host] === 0)
        world.face(agent, Math.atan2(x[host] - x[agent], z[host] - z[agent]));
    }
    return;
  }
  const mean = (values: Float64Array): number =>
    members.reduce((sum, agent) => sum + values[agent], 0) / members.length;
  const preferredSpeed = (agent: number): number => Math.hypot(preferredVx[agent], preferredVz[agent]);
  const aheadX = preferredVx[host] / preferredSpeed(host);
  const aheadZ = preferredVz[host] / preferredSpeed(host);
  const midX = mean(x);
  const midZ = mean(z);
  const pace = Math.min(
    preferredSpeed(host),
    ...members.map((agent) =>
      Math.max(state[agent] === AGENT_STATUS.walking ? preferredSpeed(agent) : 0, 0.75 * preferredSpeed(host)),
    ),
  );
  const across = (agent: number): number => (x[agent] - midX) * aheadZ - (z[agent] - midZ) * aheadX;
  const walls = world.scene.navigator?.walls;
  const row = clamp(1.8 - 1.2 * density[host], 0.3, 1);
  for (const [place, agent] of members.toSorted((a, b) => across(a) - across(b)).entries()) {
    const y = world.y[agent];
    const behind = (midX - x[agent]) * aheadX + (midZ - z[agent]) * aheadZ;
    if (agent !== host && straysOf(world).leadBack(agent, host, pace)) continue;
    // Someone whose way is barred falls in behind the first.
    if (
      agent !== host &&
      walls?.isClearBetween(x[agent], y, z[agent], x[agent] + 1.5 * aheadX, y, z[agent] + 1.5 * aheadZ) === false
    ) {
      world.walk(agent, x[host] - x[agent] + 0.3 * aheadX, z[host] - z[agent] + 0.3 * aheadZ, pace);
      continue;
    }
    const left = 0.8 * row * ((place - (members.length - 1) / 2) * ABREAST_METRES[members.length] - across(agent));
    const on = pace * clamp(1 + behind * (0.6 * row + 0.8 * Math.abs(behind)), 0.1, 1.35);
    world.walk(agent, on * aheadX + left * aheadZ, on * aheadZ - left * aheadX, Math.hypot(on, left));
  }
}
