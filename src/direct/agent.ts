import type { Presence, Trajectory } from "../animate/curves.ts";
import type { Program } from "../animate/timeline/program.ts";
import type { VehicleSize } from "../character/casting/physique.ts";
import type { GroundPoint } from "../scene/places.ts";
import type { Deed } from "./behaviour/deeds.ts";

/** The first and last sample of a stretch of time, counted from the origin. */
export type SampleRange = readonly [first: number, last: number];

/** Who an agent is, what it plays and where it goes. */
export interface DirectedAgent {
  readonly id: string;
  readonly character: string | null;
  readonly program: Program;
  /** Where it stands at the origin, or first appears, and its heading in radians. No simulation changes this. */
  readonly start: GroundPoint & { readonly heading: number };
  /** When it appears and leaves. An agent that is always there has none. */
  readonly present?: Presence;
  /** Whether the pass that mends collisions must leave it alone. */
  readonly locked?: boolean;
  /** Only a vehicle has this. Nothing is performed along its path, and it is never mended. */
  readonly vehicle?: VehicleSize;
  /** Whether its trajectory comes from the simulation. Any other can be computed again from the shot alone. */
  readonly simulated?: boolean;
  /** What the simulation had it do besides moving, in the order that they began. */
  readonly deeds?: readonly Deed[];
  /** Gives its track over any samples, in new arrays. A sample has the same value whatever range it is asked for in. */
  trajectory(first: number, last: number): Trajectory;
}

/** An agent without what it plays or who it is. */
export type MovingAgent = Pick<DirectedAgent, "id" | "start" | "present" | "trajectory">;
