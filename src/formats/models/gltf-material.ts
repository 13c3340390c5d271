import type { Material, Texture, TextureInfo } from "@gltf-transform/core";
import type { PBRSpecularGlossiness, Transform } from "@gltf-transform/extensions";
import { PLAIN_MATERIAL, type SourceMaterial } from "./model.ts";

export interface GltfMaterial {
  readonly material: SourceMaterial;
  /** The attribute that holds its UVs, and what to do to each. */
  readonly uvSet: string;
  moveUv(uv: readonly number[]): readonly number[];
}

/** A blended surface is drawn wherever it is at least this opaque. */
const BLEND_CUTOFF = 0.4;

/** Maps that are laid out otherwise than the colour are left out, since a vertex has one UV. */
export function gltfMaterial(source: Material | null): GltfMaterial {
  if (!source) return { material: PLAIN_MATERIAL, uvSet: "TEXCOORD_0", moveUv: (uv) => uv };
  const glossy = source.getExtension<PBRSpecularGlossiness>("KHR_materials_pbrSpecularGlossiness");
  const colourMap = glossy?.getDiffuseTexture() ?? source.getBaseColorTexture();
  const layout = glossy?.getDiffuseTextureInfo() ?? source.getBaseColorTextureInfo() ?? source.getNormalTextureInfo();
  const alike = (texture: Texture | null, info: TextureInfo | null): Uint8Array | undefined =>
    info?.getTexCoord() === (layout?.getTexCoord() ?? 0) ? (texture?.getImage() ?? undefined) : undefined;
  const moved = layout?.getExtension<Transform>("KHR_texture_transform");
  const [[across, down], [width, height]] = [moved?.getOffset() ?? [0, 0], moved?.getScale() ?? [1, 1]];
  const [cosine, sine] = [Math.cos(moved?.getRotation() ?? 0), Math.sin(moved?.getRotation() ?? 0)];
  // An unlit material, as VRM's are, leaves glTF's default of polished metal in place.
  const unlit = source.getExtension("KHR_materials_unlit") !== null;
  const mode = source.getAlphaMode();
  return {
    material: {
      name: source.getName(),
      colour: glossy?.getDiffuseFactor() ?? source.getBaseColorFactor(),
      roughness: unlit ? 0.9 : glossy ? Math.max(0.5, 1 - glossy.getGlossinessFactor()) : source.getRoughnessFactor(),
      metal: unlit || glossy ? 0 : source.getMetallicFactor(),
      twoSided: source.getDoubleSided(),
      cutoff: mode === "MASK" ? source.getAlphaCutoff() : mode === "BLEND" ? BLEND_CUTOFF : undefined,
      colourMap: colourMap?.getImage() ?? undefined,
      normalMap: alike(source.getNormalTexture(), source.getNormalTextureInfo()),
      occlusionMap: alike(source.getOcclusionTexture(), source.getOcclusionTextureInfo()),
      roughnessMap: alike(source.getMetallicRoughnessTexture(), source.getMetallicRoughnessTextureInfo()),
    },
    uvSet: `TEXCOORD_${moved?.getTexCoord() ?? layout?.getTexCoord() ?? 0}`,
    moveUv: ([u, v]) => [
      across + cosine * width * u + sine * height * v,
      down - sine * width * u + cosine * height * v,
    ],
  };
}
