// Light from all round: a picture of the surroundings, and what hides it.

/** Takes the place of `PLAIN_SKY`. */
export const PANORAMA: string = /* glsl */ `
uniform sampler2D backdrop;
uniform sampler2D reflected;
/** From the world's axes to the picture's. */
uniform mat3 toPanorama;
uniform float panoramaGain;
uniform vec3 harmonics[9];

vec3 ambientOn(vec3 normal) {
  vec3 n = toPanorama * normal;
  vec3 light = harmonics[0] + harmonics[1] * n.x + harmonics[2] * n.y + harmonics[3] * n.z
    + harmonics[4] * (n.x * n.y) + harmonics[5] * (n.y * n.z) + harmonics[6] * (n.x * n.z)
    + harmonics[7] * (3.0 * n.y * n.y - 1.0) + harmonics[8] * (n.x * n.x - n.z * n.z);
  return max(light, 0.0) * panoramaGain;
}

vec2 panoramaAt(vec3 direction) {
  vec3 own = toPanorama * direction;
  return vec2(0.5 + atan(own.x, -own.z + 1e-12) / 6.2831853, acos(clamp(own.y, -1.0, 1.0)) / 3.1415927);
}

vec3 skyAt(vec3 direction) {
  return textureLod(backdrop, panoramaAt(direction), 0.0).rgb * panoramaGain;
}

vec3 mirroredAt(vec3 direction, float roughness) {
  float level = log2(1.0 + 0.3 * roughness * roughness * float(textureSize(reflected, 0).x));
  vec3 sharp = textureLod(reflected, panoramaAt(direction), level).rgb * panoramaGain;
  return mix(sharp, ambientOn(direction), smoothstep(0.35, 0.8, roughness));
}
`;

/**
 * Defines `contactAt()`: the share of the sky that nearby things in the picture let by. It looks at two other pixels,
 * at the same sample of each. On a catcher only people count.
 */
export const CONTACT: string = /* glsl */ `
/** How far it looks, in metres and at most in pixels, and the focal length. */
uniform vec2 contactReach;
uniform vec2 focalPixels;

float openTowards(ivec2 at, vec2 pixels, vec3 place, vec3 normal, mat3 rays, vec3 from) {
  // A floor seen edge on is hidden by what stands above it in the picture, so more looks go the way that it faces.
  vec2 rise = vec2(dot(normal, rays[0]), dot(normal, rays[1])) * focalPixels;
  if (dot(pixels, rise) < 0.0 && dot(rise, rise) > dice.x) pixels = -pixels;
  ivec2 other = at + ivec2(round(pixels)) * samplesAcross;
  ivec2 inside = clamp(other, ivec2(0), ivec2(pictureSize) * samplesAcross - 1);
  uvec4 words = texelFetch(samples, inside, 0);
  vec3 away = from + rays * vec3((vec2(other) + 0.5) / float(samplesAcross), 1.0) * abs(uintBitsToFloat(words.x)) - place;
  float squared = dot(away, away) + 1e-8;
  float hidden = max(0.0, (dot(away, normal) - 0.002) * inversesqrt(squared) - 0.12) * max(0.0, 1.0 - squared / (contactReach.x * contactReach.x));
  bool counts = words.x != 0u && other == inside && !(catching && kindOf(words) >= SET);
  return counts ? 1.0 - min(1.0, 1.6 * hidden) : 1.0;
}

float contactAt(ivec2 at, vec3 place, vec3 normal, float depth, mat3 rays, vec3 from) {
  vec2 reach = min(contactReach.x * focalPixels / depth, contactReach.y);
  float near = 0.5 * dice.z;
  return openTowards(at, spin * reach * (0.02 + 1.2 * near * near), place, normal, rays, from)
    * openTowards(at, spin.yx * vec2(-1.0, 1.0) * reach * (0.2 + 0.8 * dice.w), place, normal, rays, from);
}
`;

/** Each sample looks in this many directions of the sky, at maps of the set from there. */
export const SHELTER_TAPS = 4;

/** Defines `shelterAt()`: the share of the sky that the set lets by. */
export const SHELTER: string = /* glsl */ `
uniform sampler2DShadow shelterMaps;
/** From the camera's space to each direction's map, from -1 to 1, and then the middle of that map in the atlas. */
uniform mat4 toShelter[${SHELTER_TAPS}];
uniform vec2 shelterCells[${SHELTER_TAPS}];
uniform vec3 shelterDirections[${SHELTER_TAPS}];
/** A texel in metres, and half of a map's share of the atlas. */
uniform vec2 shelterScale;

vec2 shelterFrom(mat4 toMap, vec2 cell, vec3 direction, vec3 place, vec3 normal) {
  vec3 at = (toMap * vec4(place + (normal * 1.3 + direction) * shelterScale.x, 1.0)).xyz;
  float open = textureLod(shelterMaps, vec3(cell + at.xy * shelterScale.y, min(0.5 + 0.5 * at.z, 1.0)), 0.0);
  return vec2(max(abs(at.x), abs(at.y)) < 0.99 ? open : 1.0, 1.0) * (max(dot(normal, direction), 0.0) + 1e-4);
}

float shelterAt(vec3 place, vec3 normal) {
  vec2 sum = ${Array.from({ length: SHELTER_TAPS }, (_, i) => `shelterFrom(toShelter[${i}], shelterCells[${i}], shelterDirections[${i}], place, normal)`).join("\n    + ")};
  // What hides the sky is lit too.
  return mix(0.35, 1.0, sum.x / sum.y);
}
`;
