// Samples an impostor's position, normal and colour. Lighting is left to the shader that includes this.

import { IMPOSTOR_SCALE_STEPS } from "../../impostors.ts";
import { CELL_METRES, CELL_TEXELS } from "../impostors/atlas.ts";
import { COMMON, type Shader } from "./common.ts";
import { IN_MASK } from "./skinning.ts";
import { declareUniforms } from "./uniform-block.ts";

/**
 * An impostor casts from this far behind its surface, as a body's back faces would, so that it does not shadow itself.
 */
const THICKNESS_METRES = 0.25;

const varyings = (qualifier: string): string =>
  `${qualifier} vec3 quadPosition;\n${qualifier} vec2 texel;\nflat ${qualifier} uvec4 instanceData;\nflat ${qualifier} uvec4 zones;\n`;

/** `more` may use `worldPosition` and `later`. */
export function impostorVertex(declared = "", more = ""): string {
  return /* glsl */ `${COMMON}${varyings("out")}${declared}
in uvec4 corner;
in uvec4 tints;
in uvec3 idData;
void main() {
  vec3 worldPosition = uintBitsToFloat(corner.xyz);
  quadPosition = worldPosition;
  texel = vec2(corner.w & 255u, (corner.w >> 8) & 255u);
  instanceData = uvec4(idData, corner.w >> 16);
  zones = tints;
  ${more}
  gl_Position = toClip * vec4(worldPosition, 1.0);
}`;
}

export const IMPOSTOR_UNIFORMS = declareUniforms({
  impostorAtlas: "sampler2D",
});

/**
 * Defines `sampleImpostor()`, which discards a sample that the impostor does not cover. `towards` is the way that it
 * faces.
 */
export const IMPOSTOR_FRAGMENT: string = /* glsl */ `${varyings("in")}${IN_MASK}
${IMPOSTOR_UNIFORMS.glsl}

struct ImpostorSample {
  vec3 worldPosition;
  vec3 normal;
  vec3 encodedAlbedo;
  bool skin;
};

ImpostorSample sampleImpostor(vec3 towards, uint sampleMask) {
  ivec2 cell = ivec2(instanceData.w & 255u, instanceData.w >> 8) * ${CELL_TEXELS};
  vec4 stored = texelFetch(impostorAtlas, cell + clamp(ivec2(texel), 0, ${CELL_TEXELS - 1}), 0);
  if (stored.r == 0.0 || !isSampleInMask(sampleMask)) discard;
  uint zone = uint(stored.r * 255.0 - 0.5);
  uvec2 pair = zone < 4u ? zones.xy : zones.zw;
  uint tint = ((zone & 2u) == 0u ? pair.x : pair.y) >> (16u * (zone & 1u));
  vec3 across = normalize(vec3(towards.z + 1e-9, 0.0, -towards.x));
  vec2 tilt = (stored.gb * 255.0 - 127.5) / 127.0;
  return ImpostorSample(
    quadPosition + towards * (stored.a - 0.5) * float(instanceData.x & 65535u) * ${CELL_METRES / IMPOSTOR_SCALE_STEPS},
    across * tilt.x + cross(towards, across) * tilt.y + towards * sqrt(max(1.0 - dot(tilt, tilt), 0.0)),
    vec3(uvec3(tint, tint >> 5, tint >> 11) & uvec3(31u, 63u, 31u)) / vec3(31.0, 63.0, 31.0),
    zone == 0u);
}

ImpostorSample sampleImpostorFromEye() {
  return sampleImpostor(normalize(eye - quadPosition), instanceData.x >> 16);
}

void setDepth(vec3 worldPosition) {
  vec4 clip = toClip * vec4(worldPosition, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}
`;

export const IMPOSTOR_CASTER_UNIFORMS = declareUniforms({
  lightPosition: "vec4",
});

export const IMPOSTOR_CASTER: Shader = {
  vertexShader: impostorVertex(),
  fragmentShader: /* glsl */ `${COMMON}${IMPOSTOR_FRAGMENT}
${IMPOSTOR_CASTER_UNIFORMS.glsl}
void main() {
  vec3 towards = normalize(lightPosition.xyz - quadPosition * lightPosition.w);
  setDepth(sampleImpostor(towards, 15u).worldPosition - towards * ${THICKNESS_METRES});
}`,
  mode: "depth",
};
