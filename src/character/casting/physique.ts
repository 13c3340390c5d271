import type { Physique } from "./stature.ts";

/** The box that holds a vehicle, in metres. The middle of its footprint is at the agent's place. */
export interface VehicleSize {
  readonly length: number;
  readonly width: number;
  readonly height: number;
  /** The metres a second at which it cruises, where its character states them. */
  readonly speed?: number;
}

/** All of a character that steering reads. */
export interface CastPhysique extends Physique {
  /** Only a vehicle has this. */
  readonly vehicle?: VehicleSize;
}
