// How the crowd ahead changes a walker's preferred velocity. Walkers slow down behind those who go their way, and veer
// from those who do not.
import { type Keys, linearAt } from "../../../core/math/keys.ts";
import { clamp } from "../../../core/math/scalar.ts";
import { WALL_REACH_METRES } from "../../../scene/navigation/walls.ts";
import { AGENT_STATUS, TICK_SECONDS, type World } from "../world.ts";
import { type Bodies, bodiesOf } from "./bodies.ts";
import { isInDanger } from "./danger.ts";

export const SIGHT_METRES = 3.6;

/** The patch of floor in front of a walker whose density they feel. */
const PATCH = { ahead: 0.7, radius: 1.6 };
const PATCH_AREA = (Math.PI * PATCH.radius ** 2) / 3;
const OWN_WEIGHT = (1 - (PATCH.ahead / PATCH.radius) ** 2) ** 2;
/** The weight in that density of someone who stands or crosses the walker's way. */
const STRANGER_WEIGHT = 0.4;
const DENSITY_LAG_SECONDS = 0.6;

/** The most metres a second at each density, fitted so that a corridor gives the speeds measured at Juelich. */
const FASTEST: Keys = [
  [0.5, 1.75],
  [1.1, 1.3],
  [1.6, 1.08],
  [2.1, 0.68],
  [3, 0.36],
  [4.5, 0.2],
];
const BRISK_WALK = 1.6;
/** Against an oncoming crowd people press on at this speed. If they did not, it would set solid. */
const PRESSING_ON = 0.7;
/** Someone straight ahead is followed at this many seconds from their back. */
const HEADWAY = { seconds: 0.36, across: 0.3 };

/**
 * The tangent of the turn away from each who hinders, and its limit. Keeping right is what sorts streams into lanes.
 */
const VEER = { each: 0.24, most: 0.9, rightMetres: 0.6 };

/** The share of the patch that lies beyond a wall at that distance from its centre. */
const hiddenBy = (metres: number): number => 0.5 * clamp(1 - metres / (0.82 * PATCH.radius), 0, 1) ** 2;

export class DensityResponse {
  /** People a square metre in front of each. */
  readonly density: Float64Array;
  /** The direction in which each means to go. */
  private readonly wayX: Float64Array;
  private readonly wayZ: Float64Array;
  /** Metres to the nearest wall, or to the edge of a path, on each side. */
  private left = 0;
  private right = 0;

  private readonly bodies: Bodies;

  constructor(private readonly world: World) {
    this.bodies = bodiesOf(world);
    this.density = new Float64Array(world.count);
    this.wayX = new Float64Array(world.count);
    this.wayZ = new Float64Array(world.count);
  }

  /** Notes the way that each means to go, before any of them looks about. */
  begin(): void {
    const { count, state, vx, vz, preferredVx, preferredVz } = this.world;
    for (let agent = 0; agent < count; agent++) {
      const x = state[agent] === AGENT_STATUS.walking ? preferredVx[agent] : vx[agent];
      const z = state[agent] === AGENT_STATUS.walking ? preferredVz[agent] : vz[agent];
      const length = Math.sqrt(x * x + z * z) + 1e-3;
      this.wayX[agent] = x / length;
      this.wayZ[agent] = z / length;
    }
  }

  private measureSideRoom(agent: number, aheadX: number, aheadZ: number): void {
    const { x, y, z, scene, roomLeft, roomRight } = this.world;
    const walls = scene.navigator?.walls;
    this.left = clamp(roomLeft[agent], 0, WALL_REACH_METRES);
    this.right = clamp(roomRight[agent], 0, WALL_REACH_METRES);
    if (!walls) return;
    for (const wall of walls.near(x[agent], z[agent])) {
      const metres = walls.measure(wall, x[agent], y[agent], z[agent]);
      if (metres >= WALL_REACH_METRES || walls.side < 0) continue;
      const across = walls.awayX * aheadZ - walls.awayZ * aheadX;
      if (across > 0.8 * metres) this.right = Math.min(this.right, metres);
      else if (across < -0.8 * metres) this.left = Math.min(this.left, metres);
    }
  }

