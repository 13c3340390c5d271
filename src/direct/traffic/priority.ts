// Where a driver must stop for crossings and junctions. Each function gives metres from the vehicle's front.
import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import type { Crossing } from "./crossing.ts";
import { type Driver, FIRM_BRAKING, HARDEST_BRAKING } from "./driver.ts";
import type { Approach } from "./junctions.ts";
import { EASY_BRAKING, type Stretch } from "./lane.ts";

const NONE = Number.POSITIVE_INFINITY;
/** A vehicle is off a crossing this long before its signal comes on. */
const CLEARING_SECONDS = 1;
/** The first in a queue may go for this long after the signal goes off, however soon it comes on again. */
const FIRST_AWAY_SECONDS = 3;
/** A stream of vehicles keeps a junction for no longer than this while another waits. */
const PATIENCE_STEPS = 6 * SAMPLES_A_SECOND;

/** A stretch that a vehicle has not yet left: the metres until its front is in it, and until its back is out. */
export interface Ahead<What> {
  readonly what: What;
  readonly enters: number;
  readonly clears: number;
}

/** Lists them with the nearest first. */
export function stretchesAhead<What extends Stretch>(driver: Driver, stretches: readonly What[]): Ahead<What>[] {
  return stretches
    .map((what) => {
      const span = what.end - what.start + driver.size.length;
      const enters = driver.lane.metresBetween(driver.front, what.start, span);
      return { what, enters, clears: enters + span };
    })
    .filter(({ enters, clears }) => clears > 0 && enters < driver.sightMetres)
    .sort((a, b) => a.enters - b.enters);
}

export type CrossingStretch = Stretch & { readonly crossing: Crossing };

function isClosedTo(driver: Driver, { what: { crossing }, clears }: Ahead<CrossingStretch>): boolean {
  if (crossing.isInUse) return true;
  if (!crossing.hasSignal) return false;
  if (crossing.isOn) return true;
  const isFirstAway = crossing.since < FIRST_AWAY_SECONDS && clears - driver.size.length < 15;
  return !isFirstAway && driver.secondsOver(clears) + CLEARING_SECONDS > crossing.until;
}

/** The nearest crossing that is closed to the driver, and that it can still stop for. */
export function stopForCrossings(driver: Driver, crossings: readonly Ahead<CrossingStretch>[]): number {
  let stop = NONE;
  for (const ahead of crossings) {
    const { what, enters } = ahead;
    const isRed = what.crossing.hasSignal && what.crossing.isOn;
    const braking = isRed || driver.stoppingAt.has(what) ? HARDEST_BRAKING : FIRM_BRAKING;
    if (enters > 0 && isClosedTo(driver, ahead) && driver.canStopIn(enters, braking)) {
      driver.stoppingAt.add(what);
      stop = Math.min(stop, enters);
    } else driver.stoppingAt.delete(what);
  }
  return stop;
}

/** Moves a stop back until the vehicle would stand on no crossing. `stop` is the metres to what it stops behind. */
export function keepClear(driver: Driver, crossings: readonly Ahead<CrossingStretch>[], stop: number): number {
  return crossings.reduceRight(
    (at, { enters, clears }) =>
      enters > 0 && at > enters && at - driver.standoff < clears && driver.canStopIn(enters, FIRM_BRAKING)
        ? enters
        : at,
    stop,
  );
}

/** The junctions that the driver must have all at once, since it could not stand between them. */
function firstCluster(driver: Driver, approaches: readonly Ahead<Approach>[]): Ahead<Approach>[] {
  const cluster: Ahead<Approach>[] = [];
  for (const ahead of approaches) {
    if (cluster.length > 0 && cluster.every(({ clears }) => ahead.enters > clears + driver.standoff)) break;
    cluster.push(ahead);
  }
  return cluster;
}

function isFree({ rival, holders, waiting }: Approach, agent: number, step: number): boolean {
  const asked = waiting.get(agent) ?? step;
  const theirs = Math.min(...rival.waiting.values());
  return rival.holders.size === 0 && (theirs >= asked || (holders.size > 0 && step - theirs < PATIENCE_STEPS));
}

/** What else holds a driver up: a closed crossing, and the back of the queue that it is in. */
export interface Holdups {
  readonly crossing: number;
  readonly queue: number;
}

/** Asks for the junctions ahead, which go to whoever asked first, and gives the stop before one that is refused. */
export function stopForJunctions(
  driver: Driver,
  approaches: readonly Ahead<Approach>[],
  crossings: readonly Ahead<CrossingStretch>[],
  holdups: Holdups,
  step: number,
): number {
  const { agent, speed } = driver;
  const cluster = firstCluster(driver, approaches);
  if (cluster.length === 0) return NONE;
  const [{ what: first, enters }] = cluster;
  const stop = keepClear(driver, crossings, enters);
  const isHeld = first.holders.has(agent);
  const isCommitted = enters <= 0 || !driver.canStopIn(stop, isHeld ? FIRM_BRAKING : HARDEST_BRAKING);
  const clears = Math.max(...cluster.map((ahead) => ahead.clears));
  const isHeldUp = holdups.crossing <= enters || holdups.queue - driver.standoff < clears;
  const isNear = stop < 8 + 1.5 * speed + speed ** 2 / (2 * EASY_BRAKING);
  const asks = isCommitted || (!isHeldUp && (isNear || isHeld));
  const goes = asks && (isCommitted || isHeld || cluster.every(({ what }) => isFree(what, agent, step)));
  for (const { what } of cluster) {
    if (goes) what.holders.add(agent);
    else what.holders.delete(agent);
    if (asks && !goes) what.waiting.set(agent, what.waiting.get(agent) ?? step);
    else what.waiting.delete(agent);
  }
  if (goes) return stopForJunctions(driver, approaches.slice(cluster.length), crossings, holdups, step);
  return isNear || isHeldUp ? stop : NONE;
}
