// Samples the material of a person's surface. Lighting is left to the shader that includes this.

import { DEEPEST } from "../../../character/face/wrinkling.ts";
import type { TexelEncoding } from "../../../character/materials.ts";
import { FINISHES, WEAVE_STEPS } from "../../../character/mesh.ts";
import { materialProperty } from "./material-table.ts";
import { declareUniforms } from "./uniform-block.ts";

const hasTexels = (encoding: TexelEncoding): string =>
  materialProperty("layerAndFinish.y", ({ texels }) => texels === encoding);

/** This bit is set in a vertex's finish if it belongs to a decal. */
export const DECAL_BIT = 8;

/**
 * Skin is pushed slightly away along the line of sight, and decals are pulled slightly nearer, so that each stays on
 * its own side of the cloth. `UNPACK_VERTEX` must come before it.
 */
export const DEPTH_BIAS: string = /* glsl */ `
vec3 applyDepthBias(vec3 worldPosition) {
  uint finish = (surfaceData.y >> 24) & 15u;
  float share = finish >= ${DECAL_BIT}u ? -1.0 : ${materialProperty("finish", ({ isUnderCloth }) => Number(isUnderCloth))};
  return worldPosition * (1.0 + share * (0.0012 * inversesqrt(dot(worldPosition, worldPosition)) + 0.00012));
}
`;

function varyings(qualifier: string, trimmed: boolean): string {
  const own = `${qualifier} vec3 baseColour;\n${qualifier} vec2 uv;\n${qualifier} float vertexDetail;\nflat ${qualifier} uvec2 layerAndFinish;\n`;
  return trimmed ? `${own}${qualifier} vec2 weave;\nflat ${qualifier} vec4 trim;\n` : own;
}

/** Defines `writeMaterialVaryings()`. A `trimmed` shader serves the pieces that have a trim, whose vertices have two more words. */
export function materialVertex(trimmed: boolean): string {
  return /* glsl */ `${varyings("out", trimmed)}
${trimmed ? "in uvec2 trimData;" : ""}
void writeMaterialVaryings() {
  baseColour = unpackAlbedo();
  uv = unpackUv();
  layerAndFinish = (surfaceData.xy >> 24) & uvec2(255u, 7u);
  // In a user's own model the byte means something else.
  vertexDetail = layerAndFinish.y == ${FINISHES.indexOf("painted")}u ? 0.0 : unpackDetail();
  ${trimmed ? "trim = vec4(unpackBytes(trimData.x) / 255.0, trimData.x >> 24);\n  trim.rgb *= trim.rgb;" : ""}
  ${trimmed ? `weave = vec2(ivec2(trimData.y << 16, trimData.y) >> 16) / ${WEAVE_STEPS}.0;` : ""}
}
`;
}

export const BANK_UNIFORMS = declareUniforms({
  colours: "sampler2DArray",
  surfaces: "sampler2DArray",
  patterns: "sampler2DArray",
});

export const WRINKLE_UNIFORMS = declareUniforms({
  wrinkleMap: "sampler2D",
});

