// Where an agent would go if nobody and nothing were in its way.

import { DEGREE } from "../../core/math/scalar.ts";
import { childAddress, randomAt } from "../../core/random.ts";
import { locateOnPath, placeOnPath } from "../../scene/paths/path.ts";
import { type GroundPoint, headingTo, toGroundPoint } from "../../scene/places.ts";
import type { Move } from "../../shot/schema/moves.ts";
import type { MotionCrowd } from "../input.ts";
import { exitsOf } from "../moves.ts";
import { isRunningClip, type Pace, RUNNING_OVER_WALKING, speedKeysOf } from "../pace.ts";
import type { SceneContext } from "../scene.ts";
import type { Spawn } from "../spawning/spawn.ts";
import type { Route } from "./route.ts";

/** The way that an agent faces where it is placed, in radians. */
function startHeadingOf(spawn: Spawn, { face, place }: MotionCrowd, { paths, seed }: SceneContext): number {
  if (spawn.heading !== undefined) return spawn.heading;
  if (face !== undefined) return typeof face === "number" ? face * DEGREE : headingTo(spawn, toGroundPoint(face));
  if (place.path) return locateOnPath(paths[place.path], spawn.x, spawn.z).heading;
  return place.points ? 0 : 2 * Math.PI * randomAt(childAddress(seed, "facing"), spawn.id);
}

/** The place that an agent walks straight to, which is the one that it seeks or else its nearest exit. */
function destinationOf(
  spawn: Spawn,
  crowd: MotionCrowd,
  { seek, follow, flee, wander }: Move,
): GroundPoint | undefined {
  if (seek) return toGroundPoint(seek);
  if (follow || flee || wander) return undefined;
  const metresTo = ({ x, z }: GroundPoint): number => Math.hypot(x - spawn.x, z - spawn.z);
  return exitsOf(crowd).sort((a, b) => metresTo(a) - metresTo(b))[0];
}

function pressedSpotOf(spawn: Spawn, press: NonNullable<Move["press"]>, paths: SceneContext["paths"]): GroundPoint {
  if (typeof press !== "string") return toGroundPoint(press);
  return placeOnPath(paths[press], locateOnPath(paths[press], spawn.x, spawn.z).along, 0);
}

/** The line or path that a move sets an agent on. */
function planLine(spawn: Spawn, crowd: MotionCrowd, move: Move, { paths }: SceneContext): Partial<Route> {
  const path = move.queue?.path ?? (move.follow?.includes("/") ? undefined : move.follow);
  if (path) {
    const { along, lane, heading } = locateOnPath(paths[path], spawn.x, spawn.z);
    return {
      heading,
      follow: { path, along, lane },
      paced: move.speed === undefined && paths[path].speeds !== undefined,
    };
  }
  if (move.press) return { heading: headingTo(spawn, pressedSpotOf(spawn, move.press, paths)) };
  if (move.heading !== undefined) return { heading: move.heading * DEGREE };
  if (Array.isArray(move.flee) && !move.beyond) return { heading: headingTo(toGroundPoint(move.flee), spawn) };
  const destination = destinationOf(spawn, crowd, move);
  if (!destination) return {};
  const distance = Math.hypot(destination.x - spawn.x, destination.z - spawn.z);
  return distance > 0 ? { heading: headingTo(spawn, destination), distance } : { distance };
}

/** The route of an agent that stays where it is. One with a `pace` may be set moving by the simulation. */
export function planStandingRoute(
  spawn: Spawn,
  crowd: MotionCrowd,
  pace: Pace | undefined,
  scene: SceneContext,
): Route {
  return {
    start: { x: spawn.x, y: spawn.y, z: spawn.z },
    heading: startHeadingOf(spawn, crowd, scene),
    runsAbove: pace && RUNNING_OVER_WALKING * pace.walk,
  };
}

/** What decides how fast one agent carries out its crowd's move. */
export interface Mover {
  readonly move: Move;
  readonly pace: Pace;
  readonly openingClip: string;
  /** Metres a second, where the move has `speed: clip`. */
  readonly clipSpeed: number | undefined;
}

/** The route of an agent that moves, and whether it is meant to run along it. */
export function planMovingRoute(
  spawn: Spawn,
  crowd: MotionCrowd,
  { move, pace, openingClip, clipSpeed }: Mover,
  scene: SceneContext,
): { route: Route; runs: boolean } {
  const speeds = speedKeysOf(scene, move.speed === "clip" ? clipSpeed : move.speed, openingClip, pace);
  const metresASecond = speeds.map(([, speed]) => speed);
  const fastestWalk = RUNNING_OVER_WALKING * pace.walk;
  const runs = isRunningClip(openingClip) || Math.min(...metresASecond) > fastestWalk;
  const route: Route = {
    ...planStandingRoute(spawn, crowd, pace, scene),
    ...planLine(spawn, crowd, move, scene),
    speeds,
    comfortable: typeof move.speed !== "number" && !Array.isArray(move.speed),
    runsAbove: runs ? Math.min(fastestWalk, 0.7 * Math.max(...metresASecond)) : fastestWalk,
  };
  return { route, runs };
}
