// The shaders that write and read the G-buffer, which has four words for each sample.
//
// | Word | Holds |
// |---|---|
// | x | Depth, negative if it was drawn at the sample's own instant. 0 for nothing |
// | y | The albedo's square roots in three bytes, then 4 bits of kind and 4 of ambient occlusion |
// | z | The octahedral normal in twice 11 bits, then 6 bits of roughness and 4 of metal |
// | w | A person's matte ID or a set's emission. In the mid-frame pass, motion |

import { OVERRIDDEN } from "../../../overrides.ts";
import { MOTION_FRAMES, type SetPiece } from "../../../request.ts";
import type { PieceVariant } from "../../crowd/draw-groups.ts";
import { ALPHA_TEST, COMMON, type Shader, screenShader, UNPACK_VERTEX, variants } from "../../shaders/common.ts";
import { IMPOSTOR_FRAGMENT, impostorVertex } from "../../shaders/impostors.ts";
import { KINDS, materialProperty } from "../../shaders/material-table.ts";
import { DEPTH_BIAS, materialFragment, materialVertex } from "../../shaders/materials.ts";
import { type SetVariant, setFragment, setVertex } from "../../shaders/set.ts";
import { declareUniforms } from "../../shaders/uniform-block.ts";

/** An expression for the roughness of that kind of surface, where no map is read. */
export const usualRoughness = (kind: string): string =>
  materialProperty(kind, ({ roughnessFactor }) => roughnessFactor);

export const G_BUFFER_UNIFORMS = declareUniforms({
  gBuffer: "usampler2D",
  samplesAcross: "int",
});

export const READ_G_BUFFER: string = /* glsl */ `${KINDS}
${G_BUFFER_UNIFORMS.glsl}

uint kindOf(uvec4 words) {
  return (words.y >> 24) & 15u;
}

/** Normals are stored in the octahedral encoding (Cigolle et al. 2014). */
vec3 decodeNormal(uvec4 words) {
  vec2 octahedral = (vec2(ivec2(uvec2(words.z, words.z >> 11) & 2047u)) - 1023.0) / 1023.0;
  float up = 1.0 - abs(octahedral.x) - abs(octahedral.y);
  octahedral -= mix(vec2(-1.0), vec2(1.0), greaterThanEqual(octahedral, vec2(0.0))) * max(-up, 0.0);
  return normalize(vec3(octahedral.x, up, octahedral.y));
}

/** Roughness, metalness and ambient occlusion. */
vec3 decodeProperties(uvec4 words) {
  return vec3(ivec3(words.z >> 22 & 63u, words.z >> 28, words.y >> 28)) * (1.0 / vec3(63.0, 15.0, 15.0));
}

vec3 decodeEmission(uvec4 words) {
  vec3 encoded = unpackBytes(words.w) / 255.0;
  return encoded * encoded * exp2(float(words.w >> 24) / 8.0 - 16.0);
}
`;

/** How something is drawn. A `split` draw has one sample for each pixel, and a `moving` one records motion. */
export interface GBufferMode {
  readonly split: boolean;
  readonly moving: boolean;
}

const gBufferWriter = ({ split, moving }: GBufferMode): string => /* glsl */ `${KINDS}

${moving ? "in vec3 laterClip;" : ""}
out uvec4 words;

uint packBytes(vec3 bytes) {
  uvec3 whole = uvec3(min(bytes, 255.0));
  return whole.x | whole.y << 8 | whole.z << 16;
}

uvec2 encodeNormal(vec3 normal) {
  vec2 octahedral = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-12);
  if (normal.y < 0.0) octahedral = (1.0 - abs(octahedral.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(octahedral, vec2(0.0)));
  return uvec2(octahedral * 1023.0 + 1023.5);
}

/** The properties are roughness, metalness and ambient occlusion. */
void writeGBuffer(float depth, vec3 bytes, uint kind, vec3 normal, vec3 properties, uint last) {
  uvec2 normalBits = encodeNormal(normal);
  uvec3 steps = uvec3(properties * vec3(63.0, 15.0, 15.0) + 0.5);
  ${moving ? `last = packHalf2x16(((laterClip.xy / laterClip.z * 0.5 + 0.5) * pictureSize - gl_FragCoord.xy) / ${MOTION_FRAMES});` : ""}
  words = uvec4(floatBitsToUint(${split ? "-" : ""}depth), packBytes(bytes) | kind << 24 | steps.z << 28, normalBits.x | normalBits.y << 11 | steps.x << 22 | steps.y << 28, last);
}
`;

/** A split draw has half the resolution, so this makes it choose the same mipmaps as a full one. */
const MIP_BIAS = "#define texture(picture, at) texture(picture, at, -1.0)\n";

export const INTERLEAVE_UNIFORMS = declareUniforms({
  splitGBuffer: "usampler2D",
  sampleNumber: "ivec2",
  nearMetres: "float",
});

/** Copies a split draw into one sample of each pixel, with a depth test. */
export const INTERLEAVE: Shader = {
  ...screenShader(/* glsl */ `
${INTERLEAVE_UNIFORMS.glsl}
out uvec4 words;
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  words = texelFetch(splitGBuffer, at >> 1, 0);
  if (words.x == 0u || (at & 1) != sampleNumber) discard;
  gl_FragDepth = 1.0 + nearMetres / uintBitsToFloat(words.x);
}`),
  mode: "solid",
};

