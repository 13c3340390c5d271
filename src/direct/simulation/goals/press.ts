// A crowd that packs towards a barrier or a place. Each walks up to the crush and then shuffles, drawn forwards and held
// off by those nearby. People heed those behind them much less than those ahead, so pressure does not build up with the
// depth of the crowd, and they stand still unless a step is worth taking.
import { DEGREE, lerp, smoothstep } from "../../../core/math/scalar.ts";
import { randomAt } from "../../../core/random.ts";
import { floorUnder } from "../../../scene/ground.ts";
import { type GroundPoint, headingTo, toGroundPoint } from "../../../scene/places.ts";
import type { Deed } from "../../behaviour/deeds.ts";
import { type Barrier, type Bodies, bodiesOf } from "../steering/bodies.ts";
import { AGENT_STATUS, TICK_SECONDS, type World } from "../world.ts";
import { barrierAlong, type Front, type FrontFinder, ringAround } from "./front.ts";
import { arrivalSpeed, type Goal, type Walker } from "./goal.ts";
import { Wayfinder } from "./wayfinder.ts";

/** Metres a second at which someone in a crush closes a gap. */
const SHUFFLING = 0.5;
/**
 * A neighbour is felt within some metres of touching, which differ from person to person, and holds them off by this
 * speed for each of those metres.
 */
const CUSHION = { least: 0.15, most: 0.3, rate: 2.3 };
/** Within these metres of the front, that distance falls to this share of itself. */
const KEEN = { metres: 3, share: 0.78 };
/** The share of a neighbour's push that is felt from straight behind. */
const BEHIND = 0.25;
/** Metres a second: someone who stands sets off only for the first, and someone who shuffles stops at the second. */
const WORTH = { starting: 0.17, continuing: 0.06 };
/** Someone who has gained less than these metres in these seconds has become twice as hard to stir. */
const RESIGNING = { metres: 0.15, seconds: 5 };
/** The gap to a barrier or wall is closed at the rate that would take this long. */
const CLOSING_SECONDS = 0.45;
/** Metres a second. The crush is those who are packed in and go slower than this. */
const HELD_UP = 0.3;
/** Metres ahead at which a walker joins the crush, and at which someone who is left behind by it walks again. */
const JOINING_METRES = 1.1;
const LEAVING_METRES = 1.8;
/** Metres between a chest and the barrier's line, which leave room for the rail and the toes. */
const RAIL_ROOM_METRES = 0.1;
/**
 * In metres: a rail's usual height and how far one may differ from that, the gap within which someone takes hold of it,
 * and the step after which they let go.
 */
const RAIL = { height: 1.1, heightSpread: 0.35, within: 0.2, slip: 0.1 };
/** The way to a barrier leads this far before it, since it may stand in an obstacle. */
const APPROACH_METRES = 0.6;

class Presser {
  private readonly world: World;
  private readonly agent: number;
  private readonly bodies: Bodies;
  private readonly wayfinder: Wayfinder;
  private readonly barrier: Barrier = { normalX: 0, normalZ: 0, least: 0 };
  private readonly cushion: number;
  /** The unit direction in which the agent wants to go. */
  private wayX = 0;
  private wayZ = 0;
  private vx = 0;
  private vz = 0;
  /** Where the agent was when it last gained ground, and the seconds since. */
  private gainedAt: GroundPoint;
  private waited = 0;
  private hold: { readonly deed: Pick<Deed, "end">; readonly at: GroundPoint } | undefined;

  constructor(
    private readonly walker: Walker,
    private readonly findFront: FrontFinder,
  ) {
    this.world = walker.world;
    this.agent = walker.agent;
    this.bodies = bodiesOf(walker.world);
    this.wayfinder = new Wayfinder(walker.world, walker.agent);
    this.cushion = lerp(CUSHION.least, CUSHION.most, randomAt(walker.world.plans[walker.agent].address, "cushion"));
    this.gainedAt = this.wayfinder.here;
  }

