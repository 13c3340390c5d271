// Changes to a person's shaders, whatever else they do: skinning in the shader, and fading between detail levels.
import { memo } from "../../../core/memo.ts";
import { SHEET_WIDTH } from "../skinning/word-sheet.ts";
import type { Shader } from "./common.ts";

/** An instance draws this many corners, of which a piece's last leaves some unused. */
export const RUN_CORNERS = 96;
/** Offsets into an instance's words. */
export const RUN = {
  firstIndex: 0,
  corners: 1,
  marks: 2,
  vertices: 4,
  pose: 5,
  dress: 8,
  redye: 12,
  size: 16,
} as const;

const ATTRIBUTE = /^in uvec\d (position|surface|trimming|marks|later);$/gm;
const MAIN = "void main() {";

const FETCHING = /* glsl */ `
precision highp float;
precision highp int;
in uvec4 run, figure, dress, redye;
uniform highp usampler2D meshSheet, poseSheet;
uvec3 position, later;
uvec4 surface;
uvec2 trimming, marks;

uvec4 texelOf(highp usampler2D sheet, uint at) {
  return texelFetch(sheet, ivec2(at % ${SHEET_WIDTH}u, at / ${SHEET_WIDTH}u), 0);
}

mat3x4 blended(uint pose, uint joints, uint weights) {
  mat3x4 rows = mat3x4(0.0);
  for (uint shift = 0u; shift < 32u; shift += 8u)
    for (uint row = 0u; row < 3u; row++)
      rows[row] += float((weights >> shift) & 255u) / 255.0 * uintBitsToFloat(texelOf(poseSheet, pose + 3u * ((joints >> shift) & 255u) + row));
  return rows;
}

uint packedBytes(vec3 bytes) {
  uvec3 whole = uvec3(clamp(bytes + 0.5, 0.0, 255.0));
  return whole.x | whole.y << 8 | whole.z << 16;
}

void fetchVertex() {
  // Corners that are not used all fall on one vertex, and so draw nothing.
  uint index = run.x + (uint(gl_VertexID) < run.y ? uint(gl_VertexID) : 0u);
  uint at = figure.x + 3u * texelOf(meshSheet, index >> 2)[index & 3u];
  uvec4 point = texelOf(meshSheet, at), turn = texelOf(meshSheet, at + 1u), rest = texelOf(meshSheet, at + 2u);
  mat3x4 rows = blended(figure.y, point.w, turn.w);
  vec4 bound = vec4(uintBitsToFloat(point.xyz), 1.0);
  position = floatBitsToUint(bound * rows);
  later = floatBitsToUint(bound * blended(figure.z, point.w, turn.w));
  vec3 dye = vec3(uvec3(rest.x, rest.x >> 8, rest.x >> 16) & 255u) * vec3(redye.xyz & 65535u) / 4096.0 + vec3(redye.xyz >> 16) / 256.0;
  surface = uvec4(packedBytes(vec4(uintBitsToFloat(turn.xyz), 0.0) * rows * 127.0 + 127.5) | dress.x << 24, packedBytes(dye) | dress.y << 24, rest.y, rest.x >> 24 | dress.z << 8);
  trimming = uvec2(dress.w, rest.z);
  marks = run.zw;
}
`;

/** Has a shader work out the vertex that it would have been given. `side` names the faces that are drawn. */
export function skinnedInShader(side: Shader["side"]): (shader: Shader) => Shader {
  return ({ vertexShader, fragmentShader, mode }) => ({
    vertexShader: FETCHING + vertexShader.replace(ATTRIBUTE, "").replace(MAIN, `${MAIN}\n  fetchVertex();`),
    // To draw the back, three swaps what is the front.
    fragmentShader: side === "back" ? fragmentShader.replaceAll("gl_FrontFacing", "false") : fragmentShader,
    mode,
    side,
  });
}

/** Whether this sample is one of those that a mask names. */
export const IN_MASK: string = /* glsl */ `
bool isIn(uint mask) {
  uvec2 odd = uvec2(gl_FragCoord.xy) & 1u;
  return ((mask >> (odd.x + 2u * odd.y)) & 1u) == 1u;
}
`;

/** Has a shader draw only the samples that its vertices' mask names. */
export const masked: (shader: Shader) => Shader = memo((shader: Shader) => ({
  ...shader,
  vertexShader: shader.vertexShader.replace(MAIN, `flat out uint mask;\n${MAIN}\n  mask = surface.w >> 8;`),
  fragmentShader: shader.fragmentShader.replace(
    MAIN,
    `flat in uint mask;${IN_MASK}${MAIN}\n  if (!isIn(mask)) discard;`,
  ),
}));
