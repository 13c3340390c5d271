import type { CharacterSpec } from "../shot/schema/characters.ts";

/** What an archive's references to people are looked up in. It is plain data. */
export interface Casting {
  readonly characters: Readonly<Record<string, CharacterSpec>>;
}
