import { type Cue, isLayer, type Program } from "../animate/timeline/program.ts";
import { type Cast, EVERYONE, type Physiques } from "../character/cast.ts";
import { drawStature, paceOf, personAddress } from "../character/traits/stature.ts";
import type { Keys } from "../core/math/keys.ts";
import { DEGREE } from "../core/math/scalar.ts";
import { below, chooseAt, randomAt } from "../core/random.ts";
import { secondsAt } from "../core/time.ts";
import type { PlacingInputs } from "../populate/inputs.ts";
import type { PlacedAgent } from "../populate/populate.ts";
import { OWN_FLOOR } from "../scene/ground.ts";
import { locateOnPath } from "../scene/path.ts";
import { headingTo, spotOf } from "../scene/places.ts";
import type { SetSource } from "../scene/set.ts";

import type { Crowd, Move } from "../shot/schema/crowds.ts";
import { weightsOf } from "../shot/schema/values.ts";
import type { Shot } from "../shot/shot.ts";
import type { DirectedAgent, Stage } from "./agent.ts";
import { cuesOf } from "./cues.ts";
import { type Route, traceRoute } from "./route.ts";

/** All that directing reads of a shot. It has no camera and no cut, so neither can move anyone. */
export interface Script extends Pick<Shot, "seed" | "origin" | "fps" | "paths" | "crowds" | "edits" | "obstacles"> {
  readonly physiques: Physiques;
  /** Whole people, only where `speed: clip` needs the length of their legs. */
  readonly casting?: Cast & Pick<Shot, "characters">;
  /** The set's files that are stood on or walked around. */
  readonly set: readonly SetSource[];
  readonly placing: PlacingInputs;
}

export interface Surroundings extends Stage {
  /** For `speed: clip`: the metres a second at which that clip carries that person. */
  clipSpeed(cue: Cue, id: string, character: string | null): number;
}

/** Walking turns to running near 2.1 m/s in an adult who is comfortable at 1.34. */
const RUNNING_OVER_WALKING = 1.6;
const RUNNING_CLIPS = ["run", "jog"];
const JOGGING_OVER_WALKING = 1.9;

function headingOf(agent: PlacedAgent, { face, place }: Crowd, paths: Surroundings["paths"], seed: number): number {
  if (agent.heading !== undefined) return agent.heading;
  if (face !== undefined) return typeof face === "number" ? face * DEGREE : headingTo(agent, spotOf(face));
  if (place.path) return locateOnPath(paths[place.path], agent.x, agent.z).heading;
  return place.points ? 0 : 2 * Math.PI * randomAt(below(seed, "facing"), agent.id);
}

function wayOf(agent: PlacedAgent, { heading, follow, seek }: Move, paths: Surroundings["paths"]): Partial<Route> {
  if (follow) {
    const { along, lane, heading: onwards } = locateOnPath(paths[follow], agent.x, agent.z);
    return { heading: onwards, follow: { path: follow, along, lane } };
  }
  if (!seek) return heading === undefined ? {} : { heading: heading * DEGREE };
  const goal = spotOf(seek);
  const distance = Math.hypot(goal.x - agent.x, goal.z - agent.z);
  return distance > 0 ? { heading: headingTo(agent, goal), distance } : { distance };
}

function speedsOf(
  script: Script,
  { speed }: Move,
  clip: string,
  pace: { walk: number; run: number },
  ofClip: () => number,
): Keys {
  const metres = (given: number | "walk" | "run"): number => (typeof given === "number" ? given : pace[given]);
  if (Array.isArray(speed)) return speed.map((key) => [secondsAt(script, key.frame), metres(key.speed)]);
  if (speed === undefined)
    return [[0, clip === "jog" ? pace.walk * JOGGING_OVER_WALKING : pace[clip === "run" ? "run" : "walk"]]];
  return [[0, speed === "clip" ? ofClip() : metres(speed)]];
}

function directAgent(
  script: Script,
  agent: PlacedAgent,
  { paths, clipSpeed }: Surroundings,
): { id: string; character: string | null; program: Program; route: Route } {
  const { id, x, y, z } = agent;
  const own = script.crowds[agent.crowd];
  const crowd = { ...own, cast: agent.cast ?? own.cast, play: agent.play ?? own.play };
  const address = below(below(script.seed, "direct"), id);
  const character = crowd.cast === undefined ? null : chooseAt(address, "cast", weightsOf(crowd.cast));
  const standing: Route = {
    start: { x, y, z },
    heading: headingOf(agent, crowd, paths, script.seed),
  };
  const { move, vary, filters } = crowd;
  const cues = cuesOf(crowd, move ? "walk" : agent.seat ? "sit" : "idle", script, address);
  if (!move)
    return { id, character, route: standing, program: { cues, seat: agent.seat, vary, filters, overrides: [] } };

  const physique = script.physiques[character ?? EVERYONE];
  const seed = personAddress(physique, script.seed, id);
  const pace = paceOf(seed, drawStature(seed, physique));
  const opening = cues.findLast((cue) => cue.start === undefined && !isLayer(cue)) as Cue;
  const speeds = speedsOf(script, move, opening.clip, pace, () => clipSpeed(opening, id, character));
  const [slowest, fastest] = [Math.min, Math.max].map((pick) => pick(...speeds.map(([, speed]) => speed)));
  const threshold = RUNNING_OVER_WALKING * pace.walk;
  const runs = RUNNING_CLIPS.includes(opening.clip) || slowest > threshold;
  if (runs && crowd.play === undefined) cues[0] = { clip: "run" };
  const comfortable = typeof move.speed !== "number" && !Array.isArray(move.speed);
  return {
    id,
    character,
    route: {
      ...standing,
      ...wayOf(agent, move, paths),
      speeds,
      comfortable,
      paced: move.speed === undefined && move.follow !== undefined && paths[move.follow].speeds !== undefined,
      runsAbove: runs ? Math.min(threshold, 0.7 * fastest) : threshold,
    },
    program: { cues, pace: runs ? "run" : "walk", vary, filters, overrides: [] },
  };
}

/** Decides who each agent is, where it goes and what it plays. */
export function direct(script: Script, placed: readonly PlacedAgent[], surroundings: Surroundings): DirectedAgent[] {
  return placed.map((each) => {
    const { route, ...agent } = directAgent(script, each, surroundings);
    return {
      ...agent,
      start: { ...route.start, heading: route.heading },
      trace: (first, last) =>
        traceRoute(route, surroundings.paths, each.seat ? OWN_FLOOR : surroundings.ground, first, last),
    };
  });
}
