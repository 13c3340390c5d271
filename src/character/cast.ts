import { type Address, below } from "../core/random.ts";
import { suggest } from "../core/suggest.ts";
import type { LoadedShot } from "../shot/load.ts";
import type { CharacterSpec } from "../shot/schema/characters.ts";
import { BALD, EYES, HAIR, OUTFITS, PATTERNS, SHOES } from "./traits/catalogue.ts";

/** The seed of the person who plays an agent. A character with a seed of its own is the same person everywhere. */
export function personSeed(shotSeed: number, agentId: string, character: CharacterSpec): Address {
  return character.seed === undefined ? below(below(shotSeed, "person"), agentId) : below(character.seed, "character");
}

const CHOICES = {
  outfit: Object.keys(OUTFITS),
  shoes: Object.keys(SHOES),
  hair: [...Object.keys(HAIR), BALD],
  eyes: Object.keys(EYES),
  pattern: [...PATTERNS] as string[],
};

/** Refuses parts that the kit lacks. */
export function checkCharacters({ shot, errorAt }: LoadedShot): void {
  for (const [name, character] of Object.entries(shot.characters))
    for (const [key, known] of Object.entries(CHOICES)) {
      const value = character[key as keyof typeof CHOICES];
      if (value !== undefined && !known.includes(value))
        throw errorAt(["characters", name, key], `"${value}" is not a choice of ${key}.`, suggest(value, known));
    }
}
