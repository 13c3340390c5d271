// How fast agents go.

import { EVERYONE } from "../character/cast.ts";
import { paceOf, personAddress, sampleStature } from "../character/casting/stature.ts";
import { crowdOf } from "../core/id-patterns.ts";
import type { Keys } from "../core/math/keys.ts";
import { secondsAt } from "../core/time.ts";
import type { Move } from "../shot/schema/moves.ts";
import type { SimulationInput } from "./input.ts";
import { movesOf } from "./moves.ts";
import type { SceneContext } from "./scene.ts";
import { cruisingPaceOf } from "./traffic/cruising.ts";

/** The metres a second at which one person walks and runs. */
export interface Pace {
  /** The walk that suits the body. It decides when a walk turns into a run. */
  readonly walk: number;
  /** The walk that they take when left to themselves, as a stroller or a hurrier. */
  readonly free: number;
  readonly run: number;
}

/** Walking turns to running near 2.1 m/s in an adult who is comfortable at 1.34. */
export const RUNNING_OVER_WALKING = 1.6;
const JOGGING_OVER_WALKING = 1.9;

const BUILT_IN_RUNS = ["run", "run-loose", "run-laboured", "run-scared"];

export const isRunningClip = (clip: string | undefined): boolean =>
  clip === "jog" || BUILT_IN_RUNS.includes(clip ?? "");

/** Nobody strolls or hurries in a formation, and nobody strolls who has someone to keep up with. */
export function naturalPaceOf(
  { seed, physiques, crowds }: SimulationInput,
  id: string,
  character: string | null,
): Pace {
  const physique = physiques[character ?? EVERYONE];
  const person = personAddress(physique, seed, id);
  if (physique.vehicle) {
    const cruising = cruisingPaceOf(physique.vehicle, person);
    return { ...cruising, free: cruising.walk };
  }
  const pace = paceOf(person, sampleStature(person, physique));
  const crowd = crowds[crowdOf(id)];
  if (crowd.place.formation) return { ...pace, free: pace.walk };
  const follows = movesOf(crowd).some(([move]) => move?.follow?.includes("/"));
  return follows ? { ...pace, free: Math.max(pace.free, pace.walk) } : pace;
}

/** Keys of metres a second against seconds. Where no speed is given, the name of the clip decides it. */
export function speedKeysOf(
  scene: SceneContext,
  speed: Exclude<Move["speed"], "clip">,
  clip: string | undefined,
  pace: Pace,
): Keys {
  const walk = clip === "march" ? pace.walk : pace.free;
  const metres = (given: number | "walk" | "run"): number =>
    typeof given === "number" ? given : given === "run" ? pace.run : walk;
  if (Array.isArray(speed)) return speed.map((key) => [secondsAt(scene.clock, key.frame), metres(key.speed)]);
  if (speed !== undefined) return [[0, metres(speed)]];
  return [[0, clip === "jog" ? pace.walk * JOGGING_OVER_WALKING : metres(isRunningClip(clip) ? "run" : "walk")]];
}
