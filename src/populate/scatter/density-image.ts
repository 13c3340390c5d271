import { InputError, messageOf } from "../../core/errors.ts";
import { clamp, lerp } from "../../core/math/scalar.ts";
import { type Asset, readAsset } from "../../core/storage/assets.ts";
import { sharp } from "../../core/system/sharp.ts";
import { inBox } from "../../scene/regions.ts";
import type { Box } from "../../scene/sites.ts";

const MOST_PIXELS_ACROSS = 4096;

/**
 * The brightness, from 0 to 1, of a top view that covers the box, with +X to the right and +Z down. Grey counts as it
 * is stored, so that 50% grey is half the density, and what is transparent counts as black.
 */
export async function loadDensityImage(asset: Asset, box: Box): Promise<(x: number, z: number) => number> {
  const bytes = await readAsset(asset);
  const decode = async () =>
    sharp(bytes, { ignoreIcc: true })
      .autoOrient()
      .flatten()
      .resize(MOST_PIXELS_ACROSS, MOST_PIXELS_ACROSS, { fit: "inside", withoutEnlargement: true })
      .toColourspace("b-w")
      .raw()
      .toBuffer({ resolveWithObject: true });
  const { data, info } = await decode().catch((error) => {
    throw new InputError(
      { file: asset.name },
      `It cannot be read as a picture: ${messageOf(error).split("\n")[0].replace(/\.$/, "")}.`,
      "Save it as PNG, JPEG or TIFF.",
    );
  });
  const { width, height, channels } = info;
  const pixel = (column: number, row: number): number =>
    data[(clamp(row, 0, height - 1) * width + clamp(column, 0, width - 1)) * channels] / 255;
  return (x, z) => {
    if (!inBox(box, x, z)) return 0;
    const u = ((x - box.minX) / (box.maxX - box.minX || 1)) * width - 0.5;
    const v = ((z - box.minZ) / (box.maxZ - box.minZ || 1)) * height - 0.5;
    const [column, row] = [Math.floor(u), Math.floor(v)];
    const across = (line: number): number => lerp(pixel(column, line), pixel(column + 1, line), u - column);
    return lerp(across(row), across(row + 1), v - row);
  };
}
