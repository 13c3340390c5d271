import type { Document, Material } from "@gltf-transform/core";
import sharp from "sharp";
import { loadTexture } from "../character/kit/store.ts";
import { TEXTURE_SIZE } from "../character/person/kit-types.ts";
import type { Finish } from "../character/person/mesh-types.ts";
import type { Worn } from "../character/person/wardrobe.ts";
import { toSrgb } from "../core/colour.ts";

/** The kit's textures are factors up to 2, and glTF's stop at 1. They are divided by this, and vertex colours multiplied. */
export const headroomOf = (finish: Finish): number => (finish === "eye" ? 2 : finish === "hair" ? 1.8 : 1.25);

const ROUGHNESS: Record<Finish, number> = {
  skin: 0.55,
  cloth: 0.95,
  hard: 0.55,
  painted: 0.8,
  lettering: 0.6,
  eye: 0.15,
  hair: 0.6,
  wisps: 1,
};

function png(pixels: Uint8Array | Uint8ClampedArray): Promise<Buffer> {
  return sharp(pixels, { raw: { width: TEXTURE_SIZE, height: TEXTURE_SIZE, channels: 4 } })
    .png()
    .toBuffer();
}

/** A material that everyone who wears that texture shares. Their own colours are on their vertices. */
export async function materialFor(document: Document, { texture, finish }: Worn): Promise<Material> {
  const source = (await loadTexture(texture)).colour;
  const grey = finish === "cloth" || finish === "hard";
  const encoded = Uint8ClampedArray.from(
    { length: 256 },
    (_, byte) => 255 * toSrgb(Math.min(1, byte / 128 / headroomOf(finish))),
  );
  const colour = source.map((byte, i) => (i % 4 === 3 ? byte : encoded[grey ? source[i - (i % 4)] : byte]));
  const cutout = finish === "hair" || finish === "wisps";
  return document
    .createMaterial(texture)
    .setBaseColorTexture(
      document
        .createTexture(texture)
        .setMimeType("image/png")
        .setImage(await png(colour)),
    )
    .setMetallicFactor(0)
    .setRoughnessFactor(ROUGHNESS[finish])
    .setDoubleSided(cutout || finish === "cloth")
    .setAlphaMode(finish === "wisps" ? "BLEND" : cutout ? "MASK" : "OPAQUE");
}
