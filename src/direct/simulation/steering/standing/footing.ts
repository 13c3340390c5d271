import { distanceToBox, type UprightBox } from "../../../../scene/navigation/vehicles.ts";
import type { World } from "../../world.ts";
import { isInTheWay } from "../traffic.ts";

/** Nobody steps aside on to a floor that is this many metres higher or lower. */
const LEDGE_METRES = 0.2;
const VEHICLE_ROOM_METRES = 0.9;

/** Whether someone who stands can step straight to that spot, with no wall, ledge or vehicle on the way. */
export function isFirmGround(world: World, agent: number, toX: number, toZ: number): boolean {
  const { x, y, z, scene } = world;
  const { ground, navigator } = scene;
  const nears = (box: UprightBox, vehicle: number): boolean =>
    isInTheWay(world, agent, vehicle, box) &&
    distanceToBox(box, toX, toZ) < Math.min(VEHICLE_ROOM_METRES, distanceToBox(box, x[agent], z[agent]));
  if (scene.vehicles.length > 0 && world.footprintsIn(1).some(nears)) return false;
  const here = ground.heightAt(x[agent], z[agent], y[agent]);
  if (Math.abs(ground.heightAt(toX, toZ, here) - here) > LEDGE_METRES) return false;
  if (!navigator) return true;
  const { walls } = navigator;
  // Someone who is placed over a wall's line goes no further over it.
  const room = walls.nearest(x[agent], here, z[agent], 0.5);
  if (room < 0 && (toX - x[agent]) * walls.awayX + (toZ - z[agent]) * walls.awayZ < 0) return false;
  return walls.isClearBetween(x[agent], here, z[agent], toX, here, toZ);
}
