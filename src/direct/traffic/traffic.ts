// Crossings and vehicles in one simulation. The simulator calls `prepare` and `guide` at each tick, and `move` at each step.
import type { Lifecycle } from "../simulation/lifecycle.ts";
import { STEPS_A_TICK, type World } from "../simulation/world.ts";
import { pointOn } from "./boxes.ts";
import type { Crossing } from "./crossing.ts";
import { Dodging } from "./dodging.ts";
import type { Driver } from "./driver.ts";
import { type Body, Fleet } from "./fleet.ts";
import { Passages } from "./passages.ts";
import { laneUsersOf, layOutRoads, type Roads } from "./roads.ts";

/** Nobody steps off the kerb if a vehicle will be on the crossing at one of these ticks from now. */
const WATCHED_TICKS = [0, 3, 6, 9, 12, 15, 18];
/** A slower vehicle's speed passes down a queue by one place in each round. */
const SETTLING_ROUNDS = 8;

export class Traffic {
  private readonly roads: Roads;
  private readonly fleet: Fleet;
  private readonly passages: Passages;
  private readonly dodging: Dodging;
  private placed: readonly Driver[] = [];

  private constructor(
    private readonly world: World,
    lifecycle: Lifecycle,
    private readonly future: Traffic | undefined,
  ) {
    this.roads = layOutRoads(laneUsersOf(world.plans), world.scene, world.direction);
    this.fleet = new Fleet(world, lifecycle, this.roads);
    this.passages = new Passages(world, this.roads);
    this.dodging = new Dodging(world);
  }

  /** There is none in a shot with no vehicle and no crossing. When time runs backwards, `future` is at the origin. */
  static of(world: World, lifecycle: Lifecycle, future?: Traffic): Traffic | undefined {
    const isNeeded =
      Object.keys(world.scene.crossings).length > 0 || world.plans.some(({ physique }) => physique.vehicle);
    return isNeeded ? new Traffic(world, lifecycle, future) : undefined;
  }

  /** Call this once the lifecycle has spawned, and before it lists who is steered. */
  prepare(): void {
    this.world.destinations.fill(undefined);
    for (const crossing of this.roads.crossings) crossing.readSignal(this.world.step / STEPS_A_TICK);
    this.placed = this.fleet.prepare(this.passages.isHeld);
  }

  private isDrivenOver({ region, floor }: Crossing, { agent, boxIn }: Body): boolean {
    if (this.world.speed(agent) < 0.3 || !this.world.onFloor(agent, floor)) return false;
    return WATCHED_TICKS.some((ticks) =>
      [-1, -0.5, 0, 0.5, 1].some((end) => {
        const { x, z } = pointOn(boxIn(ticks), end);
        return region.holds(x, z);
      }),
    );
  }

  /**
   * Vehicles are under way at the origin, each as fast as is safe in both directions of time. The run into the past
   * begins second, so it slows the other's vehicles too.
   */
  private startAtSpeed(): void {
    const { fleet, future, placed } = this;
    const twinOf = ({ agent }: Driver): Driver | undefined => future?.fleet.drivers.get(agent);
    for (const driver of placed) driver.speed = twinOf(driver)?.speed ?? driver.wantedSpeed();
    for (let round = 0; round < SETTLING_ROUNDS; round++)
      for (const driver of placed) {
        const twin = twinOf(driver);
        const ahead = twin && future ? future.fleet.safeSpeedOf(twin) : driver.speed;
        driver.speed = Math.min(driver.speed, ahead, fleet.safeSpeedOf(driver));
        if (twin) twin.speed = driver.speed;
      }
    future?.fleet.drive();
  }

  /** Call this once those agents' goals have acted. It holds and turns walkers, and has drivers choose their speeds. */
  guide(steered: readonly number[]): void {
    const { fleet, passages } = this;
    if (this.placed.length > 0) this.startAtSpeed();
    fleet.drive();
    const bodies = fleet.bodies();
    for (const crossing of this.roads.crossings)
      crossing.isBusy = bodies.some((body) => this.isDrivenOver(crossing, body));
    if (this.roads.crossings.length > 0) passages.update(steered);
    this.dodging.update(bodies, passages.isHeld);
  }

  /** Call this once people have moved. */
  move(): void {
    this.fleet.move();
    this.dodging.pushOut((vehicle) => this.fleet.boxOf(vehicle));
  }
}
