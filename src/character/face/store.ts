// What all faces share, baked once on a machine: `face/table`, and `face/wrinkles/KEY`.
import type { Asset } from "../../core/storage/assets.ts";
import { cached } from "../../core/storage/cache.ts";
import { unpack } from "../../core/storage/pack.ts";
import { ownMap, ownMask } from "./bake/own-pictures.ts";
import { bakeFaceTable } from "./bake/table.ts";
import { generatedMap, generatedMask, midline, withCreases } from "./bake/wrinkle-map.ts";
import { type FaceTable, MASK_NAMES, type MaskName, type Wrinkles } from "./face-types.ts";

type Images = Readonly<Record<string, Asset>>;

const OURS = "kit";

/** Names a map and its masks: by their hashes where they are a user's own. */
export const wrinklesKey = (map?: Asset, masks: Partial<Record<MaskName, Asset>> = {}): string =>
  [map, ...MASK_NAMES.map((name) => masks[name])].map((asset) => asset?.hash ?? OURS).join("-");

async function bakeWrinkles(key: string, images: Images): Promise<Wrinkles> {
  const [map, ...own] = key.split("-").map((hash) => (hash === OURS ? undefined : images[hash]));
  const masks = {} as Record<MaskName, Uint8Array>;
  for (const [i, name] of MASK_NAMES.entries())
    masks[name] = own[i] ? await ownMask(own[i], midline()) : generatedMask(name);
  return { map: withCreases(map ? await ownMap(map) : generatedMap()), masks, midline: midline() };
}

/** `name` is what follows `face/`. `images` must hold the pictures that it names. */
export function packedFacePiece(name: string, images: Images): Promise<Uint8Array> {
  return cached("face", name, () => (name === "table" ? bakeFaceTable() : bakeWrinkles(name.split("/")[1], images)));
}

export const loadFaceTable = async (): Promise<FaceTable> => unpack(await packedFacePiece("table", {}));

/** Throws if one of a user's pictures will not do. */
export const loadWrinkles = async (key: string, images: Images): Promise<Wrinkles> =>
  unpack(await packedFacePiece(`wrinkles/${key}`, images));
