// A person cut into components that can be stored, shared and swapped one at a time.

import type { Address } from "../../core/random.ts";
import type { CharacterSpec } from "../../shot/schema/characters.ts";
import type { Cast } from "../cast.ts";
import type { Physique } from "../casting/stature.ts";
import { ZONES } from "../catalogue.ts";
import type { Features } from "../features.ts";
import { OWN, ownHashOf } from "../features.ts";
import { dyesOf, entryOf, type PartRules } from "../tables/tables.ts";

export const COMPONENTS: readonly string[] = ["body", "head", ...ZONES];

/** The files that features refer to by hash. */
export type Belongings = Pick<Cast, "images" | "own">;

export interface Component extends Partial<Belongings> {
  readonly features: Features;
  /** Of a part that is not the kit's own. */
  readonly rules?: PartRules;
  /** It is a user's own part alone, and takes each wearer's colours. */
  readonly undyed?: boolean;
  /** The body's: the seed of its pace, and of whatever a shot has redrawn. */
  readonly address?: Address;
  readonly retarget?: CharacterSpec["retarget"];
  /** A user's own model that had no seed goes on differing from agent to agent. */
  readonly varied?: Omit<Physique, "sexes" | "ages" | "growth">;
}
export type Components = Readonly<Record<string, Component>>;

export function componentOf(key: string): string {
  if (key.startsWith("decal.")) return key.split(".")[1];
  if (key === "head" || key === "eyes" || key === "marks" || key.startsWith("face.")) return "head";
  if (key === "innerColor") return "top";
  return ZONES.find((zone) => key === zone || dyesOf(zone).includes(key)) ?? "body";
}

/** Begins the `type` of a vehicle that comes from a file. */
const VEHICLE_FILE = /^vehicle:(?=[0-9a-f]{8})/;

function belongingsOf(features: Features, all: Belongings): Partial<Belongings> {
  const pick = <T>(from: Readonly<Record<string, T>>, hashes: string[]): Record<string, T> | undefined =>
    hashes.length > 0 ? Object.fromEntries(hashes.map((hash) => [hash, from[hash]])) : undefined;
  const entries = Object.entries(features);
  return {
    images: pick(
      all.images,
      entries.flatMap(([key, value]) => (key.startsWith("decal.") ? (JSON.parse(value).image ?? []) : [])),
    ),
    own: pick(
      all.own,
      entries.flatMap(([key, value]) => ownHashOf(key === "type" ? value.replace(VEHICLE_FILE, OWN) : value) ?? []),
    ),
  };
}

/** `rules` are those of users' own parts, by their values in the features. */
export function componentsOf(
  features: Features,
  belongings: Belongings,
  rules: Readonly<Record<string, PartRules>>,
  body: Pick<Component, "address" | "retarget"> = {},
): Components {
  const entries = COMPONENTS.flatMap((name): [string, Component][] => {
    const own = Object.fromEntries(Object.entries(features).filter(([key]) => componentOf(key) === name));
    if (Object.keys(own).length === 0) return [];
    const part = entryOf(rules, own[name] ?? "");
    return [[name, { features: own, ...belongingsOf(own, belongings), rules: part, ...(name === "body" && body) }]];
  });
  return Object.fromEntries(entries);
}

export const featuresIn = (components: Components): Features =>
  Object.assign({}, ...Object.values(components).map(({ features }) => features));

/** The zone that wears an entry, if the entry is one garment. */
export function garmentZoneOf(components: Components): string | undefined {
  const [zone, ...others] = Object.keys(components);
  return others.length === 0 && zone !== "body" ? zone : undefined;
}
