// Who holds which station, and who waits for one.
import { childAddress, randomAt } from "../../core/random.ts";
import type { Stations as StationsSpec } from "../../shot/schema/states.ts";
import type { Choice } from "../../shot/schema/values.ts";
import { FreePlaces } from "../simulation/free-places.ts";
import { Queue } from "../simulation/goals/queue.ts";
import { placeOf } from "../simulation/nearest-agents.ts";
import type { World } from "../simulation/world.ts";
import { type Berth, Berths } from "./berths.ts";
import { type Doorways, doorwaysOf, SEAT_DOORWAYS } from "./doorways.ts";

export interface Station extends Berth, Doorways {
  /** `NAME/TOKEN`. The seat on which someone was placed need not be in any set, and has their own ID. */
  readonly id: string;
  readonly berth: Berth;
  readonly play?: Choice;
  readonly rail?: number;
}

/** The stations of one name. */
export interface StationSet {
  readonly spec: StationsSpec;
  readonly byBerth: ReadonlyMap<Berth, Station>;
  /** Apart for each part of the floor that is cut off from the rest. */
  readonly islands: ReadonlyMap<
    number,
    { readonly all: FreePlaces<Station>; readonly free: FreePlaces<Station>; readonly waiting: Set<number> }
  >;
  readonly queue?: Queue;
}

export class Stations {
  readonly berths: Berths;
  readonly sets = new Map<string, StationSet>();
  private readonly byId = new Map<string, Station>();
  /** The claims of frozen agents. Each holds its berth from the origin on, so that nobody is there when they come. */
  private booked: { readonly berth: Berth; readonly end?: number }[] = [];

  constructor(private readonly world: World) {
    const { scene, plans } = world;
    this.berths = new Berths(scene);
    for (const [name, placed] of Object.entries(scene.furniture?.stations ?? {})) {
      const spec = scene.stations[name];
      const stations = placed.map(({ id, heading, play, ...spot }): Station => {
        const berth = this.berths.at({ ...spot, heading });
        return {
          ...berth,
          heading: berth.seat ? berth.heading : heading,
          id,
          berth,
          play,
          rail: spec.rail,
          ...doorwaysOf(spec),
        };
      });
      for (const station of stations) this.byId.set(station.id, station);
      const reachable = new Map<number, Station[]>();
      for (const station of stations)
        if (station.access && !reachable.get(station.access.island)?.push(station))
          reachable.set(station.access.island, [station]);
      this.sets.set(name, {
        spec,
        byBerth: new Map(stations.map((station) => [station.berth, station])),
        islands: new Map(
          [...reachable].map(([island, own]) => [
            island,
            { all: new FreePlaces(own), free: new FreePlaces(own), waiting: new Set() },
          ]),
        ),
        queue: spec.queue === undefined ? undefined : new Queue(world, scene.paths[spec.queue], { path: spec.queue }),
      });
    }
    for (const [agent, { steered, gait, seat, frozen }] of plans.entries()) {
      const berth = (seat || !(steered || gait)) && this.berths.find(placeOf(world, agent));
      const rising = frozen?.history?.deeds?.find((deed) => deed.kind === "seat" && deed.start === undefined);
      if (berth && rising) this.booked.push({ berth, end: rising.end });
      else if (berth) this.setFree(berth, false);
      for (const deed of frozen?.history?.deeds ?? []) {
        const station = deed.kind === "claim" && this.byId.get(deed.station);
        if (station) this.booked.push({ berth: station.berth, end: deed.end });
      }
    }
    for (const { berth } of this.booked) this.setFree(berth, false);
  }

  find(id: string): Station | undefined {
    return this.byId.get(id);
  }

  /** The seat on which an agent was placed. */
  seatOf(agent: number): Station {
    const { agent: moving, seat } = this.world.plans[agent];
    const berth = this.berths.at({ ...moving.start, seat });
    return { ...berth, id: moving.id, berth, ...SEAT_DOORWAYS };
  }

  setFree(berth: Berth, isFree: boolean): void {
    for (const { byBerth, islands } of this.sets.values()) {
      const station = byBerth.get(berth);
      if (station?.access) islands.get(station.access.island)?.free.setFree(station, isFree);
    }
  }

  /** Frees what frozen agents have left. */
  update(): void {
    const isOver = ({ end }: { end?: number }): boolean => end !== undefined && end <= this.world.seconds;
    const over = this.booked.filter(isOver);
    if (over.length === 0) return;
    this.booked = this.booked.filter((claim) => !isOver(claim));
    const kept = new Set(this.booked.map(({ berth }) => berth));
    for (const { berth } of over) if (!kept.has(berth)) this.setFree(berth, true);
  }

  /** A free station for the agent that is none of the `shunned`. */
  choose(
    agent: number,
    { spec }: StationSet,
    free: FreePlaces<Station>,
    shunned: ReadonlySet<Berth>,
  ): Station | undefined {
    const { world } = this;
    const { pick = spec.tiers ? "any" : "nearest" } = spec;
    const address = childAddress(world.plans[agent].address, "station");
    const from = pick === "any" ? free.at(randomAt(address, world.step)) : placeOf(world, agent);
    return from && free.nearest(from, ({ berth }) => !shunned.has(berth));
  }
}
