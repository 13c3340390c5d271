// A set's glTF materials, and the shaders that draw shadow maps.

import type { Matrix3, Texture } from "three";
import { type SetMaterial, TEXTURE_SLOTS, type TextureSlot } from "../../../scene/scenery/types.ts";
import { ALPHA_TEST, COMMON, type Shader, variants } from "./common.ts";
import { declareUniforms, type Uniforms } from "./uniform-block.ts";

/** The properties of a material that choose its shader. */
export interface SetVariant extends Pick<SetMaterial, "alpha" | "unlit"> {
  /** The coordinates that each texture reads. */
  readonly uvs: Partial<Record<TextureSlot, "xy" | "zw">>;
}

export function setVariantOf({ alpha, unlit, textures }: SetMaterial): SetVariant {
  const uvs = TEXTURE_SLOTS.flatMap((slot) => (textures[slot] ? [[slot, textures[slot].secondUvs ? "zw" : "xy"]] : []));
  return { alpha, unlit, uvs: Object.fromEntries(uvs) };
}

/** The texture of one of a material's slots, and the transform of its coordinates. */
export function slotUniformsOf(slot: TextureSlot): {
  glsl: string;
  of(texture: Texture, transform: Matrix3): Uniforms[];
} {
  const textures = declareUniforms({ [`${slot}Texture`]: "sampler2D" });
  const transforms = declareUniforms({ [`${slot}Transform`]: "mat3" });
  return {
    glsl: textures.glsl + transforms.glsl,
    of: (texture, transform) => [
      textures.of({ [`${slot}Texture`]: texture }),
      transforms.of({ [`${slot}Transform`]: transform }),
    ],
  };
}

const varyings = (qualifier: string): string =>
  `${qualifier} vec3 worldPosition;\n${qualifier} vec3 normal;\n${qualifier} vec4 uvs;\n${qualifier} vec4 baseColour;\n`;

export const MODEL_UNIFORMS = declareUniforms({
  model: "mat4",
  normalMatrix: "mat3",
});

export const SET_MATERIAL_UNIFORMS = declareUniforms({
  baseFactor: "vec4",
  glowFactor: "vec3",
  /** Roughness, metalness, and the strengths of the normal map and the occlusion map. */
  factors: "vec4",
  cutoff: "float",
});

/** `more` may define `writeExtraVaryings()`, for more varyings. */
export function setVertex(more = "void writeExtraVaryings() {}"): string {
  return /* glsl */ `${COMMON}${varyings("out")}
${MODEL_UNIFORMS.glsl}
${SET_MATERIAL_UNIFORMS.glsl}
in vec3 position;
in vec3 vertexNormal;
in vec4 vertexUvs;
in vec4 vertexColour;
${more}
void main() {
  worldPosition = (model * vec4(position, 1.0)).xyz;
  normal = normalMatrix * vertexNormal;
  uvs = vertexUvs;
  baseColour = vertexColour * baseFactor;
  writeExtraVaryings();
  gl_Position = toClip * vec4(worldPosition, 1.0);
}`;
}

/** Defines `sampleBaseColour()` and `sampleSetMaterial()`, which discards what is cut out. Every triangle has two sides. */
export function setFragment({ alpha, unlit, uvs }: SetVariant, bias = -0.75): string {
  const uvOf = (slot: TextureSlot): string => `(${slot}Transform * vec3(uvs.${uvs[slot]}, 1.0)).xy`;
  // Samples are averaged afterwards, so a negative mip bias is safe, and it keeps a floor sharp into the distance.
  const texel = (slot: TextureSlot): string =>
    uvs[slot] ? `texture(${slot}Texture, ${uvOf(slot)}, ${bias.toFixed(2)})` : "vec4(1.0)";
  const relief = /* glsl */ `
  vec2 uv = ${uvOf("normal")};
  vec3 perpY = cross(dFdy(worldPosition), shadingNormal);
  vec3 perpX = cross(shadingNormal, dFdx(worldPosition));
  vec3 tangent = perpY * dFdx(uv.x) + perpX * dFdy(uv.x);
  vec3 bitangent = perpY * dFdx(uv.y) + perpX * dFdy(uv.y);
  vec3 tilt = ${texel("normal")}.xyz * 2.0 - 1.0;
  vec3 offset = tangent * (tilt.x * inversesqrt(dot(tangent, tangent) + 1e-37)) - bitangent * (tilt.y * inversesqrt(dot(bitangent, bitangent) + 1e-37));
  shadingNormal = normalize(shadingNormal * max(tilt.z, 0.1) - offset * factors.z);`;
  return /* glsl */ `${ALPHA_TEST}${varyings("in")}
${TEXTURE_SLOTS.map((slot) => (uvs[slot] ? slotUniformsOf(slot).glsl : "")).join("")}
${SET_MATERIAL_UNIFORMS.glsl}

struct SetMaterial {
  vec3 albedo;
  vec3 normal;
  vec3 glow;
  float roughness;
  float metal;
  float ambientOcclusion;
};

vec4 sampleBaseColour() {
  return baseColour * ${texel("base")} * ${texel("opacity")};
}

SetMaterial sampleSetMaterial() {
  vec4 base = sampleBaseColour();
  vec3 faceNormal = cross(dFdx(worldPosition), dFdy(worldPosition));
  faceNormal = faceforward(faceNormal, worldPosition - eye, faceNormal);
  vec3 shadingNormal = normalize(dot(normal, normal) > 0.0 ? faceforward(normal, -faceNormal, normal) : faceNormal * 1e6);
  ${uvs.normal ? relief : ""}
  vec2 finish = factors.xy * ${texel("metallicRoughness")}.gb * ${texel("metal")}.gb;
  vec3 glow = glowFactor * ${texel("emission")}.rgb;
  float ambientOcclusion = mix(1.0, ${texel("occlusion")}.r, factors.w);
  ${{ OPAQUE: "", MASK: "if (base.a < cutoff) discard;", BLEND: "if (base.a <= alphaThreshold()) discard;" }[alpha]}
  return ${unlit ? "SetMaterial(vec3(0.0), shadingNormal, base.rgb, 1.0, 0.0, 1.0)" : "SetMaterial(min(base.rgb, 1.0), shadingNormal, glow, finish.x, finish.y, ambientOcclusion)"};
}
`;
}

export const CASTER: Shader = {
  vertexShader: /* glsl */ `${COMMON}
in uvec3 position;
void main() {
  gl_Position = toClip * vec4(uintBitsToFloat(position), 1.0);
}`,
  fragmentShader: "void main() {}",
  mode: "depth",
};

const opaqueCaster: Shader = { ...CASTER, vertexShader: setVertex() };
const cutoutCaster = variants((variant: SetVariant) => ({
  ...opaqueCaster,
  fragmentShader: /* glsl */ `${COMMON}${setFragment(variant)}
void main() {
  if (sampleBaseColour().a < ${variant.alpha === "MASK" ? "cutoff" : "0.5"}) discard;
}`,
}));

export const setCaster = (variant: SetVariant): Shader =>
  variant.alpha === "OPAQUE" ? opaqueCaster : cutoutCaster(variant);
