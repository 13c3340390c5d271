// Populate decides who stands where at the origin. Its input is a `PopulateInput`.

import { pick } from "../../core/pick.ts";
import { type PopulateInput, populateInputOf } from "../../populate/input.ts";
import { type Population, populate } from "../../populate/populate.ts";
import { type PlacedStations, placeStations, type StationsInput } from "../../populate/stations.ts";
import type { ErrorAt } from "../../shot/load.ts";
import { hashCrowdInput, hashInput } from "./key.ts";

export type Placed = Pick<Population, "agents" | "seats" | "warnings">;

/** Directing and simulating both start from the places, so a process keeps its latest result. */
let latest: { readonly key: string; readonly placed: Placed } | undefined;

export async function placeAgents(given: PopulateInput, errorAt: ErrorAt): Promise<Placed> {
  const input = populateInputOf(given);
  const key = hashCrowdInput(input);
  if (latest?.key === key) return latest.placed;
  const { agents, seats, warnings } = await populate(input, errorAt);
  latest = { key, placed: { agents, seats, warnings } };
  return latest.placed;
}

let latestStations: { readonly key: string; readonly placed: PlacedStations } | undefined;

export async function placeStationsOnce(given: StationsInput, errorAt: ErrorAt): Promise<PlacedStations> {
  const input = pick(given, ["seed", "paths", "obstacles", "set", "placing", "stations"]);
  const key = hashInput(input);
  if (latestStations?.key !== key) latestStations = { key, placed: await placeStations(input, errorAt) };
  return latestStations.placed;
}
