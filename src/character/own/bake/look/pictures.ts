import { toLinear } from "../../../../core/colour.ts";
import { InputError, messageOf } from "../../../../core/errors.ts";
import { upTo, wrap } from "../../../../core/math/scalar.ts";
import { sharp } from "../../../../core/system/sharp.ts";
import type { Picture, SourceMaterial } from "../../../../formats/models/model.ts";

/** RGBA bytes, top row first. */
export interface Pixels {
  readonly bytes: Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** A picture this many times too small is a palette, whose cells must not run together. */
const PALETTE_ENLARGEMENT = 8;
const LINEAR = upTo(256).map((byte) => toLinear(byte / 255));

/** `opaque` drops the alpha first, which would otherwise weigh the colours as they are resized. */
export async function decode(
  picture: Picture,
  width: number,
  height: number,
  opaque: boolean,
  file: string,
): Promise<Pixels> {
  try {
    const { width: own, hasAlpha } = await sharp(picture).metadata();
    const kernel = own * PALETTE_ENLARGEMENT <= width ? "nearest" : "mitchell";
    const flat =
      opaque &&
      hasAlpha &&
      (await sharp(picture).toColourspace("srgb").removeAlpha().raw().toBuffer({ resolveWithObject: true }));
    const image = flat ? sharp(flat.data, { raw: flat.info }) : sharp(picture);
    const bytes = await image
      .resize(width, height, { fit: "fill", kernel })
      .toColourspace("srgb")
      .ensureAlpha()
      .raw()
      .toBuffer();
    return { bytes, width, height };
  } catch (error) {
    throw new InputError(
      { file },
      `One of its textures cannot be read: ${messageOf(error).split("\n")[0].replace(/\.$/, "")}.`,
      "Save its textures as PNG, JPEG or WebP, and export it again.",
    );
  }
}

/** Where the pixel at that UV starts. The picture repeats. */
export function pixelAt({ width, height }: Pixels, u: number, v: number): number {
  return 4 * (wrap(Math.floor(v * height), height) * width + wrap(Math.floor(u * width), width));
}

/** Writes a material's linear colour and its opacity at a UV. */
export function albedoAt(
  out: Float64Array,
  { colour }: SourceMaterial,
  map: Pixels | undefined,
  u: number,
  v: number,
): void {
  const at = map ? pixelAt(map, u, v) : 0;
  for (let k = 0; k < 3; k++) out[k] = colour[k] * (map ? LINEAR[map.bytes[at + k]] : 1);
  out[3] = colour[3] * (map ? map.bytes[at + 3] / 255 : 1);
}
