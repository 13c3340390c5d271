import type { Casting } from "../../src/archive/casting.ts";
import { EVERYONE } from "../../src/character/cast.ts";
import { defaultTables } from "../../src/character/tables/load.ts";
import { makeRole } from "../../src/character/traits/make-role.ts";
import { hashBytes } from "../../src/core/storage/hash.ts";
import type { LoadedShot } from "../../src/shot/load.ts";

/** The part of a job that says who its people are, checked. */
export async function castingOf({ shot }: LoadedShot): Promise<Casting> {
  const tables = await defaultTables();
  const hash = hashBytes(JSON.stringify(tables));
  const roles = Object.entries({ ...shot.characters, [EVERYONE]: {} }).map(([name, spec]) => [
    name,
    makeRole({ ...shot.everyone, ...spec }, tables, hash),
  ]);
  return {
    characters: shot.characters,
    roles: Object.fromEntries(roles),
    tables: { [hash]: tables },
    images: {},
    wares: {},
  };
}
