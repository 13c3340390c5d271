// Keeps walkers out of the shot's vehicles. They go round one that stands, and keep out of the way of one that moves.
import { clamp, unwrapAngle } from "../../core/math/scalar.ts";
import { distanceToBox, type UprightBox } from "../../scene/navigation/vehicles.ts";
import { headingTo } from "../../scene/places.ts";
import { avoidHazards, comesNear, isAtHeightOf, TICKS_AHEAD } from "../simulation/steering/traffic.ts";
import { AGENT_STATUS, TICK_SECONDS, type World } from "../simulation/world.ts";
import { pointOn } from "./boxes.ts";
import type { Body } from "./fleet.ts";

/** From a box to someone's middle: the room that they pass with, and touching. */
const PASSING_METRES = 0.55;
const TOUCHING_METRES = 0.25;
const MAX_PUSH_METRES = 0.08;
const LOOK_SECONDS = 1.6;
const CORNERS = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];

function isStanding({ boxIn }: Body): boolean {
  return Math.hypot(boxIn(TICKS_AHEAD).x - boxIn(0).x, boxIn(TICKS_AHEAD).z - boxIn(0).z) < 1;
}

export class Dodging {
  /** Pairs of a person and a vehicle that may touch before the next tick. */
  private close: (readonly [person: number, vehicle: number])[] = [];
  /** The side by which each is going round: 1 for the left, and -1 for the right. They keep to it until they are past. */
  private sides = new Map<number, number>();

  constructor(private readonly world: World) {}

  private blocks(box: UprightBox, agent: number, heading: number, metres: number): boolean {
    const { x, z } = this.world;
    const room = Math.min(PASSING_METRES - 0.15, distanceToBox(box, x[agent], z[agent]) - 0.02);
    for (let ahead = 0.3; ahead < metres; ahead += 0.3)
      if (distanceToBox(box, x[agent] + ahead * Math.sin(heading), z[agent] + ahead * Math.cos(heading)) < room)
        return true;
    return false;
  }

  /** The heading that just clears a box on that side. */
  private tangentTo(box: UprightBox, agent: number, side: number): number {
    const here = { x: this.world.x[agent], z: this.world.z[agent] };
    const ahead = ((here.x - box.x) * box.alongX + (here.z - box.z) * box.alongZ) / box.halfLength;
    const left = ((here.x - box.x) * box.alongZ - (here.z - box.z) * box.alongX) / box.halfWidth;
    const towards = headingTo(here, pointOn(box, clamp(ahead, -0.99, 0.99), clamp(left, -0.99, 0.99)));
    const turns = CORNERS.map(([end, flank]) => {
      const corner = pointOn(box, end, flank);
      const berth = Math.asin(Math.min(1, PASSING_METRES / Math.hypot(corner.x - here.x, corner.z - here.z)));
      return side * unwrapAngle(headingTo(here, corner) - towards, 0) + berth;
    });
    return towards + side * Math.max(...turns);
  }

  /** Turns a walker aside from the boxes in their way. Returns the side, if any was. */
  private goRound(agent: number, boxes: readonly UprightBox[]): number | undefined {
    const { world } = this;
    const speed = Math.hypot(world.preferredVx[agent], world.preferredVz[agent]);
    const wanted = Math.atan2(world.preferredVx[agent], world.preferredVz[agent]);
    const headingBy = (side: number): number => {
      let heading = wanted;
      for (let round = 0; round < 3; round++) {
        const box = boxes.find((each) => this.blocks(each, agent, heading, 0.5 + LOOK_SECONDS * speed));
        if (box) heading = this.tangentTo(box, agent, side);
      }
      return heading;
    };
    const costOf = (side: number): number => {
      const { x, y, z, scene } = world;
      const heading = headingBy(side);
      const toX = x[agent] + Math.sin(heading);
      const toZ = z[agent] + Math.cos(heading);
      const isWalled =
        scene.navigator?.walls.isClearBetween(x[agent], y[agent], z[agent], toX, y[agent], toZ) === false;
      return Math.abs(unwrapAngle(heading - wanted, 0)) + (isWalled ? 8 : 0) - (side === this.sides.get(agent) ? 4 : 0);
    };
    if (headingBy(1) === wanted) return undefined;
    const side = costOf(1) < costOf(-1) ? 1 : -1;
    const heading = headingBy(side);
    world.walk(agent, Math.sin(heading), Math.cos(heading), speed);
    return side;
  }

  /** Changes the preferred velocities of those near the vehicles, unless they are held at a kerb. */
  update(bodies: readonly Body[], isHeld: (agent: number) => boolean): void {
    const { world } = this;
    const { grid, state, x, z } = world;
    const near = new Map<number, Body[]>();
    this.close = [];
    for (const body of bodies) {
      const box = body.boxIn(0);
      const last = body.boxIn(TICKS_AHEAD);
      const reach = box.halfLength + 6 + Math.hypot(last.x - box.x, last.z - box.z);
      for (const agent of grid.found.subarray(0, grid.gather(body.agent, reach))) {
        if (state[agent] < AGENT_STATUS.resting || world.pinned[agent] || !isAtHeightOf(world, agent, box)) continue;
        const metres = distanceToBox(box, x[agent], z[agent]);
        if (metres < 1.5 + world.speed(body.agent) * TICK_SECONDS) this.close.push([agent, body.agent]);
        if (isHeld(agent) || world.shuffling[agent] || !(isStanding(body) ? metres < 6 : comesNear(world, agent, body)))
          continue;
        if (!near.get(agent)?.push(body)) near.set(agent, [body]);
      }
    }
    const sides = new Map<number, number>();
    for (const [agent, all] of near) {
      const standing = all.filter(isStanding).map(({ boxIn }) => boxIn(0));
      const side = state[agent] === AGENT_STATUS.walking && standing.length > 0 && this.goRound(agent, standing);
      if (side) sides.set(agent, side);
      if (standing.length < all.length) avoidHazards(world, agent, all);
    }
    this.sides = sides;
  }

  /** Moves out whoever has been pushed against a vehicle. */
  pushOut(boxOf: (vehicle: number) => UprightBox): void {
    const { x, z } = this.world;
    for (const [agent, vehicle] of this.close) {
      const box = boxOf(vehicle);
      const metres = distanceToBox(box, x[agent], z[agent]);
      if (metres >= TOUCHING_METRES) continue;
      const outX = distanceToBox(box, x[agent] + 1e-3, z[agent]) - metres;
      const outZ = distanceToBox(box, x[agent], z[agent] + 1e-3) - metres;
      const scale = Math.min(MAX_PUSH_METRES, TOUCHING_METRES - metres) / (Math.hypot(outX, outZ) + 1e-12);
      x[agent] += outX * scale;
      z[agent] += outZ * scale;
    }
  }
}
