// The vehicles of a simulation. To all else in it they are kinematic agents, since nobody steers or pushes them.
import type { VehicleSize } from "../../character/casting/physique.ts";
import { upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import type { UprightBox } from "../../scene/navigation/vehicles.ts";
import { exitsOf } from "../moves.ts";
import type { Lifecycle } from "../simulation/lifecycle.ts";
import type { Hazard } from "../simulation/steering/traffic.ts";
import { AGENT_STATUS, STEP_SECONDS, TICK_SECONDS, type World } from "../simulation/world.ts";
import { boxOf, gapBetween, pointOn } from "./boxes.ts";
import { Driver, type Obstacle } from "./driver.ts";
import type { Lane } from "./lane.ts";
import { keepClear, stopForCrossings, stopForJunctions, stretchesAhead } from "./priority.ts";
import type { Roads } from "./roads.ts";
import { Sightings } from "./sightings.ts";

/** A vehicle as walkers see it. */
export interface Body extends Hazard {
  readonly agent: number;
}

/** The room that people leave to a vehicle that moves. It is less than a kerb gives them. */
const ROOM_METRES = 0.6;
const WIDE_BERTH_SECONDS = 0.8;
/** A queue's end is of no concern beyond this. */
const FURTHEST_QUEUE_METRES = 200;

export class Fleet {
  /** By agent. */
  readonly drivers = new Map<number, Driver>();
  private readonly vehicles: readonly number[];
  private readonly people: readonly number[];
  /** Emitted vehicles that are due, and wait for room. */
  private due: number[] = [];
  private readonly exits = memo(exitsOf);
  private readonly approachesOn = memo((lane: Lane) => this.roads.approaches.filter((each) => each.lane === lane));
  private readonly crossingsOn = memo((lane: Lane) =>
    this.roads.crossings.flatMap((crossing) =>
      crossing.stretches.filter((each) => each.lane === lane).map((stretch) => ({ ...stretch, crossing })),
    ),
  );
  private sightings: Sightings;

  constructor(
    private readonly world: World,
    private readonly lifecycle: Pick<Lifecycle, "appeared" | "left">,
    private readonly roads: Roads,
  ) {
    this.vehicles = upTo(world.count).filter((agent) => world.plans[agent].physique.vehicle);
    this.people = upTo(world.count).filter((agent) => !world.plans[agent].physique.vehicle);
    this.sightings = new Sightings(world, []);
  }

  private boxIn(agent: number, seconds: number): UprightBox {
    const driver = this.drivers.get(agent);
    if (driver) return driver.boxAfter(driver.metresIn(seconds));
    const { plans, x, y, z, vx, vz, heading } = this.world;
    return boxOf(plans[agent].physique.vehicle as VehicleSize, {
      x: x[agent] + seconds * vx[agent],
      y: y[agent],
      z: z[agent] + seconds * vz[agent],
      heading: heading[agent],
    });
  }

  /** The box is drawn out ahead, so that nobody cuts across in front of it, and behind, in case it slows. */
  private sweptBoxIn(agent: number, seconds: number): UprightBox {
    const box = this.boxIn(agent, seconds);
    const metresTo = ({ x, z }: UprightBox): number => (x - box.x) * box.alongX + (z - box.z) * box.alongZ;
    const ahead = metresTo(this.boxIn(agent, seconds + WIDE_BERTH_SECONDS));
    const behind = metresTo(this.boxIn(agent, 0.6 * seconds));
    const { x, z } = pointOn(box, (ahead + behind) / 2 / box.halfLength);
    return { ...box, x, z, halfLength: box.halfLength + Math.abs(ahead - behind) / 2 };
  }

  boxOf(agent: number): UprightBox {
    return this.boxIn(agent, 0);
  }

  /** A frozen vehicle that an edit has moved is not there, since its stand-in is. */
  private present(): number[] {
    const { state, plans } = this.world;
    return this.vehicles.filter((agent) => state[agent] && (this.drivers.has(agent) || !plans[agent].displaced));
  }

  /** Every vehicle that is there, as it is expected to move from this tick on. */
  bodies(): Body[] {
    return this.present().map((agent) => ({
      agent,
      room: ROOM_METRES,
      boxIn: memo((ticks: number) => this.sweptBoxIn(agent, ticks * TICK_SECONDS)),
    }));
  }

  private driverFor(agent: number): Driver | undefined {
    const lane = this.roads.lanes.get(this.world.plans[agent].route.follow?.path ?? "");
    return lane && new Driver(this.world, agent, lane);
  }

  /** Takes over the vehicles that were placed or emitted, or whose frozen tracks have run out. Returns the first kind. */
  private takeOver(): Driver[] {
    const { world } = this;
    const placed: Driver[] = [];
    for (const agent of this.vehicles) {
      if (world.state[agent] < AGENT_STATUS.resting) continue;
      const isEmitted = this.lifecycle.appeared[agent] !== undefined;
      world.state[agent] = isEmitted ? AGENT_STATUS.absent : AGENT_STATUS.kinematic;
      if (isEmitted) {
        this.lifecycle.appeared[agent] = undefined;
        this.due.push(agent);
        continue;
      }
      const driver = this.driverFor(agent);
      if (driver) {
        driver.speed = world.speed(agent);
        this.drivers.set(agent, driver);
        if (!world.plans[agent].frozen) placed.push(driver);
      } else world.vx[agent] = world.vz[agent] = 0;
    }
    return placed;
  }

  private leaderOf(driver: Driver): (Obstacle & { readonly driver: Driver }) | undefined {
    let leader: ReturnType<Fleet["leaderOf"]>;
    for (const other of this.drivers.values()) {
      if (other === driver || other.lane !== driver.lane) continue;
      const between = driver.lane.metresBetween(driver.along, other.along);
      const gap = between - (driver.size.length + other.size.length) / 2;
      const isAhead = between > 0 || (between === 0 && other.agent < driver.agent);
      if (isAhead && gap < (leader?.gap ?? FURTHEST_QUEUE_METRES)) leader = { gap, speed: other.speed, driver: other };
    }
    return leader;
  }

  /** Lists what the driver must keep behind, and notes how far it can go. */
  private lookAhead(driver: Driver): Obstacle[] {
    const { lane, standoff } = driver;
    const leader = this.leaderOf(driver);
    const sighted = this.sightings.firstAhead(
      driver,
      Math.min(driver.sightMetres, (leader?.gap ?? FURTHEST_QUEUE_METRES) + driver.size.length),
    );
    const queue = Math.min(
      leader ? leader.gap + leader.driver.stopsIn : Number.POSITIVE_INFINITY,
      sighted && sighted.speed < 0.5 ? sighted.gap : Number.POSITIVE_INFINITY,
    );
    const crossings = stretchesAhead(driver, this.crossingsOn(lane));
    const crossing = stopForCrossings(driver, crossings);
    const approaches = stretchesAhead(driver, this.approachesOn(lane));
    for (const approach of this.approachesOn(lane))
      if (!approaches.some(({ what }) => what === approach)) approach.holders.delete(driver.agent);
    const junction = stopForJunctions(driver, approaches, crossings, { crossing, queue }, this.world.step);
    const clear = keepClear(driver, crossings, queue);
    const line = Math.min(crossing, junction, clear < queue ? clear : Number.POSITIVE_INFINITY);
    const stop = Math.min(line, queue) - standoff;
    driver.stopsIn =
      driver.wantedSpeed() < 0.1 ? 0 : stop > FURTHEST_QUEUE_METRES ? Number.POSITIVE_INFINITY : Math.max(0, stop);
    return [leader, sighted, Number.isFinite(line) ? { gap: line, speed: 0 } : undefined].flatMap((each) => each ?? []);
  }

  /** The most metres a second at which the driver could be where it is. */
  safeSpeedOf(driver: Driver): number {
    const { speed } = driver;
    // One that stands can stop for anything, so nothing is passed over.
    driver.speed = 0;
    const obstacles = driver.heeds ? this.lookAhead(driver) : [];
    const safe = Math.min(driver.wantedSpeed(), ...obstacles.map((obstacle) => driver.safeSpeedBehind(obstacle)));
    driver.speed = speed;
    return safe;
  }

  /** Lets an emitted vehicle in if nothing is in its place, and whoever comes up behind it can brake. */
  private admit(agent: number): boolean {
    const { world } = this;
    const driver = this.driverFor(agent);
    const box = this.boxOf(agent);
    const isInTheWay = (other: number): boolean => {
      const seconds = 1 + world.speed(other) / 4;
      return [0, 0.25, 0.5, 0.75, 1].some((share) => gapBetween(box, this.boxIn(other, share * seconds)) < 0.1);
    };
    if (driver?.heeds) {
      const ahead = this.leaderOf(driver);
      const isCramped = ahead && ahead.gap < driver.standoff + ahead.speed;
      const isInJunction = stretchesAhead(driver, this.approachesOn(driver.lane)).some(
        ({ what, enters }) => enters <= 0 && what.rival.holders.size > 0,
      );
      if (isCramped || isInJunction || this.sightings.firstAhead(driver, driver.standoff)) return false;
      if (this.present().some(isInTheWay)) return false;
    }
    world.state[agent] = AGENT_STATUS.kinematic;
    this.lifecycle.appeared[agent] = Math.max(world.seconds, world.plans[agent].spawnSeconds ?? 0);
    if (!driver) return true;
    driver.speed = this.safeSpeedOf(driver);
    this.drivers.set(agent, driver);
    return true;
  }

  /** Those of one crowd come in their order, so only the first of each is tried. */
  private admitDue(): void {
    const { plans } = this.world;
    const tried = new Set<object>();
    this.due = this.due
      .sort((a, b) => (plans[a].spawnSeconds ?? 0) - (plans[b].spawnSeconds ?? 0))
      .filter((agent) => tried.size === tried.add(plans[agent].crowd).size || !this.admit(agent));
  }

  /** A vehicle leaves at an exit, or at the end of its lane. */
  private removeFinished(): void {
    const { world } = this;
    for (const { agent, along, lane, speed, size } of this.drivers.values()) {
      const isAtExit = this.exits(world.plans[agent].crowd).some(
        ({ x, y, z, radius }) =>
          world.onFloor(agent, y) && world.distance(agent, x, z) < radius + size.width / 2 + (speed * TICK_SECONDS) / 2,
      );
      if (!isAtExit && (lane.path.closed || along < lane.path.length)) continue;
      world.state[agent] = AGENT_STATUS.absent;
      this.lifecycle.left[agent] = world.seconds;
      this.drivers.delete(agent);
      for (const { holders, waiting } of this.approachesOn(lane)) {
        holders.delete(agent);
        waiting.delete(agent);
      }
    }
  }

  private look(isHeld: (agent: number) => boolean): void {
    const { world } = this;
    const { vx, vz, state } = world;
    this.sightings = new Sightings(world, this.roads.lanes.values());
    if (this.drivers.size + this.due.length === 0) return;
    for (const agent of this.people) if (state[agent]) this.sightings.addPerson(agent, isHeld(agent));
    for (const agent of this.present())
      this.sightings.addBox(this.boxOf(agent), vx[agent], vz[agent], this.drivers.get(agent)?.lane);
    for (const [index, { solid }] of world.scene.vehicles.entries()) {
      const now = world.footprintsIn(0)[index];
      const next = world.footprintsIn(1)[index];
      if (solid) this.sightings.addBox(now, (next.x - now.x) / STEP_SECONDS, (next.z - now.z) / STEP_SECONDS);
    }
  }

  /** Lets vehicles come and go, and has them look about. Returns those that were placed, which have no speed yet. */
  prepare(isHeld: (agent: number) => boolean): Driver[] {
    const placed = this.takeOver();
    if (this.world.direction > 0) this.removeFinished();
    this.look(isHeld);
    this.admitDue();
    return placed;
  }

  /** Has each driver choose its acceleration. Those in front choose first, so that the rest know where they stop. */
  drive(): void {
    for (const driver of [...this.drivers.values()].sort((a, b) => b.along - a.along)) {
      driver.respondTo(driver.heeds ? this.lookAhead(driver) : []);
      driver.shareVelocity();
    }
  }

  move(): void {
    for (const driver of this.drivers.values()) driver.advance();
  }
}
