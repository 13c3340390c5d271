import { memo, once } from "../../core/memo.ts";
import { cached } from "../../core/storage/cache.ts";
import { unpack } from "../../core/storage/pack.ts";
import type { BodyTables, MorphTable, Part } from "../person/kit-types.ts";
import { bakeBodyTables } from "./body-tables.ts";
import { bakeMorphTable } from "./morph-table.ts";
import { bakePart } from "./parts.ts";
import { bakeTexture } from "./textures.ts";

/** A piece of the kit, packed: `tables`, `morphs`, `part/NAME` or `texture/NAME`. Each is baked once on a machine. */
export function packedKitPiece(path: string): Promise<Uint8Array> {
  const [kind, name] = [path.split("/")[0], path.slice(path.indexOf("/") + 1)];
  const bakers: Record<string, (name: string) => unknown> = {
    tables: bakeBodyTables,
    morphs: bakeMorphTable,
    part: bakePart,
    texture: bakeTexture,
  };
  return cached("kit", path, () => bakers[kind](name));
}

export const loadBodyTables = once(async () => unpack<BodyTables>(await packedKitPiece("tables")));
export const loadMorphTable = once(async () => unpack<MorphTable>(await packedKitPiece("morphs")));
export const loadPart = memo(async (name: string) => unpack<Part>(await packedKitPiece(`part/${name}`)));
export const loadTexture = async (name: string): Promise<Uint8Array> => unpack(await packedKitPiece(`texture/${name}`));
