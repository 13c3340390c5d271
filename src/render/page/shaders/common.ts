import { MOST_CASCADES } from "../../request.ts";

const PRECISION = /* glsl */ `
precision highp float;
precision highp int;
precision highp sampler2DShadow;
precision highp sampler2DArray;
`;

/** Positions are measured from the camera. Sun space is across, up, and 0 to 1 away from the sun. */
export const COMMON: string = /* glsl */ `${PRECISION}
uniform mat4 toClip;
uniform mat4 toSun;
uniform vec3 forward;
uniform vec3 sunDirection;
uniform vec3 sunLight;
uniform vec3 skyLight;
uniform vec3 groundLight;
uniform vec3 hazeLight;
uniform float haze;
/** Each cascade's far depth, and how sun space maps into its quarter of the atlas: a scale, an offset, and a texel in metres. */
uniform vec4 cascadeEnds;
uniform vec4 cascades[${MOST_CASCADES}];
uniform float shadowTexel;
uniform float shadowDepthScale;

vec4 cascadeAt(float depth) {
  vec4 cascade = depth < cascadeEnds.x ? cascades[0] : cascades[1];
  cascade = depth < cascadeEnds.y ? cascade : cascades[2];
  return depth < cascadeEnds.z ? cascade : cascades[3];
}

vec3 ambientOn(vec3 normal) {
  return mix(groundLight, skyLight, 0.5 + 0.5 * normal.y);
}

float hazeAt(float depth) {
  return haze * depth / (haze * depth + 2500.0);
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

export const UNPACK_VERTEX: string = /* glsl */ `
in uvec3 position;
in uvec3 surface;

vec3 bytesOf(uint word) {
  return vec3(uvec3(word, word >> 8, word >> 16) & 255u);
}

vec3 normalOf() {
  return normalize(bytesOf(surface.x) - 127.5);
}

vec2 uvOf() {
  return vec2(surface.z & 65535u, surface.z >> 16) / 65535.0;
}

vec3 albedoOf() {
  vec3 root = bytesOf(surface.y) / 255.0;
  return root * root;
}

/** A point in sun space, moved off its surface by about a texel so that the surface does not shadow itself. */
vec4 shadowPlace(vec3 place, vec3 normal, float texelMetres) {
  return vec4((toSun * vec4(place + (normal * 1.2 + sunDirection * 1.5) * texelMetres, 1.0)).xyz, dot(place, forward));
}
`;

export const SHADOW_LOOKUP: string = /* glsl */ `
uniform sampler2DShadow shadowMap;

/** One filtered tap. Neighbouring samples look in different directions, so a pixel's four make a wider filter. */
float sunlitAt(vec4 place) {
  vec4 cascade = cascadeAt(place.w);
  vec2 spread = (fract(gl_FragCoord.xy * 0.5) - 0.5) * 2.4 * shadowTexel;
  return place.w < cascadeEnds.w ? textureLod(shadowMap, vec3(place.xy * cascade.x + cascade.yz + spread, place.z), 0.0) : 1.0;
}
`;
