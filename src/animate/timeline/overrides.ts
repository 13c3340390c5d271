import { smoothAt } from "../../core/math/keys.ts";
import { findJoint, type Rig } from "../../rig/rig.ts";
import { rotationOf } from "../retargeting.ts";
import { OVERRIDE, overridesEnd, STATE } from "../state.ts";
import type { TimedOverride } from "./program.ts";

/** Adds an animator's keyed joints to a state, before any reach. Keys are eased, and held before the first and after the last. */
export function addOverrides(
  state: Float32Array,
  at: number,
  rig: Rig,
  overrides: readonly TimedOverride[],
  seconds: number,
  level: number,
): void {
  for (const override of overrides) {
    if ((override.level ?? level) !== level) continue;
    const keyed = (pick: (key: TimedOverride["keys"][number]) => number): number =>
      smoothAt(
        override.keys.map((key) => [key.seconds, pick(key)]),
        seconds,
      );
    const weight = (override.weight ?? 1) * keyed((key) => key.weight);
    if (weight === 0) continue;
    const end = overridesEnd(state, at);
    state[end + OVERRIDE.joint] = findJoint(rig, override.joint);
    state[end + OVERRIDE.weight] = weight;
    state[end + OVERRIDE.add] = Number(override.add ?? false);
    rotationOf([0, 1, 2].map((axis) => keyed((key) => key.rotate[axis]))).toArray(state, end + OVERRIDE.rotation);
    state[at + STATE.overrideCount]++;
  }
}
