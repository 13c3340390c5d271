// A vehicle's whole motion is known, so a walker tries velocities against it and takes the nearest that is safe.
import { weakMemo } from "../../../core/memo.ts";
import { distanceToBox, type UprightBox } from "../../../scene/navigation/vehicles.ts";
import { AGENT_STATUS, STEPS_A_TICK, TICK_SECONDS, type World } from "../world.ts";
import { LAG_SECONDS } from "./avoidance.ts";

export const TICKS_AHEAD = 24;
const ROOM_METRES = 0.9;
const HURRY = 2;
const DIRECTIONS = 12;

/** A box that people keep out of. */
export interface Hazard {
  /** The metres that they leave to it while it moves. */
  readonly room: number;
  /** Where it will be, that many ticks from now. */
  boxIn(ticks: number): UprightBox;
}

export const isAtHeightOf = ({ y }: World, agent: number, { low, high }: UprightBox): boolean =>
  low < y[agent] + 1.8 && high > y[agent] + 0.2;

export function isInTheWay(world: World, agent: number, vehicle: number, box: UprightBox): boolean {
  return world.scene.vehicles[vehicle].solid && isAtHeightOf(world, agent, box);
}

/** How much room would be lacking over the next seconds, if the agent took up that velocity. */
function riskOf(
  world: World,
  agent: number,
  hazards: readonly Hazard[],
  preferredVx: number,
  preferredVz: number,
): number {
  let risk = 0;
  for (let tick = 1; tick <= TICKS_AHEAD; tick++) {
    const seconds = tick * TICK_SECONDS;
    const coasting = LAG_SECONDS * (1 - Math.exp(-seconds / LAG_SECONDS));
    const x = world.x[agent] + preferredVx * (seconds - coasting) + world.vx[agent] * coasting;
    const z = world.z[agent] + preferredVz * (seconds - coasting) + world.vz[agent] * coasting;
    for (const hazard of hazards) {
      const box = hazard.boxIn(tick);
      const before = hazard.boxIn(tick - 1);
      // One that stands is only passed, and needs less room.
      const room = box.x === before.x && box.z === before.z ? hazard.room / 2 : hazard.room;
      if (isAtHeightOf(world, agent, box)) risk += Math.max(0, room - distanceToBox(box, x, z)) / (1 + seconds);
    }
  }
  return risk;
}

/** Whether a hazard will come within an agent's reach. */
export function comesNear(world: World, agent: number, hazard: Hazard): boolean {
  const speed = Math.max(HURRY, world.speed(agent));
  for (let tick = 0; tick <= TICKS_AHEAD; tick += 2)
    if (distanceToBox(hazard.boxIn(tick), world.x[agent], world.z[agent]) < 3 + speed * tick * TICK_SECONDS)
      return true;
  return false;
}

/** The solid moving nodes of the set. */
const hazardsIn = weakMemo((world: World): Hazard[] =>
  world.scene.vehicles.flatMap(({ solid }, vehicle) =>
    solid ? { room: ROOM_METRES, boxIn: (ticks: number) => world.footprintsIn(ticks * STEPS_A_TICK)[vehicle] } : [],
  ),
);

export function avoidVehicles(world: World, agent: number): void {
  avoidHazards(
    world,
    agent,
    hazardsIn(world).filter((hazard) => comesNear(world, agent, hazard)),
  );
}

/** Changes a preferred velocity that would bring its agent into a hazard. An agent at rest steps out of the way. */
export function avoidHazards(world: World, agent: number, hazards: readonly Hazard[]): void {
  const walking = world.state[agent] === AGENT_STATUS.walking;
  const preferredVx = walking ? world.preferredVx[agent] : 0;
  const preferredVz = walking ? world.preferredVz[agent] : 0;
  if (hazards.length === 0 || riskOf(world, agent, hazards, preferredVx, preferredVz) < (walking ? 1e-9 : 0.3)) return;
  const preferredSpeed = Math.hypot(preferredVx, preferredVz);
  const onwards = walking ? Math.atan2(preferredVx, preferredVz) : world.heading[agent];
  const x = world.x[agent];
  const y = world.y[agent];
  const z = world.z[agent];
  let best = { cost: Number.POSITIVE_INFINITY, x: 0, z: 0 };
  const consider = (heading: number, speed: number): void => {
    const tryX = speed * Math.sin(heading);
    const tryZ = speed * Math.cos(heading);
    // Staying near the present velocity keeps someone to the choice that they made a moment ago.
    let cost =
      Math.hypot(tryX - preferredVx, tryZ - preferredVz) +
      0.6 * Math.hypot(tryX - world.vx[agent], tryZ - world.vz[agent]);
    if (cost >= best.cost) return;
    if (world.scene.navigator?.walls.isClearBetween(x, y, z, x + tryX, y, z + tryZ) === false) cost += 3;
    cost += 4 * riskOf(world, agent, hazards, tryX, tryZ);
    if (cost < best.cost) best = { cost, x: tryX, z: tryZ };
  };
  for (const share of [0, 0.35, 0.7, 1.2]) consider(onwards, share * preferredSpeed);
  for (const speed of [Math.max(preferredSpeed, 0.8), Math.max(1.2 * preferredSpeed, HURRY)])
    for (let turn = 0; turn < DIRECTIONS; turn++) consider(onwards + (2 * Math.PI * turn) / DIRECTIONS, speed);
  world.walk(agent, best.x, best.z, Math.hypot(best.x, best.z));
}
