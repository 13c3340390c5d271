import type { Asset } from "../core/storage/assets.ts";
import type { OwnCasting } from "./own/casting.ts";
import type { Tables } from "./tables/tables.ts";
import type { Role, Wares } from "./traits/role.ts";
import type { Physique } from "./traits/stature.ts";

/** The name of the role of those who are cast as nobody. No character can have it. */
export const EVERYONE = "*";

/** What references to people are looked up in. It is plain data. */
export interface Cast {
  readonly roles: Readonly<Record<string, Role>>;
  /** Each by its hash. */
  readonly tables: Readonly<Record<string, Tables>>;
  readonly images: Readonly<Record<string, Asset>>;
  readonly own: OwnCasting["own"];
  readonly wares: Wares;
}

export const roleOf = ({ roles }: Pick<Cast, "roles">, character: string | null): Role => roles[character ?? EVERYONE];

export type Physiques = Readonly<Record<string, Physique>>;

/** All of a cast that can move anyone, and so all of it that belongs in an archive's key. No clothes are in it. */
export function physiquesOf({ roles }: Pick<Cast, "roles">): Physiques {
  return Object.fromEntries(Object.entries(roles).map(([name, { physique }]) => [name, physique]));
}
