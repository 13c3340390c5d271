import { type Cast, roleOf } from "../character/cast.ts";
import type { Features } from "../character/features.ts";
import { drawFeatures } from "../character/traits/draw.ts";
import { personAddress } from "../character/traits/stature.ts";
import type { CharacterSpec } from "../shot/schema/characters.ts";

/** What an archive's references to people are looked up in. It is plain data. */
export interface Casting extends Cast {
  readonly characters: Readonly<Record<string, CharacterSpec>>;
}

/** Who plays an agent, as the kit reads it. */
export function featuresOf(casting: Casting, shotSeed: number, agentId: string, character: string | null): Features {
  const role = roleOf(casting, character);
  const seed = personAddress(role.physique, shotSeed, agentId);
  return drawFeatures(casting.tables[role.tables], role, seed, casting.wares);
}