/** Defines `sampleColour()`, which is cheap, and `sampleMaterial()`. `KINDS` must come before it. */
export function materialFragment(trimmed: boolean): string {
  return /* glsl */ `${varyings("in", trimmed)}
${BANK_UNIFORMS.glsl}
${WRINKLE_UNIFORMS.glsl}

struct Material {
  vec3 albedo;
  /** Below 1 only in a cut-out piece. */
  float coverage;
  vec3 normal;
  /** The fraction of the sky's light that is not blocked by creases. */
  float ambientOcclusion;
  float roughness;
  float metal;
  uint finish;
};

bool isWoven() {
  return ${hasTexels("grey")};
}

vec4 decodeColour(vec4 texel) {
  vec3 factor = ${hasTexels("colour")} ? texel.rgb * texel.rgb : 1.992 * (isWoven() ? texel.rrr : texel.rgb);
${
  trimmed
    ? /* glsl */ `
  if (layerAndFinish.y == LETTERING) return vec4(baseColour, clamp((texel.a - trim.x) / (fwidth(texel.a) + 1e-4) + 0.5, 0.0, 1.0));
  return vec4(factor * mix(baseColour, trim.rgb, max(texel.a, texture(patterns, vec3(weave, trim.w)).r)), 1.0);`
    : "  return vec4(factor * baseColour, texel.a);"
}
}

/** Albedo, and the coverage of a cut-out piece. */
vec4 sampleColour() {
  return decodeColour(texture(colours, vec3(uv, layerAndFinish.x)));
}

/**
 * Reoriented normal mapping (Barré-Brisebois and Hill 2012). The detail normal is given by its X and Y, and the base
 * and the result are slopes.
 */
vec2 blendReorientedNormal(vec2 base, vec2 detail) {
  vec3 halfway = normalize(vec3(base, 1.0)) + vec3(0.0, 0.0, 1.0);
  vec3 mirrored = vec3(-detail, sqrt(max(1.0 - dot(detail, detail), 0.1)));
  vec3 turned = halfway * dot(halfway, mirrored) / halfway.z - mirrored;
  return turned.xy / max(turned.z, 0.1);
}

/** The normal need not be a unit vector. */
Material sampleMaterial(vec3 worldPosition, vec3 normal) {
  vec4 texel = texture(colours, vec3(uv, layerAndFinish.x));
  vec4 properties = texture(surfaces, vec3(uv, layerAndFinish.x));
  vec4 colour = decodeColour(texel);
  bool relief = layerAndFinish.y == SKIN || layerAndFinish.y == PAINTED;
  vec2 tilt = 2.2 * ((isWoven() ? texel.gb : relief ? properties.ra : vec2(0.502)) - 0.502);
${
  trimmed
    ? /* glsl */ `
  if (layerAndFinish.y == LETTERING) {
    // The other channels hold the distance field's gradient, which gives raised letters rounded edges.
    tilt = (texel.gb - 0.502) * trim.w * 0.2 * (1.0 - smoothstep(trim.x + 0.02, trim.x + 0.13, texel.a));
    properties.gb = trim.yz;
  }`
    : ""
}
  // The tangent frame comes from screen-space derivatives, as in Schüler's cotangent frame.
  vec3 shadingNormal = normalize(normal);
  vec3 perpY = cross(dFdy(worldPosition), shadingNormal);
  vec3 perpX = cross(shadingNormal, dFdx(worldPosition));
  vec3 tangent = perpY * dFdx(uv.x) + perpX * dFdy(uv.x);
  vec3 bitangent = perpY * dFdx(uv.y) + perpX * dFdy(uv.y);
  vec2 lengths = vec2(dot(tangent, tangent), dot(bitangent, bitangent)) + 1e-30;
  tilt *= sqrt(lengths / max(lengths.x, lengths.y));
  if (layerAndFinish.y == SKIN) {
    vec3 wrinkle = (texture(wrinkleMap, uv).rgb - vec3(128.0, 128.0, 0.0) / 255.0) * vertexDetail * ${DEEPEST}.0;
    tilt = blendReorientedNormal(tilt, 2.0 * wrinkle.xy);
    // Light in a crease has scattered through the skin round it, so it is redder.
    colour.rgb *= 1.0 - min(wrinkle.z, 1.0) * vec3(0.3, 0.42, 0.44);
  } else {
    colour.rgb *= 1.0 - vertexDetail;
    properties.r *= 1.0 - vertexDetail;
  }
  if (layerAndFinish.y == EYE) {
    // This paints a catchlight, since a real eye nearly always reflects something bright and the plain sky has no such
    // thing.
    float glint = dot(shadingNormal, normalize(normalize(-worldPosition) + vec3(0.0, 0.075, 0.0) + 0.13 * sunDirection * vec3(1.0, 0.0, 1.0)));
    colour.rgb = mix(colour.rgb, vec3(1.0), smoothstep(0.9978, 0.9992, glint) * (1.0 - vertexDetail * vertexDetail));
  }
  tilt *= inversesqrt(lengths);
  shadingNormal -= tangent * tilt.x - bitangent * tilt.y;
  // Each strand lies a little differently, which breaks up the band of light that hair would have if it were a shell.
  if (layerAndFinish.y == HAIR) shadingNormal.y += 0.9 * (texel.r - 0.5);
  return Material(colour.rgb, colour.a, normalize(shadingNormal), relief ? 1.0 : properties.r, properties.g, properties.b, layerAndFinish.y);
}
`;
}
