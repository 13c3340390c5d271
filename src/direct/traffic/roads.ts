// A shot's lanes, crossings and junctions, for one direction of time.
import type { VehicleSize } from "../../character/casting/physique.ts";
import type { SimulationInput } from "../input.ts";
import type { MotionPlan } from "../motion-plan.ts";
import type { SceneContext } from "../scene.ts";
import { Crossing } from "./crossing.ts";
import { type Approach, findApproaches } from "./junctions.ts";
import { Lane } from "./lane.ts";

export interface Roads {
  /** By the names of their paths. */
  readonly lanes: ReadonlyMap<string, Lane>;
  readonly crossings: readonly Crossing[];
  readonly approaches: readonly Approach[];
}

/** A vehicle, and the name of the path that it follows. */
export interface LaneUser {
  readonly path: string;
  readonly size: VehicleSize;
}

export const laneUsersOf = (plans: readonly MotionPlan[]): LaneUser[] =>
  plans.flatMap(({ physique: { vehicle }, route: { follow } }) =>
    vehicle && follow ? [{ path: follow.path, size: vehicle }] : [],
  );

export function layOutRoads(
  users: readonly LaneUser[],
  scene: SceneContext & Pick<SimulationInput, "crossings" | "signals">,
  direction: 1 | -1,
): Roads {
  const largest = new Map<string, VehicleSize>();
  for (const { path, size } of users) {
    const most = (side: "length" | "width" | "height"): number => Math.max(size[side], largest.get(path)?.[side] ?? 0);
    largest.set(path, { length: most("length"), width: most("width"), height: most("height") });
  }
  const lanes = new Map(
    [...largest]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, size]) => [path, new Lane(scene.paths[path], direction, size, scene.ground)]),
  );
  const all = [...lanes.values()];
  const crossings = Object.values(scene.crossings).map(
    ({ area, signal }) =>
      new Crossing(area, signal === undefined ? undefined : scene.signals[signal], all, scene, direction),
  );
  return { lanes, crossings, approaches: findApproaches(all) };
}
