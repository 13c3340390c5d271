// Goals that are directions: straight on, along a path, away from something, or with the flock.
import { clamp, wrap } from "../../../core/math/scalar.ts";
import { randomAt } from "../../../core/random.ts";
import { floorUnder } from "../../../scene/ground.ts";
import { locateOnPath, type Path, placeOnPath, valueAlong, widthAt } from "../../../scene/paths/path.ts";
import { LAG_SECONDS } from "../steering/avoidance.ts";
import { AGENT_STATUS, type Target, type World } from "../world.ts";
import { arrivalSpeed, type Goal, type Walker } from "./goal.ts";
import { Wayfinder } from "./wayfinder.ts";

/** Walks on a heading, or with no speed turns to it. With none, the agent keeps to whichever way it is going. */
export function walkStraight(walker: Walker, heading?: number): Goal {
  const { world, agent } = walker;
  const wayfinder = new Wayfinder(world, agent);
  return () => {
    wayfinder.along(Math.sin(heading ?? world.heading[agent]), Math.cos(heading ?? world.heading[agent]));
    world.walk(agent, wayfinder.x, wayfinder.z, walker.speed());
    if (heading !== undefined && world.direction > 0 && world.state[agent] === AGENT_STATUS.resting)
      world.face(agent, heading);
  };
}

/** Keeps track of how far along a path an agent is, and how far to its left, also where the path crosses itself. */
export class PathProgress {
  along: number;
  lane: number;

  constructor(
    private readonly path: Path,
    private readonly world: World,
    private readonly agent: number,
  ) {
    const known = world.step === 0 ? world.plans[agent].route.follow : undefined;
    const { along, lane } =
      known && world.scene.paths[known.path] === path ? known : locateOnPath(path, world.x[agent], world.z[agent]);
    this.along = along;
    this.lane = lane;
  }

  /** Finds the nearest part of the path afresh. */
  locate(): void {
    const { along, lane } = locateOnPath(this.path, this.world.x[this.agent], this.world.z[this.agent]);
    this.along = along;
    this.lane = lane;
  }

  update(): void {
    const { path, world, agent } = this;
    for (let round = 0; round < 2; round++) {
      const centre = placeOnPath(path, this.along, 0);
      const left = placeOnPath(path, this.along, 1);
      const dx = world.x[agent] - centre.x;
      const dz = world.z[agent] - centre.z;
      this.lane = dx * (left.x - centre.x) + dz * (left.z - centre.z);
      this.along += dz * (left.x - centre.x) - dx * (left.z - centre.z);
    }
  }
}

/**
 * Returns a function that leads an agent to a path on another floor, and says whether the agent is still on its way.
 * There is none if the agent is on that floor already, or cannot reach it.
 */
export function approachPathFloor(walker: Walker, path: Path, at: PathProgress): (() => boolean) | undefined {
  const { world, agent } = walker;
  const { ground, navigator } = world.scene;
  const share = path.closed ? wrap(at.along / path.length, 1) : clamp(at.along / path.length, 0, 1);
  const spot = path.points[Math.round(share * (path.points.length - 1))];
  if (spot.y === undefined || !navigator) return undefined;
  const entry = { ...spot, y: floorUnder(ground, spot) };
  const wayfinder = new Wayfinder(world, agent);
  if (world.onFloor(agent, entry.y) || !navigator.findRoute(wayfinder.here, entry).reaches) return undefined;
  let joined = false;
  return () => {
    if (joined) return false;
    wayfinder.toward(entry);
    joined = wayfinder.metresLeft < JOINING_METRES && world.onFloor(agent, entry.y);
    if (joined) at.locate();
    else world.walk(agent, wayfinder.x, wayfinder.z, walker.speed());
    return !joined;
  };
}

const JOINING_METRES = 2;
const RETURNING_METRES = 3;

