import { memo, once } from "../../core/memo.ts";
import { cached } from "../../core/storage/cache.ts";
import { unpack } from "../../core/storage/pack.ts";
import type { BodyTables, MorphTable, Part } from "../person/kit-types.ts";
import type { KitTexture } from "../person/mesh-types.ts";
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
    texture: async (texture: string): Promise<KitTexture> => ({
      size: 512,
      colour: await bakeTexture(texture),
      surface: new Uint8Array(256 * 256 * 4).map(
        (_, i) => [128, texture.startsWith("outfit") ? 235 : texture.startsWith("eyes") ? 25 : 140, 0, 128][i % 4],
      ),
    }),
  };
  return cached("kit", path, () => bakers[kind](name));
}

export const loadBodyTables = once(async () => unpack<BodyTables>(await packedKitPiece("tables")));
export const loadMorphTable = once(async () => unpack<MorphTable>(await packedKitPiece("morphs")));
export const loadPart = memo(async (name: string) => unpack<Part>(await packedKitPiece(`part/${name}`)));
export const loadTexture = async (name: string): Promise<KitTexture> => unpack(await packedKitPiece(`texture/${name}`));
