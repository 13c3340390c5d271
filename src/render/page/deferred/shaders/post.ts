// The full-screen passes that turn the sums and the G-buffer into what is read back.

import { TONE_MAP_GLSL } from "../../../../scene/look/tone.ts";
import { MOTION_FRAMES } from "../../../request.ts";
import { GROUND_UNIFORMS } from "../../shaders/background.ts";
import { type Shader, screenShader, variants } from "../../shaders/common.ts";
import { declareUniforms } from "../../shaders/uniform-block.ts";
import { LATER_UNIFORMS, READ_G_BUFFER } from "./g-buffer.ts";

export const DISPLAY_UNIFORMS = declareUniforms({ exposure: "float", toned: "float" });

/** Defines `displayed(light)`, which gives sRGB. */
export const DISPLAY: string = DISPLAY_UNIFORMS.glsl + TONE_MAP_GLSL;

export const SUM_UNIFORMS = declareUniforms({ accumulation: "sampler2D" });

export const DEFOCUS_UNIFORMS = declareUniforms({
  /** The circle of confusion at infinity, the focus distance, and the defocus filter's largest radius. */
  defocus: "vec3",
});

/** An expression that tone-maps a pixel's light to the display's values, with straight alpha if they have any. */
export const displayedColour = (light: string, withAlpha: boolean): string =>
  withAlpha
    ? `vec4(displayed(${light}.rgb / max(${light}.a, 1e-6)), ${light}.a)`
    : `vec4(displayed(${light}.rgb), 1.0)`;

export const displayShader: (withAlpha: boolean) => Shader = variants((withAlpha) =>
  screenShader(/* glsl */ `${DISPLAY}${SUM_UNIFORMS.glsl}
out vec4 colour;
void main() {
  vec4 light = texelFetch(accumulation, ivec2(gl_FragCoord.xy), 0);
  colour = ${displayedColour("light", withAlpha)};
}`),
);

export const DEFOCUS_FILTER_UNIFORMS = declareUniforms({
  shadeChannels: "sampler2D",
});

/**
 * Depth of field comes from a few points on the lens, which shows as steps. This blurs by the width of one step. No
 * pixel spreads further than its own step, so what is in focus is unchanged. Alpha is unchanged too, because it must
 * remain the sum of the mattes.
 */
export const DEFOCUS_FILTER: Shader = screenShader(/* glsl */ `
${SUM_UNIFORMS.glsl}
${DEFOCUS_FILTER_UNIFORMS.glsl}
${DEFOCUS_UNIFORMS.glsl}
out vec4 colour;
const int TAPS = 40;
float blurRadiusAt(ivec2 pixel) {
  return min(0.38 * (1.0 / texelFetch(shadeChannels, pixel, 0).z - 1.0), defocus.z);
}
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 own = texelFetch(accumulation, pixel, 0);
  vec4 total = own;
  float radius = blurRadiusAt(pixel);
  for (int tap = 0; tap < TAPS; tap++) {
    float angle = 2.3999632 * float(tap);
    vec2 offset = round(radius * sqrt((float(tap) + 0.5) / float(TAPS)) * vec2(cos(angle), sin(angle)));
    // Taps are mirrored at the picture's edge, or its last pixels would count many times.
    ivec2 last = ivec2(pictureSize) - 1;
    ivec2 other = last - abs(last - abs(pixel + ivec2(offset)));
    total += texelFetch(accumulation, other, 0) * clamp(min(radius, blurRadiusAt(other)) - length(offset) + 0.7, 0.0, 1.0);
  }
  colour = vec4(total.rgb * (own.a / max(total.a, 1e-9)), own.a);
}`);

/** Writes the matte IDs of a pixel's samples, with 0 where there is nobody. */
export const MATTES: Shader = screenShader(/* glsl */ `${READ_G_BUFFER}
out uvec4 mattes;
uint matteAt(int x, int y) {
  uvec4 words = texelFetch(gBuffer, ivec2(gl_FragCoord.xy) * samplesAcross + ivec2(x, y) * (samplesAcross - 1), 0);
  return kindOf(words) < SET ? words.w : 0u;
}
void main() {
  mattes = uvec4(matteAt(0, 0), matteAt(1, 0), matteAt(0, 1), matteAt(1, 1));
}`);

const GEOMETRY_CHANNELS = {
  position: "vec4(position, depth)",
  normal: "vec4(ground ? vec3(0.0, 1.0, 0.0) : decodeNormal(words), 0.0)",
  motion: `vec4((ground ? ((later.xy / later.z * 0.5 + 0.5) * pictureSize - gl_FragCoord.xy) / ${MOTION_FRAMES} : unpackHalf2x16(words.w)) * vec2(1.0, -1.0), 0.0, 0.0)`,
};

/** Writes one channel of the mid-frame G-buffer, with zeros where the pixel's centre sees nothing solid. */
export const geometryChannelShader: (options: {
  channel: keyof typeof GEOMETRY_CHANNELS;
  transparent: boolean;
}) => Shader = variants(({ channel, transparent }) =>
  screenShader(/* glsl */ `${READ_G_BUFFER}
${GROUND_UNIFORMS.glsl}${LATER_UNIFORMS.glsl}
out vec4 result;
void main() {
  uvec4 words = texelFetch(gBuffer, ivec2(gl_FragCoord.xy), 0);
  vec3 ray = toRay * vec3(gl_FragCoord.xy, 1.0);
  bool ground = ${transparent ? "false" : "words.x == 0u && ray.y < -1e-6 && groundOffset.z > 0.0"};
  float depth = ground ? groundOffset.z / -ray.y : uintBitsToFloat(words.x);
  vec3 position = ray * depth;
  vec3 later = (toLaterClip * vec4(position, 1.0)).xyw;
  result = depth > 0.0 && kindOf(words) <= SET ? ${GEOMETRY_CHANNELS[channel]} : vec4(0.0);
}`),
);
