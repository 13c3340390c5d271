import { MOST_CASCADES } from "../../request.ts";
import { PLAIN_SKY } from "../shaders/surroundings.ts";

export const QUICK: string = /* glsl */ `${PLAIN_SKY}
/** Each cascade's far depth, and how sun space maps into its quarter of the atlas: a scale, an offset, and a texel in metres. */
uniform vec4 cascadeEnds;
uniform vec4 cascades[${MOST_CASCADES.quick}];
uniform float shadowTexel;
uniform sampler2DShadow shadowMap;

vec4 cascadeAt(float depth) {
  vec4 cascade = depth < cascadeEnds.x ? cascades[0] : cascades[1];
  cascade = depth < cascadeEnds.y ? cascade : cascades[2];
  return depth < cascadeEnds.z ? cascade : cascades[3];
}

/** A point in sun space, moved off its surface by about a texel so that the surface does not shadow itself. */
vec4 shadowPlace(vec3 place, vec3 normal, float texelMetres) {
  return vec4((toSun * vec4(place + (normal * 1.2 + sunDirection * 1.5) * texelMetres, 1.0)).xyz, dot(place, forward));
}

/** The scene's target has 8 bits a channel, so light is stored on a curve that reaches 16. */
vec4 encodeLight(vec3 light) {
  return vec4(sqrt(light * 1.0625 / (light + 1.0)), 1.0);
}

vec3 decodeLight(vec3 stored) {
  vec3 squared = stored * stored;
  return squared / (1.0625 - squared);
}
`;

/** One filtered tap. Neighbouring samples look in different directions, so a pixel's four make a wider filter. */
export const SHADOW_LOOKUP: string = /* glsl */ `
float sunlitAt(vec4 place) {
  vec4 cascade = cascadeAt(place.w);
  vec2 spread = (fract(gl_FragCoord.xy * 0.5) - 0.5) * 2.4 * shadowTexel;
  return place.w < cascadeEnds.w ? textureLod(shadowMap, vec3(place.xy * cascade.x + cascade.yz + spread, place.z), 0.0) : 1.0;
}
`;

/** The light from someone too small to show a highlight. `DIFFUSE` must come before it. */
export const FAR_LIGHT: string = /* glsl */ `
vec3 farLight(vec3 place, vec3 albedo, float up, float facing, uint finish) {
  float depth = dot(place, forward);
  vec4 cascade = cascadeAt(depth);
  vec3 sun = (toSun * vec4(place, 1.0)).xyz;
  vec3 tap = vec3(sun.xy * cascade.x + cascade.yz, sun.z - 3.0 * cascade.w * shadowDepthScale);
  float sunlit = depth < cascadeEnds.w ? textureLod(shadowMap, tap, 0.0) : 1.0;
  vec3 light = (albedo + 0.015) * ambientOn(vec3(0.0, up, 0.0)) + albedo * sunLight * wrapped(facing, finish) * sunlit;
  return mix(light, hazeLight, hazeAt(depth));
}
`;
