// Ambient light from an environment map, and the two kinds of ambient occlusion.
import { declareUniforms } from "../../shaders/uniform-block.ts";

export const ENVIRONMENT_MAP_UNIFORMS = declareUniforms({
  backdrop: "sampler2D",
  reflected: "sampler2D",
});

export const ENVIRONMENT_UNIFORMS = declareUniforms({
  /** Rotates from the world's axes to the environment map's. */
  toEnvironment: "mat3",
  environmentIntensity: "float",
  harmonics: ["vec3", 9],
});

/** Defines the same functions as `PLAIN_SKY`, from an environment map and its spherical harmonics. */
export const ENVIRONMENT_LIGHT: string = /* glsl */ `
${ENVIRONMENT_MAP_UNIFORMS.glsl}
${ENVIRONMENT_UNIFORMS.glsl}

vec3 ambientLight(vec3 normal) {
  vec3 n = toEnvironment * normal;
  vec3 light = harmonics[0] + harmonics[1] * n.x + harmonics[2] * n.y + harmonics[3] * n.z
    + harmonics[4] * (n.x * n.y) + harmonics[5] * (n.y * n.z) + harmonics[6] * (n.x * n.z)
    + harmonics[7] * (3.0 * n.y * n.y - 1.0) + harmonics[8] * (n.x * n.x - n.z * n.z);
  return max(light, 0.0) * environmentIntensity;
}

vec2 equirectangularUv(vec3 direction) {
  vec3 own = toEnvironment * direction;
  return vec2(0.5 + atan(own.x, -own.z + 1e-12) / 6.2831853, acos(clamp(own.y, -1.0, 1.0)) / 3.1415927);
}

vec3 skyRadiance(vec3 direction) {
  return textureLod(backdrop, equirectangularUv(direction), 0.0).rgb * environmentIntensity;
}

vec3 reflectedRadiance(vec3 direction, float roughness) {
  float level = log2(1.0 + 0.3 * roughness * roughness * float(textureSize(reflected, 0).x));
  vec3 sharp = textureLod(reflected, equirectangularUv(direction), level).rgb * environmentIntensity;
  return mix(sharp, ambientLight(direction), smoothstep(0.35, 0.8, roughness));
}
`;

export const CONTACT_UNIFORMS = declareUniforms({
  /** The radius in metres and its limit in pixels, and then the focal length. */
  contactReach: "vec2",
  focalPixels: "vec2",
});

/**
 * Screen-space ambient occlusion. Defines `contactVisibility()`, the fraction of the sky that nearby surfaces do not
 * block. It reads the same sample of two other pixels. Only people occlude a shadow catcher.
 * `fragmentSource` and `RANDOM` must come before it.
 */
export const CONTACT_OCCLUSION: string = /* glsl */ `
${CONTACT_UNIFORMS.glsl}

float contactTap(ivec2 at, vec2 pixels, Fragment fragment) {
  vec3 normal = fragment.normal;
  mat3 rays = fragment.rays;
  // A floor that is seen edge on is occluded by what is above it in the picture, so taps favour the way that it faces.
  vec2 rise = vec2(dot(normal, rays[0]), dot(normal, rays[1])) * focalPixels;
  if (dot(pixels, rise) < 0.0 && dot(rise, rise) > random.x) pixels = -pixels;
  ivec2 other = at + ivec2(round(pixels)) * samplesAcross;
  ivec2 inside = clamp(other, ivec2(0), ivec2(pictureSize) * samplesAcross - 1);
  uvec4 words = occluderAt(inside);
  vec3 away = rays * vec3((vec2(other) + 0.5) / float(samplesAcross), 1.0) * abs(uintBitsToFloat(words.x)) - fragment.ray * fragment.depth;
  float squared = dot(away, away) + 1e-8;
  float hidden = max(0.0, (dot(away, normal) - 0.002) * inversesqrt(squared) - 0.12) * max(0.0, 1.0 - squared / (contactReach.x * contactReach.x));
  bool counts = words.x != 0u && other == inside && !(catches(fragment) && kindOf(words) >= SET);
  return counts ? 1.0 - min(1.0, 1.6 * hidden) : 1.0;
}

float contactVisibility(ivec2 at, Fragment fragment) {
  vec2 reach = min(contactReach.x * focalPixels / fragment.depth, contactReach.y);
  float near = 0.5 * random.z;
  return contactTap(at, randomDirection * reach * (0.02 + 1.2 * near * near), fragment)
    * contactTap(at, randomDirection.yx * vec2(-1.0, 1.0) * reach * (0.2 + 0.8 * random.w), fragment);
}
`;

/** Each sample tests this many directions of the sky against the set's depth maps. */
export const SKY_OCCLUSION_TAPS = 4;

export const SKY_OCCLUSION_UNIFORMS = declareUniforms({
  skyOcclusionMaps: "sampler2DShadow",
  /** From the camera's space to each direction's map, from -1 to 1, and then the middle of that map in the atlas. */
  toSkyOcclusionMap: ["mat4", SKY_OCCLUSION_TAPS],
  skyOcclusionCells: ["vec2", SKY_OCCLUSION_TAPS],
  skyOcclusionDirections: ["vec3", SKY_OCCLUSION_TAPS],
  /** A texel in metres, and half of a map's share of the atlas. */
  skyOcclusionScale: "vec2",
});

/** Defines `skyVisibility()`, the fraction of the sky that the set does not block. */
export const SKY_OCCLUSION: string = /* glsl */ `
${SKY_OCCLUSION_UNIFORMS.glsl}

vec2 skyVisibilityTap(mat4 toMap, vec2 cell, vec3 direction, vec3 worldPosition, vec3 normal) {
  vec3 at = (toMap * vec4(worldPosition + (normal * 1.3 + direction) * skyOcclusionScale.x, 1.0)).xyz;
  float openFraction = textureLod(skyOcclusionMaps, vec3(cell + at.xy * skyOcclusionScale.y, min(0.5 + 0.5 * at.z, 1.0)), 0.0);
  return vec2(max(abs(at.x), abs(at.y)) < 0.99 ? openFraction : 1.0, 1.0) * (max(dot(normal, direction), 0.0) + 1e-4);
}

float skyVisibility(vec3 worldPosition, vec3 normal) {
  vec2 sum = ${Array.from({ length: SKY_OCCLUSION_TAPS }, (_, i) => `skyVisibilityTap(toSkyOcclusionMap[${i}], skyOcclusionCells[${i}], skyOcclusionDirections[${i}], worldPosition, normal)`).join("\n    + ")};
  // The set bounces some light, so full occlusion is not black.
  return mix(0.35, 1.0, sum.x / sum.y);
}
`;
