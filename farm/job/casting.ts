import type { Casting } from "../../src/archive/casting.ts";
import { checkCharacters } from "../../src/character/cast.ts";
import type { LoadedShot } from "../../src/shot/load.ts";

/** The part of a job that says who its people are, checked. */
export async function castingOf(loaded: LoadedShot): Promise<Casting> {
  checkCharacters(loaded);
  return { characters: loaded.shot.characters };
}
