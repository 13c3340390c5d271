// Two changes that can be made to any person's shader: skinning in the shader, and cross-fading between detail levels.

import { memo } from "../../../core/memo.ts";
import { BUFFER_TEXTURE_WIDTH } from "../skinning/buffer-texture.ts";
import type { Shader } from "./common.ts";
import { declareUniforms } from "./uniform-block.ts";

/** A meshlet has this many indices. The last meshlet of a piece leaves some unused. */
export const MESHLET_INDICES = 96;
/** Offsets into a meshlet's words. */
export const MESHLET = {
  firstIndex: 0,
  indexCount: 1,
  idData: 2,
  vertices: 4,
  pose: 5,
  params: 8,
  colourOverride: 12,
  size: 16,
} as const;

const ATTRIBUTE = /^in uvec\d (position|surfaceData|trimData|idData|later);$/gm;
const MAIN = "void main() {";

export const SKINNING_UNIFORMS = declareUniforms({
  meshBuffer: "usampler2D",
  poseBuffer: "usampler2D",
});

const FETCHING = /* glsl */ `
precision highp float;
precision highp int;
in uvec4 meshlet, offsets, params, colourOverride;
${SKINNING_UNIFORMS.glsl}
uvec3 position, later;
uvec4 surfaceData;
uvec2 trimData, idData;

uvec4 texelOf(highp usampler2D source, uint at) {
  return texelFetch(source, ivec2(at % ${BUFFER_TEXTURE_WIDTH}u, at / ${BUFFER_TEXTURE_WIDTH}u), 0);
}

mat3x4 blendJoints(uint pose, uint joints, uint weights) {
  mat3x4 rows = mat3x4(0.0);
  for (uint shift = 0u; shift < 32u; shift += 8u)
    for (uint row = 0u; row < 3u; row++)
      rows[row] += float((weights >> shift) & 255u) / 255.0 * uintBitsToFloat(texelOf(poseBuffer, pose + 3u * ((joints >> shift) & 255u) + row));
  return rows;
}

uint packBytes(vec3 bytes) {
  uvec3 whole = uvec3(clamp(bytes + 0.5, 0.0, 255.0));
  return whole.x | whole.y << 8 | whole.z << 16;
}

void fetchVertex() {
  // Unused indices all take one vertex, so their triangles are degenerate.
  uint index = meshlet.x + (uint(gl_VertexID) < meshlet.y ? uint(gl_VertexID) : 0u);
  uint at = offsets.x + 3u * texelOf(meshBuffer, index >> 2)[index & 3u];
  uvec4 point = texelOf(meshBuffer, at), turn = texelOf(meshBuffer, at + 1u), rest = texelOf(meshBuffer, at + 2u);
  mat3x4 rows = blendJoints(offsets.y, point.w, turn.w);
  vec4 bound = vec4(uintBitsToFloat(point.xyz), 1.0);
  position = floatBitsToUint(bound * rows);
  later = floatBitsToUint(bound * blendJoints(offsets.z, point.w, turn.w));
  vec3 baseColour = vec3(uvec3(rest.x, rest.x >> 8, rest.x >> 16) & 255u) * vec3(colourOverride.xyz & 65535u) / 4096.0 + vec3(colourOverride.xyz >> 16) / 256.0;
  surfaceData = uvec4(packBytes(vec4(uintBitsToFloat(turn.xyz), 0.0) * rows * 127.0 + 127.5) | params.x << 24, packBytes(baseColour) | params.y << 24, rest.y, rest.x >> 24 | params.z << 8);
  trimData = uvec2(params.w, rest.z);
  idData = meshlet.zw;
}
`;

/**
 * Makes a shader fetch and skin its own vertices, in place of its attributes. `side` names the faces that are drawn.
 */
export function withShaderSkinning(side: Shader["side"]): (shader: Shader) => Shader {
  return ({ vertexShader, fragmentShader, mode }) => ({
    vertexShader: FETCHING + vertexShader.replace(ATTRIBUTE, "").replace(MAIN, `${MAIN}\n  fetchVertex();`),
    // three.js draws back faces by reversing the winding, which also inverts gl_FrontFacing.
    fragmentShader: side === "back" ? fragmentShader.replaceAll("gl_FrontFacing", "false") : fragmentShader,
    mode,
    side,
  });
}

/** Whether this sample is one of those that a mask names. */
export const IN_MASK: string = /* glsl */ `
bool isSampleInMask(uint sampleMask) {
  uvec2 odd = uvec2(gl_FragCoord.xy) & 1u;
  return ((sampleMask >> (odd.x + 2u * odd.y)) & 1u) == 1u;
}
`;

/** Has a shader draw only the samples that its vertices' mask names. */
export const withSampleMask: (shader: Shader) => Shader = memo((shader: Shader) => ({
  ...shader,
  vertexShader: shader.vertexShader.replace(
    MAIN,
    `flat out uint sampleMask;\n${MAIN}\n  sampleMask = surfaceData.w >> 8;`,
  ),
  fragmentShader: shader.fragmentShader.replace(
    MAIN,
    `flat in uint sampleMask;${IN_MASK}${MAIN}\n  if (!isSampleInMask(sampleMask)) discard;`,
  ),
}));
