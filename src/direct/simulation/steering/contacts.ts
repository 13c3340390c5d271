// Hard constraints, which forces alone cannot guarantee: people stay out of each other, out of walls and out of
// vehicles, and behind barriers.
import { distanceToBox } from "../../../scene/navigation/vehicles.ts";
import { WALL } from "../../../scene/navigation/walls.ts";
import { straysOf } from "../goals/strays.ts";
import { AGENT_STATUS, STEP_SECONDS, type World } from "../world.ts";
import { WALL_MARGIN_METRES } from "./avoidance.ts";
import { type Bodies, bodiesOf, NEAREST_METRES } from "./bodies.ts";
import { MAX_NEIGHBOURS, type Neighbours } from "./neighbours.ts";
import { isInTheWay } from "./traffic.ts";

const PASSES = 3;
/** The most that one pass moves anyone, so that two who start on one spot step apart and do not jump. */
const MAX_PUSH_METRES = 0.012;
const NEAREST_NEIGHBOURS = 8;
const VEHICLE_ROOM_METRES = 0.25;
/** Companions are held within this distance, which leaves a margin below 2 m. */
const TETHER_METRES = 1.75;

/** Slides a step from that place along any wall that it would cross. In a corner, the step is not taken. */
export function keepOffWalls(world: World, agent: number, fromX: number, fromZ: number): void {
  const { x, y, z, scene } = world;
  const walls = scene.navigator?.walls;
  if (!walls || world.offMesh[agent]) return;
  if (walls.nearest(fromX, y[agent], fromZ, WALL_MARGIN_METRES) < 0) {
    const deeper = Math.max(0, (fromX - x[agent]) * walls.awayX + (fromZ - z[agent]) * walls.awayZ);
    x[agent] += deeper * walls.awayX;
    z[agent] += deeper * walls.awayZ;
  }
  for (let pass = 0; pass < PASSES; pass++) {
    let crossed = false;
    for (const wall of walls.near(fromX, fromZ)) {
      const depth = walls.penetration(wall, fromX, y[agent], fromZ, x[agent] - fromX, z[agent] - fromZ);
      if (depth === 0) continue;
      crossed = true;
      x[agent] += (depth + 1e-4) * walls.data[wall + WALL.alongZ];
      z[agent] -= (depth + 1e-4) * walls.data[wall + WALL.alongX];
    }
    if (!crossed) return;
  }
  x[agent] = fromX;
  z[agent] = fromZ;
}

export class Contacts {
  private readonly bodies: Bodies;
  private readonly fromX: Float64Array;
  private readonly fromZ: Float64Array;
  private readonly pushX: Float64Array;
  private readonly pushZ: Float64Array;
  private readonly pressed: Int32Array;

  constructor(
    private readonly world: World,
    private readonly neighbours: Neighbours,
    private readonly groups: readonly (readonly number[])[],
  ) {
    this.bodies = bodiesOf(world);
    this.fromX = new Float64Array(world.count);
    this.fromZ = new Float64Array(world.count);
    this.pushX = new Float64Array(world.count);
    this.pushZ = new Float64Array(world.count);
    this.pressed = new Int32Array(world.count);
  }

  /** Whether the agent touches anyone, or nearly does. */
  private findPush(agent: number): boolean {
    const { bodies } = this;
    const { x, z, state, heading, shuffling, pinned } = this.world;
    const { lists, counts } = this.neighbours;
    // Those who line up on a mark squeeze in, whoever is on the next one.
    const squeezes = shuffling[agent] && !bodies.pressing[agent];
    let pushX = 0;
    let pushZ = 0;
    let near = false;
    let most = MAX_PUSH_METRES;
    for (let at = agent * MAX_NEIGHBOURS, end = at + Math.min(counts[agent], NEAREST_NEIGHBOURS); at < end; at++) {
      const other = lists[at];
      const dx = x[agent] - x[other];
      const dz = z[agent] - z[other];
      const squared = dx * dx + dz * dz;
      if (squared > (bodies.mostTouching(agent, other) + 2 * MAX_PUSH_METRES) ** 2) continue;
      near = true;
      // A kinematic agent gives no way at all.
      if (state[other] === AGENT_STATUS.kinematic)
        most = Math.max(most, (this.world.speed(other) * STEP_SECONDS) / PASSES + MAX_PUSH_METRES / 2);
      const apart = Math.sqrt(squared);
      const touching = squeezes || pinned[other] ? NEAREST_METRES : bodies.touching(agent, other, dx, dz, apart);
      const overlap = Math.max(0, touching - apart) * (state[other] === AGENT_STATUS.walking ? 0.5 : 1);
      pushX += overlap * (apart > 1e-6 ? dx / apart : Math.sign(agent - other) * Math.cos(heading[agent]));
      pushZ += overlap * (apart > 1e-6 ? dz / apart : Math.sign(other - agent) * Math.sin(heading[agent]));
    }
    const scale = Math.min(1, most / (Math.sqrt(pushX * pushX + pushZ * pushZ) + 1e-12));
    this.pushX[agent] = pushX * scale;
    this.pushZ[agent] = pushZ * scale;
    return near;
  }

