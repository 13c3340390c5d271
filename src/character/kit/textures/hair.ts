import { luminance } from "../../../core/colour.ts";
import { clamp, smoothstep } from "../../../core/math/scalar.ts";
import { BEARDS, FACE_METRES, scalpShare } from "../../person/face-marks.ts";
import { TEXTURE_SIZE } from "../../person/kit-types.ts";
import type { KitTexture } from "../../person/mesh-types.ts";
import { pictureOf } from "../parts/fitted.ts";
import { SCALP_METRES } from "../parts/head.ts";
import { bleed, grain, meanColour, TEXELS, textureOf } from "./texels.ts";

const SURFACE = [1, 0.5, 0, 0];

/** Strands in grey, with a mean of 1, and their coverage. Brows and lashes keep only the coverage. */
export async function strandTexture(asset: string): Promise<KitTexture> {
  const photo = (await pictureOf(asset, "mapDiffuse")) as Float32Array;
  const [mean, contrast] = [
    luminance(meanColour(photo, (texel) => photo[texel * 4 + 3])) + 0.004,
    asset.startsWith("hair") ? 0.75 : 0,
  ];
  const texture = new Uint8ClampedArray(TEXELS * 4);
  for (let at = 0; at < texture.length; at += 4) {
    texture.fill(128 * ((luminance(photo.subarray(at, at + 3)) + 0.004) / mean) ** contrast, at, at + 3);
    // A soft edge would show as bands of a few samples each, so it is made to follow the strands.
    const alpha = photo[at + 3];
    texture[at + 3] =
      255 *
      (contrast > 0
        ? smoothstep(0.2, 0.8, alpha + 2.4 * alpha * (1 - alpha) * clamp(texture[at] / 128 - 0.9, -0.5, 0.5))
        : alpha);
  }
  bleed(texture, (texel) => photo[texel * 4 + 3] > 0.3);
  return textureOf(texture, () => SURFACE);
}

/** Short hairs, which thin out towards the edge of a beard or a scalp. */
export function fuzzTexture(name: string): KitTexture {
  const [shareAt, [wide, tall]] =
    name === "buzz" ? [scalpShare, SCALP_METRES] : [BEARDS[name as keyof typeof BEARDS], [FACE_METRES, FACE_METRES]];
  const texture = new Uint8ClampedArray(TEXELS * 4);
  for (let texel = 0; texel < TEXELS; texel++) {
    const [u, v] = [(texel % TEXTURE_SIZE) / TEXTURE_SIZE, texel / TEXELS];
    const strand = grain(1, u + 0.006 * grain(2, u, v, 40, 40), v, 300, name === "buzz" ? 300 : 100);
    const share = shareAt((u - 0.5) * wide, (0.5 - v) * tall);
    texture.fill(128 * (1 + 0.45 * grain(3, u, v, 260, 80)), texel * 4, texel * 4 + 3);
    texture[texel * 4 + 3] =
      255 *
      Math.min(1, 4 * share) *
      clamp(name === "buzz" ? 0.5 * strand + 1.3 * share - 0.6 : 1.1 * strand + 1.5 * share - 0.95, 0, 1);
  }
  return textureOf(texture, () => [1, 0.75, 0, 0]);
}
