import { upTo } from "../../../core/math/scalar.ts";
import { DISPLAY } from "../../../scene/look/tone.ts";
import { type Shader, screenShader, variants } from "../shaders/common.ts";
import { GROUND } from "../shaders/surroundings.ts";
import { QUICK } from "./common.ts";

/** Sky and level ground have no edges, so they are shaded once for a pixel, and only where samples leave a gap. */
const SURROUNDINGS = /* glsl */ `
vec3 surroundings() {
  vec3 ray = toRay * vec3(gl_FragCoord.xy, 1.0);
  if (ray.y >= -1e-6 || standpoint.z <= 0.0) return skyAt(normalize(ray));
  float depth = standpoint.z / -ray.y;
  vec3 place = ray * depth;
  vec3 albedo = groundAt(place, ray, depth, toRay);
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

/** Averages a pixel's samples in linear light, and writes the finished pixel. */
export const resolveShader: (samplesAcross: number) => Shader = variants((across) => {
  const samples = upTo(across ** 2).map((i) => `sampleAt(ivec2(${i % across}, ${Math.floor(i / across)}))`);
  return screenShader(/* glsl */ `${QUICK}${DISPLAY}${GROUND}${SURROUNDINGS}
uniform sampler2D samples;
out vec4 colour;
vec4 sampleAt(ivec2 offset) {
  vec4 stored = texelFetch(samples, ivec2(gl_FragCoord.xy) * ${across} + offset, 0);
  return vec4(decodeLight(stored.rgb), stored.a);
}
void main() {
  vec4 covered = (${samples.join(" + ")}) / ${samples.length}.0;
  if (covered.a < 1.0) covered.rgb += (1.0 - covered.a) * surroundings();
  colour = vec4(displayed(covered.rgb), 1.0);
}`);
});
