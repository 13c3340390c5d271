// From linear light to what a display shows, in TypeScript for movies and in GLSL for PNG frames.
// The curve has a slight toe, is straight through the middle, and has a shoulder that keeps hues and never clips.
import { power } from "../../core/math/power.ts";
import type { Look } from "../../shot/schema/look.ts";

export type ToneSettings = Pick<Look, "exposure" | "tone">;

/** Returns a function that changes one pixel in place, to linear values from 0 to 1. */
export function createToneMapper({ exposure, tone }: ToneSettings): (rgb: Float32Array, at: number) => void {
  const gain = power(2, exposure);
  return (rgb, at) => {
    for (let k = at; k < at + 3; k++) {
      const exposed = Math.max(0, rgb[k] * gain);
      rgb[k] = tone === "none" ? Math.min(1, exposed) : (1.04 * exposed * (exposed + 0.012)) / (exposed + 0.024);
    }
    if (tone === "none") return;
    const peak = Math.max(rgb[at], rgb[at + 1], rgb[at + 2], 1e-6);
    const over = Math.max(peak - 0.55, 0);
    const shown = Math.min(peak, 0.55) + (0.45 * over) / (over + 0.45);
    const desaturation = (peak - shown) / (peak - shown + 2.5);
    for (let k = at; k < at + 3; k++) rgb[k] = shown * ((rgb[k] / peak) * (1 - desaturation) + desaturation);
  };
}

/** Defines `displayed(light)`, which gives sRGB. It reads `exposure`, a factor, and `toned`, which is 0 or 1. */
export const TONE_MAP_GLSL: string = /* glsl */ `
vec3 displayed(vec3 light) {
  vec3 exposed = max(light * exposure, 0.0);
  vec3 toed = 1.04 * exposed * (exposed + 0.012) / (exposed + 0.024);
  float peak = max(max(toed.r, toed.g), max(toed.b, 1e-6));
  float over = max(peak - 0.55, 0.0);
  float shown = min(peak, 0.55) + 0.45 * over / (over + 0.45);
  vec3 mapped = mix(min(exposed, 1.0), shown * mix(toed / peak, vec3(1.0), (peak - shown) / (peak - shown + 2.5)), toned);
  return mix(1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, 12.92 * mapped, step(mapped, vec3(0.0031308)));
}
`;
