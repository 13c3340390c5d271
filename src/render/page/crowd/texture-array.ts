import { DataArrayTexture, LinearFilter, LinearMipmapNearestFilter } from "three";
import { TEXTURE_SIZE } from "../../../character/person/kit-types.ts";
import { fetchPacked } from "../assets.ts";

const LAYER_BYTES = TEXTURE_SIZE * TEXTURE_SIZE * 4;
const GROWTH = 16;

function arrayOf(bytes: Uint8Array): DataArrayTexture {
  const texture = new DataArrayTexture(bytes, TEXTURE_SIZE, TEXTURE_SIZE, bytes.length / LAYER_BYTES);
  Object.assign(texture, {
    generateMipmaps: true,
    magFilter: LinearFilter,
    minFilter: LinearMipmapNearestFilter,
    needsUpdate: true,
  });
  return texture;
}

/** All the kit's textures that have been seen close up, as layers of one texture, so that one call draws everyone. */
export class TextureArray {
  private bytes = new Uint8Array(LAYER_BYTES);
  private readonly layers = new Map<string, number>();
  texture: DataArrayTexture = arrayOf(this.bytes);

  async load(names: ReadonlySet<string>): Promise<void> {
    const missing = [...names].filter((name) => !this.layers.has(name));
    if (missing.length === 0) return;
    const pictures = await Promise.all(missing.map((name) => fetchPacked<Uint8Array>(`kit/texture/${name}`)));
    const needed = Math.ceil((this.layers.size + missing.length) / GROWTH) * GROWTH * LAYER_BYTES;
    const grows = needed > this.bytes.length;
    if (grows) {
      const old = this.bytes;
      this.bytes = new Uint8Array(needed);
      this.bytes.set(old);
      this.texture.dispose();
      this.texture = arrayOf(this.bytes);
    }
    missing.forEach((name, i) => {
      this.bytes.set(pictures[i], this.layers.size * LAYER_BYTES);
      this.layers.set(name, this.layers.size);
    });
    this.texture.needsUpdate = true;
  }

  layerOf(name: string): number {
    return this.layers.get(name) ?? 0;
  }
}
