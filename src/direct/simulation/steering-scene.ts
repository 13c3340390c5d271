import { loadVehicles } from "../../scene/navigation/vehicles.ts";
import { type GroundPoint, toGroundPoint } from "../../scene/places.ts";
import { boxAround } from "../../scene/regions.ts";
import { type SimulationInput, senses } from "../input.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { goalsOf } from "../moves.ts";
import type { LoadedScene } from "../scene.ts";
import { blockOfSeat } from "../stations/berths.ts";
import type { SteeringScene } from "./world.ts";

/**
 * The box of the ground plan that holds everyone's start, goals and paths. A very large set gets a navmesh only there.
 */
function activeBounds({ crowds, paths }: SimulationInput, starts: readonly GroundPoint[]): number[] {
  const goals = Object.values(crowds).flatMap((crowd) => goalsOf(crowd).flatMap(([spots]) => spots));
  const points = Object.values(paths).flatMap((path) => path.points.map(toGroundPoint));
  const { minX, minZ, maxX, maxZ } = boxAround([...starts, ...goals, ...points], 0);
  return [minX, minZ, maxX, maxZ];
}

/**
 * Lends `use` the scene with its navmesh and vehicles, and frees them afterwards. The navmesh is built for the agents
 * that `needsNavmesh` picks, and is left out if it picks none.
 */
export async function withSteeringScene<Plan extends MotionPlan, Result>(
  input: SimulationInput,
  { scene, plans }: { scene: LoadedScene; plans: readonly Plan[] },
  needsNavmesh: (plan: Plan) => boolean,
  use: (scene: SteeringScene) => Result | Promise<Result>,
): Promise<Result> {
  const starts = plans.filter(needsNavmesh).map(({ agent }) => agent.start);
  let navigator: SteeringScene["navigator"];
  const blocks = [...input.obstacles, ...(scene.furniture?.seats ?? []).map(blockOfSeat)];
  if (starts.length > 0 && input.set.length + blocks.length > 0) {
    const { Navigator } = await import("../../scene/navigation/navigator.ts");
    navigator = await Navigator.open(scene.set, blocks, () =>
      activeBounds(input, [...starts, ...Object.values(scene.furniture?.stations ?? {}).flat()]),
    );
  }
  try {
    const needsVehicles = plans.some(({ steered, crowd }) => steered || senses(crowd));
    const obstacles = input.obstacles.map((corners) => corners.map(toGroundPoint));
    const { signals, stations, crossings, travels, legs } = input;
    return await use({
      ...scene,
      signals,
      stations,
      travels,
      legs,
      crossings,
      obstacles,
      navigator,
      vehicles: needsVehicles ? await loadVehicles(input.set) : [],
    });
  } finally {
    navigator?.close();
  }
}
