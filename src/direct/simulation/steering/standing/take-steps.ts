// Moves those who are making room, and keeps them out of each other and out of walls.
import { clamp, lerp } from "../../../../core/math/scalar.ts";
import { STEP_SECONDS } from "../../world.ts";
import { isFirmGround } from "./footing.ts";
import type { Spot } from "./parting.ts";
import type { Stirred, Stirring } from "./stirring.ts";

/** Those who were placed inside each other have parted by this step. */
const PARTED_STEPS = 48;
/** Bodies give by this many metres, and are then pushed apart by at most this many in each of so many passes. */
const CONTACT = { give: 0.003, most: 0.015, passes: 4 };
const SMOOTHING_SECONDS = 0.14;

function findPush(stirring: Stirring, agent: number, stirred: Stirred): void {
  const { x, z } = stirring.world;
  stirred.pushX = stirred.pushZ = 0;
  for (const other of stirred.near) {
    const dx = x[agent] - x[other];
    const dz = z[agent] - z[other];
    const apart = Math.sqrt(dx * dx + dz * dz) + 1e-9;
    if (apart > stirring.bodies.mostTouching(agent, other)) continue;
    // Those who part from an overlap only keep it from growing.
    const theirs = stirring.stirred.get(other);
    const wasX = stirred.fromX - (theirs?.fromX ?? x[other]);
    const wasZ = stirred.fromZ - (theirs?.fromZ ?? z[other]);
    const parting = stirring.world.step < PARTED_STEPS ? Math.hypot(wasX, wasZ) - apart : Number.POSITIVE_INFINITY;
    const overlap = Math.min(parting, stirring.overlapOf(agent, other, dx, dz, apart) - CONTACT.give);
    const push = clamp(overlap * (theirs ? 0.5 : 1), 0, CONTACT.most) / apart;
    stirred.pushX += push * dx;
    stirred.pushZ += push * dz;
  }
}

/** Keeps as much of a step as stays within the agent's limit, on firm ground and behind any barrier. */
function finishStep(stirring: Stirring, agent: number, stirred: Stirred): void {
  const { world } = stirring;
  const { x, z } = world;
  const { steered, agent: placed } = world.plans[agent];
  const centre = steered ? (stirring.homes.get(agent) as Spot) : placed.start;
  const kept = Math.min(1, stirring.limits[agent] / (world.distance(agent, centre.x, centre.z) + 1e-12));
  const toX = lerp(centre.x, x[agent], kept);
  const toZ = lerp(centre.z, z[agent], kept);
  x[agent] = stirred.fromX;
  z[agent] = stirred.fromZ;
  if (isFirmGround(world, agent, toX, toZ)) {
    x[agent] = toX;
    z[agent] = toZ;
    stirring.bodies.keepBehindBarrier(agent, stirred.fromX, stirred.fromZ);
  }
  stirred.vx = (x[agent] - stirred.fromX) / STEP_SECONDS;
  stirred.vz = (z[agent] - stirred.fromZ) / STEP_SECONDS;
}

/** Takes one step for each who is stirred. */
export function takeSteps(stirring: Stirring): void {
  const { x, z } = stirring.world;
  for (const [agent, each] of stirring.stirred) {
    each.fromX = x[agent];
    each.fromZ = z[agent];
    x[agent] += lerp(each.vx, each.wantedX, STEP_SECONDS / SMOOTHING_SECONDS) * STEP_SECONDS;
    z[agent] += lerp(each.vz, each.wantedZ, STEP_SECONDS / SMOOTHING_SECONDS) * STEP_SECONDS;
  }
  for (let pass = 0; pass < CONTACT.passes; pass++) {
    for (const [agent, each] of stirring.stirred) findPush(stirring, agent, each);
    for (const [agent, { pushX, pushZ }] of stirring.stirred) {
      x[agent] += pushX;
      z[agent] += pushZ;
    }
  }
  for (const [agent, each] of stirring.stirred) finishStep(stirring, agent, each);
}