  /** Sets the way, and returns whether it leads round something that stands between the agent and the front. */
  private findWay({ spot, normalX, normalZ }: Front): boolean {
    const { world, agent, wayfinder } = this;
    const x = spot.x + APPROACH_METRES * normalX;
    const z = spot.z + APPROACH_METRES * normalZ;
    const isFar = world.distance(agent, spot.x, spot.z) > 2 * APPROACH_METRES || !world.onFloor(agent, spot.y);
    const detours =
      isFar &&
      world.scene.navigator !== undefined &&
      !wayfinder.pursue({ x, y: floorUnder(world.scene.ground, { x, y: spot.y, z }), z }) &&
      wayfinder.metresLeft === Number.POSITIVE_INFINITY;
    const toX = detours ? wayfinder.x : spot.x + (this.standOff * normalX) / 2 - world.x[agent];
    const toZ = detours ? wayfinder.z : spot.z + (this.standOff * normalZ) / 2 - world.z[agent];
    const metres = Math.hypot(toX, toZ) + 1e-9;
    this.wayX = toX / metres;
    this.wayZ = toZ / metres;
    return detours;
  }

  private get standOff(): number {
    return this.bodies.depths[this.agent] / 2 + RAIL_ROOM_METRES;
  }

  /** Whether the crush, or a wall, is within that many metres ahead. */
  private isHeldUp(metres: number, detours: boolean): boolean {
    const { world, agent, wayX, wayZ } = this;
    const { x, z } = world;
    const isAhead = (other: number): boolean =>
      this.bodies.pressing[other] === 1 &&
      world.speed(other) < HELD_UP &&
      (x[other] - x[agent]) * wayX + (z[other] - z[agent]) * wayZ > 0.5 * world.distance(agent, x[other], z[other]);
    return world.grid.some(agent, metres, isAhead) || (!detours && !this.wayfinder.isOpen(wayX, wayZ, metres));
  }

  /** Sets the velocity at which the pull of the front and the push of the neighbours would take the agent. */
  private weighNeighbours(pull: number, cushion: number): void {
    const { world, agent, bodies, wayX, wayZ } = this;
    const { x, z, grid } = world;
    this.vx = pull * wayX;
    this.vz = pull * wayZ;
    for (let k = grid.gather(agent, bodies.widths[agent] / 2 + 0.5 + cushion) - 1; k >= 0; k--) {
      const other = grid.found[k];
      const dx = x[agent] - x[other];
      const dz = z[agent] - z[other];
      const apart = Math.sqrt(dx * dx + dz * dz) + 1e-9;
      const gap = apart - bodies.touching(agent, other, dx, dz, apart);
      if (gap >= cushion) continue;
      const heed = lerp(1, BEHIND, smoothstep(0, 0.7, (dx * wayX + dz * wayZ) / apart));
      const push = (CUSHION.rate * (heed * (cushion - gap) + 3 * Math.max(0, -gap))) / apart;
      this.vx += push * dx;
      this.vz += push * dz;
    }
  }

  /** Slows the velocity for a line that is `gap` metres off, against that normal. */
  private closeOn(gap: number, normalX: number, normalZ: number): void {
    const excess = -(this.vx * normalX + this.vz * normalZ) - gap / CLOSING_SECONDS;
    this.vx += Math.max(0, excess) * normalX;
    this.vz += Math.max(0, excess) * normalZ;
  }

  private shuffle(front: Front, gap: number, facing: number): void {
    const { world, agent, gainedAt } = this;
    const walls = world.scene.navigator?.walls;
    this.weighNeighbours(
      Math.min(SHUFFLING, this.walker.speed()),
      this.cushion * lerp(KEEN.share, 1, smoothstep(0, KEEN.metres, gap)),
    );
    if (this.bodies.barriers[agent]) this.closeOn(gap, front.normalX, front.normalZ);
    const toWall = walls?.nearest(world.x[agent], world.y[agent], world.z[agent], 1) ?? 1;
    if (walls && toWall < 1) this.closeOn(Math.max(0, toWall), walls.awayX, walls.awayZ);
    this.waited += TICK_SECONDS;
    if ((world.x[agent] - gainedAt.x) * this.wayX + (world.z[agent] - gainedAt.z) * this.wayZ > RESIGNING.metres) {
      this.gainedAt = this.wayfinder.here;
      this.waited = 0;
    }
    const resigned = 1 + Math.min(1, this.waited / RESIGNING.seconds);
    const worth = world.state[agent] === AGENT_STATUS.walking ? WORTH.continuing : WORTH.starting;
    const speed = Math.hypot(this.vx, this.vz);
    if (speed > worth * resigned && world.step > 0) {
      world.shuffle(agent, this.vx, this.vz, Math.min(speed, SHUFFLING), facing);
      return;
    }
    world.rest(agent);
    world.face(agent, facing);
    if (world.step > 0) world.arrived[agent] = 1;
  }