  private tether(members: readonly number[]): void {
    const { x, z, state } = this.world;
    for (const agent of members)
      for (const other of members) {
        const apart = this.world.distance(agent, x[other], z[other]);
        if (apart <= TETHER_METRES || state[agent] !== AGENT_STATUS.walking || !state[other]) continue;
        if (straysOf(this.world).has(agent) || straysOf(this.world).has(other)) continue;
        const pull = Math.min(PASSES * MAX_PUSH_METRES, (apart - TETHER_METRES) / 2) / apart;
        x[agent] += (x[other] - x[agent]) * pull;
        z[agent] += (z[other] - z[agent]) * pull;
      }
  }

  private leaveVehicles(agent: number): void {
    const { world } = this;
    const { x, z } = world;
    for (const [vehicle, box] of world.footprintsIn(1).entries()) {
      const depth = VEHICLE_ROOM_METRES - distanceToBox(box, x[agent], z[agent]);
      if (depth <= 0 || !isInTheWay(world, agent, vehicle, box)) continue;
      const outX = distanceToBox(box, x[agent] + 1e-3, z[agent]) - (VEHICLE_ROOM_METRES - depth);
      const outZ = distanceToBox(box, x[agent], z[agent] + 1e-3) - (VEHICLE_ROOM_METRES - depth);
      const scale = depth / (Math.hypot(outX, outZ) + 1e-12);
      x[agent] += outX * scale;
      z[agent] += outZ * scale;
    }
  }

  /** Takes one step for each of those agents. What holds someone back takes some of their speed too. */
  move(agents: Int32Array): void {
    const { world, fromX, fromZ, pressed } = this;
    const { x, z, vx, vz } = world;
    for (const agent of agents) {
      fromX[agent] = x[agent];
      fromZ[agent] = z[agent];
      x[agent] += vx[agent] * STEP_SECONDS;
      z[agent] += vz[agent] * STEP_SECONDS;
    }
    for (const members of this.groups) this.tether(members);
    let count = 0;
    for (const agent of agents) if (this.findPush(agent)) pressed[count++] = agent;
    for (let pass = 0; pass < PASSES; pass++) {
      for (let k = 0; k < count && pass > 0; k++) this.findPush(pressed[k]);
      for (let k = 0; k < count; k++) {
        x[pressed[k]] += this.pushX[pressed[k]];
        z[pressed[k]] += this.pushZ[pressed[k]];
      }
    }
    for (const agent of agents) {
      if (world.scene.vehicles.length > 0) this.leaveVehicles(agent);
      this.bodies.keepBehindBarrier(agent, fromX[agent], fromZ[agent]);
      keepOffWalls(world, agent, fromX[agent], fromZ[agent]);
      const extraX = (x[agent] - fromX[agent]) / STEP_SECONDS - vx[agent];
      const extraZ = (z[agent] - fromZ[agent]) / STEP_SECONDS - vz[agent];
      const extra = extraX * extraX + extraZ * extraZ;
      if (extra < 1e-8) continue;
      const lost = Math.min(0.5, Math.max(0, -(vx[agent] * extraX + vz[agent] * extraZ) / extra));
      vx[agent] += lost * extraX;
      vz[agent] += lost * extraZ;
    }
  }
}
