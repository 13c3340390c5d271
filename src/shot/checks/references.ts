// Checks the names by which one part of a shot refers to another. Those of clips and characters need files to settle.

import type { KeyPath } from "../explain.ts";

import { actionsOf, type Crowd, conditionsOf } from "../schema/crowds.ts";
import type { Move } from "../schema/moves.ts";
import type { Placing } from "../schema/placing.ts";
import type { Stations } from "../schema/states.ts";
import { type Choice, listOf } from "../schema/values.ts";
import type { Shot } from "../shot.ts";
import type { Checker } from "./checker.ts";
import { checkChoice, type Names } from "./values.ts";

type Naming = readonly [name: string | undefined, keys: KeyPath];

const given = (namings: readonly Naming[]): [string, KeyPath][] =>
  namings.flatMap(([name, keys]) => (name === undefined ? [] : [[name, keys]]));

const pathsPlacedOn = ({ path, rows, tiers }: Placing, ...keys: KeyPath): Naming[] => [
  [path, [...keys, "path"]],
  [rows?.along, [...keys, "rows", "along"]],
  [tiers?.along, [...keys, "tiers", "along"]],
];

const pathsMovedOn = ({ follow, press, queue }: Move = {}, ...keys: KeyPath): Naming[] => [
  [follow?.includes("/") ? undefined : follow, [...keys, "move", "follow"]],
  [typeof press === "string" ? press : undefined, [...keys, "move", "press"]],
  [queue?.path, [...keys, "move", "queue", "path"]],
];

/** Each path that a crowd names, with the keys from the crowd to the name. */
export function pathsNamedBy(crowd: Crowd): [name: string, keys: KeyPath][] {
  return given([
    ...pathsPlacedOn(crowd.place, "place"),
    ...pathsMovedOn(crowd.move),
    ...actionsOf(crowd).flatMap(([{ move }, keys]) => pathsMovedOn(move, ...keys)),
  ]);
}

const pathsOfStations = (stations: Stations): [string, KeyPath][] =>
  given([...pathsPlacedOn(stations), [stations.queue, ["queue"]]]);

/** A shot that may have mistakes, and a test for where they are. */
type SalvagedShot = { readonly shot: Shot } & Pick<Checker, "hasMistakeAt">;

/** Whether no known mistake bears on what is at those keys of a crowd, or on a path that is named there. */
function isValidAt({ shot, hasMistakeAt }: SalvagedShot, crowd: string, ...keys: string[]): boolean {
  const named = pathsNamedBy(shot.crowds[crowd]).filter(([, at]) => keys.every((key, i) => key === at[i]));
  return !hasMistakeAt(["crowds", crowd, ...keys]) && !named.some(([name]) => hasMistakeAt(["paths", name]));
}

export const canBePlaced = (loaded: SalvagedShot, crowd: string): boolean => isValidAt(loaded, crowd, "place");
export const canBeDirected = (loaded: SalvagedShot, crowd: string): boolean =>
  isValidAt(loaded, crowd) && (hasClock(loaded) || !loaded.shot.crowds[crowd].emit);
/** Whether the shot's origin and rate are the ones that were meant. */
export const hasClock = ({ hasMistakeAt }: SalvagedShot): boolean =>
  !hasMistakeAt(["origin"]) && !hasMistakeAt(["fps"]);

export const canPlaceStations = ({ shot, hasMistakeAt }: SalvagedShot, name: string): boolean =>
  !hasMistakeAt(["stations", name]) &&
  !pathsOfStations(shot.stations[name]).some(([path]) => hasMistakeAt(["paths", path]));

/** Each place where a crowd names one of its own states. */
function statesNamedBy(crowd: Crowd): [Choice | undefined, KeyPath][] {
  const transitions = Object.entries(crowd.states ?? {}).flatMap(([name, { transitions: each = [] }]) =>
    each.map(({ then }, index): [Choice, KeyPath] => [then, ["states", name, "transitions", index, "then"]]),
  );
  const actions = actionsOf(crowd).map(([{ then }, keys]): [Choice | undefined, KeyPath] => [then, [...keys, "then"]]);
  return [...actions, ...transitions];
}

export function checkReferences(shot: Shot, { hasMistakeAt, refuse }: Checker): void {
  const crowds = Object.entries(shot.crowds);
  const namesUnder = (kind: string, path: KeyPath, named: object = {}): Names => ({
    kind,
    known: Object.keys(named),
    mayBeLost: (name) => hasMistakeAt([...path, name]),
  });
  const check = (choice: Choice | undefined, names: Names, ...path: KeyPath): void => {
    if (choice !== undefined) checkChoice(choice, names, path, refuse);
  };
  const paths = namesUnder("path", ["paths"], shot.paths);
  const signals = namesUnder("signal", ["signals"], shot.signals);
  const stations = namesUnder("station", ["stations"], shot.stations);
  const actionsLost = crowds.some(([name]) =>
    ["triggers", "states"].some((key) => hasMistakeAt(["crowds", name, key])),
  );
  const allStates: Names = {
    kind: "state",
    known: [...new Set(crowds.flatMap(([, { states = {} }]) => Object.keys(states)))],
    mayBeLost: () => actionsLost,
  };
  const set = crowds.flatMap(([, crowd]) => actionsOf(crowd).flatMap(([action]) => listOf(action.set)));
  const attributes = { ...allStates, kind: "state or attribute", known: [...set, ...allStates.known] };
  for (const [name, crowd] of crowds) {
    const at = ["crowds", name];
    const states = namesUnder("state of this crowd", [...at, "states"], crowd.states);
    for (const [named, keys] of pathsNamedBy(crowd)) check(named, paths, ...at, ...keys);
    for (const [named, keys] of statesNamedBy(crowd)) check(named, states, ...at, ...keys);
    for (const [key, { use }] of Object.entries(crowd.states ?? {})) check(use, stations, ...at, "states", key, "use");
    for (const [{ has, signal }, keys] of conditionsOf(crowd)) {
      check(has, attributes, ...at, ...keys, "has");
      check(signal, signals, ...at, ...keys, "signal");
    }
  }
  for (const [name, spec] of Object.entries(shot.stations))
    for (const [named, keys] of pathsOfStations(spec)) check(named, paths, "stations", name, ...keys);
  for (const [name, { signal }] of Object.entries(shot.crossings)) check(signal, signals, "crossings", name, "signal");
  for (const [index, { state }] of shot.edits.entries()) check(state, allStates, "edits", index, "state");
}
