import { InputError } from "../../core/errors.ts";
import type { JointName } from "../../rig/humanoid.ts";

/** What a filter knows of the moment that it is asked about. */
export interface FilterContext {
  readonly agent: string;
  /** From the shot's origin. */
  readonly seconds: number;
  /** The filter's `options` in the shot. */
  readonly options: Readonly<Record<string, unknown>>;
  /** Between 0 and 1, and always the same for this agent and purpose. */
  random(purpose: string): number;
}

/** Each joint's rotation from its parent, as a quaternion x, y, z, w. With none, the body is in a T-pose facing +Z. */
export type JointRotations = Record<JointName, [number, number, number, number]>;

/** Changes the rotations in place. It must depend on its arguments alone: frames are drawn in any order. */
export type PoseFilter = (rotations: JointRotations, context: FilterContext) => void;

// The command line and the API are separate bundles, and a plug-in imports the API.
const registry = globalThis as { crowdfarmFilters?: Map<string, PoseFilter> };
registry.crowdfarmFilters ??= new Map();
export const REGISTERED_FILTERS: Map<string, PoseFilter> = registry.crowdfarmFilters;

/** Makes a filter available to shots as `use: NAME`. Its results reach the tile keys, so editing it is a retake. */
export function registerFilter(name: string, filter: PoseFilter): void {
  if (typeof name !== "string" || typeof filter !== "function")
    throw new InputError(
      undefined,
      "registerFilter takes a name and a function.",
      "Call it as registerFilter(name, (rotations, context) => {}).",
    );
  REGISTERED_FILTERS.set(name, filter);
}