  /** The top of the set's own mesh, if there is one under the path at about the height of a rail. */
  private railHeightAt({ x, z }: GroundPoint): number {
    const floor = this.world.y[this.agent];
    const height = this.world.scene.ground.heightAt(x, z, floor + RAIL.height) - floor;
    return Math.abs(height - RAIL.height) < RAIL.heightSpread ? height : RAIL.height;
  }

  /** Takes hold of the rail on coming to rest at it, and lets go on being moved from there. */
  private holdRail(front: Front, gap: number): void {
    const { world, agent, hold } = this;
    if (hold && world.distance(agent, hold.at.x, hold.at.z) > RAIL.slip) this.letGo();
    const stands = world.state[agent] === AGENT_STATUS.resting && world.speed(agent) === 0;
    if (this.hold || !front.hasRail || gap > 2 * RAIL.within || !stands) return;
    // A thick barrier in the set keeps even the front row further off.
    const toWall = world.scene.navigator?.walls.nearest(world.x[agent], world.y[agent], world.z[agent], 1) ?? 1;
    if (gap > RAIL.within && toWall > RAIL.slip) return;
    const deed = world.begin(agent, {
      kind: "rail",
      // Someone who is placed at the rail has been holding it.
      start: world.step > 0 ? world.seconds : undefined,
      height: this.railHeightAt(front.spot),
      ahead: gap + this.standOff,
    });
    this.hold = { deed, at: this.wayfinder.here };
  }

  private letGo(): void {
    if (this.hold) this.hold.deed.end = this.world.seconds;
    this.hold = undefined;
  }

  /** Those on the rail face it, and the rest face the crowd's `face` if it has one. */
  private facingOf({ normalX, normalZ }: Front, gap: number, detours: boolean): number {
    const { face } = this.world.plans[this.agent].crowd;
    if (gap < 2 * RAIL.within && !detours) return Math.atan2(-normalX, -normalZ);
    if (face === undefined || detours) return Math.atan2(this.wayX, this.wayZ);
    return typeof face === "number" ? face * DEGREE : headingTo(this.wayfinder.here, toGroundPoint(face));
  }

  act(): void {
    const { world, agent, bodies, barrier, walker } = this;
    const front = this.findFront(world.x[agent], world.z[agent]);
    const detours = this.findWay(front);
    barrier.normalX = front.normalX;
    barrier.normalZ = front.normalZ;
    barrier.least = front.spot.x * front.normalX + front.spot.z * front.normalZ + this.standOff;
    const isNear = !detours && world.onFloor(agent, front.spot.y);
    const gap = isNear ? world.x[agent] * front.normalX + world.z[agent] * front.normalZ - barrier.least : 1e3;
    bodies.barriers[agent] = isNear ? barrier : undefined;
    const within = bodies.pressing[agent]
      ? LEAVING_METRES
      : JOINING_METRES + 0.3 * Math.max(0, world.speed(agent) - 1) ** 2;
    const metres = Math.max(gap, world.distance(agent, front.spot.x, front.spot.z) - this.standOff);
    bodies.pressing[agent] = Number(metres < within || this.isHeldUp(within, detours));
    if (bodies.pressing[agent]) this.shuffle(front, gap, this.facingOf(front, gap, detours));
    else world.walk(agent, this.wayX, this.wayZ, Math.min(walker.speed(), arrivalSpeed(walker, metres)));
    this.holdRail(front, gap);
  }

  quit(): void {
    this.letGo();
    this.bodies.pressing[this.agent] = 0;
    this.bodies.barriers[this.agent] = undefined;
  }
}

/** Those who press towards one place, or on the barrier that a path draws. */
export class Press {
  constructor(
    private readonly world: World,
    private readonly target: string | readonly number[],
  ) {}

  join(walker: Walker): Goal & { quit(): void } {
    const { world, target } = this;
    const findFront =
      typeof target === "string" ? barrierAlong(world.scene.paths[target]) : ringAround(toGroundPoint(target));
    const presser = new Presser(walker, findFront);
    return Object.assign(() => presser.act(), { quit: () => presser.quit() });
  }
}
