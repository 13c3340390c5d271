// The clips that lead into a station and out of it.
import { isSeated } from "../../shot/schema/placing.ts";
import type { Stations } from "../../shot/schema/states.ts";
import { type Entry, PLAYED_THROUGH } from "../carrying.ts";
import type { SimulationInput } from "../input.ts";
import { mayMove } from "../moves.ts";

export type Doorways = Pick<Stations, "enter" | "leave">;

export const SEAT_DOORWAYS: Doorways = { enter: "sit-down", leave: "stand-up" };

export function doorwaysOf(stations: Stations): Doorways {
  const usual = isSeated(stations) ? SEAT_DOORWAYS : {};
  return { enter: stations.enter ?? usual.enter, leave: stations.leave ?? usual.leave };
}

/** All such clips that a shot may play, those of seated crowds that get up included. */
export function doorwayEntriesOf({ stations, crowds }: Pick<SimulationInput, "stations" | "crowds">): Entry[] {
  const rises = Object.values(crowds).some((crowd) => isSeated(crowd.place) && mayMove(crowd));
  return [...Object.values(stations).map(doorwaysOf), ...(rises ? [SEAT_DOORWAYS] : [])].flatMap(({ enter, leave }) =>
    [enter, leave].flatMap((play) => (play === undefined ? [] : { play, ...PLAYED_THROUGH })),
  );
}
