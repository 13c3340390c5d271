// Places stations, by the same ways as people. They take no site from a crowd, and no crowd takes one from them.
import { pick } from "../core/pick.ts";
import type { ErrorAt } from "../shot/load.ts";
import { type Placing, placing } from "../shot/schema/placing.ts";
import type { Stations } from "../shot/schema/states.ts";
import { createAgents } from "./filling.ts";
import type { PopulateInput } from "./input.ts";
import { headingFor } from "./paint.ts";
import type { Mark, PlacedAgent, PlaceErrorAt } from "./placed.ts";
import { checkOutlines, fillCrowd, openGround } from "./populate.ts";

export interface StationsInput extends Omit<PopulateInput, "crowds"> {
  readonly stations: Readonly<Record<string, Stations>>;
}

export interface PlacedStations {
  /** Each has the ID `NAME/TOKEN`. One with no heading may be used facing any way. */
  readonly stations: Readonly<Record<string, readonly PlacedAgent[]>>;
  /** All the seats that they were chosen from. */
  readonly seats: readonly Mark[];
  readonly warnings: readonly string[];
}

/** The key of their files among those of the crowds, whose names have no slash. */
export const stationFilesKey = (name: string): string => `stations/${name}`;

const PLACING_KEYS = Object.keys(placing.shape) as (keyof Placing)[];

export async function placeStations(input: StationsInput, errorAt: ErrorAt): Promise<PlacedStations> {
  const stations: Record<string, PlacedAgent[]> = {};
  const seats: (readonly Mark[])[] = [];
  const warnings: string[] = [];
  for (const [name, spec] of Object.entries(input.stations)) {
    const { face, play = "sit" } = spec;
    const crowd = { place: pick(spec, PLACING_KEYS), face, play };
    const fail: PlaceErrorAt = (path, problem, remedy) => errorAt(["stations", name, ...path], problem, remedy);
    checkOutlines(spec, `the stations "${name}"`, fail);
    const state = await openGround(input, errorAt);
    const fill = await fillCrowd(name, crowd, input.placing[stationFilesKey(name)] ?? {}, state, fail);
    stations[name] = createAgents(fill, input.seed, name, crowd).map((station) => ({
      ...station,
      y: station.seat ? station.y : state.floors.floorOf(station),
      heading: station.heading ?? (face === undefined ? undefined : headingFor(face, station)),
      play: station.play ?? spec.play ?? (spec.rail === undefined ? undefined : "lean"),
    }));
    seats.push(fill.seats ?? []);
    for (const shortfall of fill.shortfalls) if (shortfall) warnings.push(`The set of stations "${name}" ${shortfall}`);
  }
  return { stations, seats: seats.flat(), warnings };
}
