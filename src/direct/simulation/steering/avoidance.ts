// Walkers predict how closely they will pass each other, and step aside by the room that is lacking. As in Karamouzas,
// Skinner and Guy 2014, the time to a collision matters more than the distance.
import { AGENT_STATUS, STEP_SECONDS, type World } from "../world.ts";
import { type Bodies, bodiesOf, NEAREST_METRES } from "./bodies.ts";
import { MAX_NEIGHBOURS, type Neighbours } from "./neighbours.ts";

/** The room between shoulders that people like to pass with, and the room that they accept in a throng. */
const EASY_METRES = 0.22;
const TIGHT_METRES = 0.04;
const HORIZON_SECONDS = 3;
/** Two who meet head on both keep right. */
const KEEP_RIGHT_METRES = 0.1;
const SIDESTEP = 6;
const BRAKE = 0.1;
const SEPARATION = 9;
const WALL_ROOM_METRES = 0.25;
/** A true wall or drop lies no further than this beyond the edge of the navmesh. */
export const WALL_MARGIN_METRES = 0.45;

const RELAXATION_SECONDS = 0.5;
const SMOOTHING_SECONDS = 0.18;
/** Metres a second squared. Runners may use more. */
const MAX_ACCELERATION = 2.1;

/** How long a walker takes to reach a new preferred velocity. Goals look this far ahead. */
export const LAG_SECONDS = 0.58;

export class Avoidance {
  private readonly ax: Float64Array;
  private readonly az: Float64Array;
  private readonly bodies: Bodies;
  private forceX = 0;
  private forceZ = 0;

  constructor(
    private readonly world: World,
    private readonly neighbours: Neighbours,
    private readonly density: Float64Array,
  ) {
    this.bodies = bodiesOf(world);
    this.ax = new Float64Array(world.count);
    this.az = new Float64Array(world.count);
  }

  private avoidPeople(agent: number): void {
    const { x, z, vx, vz, state, group } = this.world;
    const { lists, counts } = this.neighbours;
    const { widths } = this.bodies;
    const spare = Math.max(TIGHT_METRES, Math.min(EASY_METRES, EASY_METRES + 0.08 - 0.04 * this.density[agent]));
    let forceX = 0;
    let forceZ = 0;
    for (let at = agent * MAX_NEIGHBOURS, end = at + counts[agent]; at < end; at++) {
      const other = lists[at];
      const dx = x[agent] - x[other];
      const dz = z[agent] - z[other];
      const squared = dx * dx + dz * dz;
      const shoulders = Math.max(NEAREST_METRES, (widths[agent] + widths[other]) / 2);
      const room = shoulders + spare;
      const share = state[other] === AGENT_STATUS.walking ? 1 : 1.6;
      if (squared < room * room) {
        const apart = Math.sqrt(squared) + 1e-9;
        const push = (SEPARATION * (room - apart) ** 2) / (spare + 0.165) / apart;
        forceX += push * dx;
        forceZ += push * dz;
      }
      const ux = vx[agent] - vx[other];
      const uz = vz[agent] - vz[other];
      const closing = -(dx * ux + dz * uz);
      const rate = ux * ux + uz * uz + 1e-3;
      if (closing <= 0 || closing > HORIZON_SECONDS * rate || (group[agent] >= 0 && group[agent] === group[other]))
        continue;
      const seconds = closing / rate;
      const speed = Math.sqrt(rate);
      // How far to the right of the other this one will pass.
      const miss = (dz * ux - dx * uz) / speed;
      if (Math.abs(miss) >= room) continue;
      const lacking = room - Math.abs(miss);
      const side = Math.max(-1, Math.min(1, (miss + KEEP_RIGHT_METRES) / 0.05));
      const fading = (1 - seconds / HORIZON_SECONDS) * Math.min(1, 5 * seconds);
      const aside = (share * SIDESTEP * side * lacking * fading * Math.min(1, speed)) / (seconds + 0.4) / speed;
      forceX -= aside * uz;
      forceZ += aside * ux;
      const tight = shoulders + TIGHT_METRES;
      if (Math.abs(miss) >= tight) continue;
      const depth = Math.sqrt(tight * tight - miss * miss);
      const impact = Math.max(0, seconds - depth / speed);
      if (impact > 1) continue;
      const brake = (share * BRAKE * (1 - impact) * depth) / tight / (impact + 0.3);
      forceX -= brake * ux;
      forceZ -= brake * uz;
    }
    this.forceX += forceX;
    this.forceZ += forceZ;
  }

  /** Only the nearest wall pushes, since a navmesh may cut one wall into any number of pieces. */
  private avoidWalls(agent: number): void {
    const { x, y, z, vx, vz, scene } = this.world;
    const walls = scene.navigator?.walls;
    if (!walls) return;
    const nearest = walls.nearest(x[agent], y[agent], z[agent], 1);
    if (nearest === 1 || nearest < -WALL_MARGIN_METRES) return;
    const { awayX, awayZ } = walls;
    const closing = -(vx[agent] * awayX + vz[agent] * awayZ);
    const push = 5 * Math.max(0, WALL_ROOM_METRES - nearest) + 4 * Math.max(0, closing - 1.4 * Math.max(0, nearest));
    this.forceX += push * awayX;
    this.forceZ += push * awayZ;
  }

  /** Works out a walker's acceleration from everyone's present places and velocities. */
  steer(agent: number): void {
    const { vx, vz, preferredVx, preferredVz, pivoting } = this.world;
    const goes = 1 - pivoting[agent];
    this.forceX = (goes * preferredVx[agent] - vx[agent]) / RELAXATION_SECONDS;
    this.forceZ = (goes * preferredVz[agent] - vz[agent]) / RELAXATION_SECONDS;
    this.avoidPeople(agent);
    this.avoidWalls(agent);
    const most =
      MAX_ACCELERATION *
      Math.max(
        1,
        Math.sqrt(Math.sqrt(preferredVx[agent] * preferredVx[agent] + preferredVz[agent] * preferredVz[agent])) / 1.3,
      );
    const scale = Math.min(1, most / (Math.sqrt(this.forceX * this.forceX + this.forceZ * this.forceZ) + 1e-12));
    this.ax[agent] += ((this.forceX * scale - this.ax[agent]) * STEP_SECONDS) / SMOOTHING_SECONDS;
    this.az[agent] += ((this.forceZ * scale - this.az[agent]) * STEP_SECONDS) / SMOOTHING_SECONDS;
  }

  accelerate(agent: number): void {
    const { world, ax, az } = this;
    const { vx, vz } = world;
    if (world.shuffling[agent]) {
      const goes = 1 - world.pivoting[agent];
      const lackingX = goes * world.preferredVx[agent] - vx[agent];
      const lackingZ = goes * world.preferredVz[agent] - vz[agent];
      const scale = Math.min(
        1 / SMOOTHING_SECONDS,
        MAX_ACCELERATION / (Math.sqrt(lackingX ** 2 + lackingZ ** 2) + 1e-12),
      );
      ax[agent] = lackingX * scale;
      az[agent] = lackingZ * scale;
    }
    if (world.state[agent] === AGENT_STATUS.walking) {
      vx[agent] += ax[agent] * STEP_SECONDS;
      vz[agent] += az[agent] * STEP_SECONDS;
      return;
    }
    const kept = Math.max(0, 1 - (world.braking[agent] * STEP_SECONDS) / (world.speed(agent) + 1e-12));
    vx[agent] *= kept;
    vz[agent] *= kept;
    ax[agent] = 0;
    az[agent] = 0;
  }
}
