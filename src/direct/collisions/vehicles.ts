// Finds where finished tracks lead someone, or another vehicle, through a vehicle's body.
import { CURVE, isPresent, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import type { VehicleSize } from "../../character/casting/physique.ts";
import { STOREY_METRES } from "../../scene/ground.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { boxOf, gapBetween, type Pose } from "../traffic/boxes.ts";
import { type Collision, PROBE_SAMPLES } from "./collisions.ts";

const TRUNK: VehicleSize = { length: 0.2, width: 0.3, height: 1.7 };

const reachOf = ({ length, width }: VehicleSize): number => (length + width) / 2;

const poseAt = (curves: readonly Float64Array[], index: number): Pose => ({
  x: curves[CURVE.x][index],
  y: curves[CURVE.y][index],
  z: curves[CURVE.z][index],
  heading: curves[CURVE.heading][index],
});

/** The first moment of overlap for each pair that has a vehicle in it, and someone who `isWatched`. */
export function findVehicleCollisions(
  agents: readonly DirectedAgent[],
  [first, last]: SampleRange,
  isWatched: (agent: DirectedAgent) => boolean = () => true,
): Collision[] {
  const vehicles = agents.flatMap((agent) =>
    agent.vehicle ? { agent, size: agent.vehicle, isWatched: isWatched(agent), ...agent.trajectory(first, last) } : [],
  );
  const watched = vehicles.filter((each) => each.isWatched);
  return agents.flatMap((other) => {
    const near = (isWatched(other) ? vehicles : watched).filter(({ agent }) => !other.vehicle || agent.id < other.id);
    if (near.length === 0) return [];
    const { curves } = other.trajectory(first, last);
    const own = other.vehicle ?? TRUNK;
    return near.flatMap(({ agent, size, curves: driven }): Collision[] => {
      const reach = reachOf(own) + reachOf(size);
      for (let index = 0; index <= last - first; index += PROBE_SAMPLES) {
        const isApart = (curve: number, metres: number): boolean =>
          Math.abs(curves[curve][index] - driven[curve][index]) > metres;
        if (isApart(CURVE.x, reach) || isApart(CURVE.z, reach) || isApart(CURVE.y, STOREY_METRES)) continue;
        const seconds = (first + index) / SAMPLES_A_SECOND;
        const pose = poseAt(curves, index);
        const overlaps = gapBetween(boxOf(size, poseAt(driven, index)), boxOf(own, pose)) < 0;
        if (overlaps && isPresent(agent.present, seconds) && isPresent(other.present, seconds))
          return [{ a: other.id, b: agent.id, seconds, x: pose.x, z: pose.z, distance: 0 }];
      }
      return [];
    });
  });
}
