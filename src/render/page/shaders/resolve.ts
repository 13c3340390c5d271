import { COMMON } from "./common.ts";
import type { Shader } from "./surfaces.ts";

const WHOLE_SCREEN = /* glsl */ `
in vec3 position;
void main() {
  gl_Position = vec4(position, 1.0);
}`;

/** A slight toe for contrast, straight through the middle, and a shoulder that keeps hues and never clips. Then sRGB. */
const DISPLAY = /* glsl */ `
uniform float exposure;
vec4 displayed(vec3 light) {
  vec3 exposed = light * exposure;
  exposed *= (exposed + 0.012) / (exposed + 0.024) * 1.04;
  float peak = max(max(exposed.r, exposed.g), max(exposed.b, 1e-6));
  float over = max(peak - 0.55, 0.0);
  float shown = min(peak, 0.55) + 0.45 * over / (over + 0.45);
  vec3 mapped = mix(exposed * (shown / peak), vec3(shown), (peak - shown) / (peak - shown + 2.5));
  return vec4(mix(1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, 12.92 * mapped, step(mapped, vec3(0.0031308))), 1.0);
}
`;

/** Sky and level ground have no edges, so they are shaded once for a pixel, and only where samples leave a gap. */
const SURROUNDINGS = /* glsl */ `
uniform sampler2DShadow shadowMap;
uniform mat3 toRay;
uniform vec3 zenithLight;
uniform vec3 groundAlbedo;
/** The camera's x and z, and its height over the ground. */
uniform vec3 standpoint;

/** The share of a pixel that the joints between paving slabs cover, filtered exactly so that they never shimmer. */
float jointsAt(vec2 slabs, vec2 footprint) {
  const float WIDTH = 0.014;
  vec2 to = slabs + 0.5 * footprint;
  vec2 from = slabs - 0.5 * footprint;
  vec2 covered = ((floor(to) - floor(from)) * WIDTH + min(fract(to), WIDTH) - min(fract(from), WIDTH)) / footprint;
  return covered.x + covered.y;
}

vec3 surroundings() {
  vec3 ray = toRay * vec3(gl_FragCoord.xy, 1.0);
  if (ray.y >= -1e-6 || standpoint.z <= 0.0) return mix(hazeLight, zenithLight, 1.0 - 1.0 / (1.0 + 5.0 * abs(normalize(ray).y)));
  float depth = standpoint.z / -ray.y;
  vec3 place = ray * depth;

  vec2 slabs = (place.xz + standpoint.xy) / 0.9;
  vec2 slope = ray.xz / ray.y;
  vec2 footprint = (abs(toRay[0].xz - slope * toRay[0].y) + abs(toRay[1].xz - slope * toRay[1].y)) * depth / 0.9 + 1e-5;
  vec2 cell = fract(floor(slabs) * vec2(0.1031, 0.1379));
  float tone = fract((cell.x + 19.19 * cell.y) * (cell.y + 7.77 * cell.x + 3.3) * 13.7) - 0.5;
  vec3 albedo = groundAlbedo * (1.0 - 0.4 * jointsAt(slabs, footprint)) * (1.0 + 0.09 * tone * max(0.0, 1.0 - 2.0 * max(footprint.x, footprint.y)));

  float sunlit = 1.0;
  if (depth < cascadeEnds.w) {
    vec4 cascade = cascadeAt(depth);
    vec3 sun = (toSun * vec4(place, 1.0)).xyz;
    vec3 centre = vec3(sun.xy * cascade.x + cascade.yz, sun.z - 0.5 * cascade.w * shadowDepthScale);
    // At least a centimetre of penumbra. A tap that looks up the map moves with the ground, or it would look under it.
    float texels = clamp(0.008 / cascade.w, 0.6, 1.6);
    float rise = texels * cascade.w * shadowDepthScale * sqrt(1.0 - sunDirection.y * sunDirection.y) / sunDirection.y;
    vec3 across = vec3(texels * shadowTexel, 0.0, 0.0);
    vec3 up = vec3(0.0, texels * shadowTexel, rise);
    sunlit = 0.25 * (textureLod(shadowMap, centre + across + 0.4 * up, 0.0) + textureLod(shadowMap, centre - across - 0.4 * up, 0.0)
      + textureLod(shadowMap, centre + up - 0.4 * across, 0.0) + textureLod(shadowMap, centre - up + 0.4 * across, 0.0));
  }
  return mix(albedo * (skyLight + sunLight * sunDirection.y * sunlit), hazeLight, hazeAt(depth));
}
`;

/** Averages a pixel's samples in linear light. With `display` it writes the finished pixel, and otherwise one pass's share. */
export function resolveShader(samplesAcross: number, display: boolean): Shader {
  const offsets = Array.from(
    { length: samplesAcross ** 2 },
    (_, i) => `ivec2(${i % samplesAcross}, ${Math.floor(i / samplesAcross)})`,
  );
  return {
    vertexShader: WHOLE_SCREEN,
    fragmentShader: /* glsl */ `${COMMON}${DISPLAY}${SURROUNDINGS}
uniform sampler2D samples;
uniform float passShare;
out vec4 colour;
vec4 sampleAt(ivec2 offset) {
  vec4 stored = texelFetch(samples, ivec2(gl_FragCoord.xy) * ${samplesAcross} + offset, 0);
  return vec4(decodeLight(stored.rgb), stored.a);
}
void main() {
  vec4 covered = (${offsets.map((offset) => `sampleAt(${offset})`).join(" + ")}) / ${offsets.length}.0;
  if (covered.a < 1.0) covered.rgb += (1.0 - covered.a) * surroundings();
  colour = ${display ? "displayed(covered.rgb)" : "vec4(covered.rgb, 1.0) * passShare"};
}`,
  };
}

/** Finishes a sum of passes. */
export const DEVELOP: Shader = {
  vertexShader: WHOLE_SCREEN,
  fragmentShader: /* glsl */ `${COMMON}${DISPLAY}
uniform sampler2D sum;
out vec4 colour;
void main() {
  colour = displayed(texelFetch(sum, ivec2(gl_FragCoord.xy), 0).rgb);
}`,
};
