// How fast agents go.

import { EVERYONE } from "../character/cast.ts";
import { paceOf, personAddress, sampleStature } from "../character/casting/stature.ts";
import type { Keys } from "../core/math/keys.ts";
import { secondsAt } from "../core/time.ts";
import type { Move } from "../shot/schema/moves.ts";
import type { SimulationInput } from "./input.ts";
import type { SceneContext } from "./scene.ts";
import { cruisingPaceOf } from "./traffic/cruising.ts";

/** The metres a second at which one body walks and runs when left to itself. */
export interface Pace {
  readonly walk: number;
  readonly run: number;
}

/** Walking turns to running near 2.1 m/s in an adult who is comfortable at 1.34. */
export const RUNNING_OVER_WALKING = 1.6;
const JOGGING_OVER_WALKING = 1.9;

const BUILT_IN_RUNS = ["run", "run-loose", "run-laboured", "run-scared"];

export const isRunningClip = (clip: string | undefined): boolean =>
  clip === "jog" || BUILT_IN_RUNS.includes(clip ?? "");

export function naturalPaceOf({ seed, physiques }: SimulationInput, id: string, character: string | null): Pace {
  const physique = physiques[character ?? EVERYONE];
  const person = personAddress(physique, seed, id);
  if (physique.vehicle) return cruisingPaceOf(physique.vehicle, person);
  return paceOf(person, sampleStature(person, physique));
}

/** Keys of metres a second against seconds. Where no speed is given, the name of the clip decides it. */
export function speedKeysOf(
  scene: SceneContext,
  speed: Exclude<Move["speed"], "clip">,
  clip: string | undefined,
  pace: Pace,
): Keys {
  const metres = (given: number | "walk" | "run"): number => (typeof given === "number" ? given : pace[given]);
  if (Array.isArray(speed)) return speed.map((key) => [secondsAt(scene.clock, key.frame), metres(key.speed)]);
  if (speed !== undefined) return [[0, metres(speed)]];
  return [[0, clip === "jog" ? pace.walk * JOGGING_OVER_WALKING : pace[isRunningClip(clip) ? "run" : "walk"]]];
}