  /** Adjusts a walker's preferred velocity for the `found` neighbours that the grid has just gathered. */
  adjustPreferredVelocity(agent: number, found: number): void {
    if (isInDanger(this.world, agent)) return;
    const { density, wayX, wayZ } = this;
    const { depths } = this.bodies;
    const { x, z, vx, vz, preferredVx, preferredVz, grid, group } = this.world;
    const preferredSpeed = Math.sqrt(preferredVx[agent] * preferredVx[agent] + preferredVz[agent] * preferredVz[agent]);
    const aheadX = preferredVx[agent] / preferredSpeed;
    const aheadZ = preferredVz[agent] / preferredSpeed;
    let weight = 0;
    let veer = 0;
    let oncoming = 0;
    let headway = SIGHT_METRES;
    for (let k = 0; k < found; k++) {
      const other = grid.found[k];
      const ahead = (x[other] - x[agent]) * aheadX + (z[other] - z[agent]) * aheadZ;
      if (ahead < PATCH.ahead - PATCH.radius || (group[agent] >= 0 && group[agent] === group[other])) continue;
      const across = (x[other] - x[agent]) * aheadZ - (z[other] - z[agent]) * aheadX;
      const alike = wayX[other] * aheadX + wayZ[other] * aheadZ;
      const inside = 1 - ((ahead - PATCH.ahead) ** 2 + across * across) / PATCH.radius ** 2;
      if (inside > 0) weight += inside * inside * (STRANGER_WEIGHT + (1 - STRANGER_WEIGHT) * clamp(2 * alike, 0, 1));
      const squared = ahead * ahead + across * across;
      if (ahead <= 0 || squared >= SIGHT_METRES ** 2) continue;
      if (alike < -0.3) oncoming++;
      if (alike > 0.7 && Math.abs(across) < HEADWAY.across)
        headway = Math.min(headway, ahead + Math.abs(across) - (depths[agent] + depths[other]) / 2);
      const hindrance = Math.max(0.7 - alike, (vx[agent] - vx[other]) * aheadX + (vz[agent] - vz[other]) * aheadZ);
      if (hindrance <= 0) continue;
      const left = across + (wayX[other] || wayZ[other] ? VEER.rightMetres : 0);
      veer +=
        (hindrance * (1 - squared / SIGHT_METRES ** 2) * left * ahead) /
        ((left * left * (1 + 0.3 * left * left) + 0.3) * Math.sqrt(squared + 0.3));
    }
    this.measureSideRoom(agent, aheadX, aheadZ);
    const felt = (OWN_WEIGHT + weight / (1 - hiddenBy(this.left + 0.25) - hiddenBy(this.right + 0.25))) / PATCH_AREA;
    density[agent] += (felt - density[agent]) * (density[agent] === 0 ? 1 : TICK_SECONDS / DENSITY_LAG_SECONDS);
    const following = Math.max(0.15, headway / HEADWAY.seconds);
    const allowed = Math.max(
      Math.min(linearAt(FASTEST, density[agent]), following),
      PRESSING_ON * Math.min(1, oncoming / 3),
    );
    const right = clamp(
      VEER.each * veer,
      (-VEER.most * this.left) / WALL_REACH_METRES,
      (VEER.most * this.right) / WALL_REACH_METRES,
    );
    const speed =
      Math.min(allowed * Math.max(1, preferredSpeed / BRISK_WALK), preferredSpeed) / Math.sqrt(1 + right * right);
    preferredVx[agent] = (aheadX - right * aheadZ) * speed;
    preferredVz[agent] = (aheadZ + right * aheadX) * speed;
  }
}
