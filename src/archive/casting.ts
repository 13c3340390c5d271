import { type Cast, roleOf } from "../character/cast.ts";
import type { Features } from "../character/features.ts";
import { drawFeatures } from "../character/traits/draw.ts";
import { restate } from "../character/traits/make-role.ts";
import type { Role } from "../character/traits/role.ts";
import { personAddress } from "../character/traits/stature.ts";
import { memo, weakMemo } from "../core/memo.ts";
import { betterNeighbours } from "../scene/neighbours.ts";
import type { Dress } from "../shot/schema/characters.ts";
import type { Recast } from "../shot/schema/edits.ts";

/** What an archive's references to people are looked up in. It is plain data. */
export interface Casting extends Cast {
  /** About users' own models. */
  readonly warnings?: readonly string[];
}

const wardrobesOf = weakMemo((tables: Casting["tables"]) =>
  weakMemo((role: Role) => memo((wear: string) => restate(role, JSON.parse(wear), tables[role.tables]))),
);

const wearing = ({ tables }: Casting, role: Role, wear: Dress): Role => wardrobesOf(tables)(role)(JSON.stringify(wear));

/** Who plays an agent, as the kit reads it. */
export function featuresOf(
  casting: Casting,
  shotSeed: number,
  agentId: string,
  character: string | null,
  { scale, wear }: Recast = {},
): Features {
  const role = wear ? wearing(casting, roleOf(casting, character), wear) : roleOf(casting, character);
  const { physique } = role;
  const rivals = (): number[] => {
    const start = agentId.indexOf("/") + 1;
    const tokens = betterNeighbours(shotSeed, agentId.slice(start));
    return tokens.map((token) => personAddress(physique, shotSeed, agentId.slice(0, start) + token));
  };
  const seed = personAddress(physique, shotSeed, agentId);
  // A character with a seed of its own is the same person wherever it stands.
  const yields = physique.address === undefined;
  const features = drawFeatures(casting.tables[role.tables], role, seed, casting.wares, yields ? rivals : undefined);
  return scale === undefined ? features : { ...features, height: (Number(features.height) * scale).toFixed(3) };
}
