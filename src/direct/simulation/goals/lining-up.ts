// Brings someone to an exact place and heading. Each generator takes one turn at every tick, until it is done or
// `isOver` says so.
import { DEGREE, unwrapAngle } from "../../../core/math/scalar.ts";
import type { Point } from "../../../scene/navigation/navigator.ts";
import type { GroundPoint } from "../../../scene/places.ts";
import { TICK_SECONDS, type World } from "../world.ts";
import { arrivalSpeed, type Walker } from "./goal.ts";
import { Wayfinder } from "./wayfinder.ts";

/** Something that takes several ticks, and ends by saying whether it succeeded. */
export type Doing<Result = boolean> = Generator<void, Result>;

/** Metres a second. Even someone who has no speed of their own steps into place. */
export const STEPPING_SPEED = 0.7;
const EXACT_METRES = 0.035;
const CLOSE_ENOUGH_METRES = 0.09;
/** Nobody turns towards a place that is nearer than this. They step to it sideways, or backwards. */
const SIDESTEP_METRES = 0.35;
const BRAKING = 1.7;
const HELD_UP_SECONDS = 2.5;
/** Someone who is held up this near to a place has done with walking to it. */
const WITHIN_STEPS_METRES = 1.3;
const ALIGNED_RADIANS = 3 * DEGREE;

/** Tells when a distance has stopped shrinking. */
export class Progress {
  private least = Number.POSITIVE_INFINITY;
  /** The seconds since it last shrank. */
  stalled = 0;

  note(metres: number): void {
    this.stalled = metres < this.least - 0.05 ? 0 : this.stalled + TICK_SECONDS;
    if (this.stalled === 0) this.least = metres;
  }
}

/** Walks by a route to within `metres` of a place. It gives up after `patience` seconds of getting no nearer. */
export function* walkTo(
  walker: Walker,
  spot: Point,
  metres: number,
  isOver: () => boolean,
  patience = Number.POSITIVE_INFINITY,
): Doing {
  const { world, agent } = walker;
  const wayfinder = new Wayfinder(world, agent);
  const progress = new Progress();
  while (!isOver()) {
    const apart = world.onFloor(agent, spot.y) ? world.distance(agent, spot.x, spot.z) : Number.POSITIVE_INFINITY;
    if (apart < Math.min(metres, SIDESTEP_METRES)) return true;
    wayfinder.toward(spot);
    const left = wayfinder.metresLeft;
    progress.note(apart);
    if (left < metres || (left < WITHIN_STEPS_METRES && progress.stalled > HELD_UP_SECONDS / 2))
      return apart < WITHIN_STEPS_METRES + metres;
    if (progress.stalled > patience) return false;
    const speed = Math.max(STEPPING_SPEED * world.slopeFactor[agent], walker.speed());
    world.walk(agent, wayfinder.x, wayfinder.z, Math.min(speed, arrivalSpeed(walker, left - metres / 2)));
    yield;
  }
  return false;
}

function* comeToRest(world: World, agent: number, metres?: number): Doing<void> {
  world.rest(agent, metres);
  while (world.speed(agent) > 0) yield;
}

/** Takes the last steps, straight to a place, and stops on it. */
export function* stepTo(world: World, agent: number, spot: GroundPoint, isOver: () => boolean): Doing {
  const progress = new Progress();
  while (!isOver()) {
    const dx = spot.x - world.x[agent];
    const dz = spot.z - world.z[agent];
    const metres = Math.hypot(dx, dz);
    const speed = world.speed(agent);
    if (speed === 0 && metres < CLOSE_ENOUGH_METRES) return true;
    progress.note(metres);
    if (progress.stalled > HELD_UP_SECONDS) return false;
    const along = speed > 0 ? (dx * world.vx[agent] + dz * world.vz[agent]) / speed : 0;
    const misses = Math.sqrt(Math.max(0, metres * metres - along * along));
    if (speed > 0 && misses < 2 * EXACT_METRES && along < speed * TICK_SECONDS + (speed * speed) / (2 * BRAKING)) {
      yield* comeToRest(world, agent, Math.max(0, along));
      continue;
    }
    const kept = metres < SIDESTEP_METRES ? world.heading[agent] : undefined;
    world.shuffle(agent, dx, dz, Math.min(STEPPING_SPEED, 0.2 + 1.3 * metres), kept);
    yield;
  }
  return false;
}

/** Turns on the spot. */
export function* turnTo(world: World, agent: number, headingNow: () => number, isOver: () => boolean): Doing {
  while (!isOver()) {
    const heading = headingNow();
    world.rest(agent);
    if (world.speed(agent) === 0 && Math.abs(unwrapAngle(heading - world.heading[agent], 0)) < ALIGNED_RADIANS)
      return true;
    world.face(agent, heading);
    yield;
  }
  return false;
}
