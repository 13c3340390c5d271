import sharp from "sharp";
import type { Asset } from "../../src/core/storage/assets.ts";
import type { KeyPath } from "../../src/shot/explain.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import type { CharacterSpec } from "../../src/shot/schema/characters.ts";
import { assetNamed } from "../job/inputs.ts";

/** Reads a character's pictures into `images`, and gives the character with their hashes in place of their names. */
export async function withPictures(
  loaded: LoadedShot,
  given: CharacterSpec,
  path: KeyPath,
  images: Record<string, Asset>,
): Promise<CharacterSpec> {
  const read = async (name: string, ...keys: string[]): Promise<string> => {
    const asset = await assetNamed(loaded, name, [...path, ...keys]);
    try {
      if (!images[asset.hash]) await sharp(asset.content).resize(8, 8).raw().toBuffer();
    } catch {
      throw loaded.errorAt([...path, ...keys], `${name} is not a whole picture.`, "Save it as PNG, JPEG or WebP.");
    }
    images[asset.hash] = asset;
    return asset.hash;
  };
  const spec = structuredClone(given);
  if (spec.team?.badge) spec.team.badge = await read(spec.team.badge, "team", "badge");
  for (const [zone, places] of Object.entries(spec.decals ?? {}))
    for (const [place, decal] of Object.entries(places))
      if (decal.image) decal.image = await read(decal.image, "decals", zone, place, "image");
  return spec;
}
