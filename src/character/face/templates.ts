import { sharp } from "../../core/system/sharp.ts";
import { loadTexture } from "../store.ts";
import { generatedMap, generatedMask } from "./bake/wrinkle-map.ts";
import { MASK_NAMES, MASK_SIZE, WRINKLE_SIZE } from "./face-types.ts";

const picture = (pixels: Uint8Array, size: number, channels: 1 | 3 | 4) =>
  sharp(pixels, { raw: { width: size, height: size, channels } });

/** PNG files' bytes by name: our own map and masks as a user's are read, and a face in the same layout to paint over. */
export async function wrinklePictures(): Promise<Record<string, Buffer>> {
  const { colour, size } = await loadTexture("head/middleage_caucasian_female");
  const pictures = {
    map: picture(generatedMap(), WRINKLE_SIZE, 3),
    ...Object.fromEntries(MASK_NAMES.map((name) => [name, picture(generatedMask(name), MASK_SIZE, 1)])),
    guide: picture(
      colour.filter((_, at) => at % 4 < 3),
      size,
      3,
    ).resize(WRINKLE_SIZE),
  };
  return Object.fromEntries(
    await Promise.all(Object.entries(pictures).map(async ([name, each]) => [name, await each.png().toBuffer()])),
  );
}
