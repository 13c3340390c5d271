import type { CharacterSpec } from "../../shot/schema/characters.ts";
import type { Features } from "../features.ts";
import type { Table, Weights } from "../tables/tables.ts";
import type { Squad } from "./dyes/squad.ts";
import type { CastPhysique } from "./physique.ts";

/** A character with its names and files looked up. It is plain data. */
export interface CharacterTemplate {
  readonly physique: CastPhysique;
  /** The hash of its tables. */
  readonly tables: string;
  readonly population: string;
  readonly tier: number;
  /** Values that are not drawn, by their keys in `Features`. `none` leaves the key out. */
  readonly stated: Features;
  /** Those of them that the shot states, and a published character does not. Tiers leave them alone. */
  readonly settled: readonly string[];
  /** Tables that stand in place of the population's, the group's and the wardrobe's. */
  readonly choices: Readonly<Record<string, Table>>;
  readonly squad: Squad;
  /** The colours of a vehicle, where its character states them. */
  readonly paints?: Weights;
  readonly retarget?: CharacterSpec["retarget"];
}

/** For each part that is not the kit's own, the features that it stands for. */
export type PartFeatures = Readonly<Record<string, Features>>;