export const LATER_UNIFORMS = declareUniforms({ toLaterClip: "mat4" });
const LATER = `${LATER_UNIFORMS.glsl}out vec3 laterClip;\n`;

export const personGBufferShader: (options: PieceVariant & GBufferMode) => Shader = variants((options) => {
  const { close, textured, trimmed, cutout, moving } = options;
  const varyings = (qualifier: string): string =>
    `${close ? `${qualifier} vec3 worldPosition;` : ""}\n${qualifier} vec3 normal;\nflat ${qualifier} uvec2 instanceData;\n`;
  const vertexShader = /* glsl */ `${COMMON}${UNPACK_VERTEX}${DEPTH_BIAS}${materialVertex(trimmed)}${varyings("out")}
in uvec2 idData;
${moving ? `${LATER}in uvec3 later;` : ""}
void main() {
  ${close ? "" : "vec3 "}worldPosition = uintBitsToFloat(position);
  normal = unpackNormal();
  instanceData = idData;
  writeMaterialVaryings();
  ${moving ? "laterClip = (toLaterClip * vec4(uintBitsToFloat(later), 1.0)).xyw;" : ""}
  gl_Position = toClip * vec4(applyDepthBias(worldPosition - eye) + eye, 1.0);
}`;
  const far = /* glsl */ `vec4 colour = ${textured ? "sampleColour()" : "vec4(baseColour, 1.0)"};
  Material material = Material(colour.rgb, colour.a, normal, 1.0, ${usualRoughness("layerAndFinish.y")}, 0.0, layerAndFinish.y);`;
  const fragmentShader = /* glsl */ `${COMMON}${ALPHA_TEST}${gBufferWriter(options)}${options.split ? MIP_BIAS : ""}${materialFragment(trimmed)}${varyings("in")}
void main() {
  ${close ? "Material material = sampleMaterial(worldPosition, normal);" : far}
  ${cutout ? "if (material.coverage <= alphaThreshold()) discard;" : ""}
  // The picture is drawn upside down, so this is the inside of a garment.
  ${close && !cutout ? "if (gl_FrontFacing) {\n    material.normal = -material.normal;\n    material.ambientOcclusion *= 0.4;\n  }" : ""}
  vec2 overridden = unpackBytes(instanceData.y).xy / 255.0;
  vec2 roughnessMetal = mix(vec2(material.roughness, material.metal), overridden, notEqual(instanceData.yy & uvec2(${OVERRIDDEN.roughness}, ${OVERRIDDEN.metal}), uvec2(0)));
  uint shown = (instanceData.y & ${OVERRIDDEN.heldOut}u) == 0u ? material.finish : HOLDOUT;
  writeGBuffer(1.0 / gl_FragCoord.w, sqrt(material.albedo) * 255.0 + 0.5, shown, material.normal, vec3(roughnessMetal, material.ambientOcclusion), instanceData.x);
}`;
  return { vertexShader, fragmentShader, mode: "solid" };
});

export const impostorGBufferShader: (mode: GBufferMode) => Shader = variants((mode) => ({
  vertexShader: mode.moving
    ? impostorVertex(
        `${LATER}in uvec3 later;`,
        "laterClip = (toLaterClip * vec4(worldPosition + uintBitsToFloat(later), 1.0)).xyw;",
      )
    : impostorVertex(),
  fragmentShader: /* glsl */ `${COMMON}${gBufferWriter(mode)}${IMPOSTOR_FRAGMENT}
void main() {
  ImpostorSample impostor = sampleImpostorFromEye();
  setDepth(impostor.worldPosition);
  uint shown = instanceData.z != 0u ? HOLDOUT : impostor.skin ? SKIN : CLOTH;
  writeGBuffer(dot(impostor.worldPosition - eye, forward), impostor.encodedAlbedo * 255.0 + 0.5, shown, impostor.normal, vec3(${usualRoughness("shown")}, 0.0, 1.0), instanceData.y);
}`,
  mode: "solid",
}));

export const LATER_MODEL_UNIFORMS = declareUniforms({
  laterModel: "mat4",
});

export const setGBufferShader: (options: SetVariant & GBufferMode & Pick<SetPiece, "shown">) => Shader = variants(
  (options) => {
    const later = /* glsl */ `${LATER}${LATER_MODEL_UNIFORMS.glsl}
void writeExtraVaryings() {
  laterClip = (toLaterClip * (laterModel * vec4(position, 1.0))).xyw;
}`;
    const fragmentShader = /* glsl */ `${COMMON}${gBufferWriter(options)}${setFragment(options, options.split ? -1.5 : -0.75)}
void main() {
  SetMaterial material = sampleSetMaterial();
  float stops = clamp(ceil((log2(max(max(material.glow.r, material.glow.g), max(material.glow.b, 1e-9))) + 16.0) * 8.0), 0.0, 255.0);
  uint glow = packBytes(sqrt(material.glow * exp2(16.0 - stops / 8.0)) * 255.0 + 0.5) | uint(stops) << 24;
  // The albedo is dithered between samples, so that their mean is unbiased.
  vec3 bytes = sqrt(material.albedo) * 255.0 + alphaThreshold();
  uint kind = ${options.shown === "lit" ? "SET" : options.shown.toUpperCase()};
  writeGBuffer(dot(worldPosition - eye, forward), bytes, kind, material.normal, vec3(material.roughness, material.metal, material.ambientOcclusion), glow);
}`;
    return { vertexShader: setVertex(options.moving ? later : undefined), fragmentShader, mode: "solid" };
  },
);
