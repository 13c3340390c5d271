// The built-in kinds of vehicle, as a shot names them.
import type { Weights } from "../tables/tables.ts";
import type { DesignName } from "./designs.ts";

export interface VehicleKind {
  /** Each agent has one of these. The first is the tallest. */
  readonly designs: readonly DesignName[];
  readonly colours: Weights;
}

export const VEHICLE_KINDS: Readonly<Record<string, VehicleKind>> = {
  car: {
    designs: ["suv", "saloon", "hatchback", "estate"],
    colours: {
      "#e4e4e0": 20,
      "#17181b": 16,
      "#a9adb2": 15,
      "#575b61": 15,
      "#1f3a6b": 8,
      "#5381ad": 4,
      "#9c1c1c": 8,
      "#571620": 3,
      "#2a4a39": 4,
      "#b5a586": 4,
      "#c4621c": 2,
      "#d6b429": 1,
    },
  },
  van: { designs: ["van"], colours: { "#e4e4e0": 10, "#a9adb2": 3, "#1f3a6b": 2, "#9c1c1c": 1, "#d6b429": 1 } },
  bus: { designs: ["bus"], colours: { "#a81d1d": 3, "#1f5a9c": 2, "#2a7a4f": 2, "#d6b429": 1, "#e4e4e0": 1 } },
};

export const isBuiltInVehicle = (name: string): boolean => Object.hasOwn(VEHICLE_KINDS, name);

/** A vehicle is larger than a person, so its detail levels may stray this many times as far. */
export const VEHICLE_COARSENESS = 3;

/** The last byte of the colour of a vertex that takes its agent's paint. */
export const PAINTED = 1;
