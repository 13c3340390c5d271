import type { World } from "../../world.ts";

/** Nobody steps aside on to a floor that is this many metres higher or lower. */
const LEDGE_METRES = 0.2;

/** Whether someone who stands can step straight to that spot, with no wall or ledge on the way. */
export function isFirmGround({ x, y, z, scene }: World, agent: number, toX: number, toZ: number): boolean {
  const { ground, navigator } = scene;
  const here = ground.heightAt(x[agent], z[agent], y[agent]);
  if (Math.abs(ground.heightAt(toX, toZ, here) - here) > LEDGE_METRES) return false;
  if (!navigator) return true;
  const { walls } = navigator;
  // Someone who is placed over a wall's line goes no further over it.
  const room = walls.nearest(x[agent], here, z[agent], 0.5);
  if (room < 0 && (toX - x[agent]) * walls.awayX + (toZ - z[agent]) * walls.awayZ < 0) return false;
  return walls.isClearBetween(x[agent], here, z[agent], toX, here, toZ);
}
