import type { Material, Texture, TextureInfo } from "@gltf-transform/core";
import type { EmissiveStrength, Transform, Transmission } from "@gltf-transform/extensions";
import { Matrix3 } from "three";
import { InputError, messageOf } from "../../core/errors.ts";
import { sharp } from "../../core/system/sharp.ts";
import type { SetMaterial, SetPicture, SetTexture } from "./types.ts";

const WIDEST_PICTURE = 2048;
const NEAREST = 9728;

const CLAY: SetMaterial = {
  colour: [0.35, 0.35, 0.35, 1],
  roughness: 1,
  metal: 0,
  glow: [0, 0, 0],
  relief: 1,
  creases: 1,
  unlit: false,
  alpha: "OPAQUE",
  cutoff: 0.5,
  textures: {},
};

function textureOf(texture: Texture | null, info: TextureInfo | null, used: Texture[]): SetTexture | undefined {
  if (!texture || !info) return undefined;
  if (!used.includes(texture)) used.push(texture);
  const moved = info.getExtension<Transform>("KHR_texture_transform");
  const [[u, v], [across, down], turn] = [
    moved?.getOffset() ?? [0, 0],
    moved?.getScale() ?? [1, 1],
    moved?.getRotation() ?? 0,
  ];
  const [sine, cosine] = [Math.sin(turn), Math.cos(turn)];
  return {
    picture: used.indexOf(texture),
    wrap: [info.getWrapS(), info.getWrapT()],
    blocky: info.getMagFilter() === NEAREST,
    secondUvs: (moved?.getTexCoord() ?? info.getTexCoord()) > 0,
    transform: new Matrix3(across * cosine, down * sine, u, -across * sine, down * cosine, v, 0, 0, 1).toArray(),
  };
}

/** Adds the material's textures to `used`, by whose order they are numbered. */
export function materialOf(material: Material | null, used: Texture[]): SetMaterial {
  if (!material) return CLAY;
  const strength = material.getExtension<EmissiveStrength>("KHR_materials_emissive_strength")?.getEmissiveStrength();
  // Glass is drawn as a thin veil, since nothing is refracted.
  const clear = material.getExtension<Transmission>("KHR_materials_transmission")?.getTransmissionFactor() ?? 0;
  const [red, green, blue, alpha] = material.getBaseColorFactor();
  return {
    colour: [red, green, blue, alpha * (1 - 0.85 * clear)],
    roughness: material.getRoughnessFactor(),
    metal: material.getMetallicFactor(),
    glow: material.getEmissiveFactor().map((value) => value * (strength ?? 1)),
    relief: material.getNormalScale(),
    creases: material.getOcclusionStrength(),
    unlit: material.getExtension("KHR_materials_unlit") !== null,
    alpha: clear > 0 ? "BLEND" : material.getAlphaMode(),
    cutoff: material.getAlphaCutoff(),
    textures: {
      base: textureOf(material.getBaseColorTexture(), material.getBaseColorTextureInfo(), used),
      finish: textureOf(material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo(), used),
      relief: textureOf(material.getNormalTexture(), material.getNormalTextureInfo(), used),
      glow: textureOf(material.getEmissiveTexture(), material.getEmissiveTextureInfo(), used),
      creases: textureOf(material.getOcclusionTexture(), material.getOcclusionTextureInfo(), used),
    },
  };
}

export async function pictureOf(texture: Texture, file: string): Promise<SetPicture> {
  try {
    const { data, info } = await sharp(texture.getImage() ?? new Uint8Array(), { ignoreIcc: true })
      .resize(WIDEST_PICTURE, WIDEST_PICTURE, { fit: "inside", withoutEnlargement: true })
      .toColourspace("srgb")
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, bytes: new Uint8Array(data) };
  } catch (error) {
    throw new InputError(
      { file },
      `The texture "${texture.getName() || texture.getMimeType()}" cannot be read: ${messageOf(error).split("\n")[0]}.`,
      "Export the set with PNG, JPEG or WebP textures.",
    );
  }
}
