import type { Clock } from "../core/time.ts";
import type { PlacedStations } from "../populate/stations.ts";
import type { Ground } from "../scene/ground.ts";
import { bakePaths, type Path } from "../scene/paths/path.ts";
import { type LoadedSet, loadSet } from "../scene/set.ts";
import type { ErrorAt } from "../shot/load.ts";
import type { SimulationInput } from "./input.ts";

/** The space and the clock that agents move in. */
export interface SceneContext {
  readonly seed: number;
  readonly clock: Clock;
  readonly paths: Readonly<Record<string, Path>>;
  readonly ground: Ground;
}

export interface LoadedScene extends SceneContext {
  readonly set: LoadedSet;
  readonly errorAt: ErrorAt;
  /** The stations, and all seats that anyone may sit down on or get up from. They are known once they are placed. */
  readonly furniture?: Omit<PlacedStations, "warnings">;
}

export async function loadScene(
  input: Pick<SimulationInput, "seed" | "origin" | "fps" | "paths" | "set">,
  errorAt: ErrorAt,
): Promise<LoadedScene> {
  const { seed, origin, fps } = input;
  const paths = bakePaths(input.paths, errorAt);
  const set = await loadSet(input.set);
  return { seed, clock: { origin, fps }, paths, set, errorAt, ground: set.ground };
}
