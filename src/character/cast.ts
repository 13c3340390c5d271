import type { Asset } from "../core/storage/assets.ts";
import type { CastPhysique } from "./casting/physique.ts";
import type { CharacterTemplate, PartFeatures } from "./casting/template.ts";
import type { ImportedAssets } from "./imported/casting.ts";
import type { Tables } from "./tables/tables.ts";

/** The name of the template of those who are cast as nobody. No character can have it. */
export const EVERYONE = "*";

/** What references to people are looked up in. It is plain data. */
export interface Cast {
  readonly templates: Readonly<Record<string, CharacterTemplate>>;
  /** Each by its hash. */
  readonly tables: Readonly<Record<string, Tables>>;
  readonly images: Readonly<Record<string, Asset>>;
  readonly own: ImportedAssets["own"];
  readonly partFeatures: PartFeatures;
}

export const templateOf = ({ templates }: Pick<Cast, "templates">, character: string | null): CharacterTemplate =>
  templates[character ?? EVERYONE];

export type Physiques = Readonly<Record<string, CastPhysique>>;

/** All of a cast that can move anyone, and so all of it that belongs in an archive's key. No clothes are in it. */
export function physiquesOf({ templates }: Pick<Cast, "templates">): Physiques {
  return Object.fromEntries(Object.entries(templates).map(([name, { physique }]) => [name, physique]));
}