/** Keeps a lane, as a share of the path's width. Someone who is pushed well out of theirs takes up the new one. */
export function followPath(walker: Walker, path: Path, paced: boolean): Goal {
  const { world, agent } = walker;
  const wayfinder = new Wayfinder(world, agent);
  const at = new PathProgress(path, world, agent);
  const { direction } = world;
  let share = clamp(at.lane / widthAt(path, at.along), -0.5, 0.5);
  const ahead = (metres: number): { x: number; z: number } => {
    const along = at.along + direction * metres;
    return placeOnPath(path, along, share * widthAt(path, along));
  };
  const climb = direction > 0 ? approachPathFloor(walker, path, at) : undefined;
  return () => {
    at.update();
    if (climb?.()) return;
    const width = widthAt(path, at.along);
    const lead = (LAG_SECONDS + 0.05) * world.speed(agent);
    share = clamp(clamp(share, (at.lane - 0.3) / width, (at.lane + 0.3) / width), -0.5, 0.5);
    const from = ahead(lead - 0.15);
    const to = ahead(lead + 0.15);
    const scale = 1 / (Math.hypot(to.x - from.x, to.z - from.z) + 1e-9);
    const x = (to.x - from.x) * scale;
    const z = (to.z - from.z) * scale;
    const outside = at.lane - clamp(at.lane, -width / 2, width / 2);
    const left = direction * clamp((share * width - at.lane) / RETURNING_METRES - clamp(2 * outside, -0.6, 0.6), -1, 1);
    world.roomLeft[agent] = width / 2 - direction * at.lane;
    world.roomRight[agent] = width / 2 + direction * at.lane;
    wayfinder.along(x + left * z, z - left * x, ahead);
    const speed =
      paced && path.speeds
        ? valueAlong(path, path.speeds, at.along + direction * lead) * world.slopeFactor[agent]
        : walker.speed();
    world.walk(agent, wayfinder.x, wayfinder.z, speed);
    if (!path.closed && at.along >= path.length) world.arrived[agent] = 1;
  };
}

export function flee(walker: Walker, threat: Target, beyond: number): Goal {
  const { world, agent } = walker;
  const wayfinder = new Wayfinder(world, agent);
  // Nobody runs exactly along the radius, and nobody stops exactly on the circle.
  const veer = randomAt(world.plans[agent].address, "veer");
  const nerve = randomAt(world.plans[agent].address, "nerve");
  return () => {
    const spot = threat.spot();
    const fleeing = world.state[agent] === AGENT_STATUS.walking;
    const left = spot ? beyond * (fleeing ? 1.1 + 0.3 * nerve : 1) - world.distance(agent, spot.x, spot.z) : 0;
    if (!spot || left <= 0) {
      if (fleeing) world.arrived[agent] = 1;
      return world.rest(agent);
    }
    const heading = Math.atan2(world.x[agent] - spot.x, world.z[agent] - spot.z) + 0.4 * (veer - 0.5);
    wayfinder.along(Math.sin(heading), Math.cos(heading));
    world.walk(
      agent,
      wayfinder.x,
      wayfinder.z,
      fleeing ? Math.min(walker.speed(), arrivalSpeed(walker, left)) : walker.speed(),
    );
  };
}

const FLOCK_METRES = 5;

/**
 * Bends a goal's preferred velocity towards the mean direction and the centre of the agent's neighbours in its crowd
 * (Reynolds 1987).
 */
export function withFlocking({ world, agent }: Walker, goal: Goal & { quit?(): void }): Goal & { quit?(): void } {
  const { x, z, vx, vz, preferredVx, preferredVz, grid, plans } = world;
  const flock = (): void => {
    goal();
    if (world.state[agent] !== AGENT_STATUS.walking || world.shuffling[agent]) return;
    let count = 0;
    let wayX = 0;
    let wayZ = 0;
    let midX = 0;
    let midZ = 0;
    for (let k = grid.gather(agent, FLOCK_METRES) - 1; k >= 0; k--) {
      const other = grid.found[k];
      if (plans[other].crowd !== plans[agent].crowd) continue;
      count++;
      wayX += vx[other];
      wayZ += vz[other];
      midX += x[other] - x[agent];
      midZ += z[other] - z[agent];
    }
    if (count === 0) return;
    const speed = Math.hypot(preferredVx[agent], preferredVz[agent]);
    const way = (1.5 * speed) / (Math.hypot(wayX, wayZ) + 1e-9);
    // Only those at the fringe are drawn in. If all were, the flock would mill on the spot.
    const pull = (speed * clamp(Math.hypot(midX, midZ) / count - 1.8, 0, 1)) / (Math.hypot(midX, midZ) + 1e-9);
    const toX = preferredVx[agent] + way * wayX + pull * midX;
    const toZ = preferredVz[agent] + way * wayZ + pull * midZ;
    world.walk(agent, toX, toZ, speed * clamp(Math.hypot(toX, toZ) / (2.5 * speed), 0.8, 1.2));
  };
  return Object.assign(flock, { quit: goal.quit });
}
