// Claims a station, and waits for one while all are taken.
import { lerp } from "../../core/math/scalar.ts";
import { randomAt } from "../../core/random.ts";
import { headingTo } from "../../scene/places.ts";
import type { FreePlaces } from "../simulation/free-places.ts";
import type { Goal, Walker } from "../simulation/goals/goal.ts";
import { type Doing, Progress } from "../simulation/goals/lining-up.ts";
import { Wayfinder } from "../simulation/goals/wayfinder.ts";
import { placeOf } from "../simulation/nearest-agents.ts";
import type { Access, Berth } from "./berths.ts";
import type { Station, StationSet, Stations } from "./stations.ts";

/** People wait between these distances from the nearest station. */
const WAITING_METRES = [2.2, 6];
const TOO_NEAR_METRES = 1.5;
/** Seconds after which someone takes even the station that they have just left, or could not get onto. */
const SHUNNING_SECONDS = 3;
const NONE: ReadonlySet<Berth> = new Set();

/** Walks up to where the stations can be watched, out of the way of those who use them, and stands there. */
function waitNearby(walker: Walker, all: FreePlaces<Station>): Goal {
  const { world, agent } = walker;
  const wayfinder = new Wayfinder(world, agent);
  const progress = new Progress();
  const own = lerp(WAITING_METRES[0], WAITING_METRES[1], randomAt(world.plans[agent].address, "waiting"));
  let station = all.nearest(placeOf(world, agent)) as Station;
  let mode: "nearing" | "backing" | "standing" = "nearing";
  const { mouth } = station.access as Access;
  return () => {
    if (mode !== "standing") station = all.nearest(placeOf(world, agent)) as Station;
    const metres = world.onFloor(agent, station.y)
      ? world.distance(agent, station.x, station.z)
      : Number.POSITIVE_INFINITY;
    const towards = headingTo(placeOf(world, agent), station);
    if (mode === "nearing") {
      progress.note(metres);
      const isAmongWaiters = progress.stalled > 1.5 && metres < 3 * WAITING_METRES[1] && world.speed(agent) < 0.3;
      if (metres < own || isAmongWaiters) mode = metres < TOO_NEAR_METRES ? "backing" : "standing";
    }
    if (mode === "backing") {
      progress.note(-metres);
      if (metres > WAITING_METRES[0] || progress.stalled > 3) mode = "standing";
    }
    if (mode === "standing") {
      world.rest(agent);
      return world.face(agent, towards);
    }
    if (mode === "nearing") wayfinder.toward(mouth);
    else wayfinder.along(-Math.sin(towards), -Math.cos(towards));
    world.walk(agent, wayfinder.x, wayfinder.z, walker.speed());
  };
}

/** The first to wait is the first to be served, and in a queue whoever stands at its head. */
export function* claimStation(
  walker: Walker,
  stations: Stations,
  set: StationSet,
  shunned: ReadonlySet<Berth>,
  isOver: () => boolean,
): Doing<Station | undefined> {
  const { world, agent } = walker;
  const island = set.islands.get(world.scene.navigator?.islandOf(placeOf(world, agent)) ?? 0);
  const since = world.seconds;
  let wait: (Goal & { quit?(): void }) | undefined;
  try {
    island?.waiting.add(agent);
    while (!isOver()) {
      const isFirst = island?.waiting.values().next().value === agent;
      const isNext = wait && set.queue ? world.arrived[agent] === 1 : isFirst;
      const passedOver = world.seconds - since < SHUNNING_SECONDS ? shunned : NONE;
      const station = island && isNext && stations.choose(agent, set, island.free, passedOver);
      if (station) return station;
      wait ??=
        set.queue?.join(walker, () => () => undefined) ??
        (island ? waitNearby(walker, island.all) : () => world.rest(agent));
      wait();
      yield;
    }
    return undefined;
  } finally {
    wait?.quit?.();
    island?.waiting.delete(agent);
    world.arrived[agent] = 0;
  }
}
