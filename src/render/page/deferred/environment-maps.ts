import { DataTexture, HalfFloatType, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping, RGBAFormat } from "three";
import type { Environment, HalfPicture } from "../../../scene/look/environment.ts";
import { fetchPacked } from "../assets.ts";
import type { Uniforms } from "../shaders/uniform-block.ts";
import { ENVIRONMENT_MAP_UNIFORMS } from "./shaders/ambient.ts";

function textureOf({ halves, width, height }: HalfPicture, generateMipmaps: boolean): DataTexture {
  return Object.assign(new DataTexture(halves, width, height, RGBAFormat, HalfFloatType), {
    wrapS: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: generateMipmaps ? LinearMipmapLinearFilter : LinearFilter,
    generateMipmaps,
    needsUpdate: true,
  });
}

/** Holds the textures of the last environment that was asked for. */
export class EnvironmentMaps {
  private key: string | undefined;
  private textures: Record<"backdrop" | "reflected", DataTexture> | undefined;

  get uniforms(): Uniforms[] {
    return this.textures ? [ENVIRONMENT_MAP_UNIFORMS.of(this.textures)] : [];
  }

  async load(key: string | undefined): Promise<void> {
    if (key === undefined || key === this.key) return;
    const { backdrop, reflected } = await fetchPacked<Environment>(`environment/${key}`);
    for (const texture of Object.values(this.textures ?? {})) texture.dispose();
    this.textures = { backdrop: textureOf(backdrop, false), reflected: textureOf(reflected, true) };
    this.key = key;
  }
}
