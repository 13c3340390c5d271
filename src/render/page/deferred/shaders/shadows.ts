// Shadow lookups. Each sample tests one point of the light's disc, so a pixel's samples together give the penumbra.

import { upTo } from "../../../../core/math/scalar.ts";
import {
  CASCADE_BLEND,
  LAMP_NEAR_METRES,
  LAMP_REACH_METRES,
  LAMP_SOFT_TEXELS,
  MAX_CASCADES,
} from "../../../request.ts";
import { declareUniforms } from "../../shaders/uniform-block.ts";

export interface ShadowOptions {
  /** Whether penumbrae widen with distance from the blocker. If not, edges get a fixed percentage-closer filter. */
  readonly soft: boolean;
  /**
   * Whether the set, and held-out crowds, cast shadows. They have their own maps, since a plate already has their
   * shadows.
   */
  readonly setCasts: boolean;
  readonly othersCast: boolean;
}

export const CROWD_MAP_UNIFORMS = declareUniforms({
  crowdMaps: "sampler2D",
});

export const SET_MAP_UNIFORMS = declareUniforms({
  setMaps: "sampler2D",
});

export const OTHER_MAP_UNIFORMS = declareUniforms({
  otherMaps: "sampler2D",
});

export const SHADOW_UNIFORMS = declareUniforms({
  /** For each cascade: its far depth, its left and bottom, and a texel in metres. */
  sunMaps: ["vec4", MAX_CASCADES],
  midFrameForward: "vec3",
  /** A map's texels, the tangent of the sun's radius, and the widest penumbra in metres. */
  sunSoftness: "vec3",
  /** Where the lamps' maps begin in the atlas, their size, and how many lie in a row. */
  lampCells: "vec3",
});

/**
 * Defines `sunVisibility()` and `lampVisibility()`. Each returns the fraction of the light that the crowds do not
 * block, and the fraction that the set does not. They read `random`, `randomDisc`, `isCatcher`, `scattering` and
 * `shadowBias`. That last holds texels along the normal, texels towards the light, and metres that are added to a
 * texel's size.
 */
export function shadowSource({ soft, setCasts, othersCast }: ShadowOptions): string {
  const setDepth = (texel: string): string => `texelFetch(setMaps, ${texel}, 0).r`;
  const crowdDepth = (texel: string): string => `crowdDepthAt(${texel})`;
  const ownDepth = "texelFetch(crowdMaps, texel, 0).r";
  // Where layers' shadows overlap on a catcher, the caster nearest the light takes it, so the layers add up.
  const layeredDepth = /* glsl */ `
  float own = ${ownDepth};
  float others = texelFetch(otherMaps, texel, 0).r;
  return isCatcher && others < own ? 1.0 : min(own, others);`;
  const pcss = /* glsl */ `
  // The distance to the first blocker that is found sets the width of the penumbra.
  float blockerDistance = maxComponent(blockerDistances(map, vec2(0.0)));
  blockerDistance = blockerDistance > 0.0 ? blockerDistance : maxComponent(blockerDistances(map, randomDisc * (0.25 * most + 1.0)));
  blockerDistance = blockerDistance > 0.0 ? blockerDistance : maxComponent(blockerDistances(map, randomDisc * most));
  return step(blockerDistances(map, randomDisc * max(min(blockerDistance * spread, most), least) + random.zw - 0.5), vec2(0.0));`;
  // The nine nearest texels, weighted by a quadratic B-spline. Each row is tested as `blockerDistances` tests a texel.
  const texelsOf = (row: number, depthAt: (texel: string) => string): string =>
    `vec3(${[-1, 0, 1].map((column) => depthAt(`texel + ivec2(${column}, ${row - 1})`)).join(", ")})`;
  const rows = upTo(3).map(
    (row) => /* glsl */ `
  surface = min(map.at.z + min(vec3(0.0), map.slope.x * awayX + map.slope.y * awayY[${row}]) - 0.2 * map.texelDepth * (abs(awayX) + abs(awayY[${row}])), 1.0);
  blocked.x += weightsY[${row}] * dot(weightsX, vec3(greaterThan(surface, ${texelsOf(row, crowdDepth)})));
  ${setCasts ? `blocked.y += weightsY[${row}] * dot(weightsX, vec3(greaterThan(surface, ${texelsOf(row, setDepth)})));` : ""}`,
  );
  const pcf = /* glsl */ `
  vec2 own = floor(map.at.xy);
  vec2 inside = clamp(own, 1.0, map.size - 2.0);
  ivec2 texel = ivec2(map.corner + inside);
  vec2 past = map.at.xy - own;
  vec3 awayX = vec3(-0.5, 0.5, 1.5) - past.x;
  vec3 awayY = vec3(-0.5, 0.5, 1.5) - past.y;
  vec2 first = 0.5 * (1.0 - past) * (1.0 - past);
  vec2 last = 0.5 * past * past;
  vec3 weightsX = vec3(first.x, 1.0 - first.x - last.x, last.x);
  vec3 weightsY = vec3(first.y, 1.0 - first.y - last.y, last.y);
  vec2 blocked = vec2(0.0);
  vec3 surface;${rows.join("")}
  return own == inside ? 1.0 - min(blocked * 1.00001, 1.0) : vec2(1.0);`;
  return /* glsl */ `
${CROWD_MAP_UNIFORMS.glsl}
${SET_MAP_UNIFORMS.glsl}
${OTHER_MAP_UNIFORMS.glsl}

/** A point in a shadow map: its texel and depth, its surface's depth slope, and a texel's width in units of depth. */
struct ShadowSample {
  vec3 at;
  vec2 slope;
  float texelDepth;
  vec2 corner;
  float size;
};

float crowdDepthAt(ivec2 texel) {
  ${othersCast ? layeredDepth : `return ${ownDepth};`}
}

/** How far in front of the surface the crowd and the set are, that many texels away. */
vec2 blockerDistances(ShadowSample map, vec2 offset) {
  vec2 own = floor(map.at.xy + offset);
  vec2 inside = clamp(own, 0.0, map.size - 1.0);
  ivec2 texel = ivec2(map.corner + inside);
  vec2 away = own + 0.5 - map.at.xy;
  float surface = map.at.z + min(0.0, dot(map.slope, away)) - 0.2 * map.texelDepth * (abs(away.x) + abs(away.y));
  return own == inside ? min(surface, 1.0) - vec2(${crowdDepth("texel")}, ${setCasts ? setDepth("texel") : "1.0"}) : vec2(-1.0);
}

float maxComponent(vec2 distances) {
  return max(distances.x, distances.y);
}

/** A penumbra is \`spread\` texels wide for each unit of depth, from \`least\` to \`most\`. */
vec2 filterShadow(ShadowSample map, float spread, float least, float most) {${soft ? pcss : pcf}
}

${SHADOW_UNIFORMS.glsl}

vec2 sunVisibility(vec3 worldPosition, vec3 normal) {
  float depth = dot(worldPosition, midFrameForward) ${soft ? `/ mix(1.0, ${CASCADE_BLEND + 0.01}, random.z)` : ""};
  vec4 cascade = sunMaps[0];
  vec2 cell = vec2(0.0);
${upTo(MAX_CASCADES - 1)
  .map(
    (i) =>
      `  if (depth >= sunMaps[${i}].x && sunMaps[${i + 1}].x > 0.0) {\n    cascade = sunMaps[${i + 1}];\n    cell = vec2(${(i + 1) % 2}, ${(i + 1) >> 1});\n  }`,
  )
  .join("\n")}
  float texel = cascade.w;
  // A body's facets would make its shadow terminator jagged, so the normal bias grows at grazing angles.
  float grazing = shadowBias.z > 0.0 ? 2.2 - 1.2 * abs(dot(normal, sunDirection)) : 1.0;
  vec3 at = (toSun * vec4(worldPosition + (normal * (shadowBias.x * grazing) + sunDirection * shadowBias.y) * (texel + shadowBias.z), 1.0)).xyz;
  float texelDepth = texel * shadowDepthScale;
  vec2 slope = (mat3(toSun) * normal).xy * (texelDepth / max(dot(normal, sunDirection), 0.015));
  ShadowSample map = ShadowSample(vec3((at.xy - cascade.yz) / texel, at.z - 3e-7), slope, texelDepth, cell * sunSoftness.x, sunSoftness.x);
  vec2 lit = filterShadow(map, sunSoftness.y / texelDepth, 0.4 + scattering / texel, sunSoftness.z / texel);
  return dot(worldPosition, midFrameForward) < cascade.x ? lit : vec2(1.0);
}


/** \`away\` runs from the lamp to the point, and the map looks \`ahead\`. */
vec2 lampVisibility(vec3 away, vec3 normal, vec3 ahead, float cell, float focal, float radius) {
  vec3 across = normalize(cross(abs(ahead.y) > 0.99 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0), ahead));
  mat3 axes = mat3(across, cross(ahead, across), ahead);
  float distance = length(away);
  float texel = dot(away, ahead) / focal;
  // These maps are drawn once for the whole shutter, so a body may have moved a little.
  vec3 own = (away + (normal * shadowBias.x - away / distance * shadowBias.y) * (texel + 3.0 * shadowBias.z)) * axes;
  vec3 facing = normal * axes;
  float nearness = ${LAMP_NEAR_METRES} / max(own.z, 1e-3);
  vec2 slope = facing.xy * (${LAMP_NEAR_METRES} / (focal * max(-dot(facing, own), 0.015 * distance)));
  float row = floor((cell + 0.5) / lampCells.z);
  vec2 corner = vec2(lampCells.x, 0.0) + vec2(cell - row * lampCells.z, row) * lampCells.y;
  vec3 at = vec3(own.xy * (focal / max(own.z, 1e-3)) + 0.5 * lampCells.y, 1.0 - nearness - 3e-7);
  vec2 lit = filterShadow(ShadowSample(at, slope, nearness / focal, corner, lampCells.y), radius * focal / ${LAMP_NEAR_METRES}, 0.4, ${LAMP_SOFT_TEXELS}.0);
  return distance < ${LAMP_REACH_METRES}.0 ? lit : vec2(1.0);
}
`;
}
