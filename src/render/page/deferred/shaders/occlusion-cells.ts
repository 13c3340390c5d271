// Occlusion for a frame of one slice, which has too few samples to find it in each pixel. The same estimates are made
// once for each cell of pixels, with strata that interleave over three cells by three, and are filtered by depth.
//
// A cell's word holds the logarithm of its depth in 16 bits, and then a byte each for the shares of the sky that contact
// occlusion and the set leave open.

import { upTo } from "../../../../core/math/scalar.ts";
import { type Shader, screenShader, variants } from "../../shaders/common.ts";
import { declareUniforms } from "../../shaders/uniform-block.ts";
import { CONTACT_OCCLUSION, SKY_OCCLUSION } from "./ambient.ts";
import { type FragmentOptions, fragmentSource } from "./fragments.ts";
import { RANDOM } from "./random.ts";

/** Each cell makes this many estimates of contact occlusion. */
const CONTACT_SAMPLES = 3;

export const CELL_UNIFORMS = declareUniforms({
  cellPixels: "int",
  /** The pixels by which the first cell begins before the picture does. */
  cellLead: "ivec2",
});

const CELL_WORDS = /* glsl */ `
/** A float's bits rise as its logarithm does. This has 2,048 steps to an octave. */
float logDepthOf(float depth) {
  return float(clamp((floatBitsToInt(depth) - floatBitsToInt(1.0 / 64.0)) >> 12, 0, 65535));
}

/** Falls to a quarter where depths differ by 2%. */
vec4 depthWeights(vec4 logDepths, float own) {
  vec4 apart = (logDepths - own) * (1.0 / 64.0);
  vec4 spread = 1.0 + apart * apart;
  return 1.0 / (spread * spread);
}

uint packCell(float logDepth, vec2 visibility) {
  uvec2 bytes = uvec2(visibility * 255.0 + 0.5);
  return uint(logDepth) << 16 | bytes.x << 8 | bytes.y;
}
`;

const cellFragment = ({ far }: FragmentOptions): string => /* glsl */ `
${CELL_UNIFORMS.glsl}

/** The sample in its middle stands for a cell. The outer cells may hang over the picture's edge. */
ivec2 cellSample() {
  return clamp(ivec2(gl_FragCoord.xy) * cellPixels + cellPixels / 2 - cellLead, ivec2(0), ivec2(pictureSize) - 1) * samplesAcross;
}

Fragment cellFragment() {
  ivec2 at = cellSample();
  Fragment fragment = backgroundAt((vec2(at) + 0.5) / float(samplesAcross), toRay, eye);
  uvec4 words = sampleAt(at);
  if (words.x != 0u) decodeSample(fragment, words);
  ${far ? "uvec2 far = farFragmentBefore(farFragmentsOver(at), words, at);\n  if (far.x != 0u) decodeFarFragment(fragment, far);" : ""}
  return fragment;
}
`;

/** Writes each cell's contact visibility and the logarithm of its depth, in red and blue. */
export const contactCellsShader: (options: FragmentOptions) => Shader = variants((options) =>
  screenShader(/* glsl */ `${fragmentSource(options)}${RANDOM}${CONTACT_OCCLUSION}${CELL_WORDS}${cellFragment(options)}
out vec4 estimates;
void main() {
  Fragment fragment = cellFragment();
  // Any row or column of three cells has strata that are spread out.
  vec2 place = mod(floor(gl_FragCoord.xy) + 0.5, 3.0) - 0.5;
  float first = place.x * 3.0 + mod(place.x + place.y + 0.5, 3.0) - 0.5;
  float sum = 0.0;
  for (int tap = 0; tap < ${CONTACT_SAMPLES}; tap++) {
    float index = first + 9.0 * float(tap) + 0.5;
    setRandom(fract(index * vec4(0.7548777, 0.6180340, ${(1 / (9 * CONTACT_SAMPLES)).toFixed(7)}, 0.4142136)));
    sum += contactVisibility(cellSample(), fragment);
  }
  estimates = vec4(sum / ${CONTACT_SAMPLES}.0, 0.0, logDepthOf(fragment.depth), 0.0);
}`),
);

/** Adds one group of directions' estimate of the open sky to green, and counts it in alpha. */
export const skyCellsShader: (options: FragmentOptions) => Shader = variants((options) =>
  screenShader(
    /* glsl */ `${fragmentSource(options)}${SKY_OCCLUSION}${cellFragment(options)}
out vec4 estimates;
void main() {
  Fragment fragment = cellFragment();
  estimates = vec4(0.0, skyVisibility(fragment.from + fragment.ray * fragment.depth, fragment.normal), 0.0, 1.0);
}`,
    "add",
  ),
);

const cellAt = (cells: string, x: number, y: number): string =>
  `texelFetch(${cells}, clamp(ivec2(gl_FragCoord.xy) + ivec2(${x}, ${y}), ivec2(0), textureSize(${cells}, 0) - 1), 0)`;

export const BLUR_UNIFORMS = declareUniforms({
  occlusionEstimates: "sampler2D",
});

/** Averages each cell's estimates with its eight neighbours', and packs them. */
export const BLUR_CELLS: Shader = screenShader(/* glsl */ `${CELL_WORDS}
${BLUR_UNIFORMS.glsl}
out uvec4 words;
vec3 weighted(vec4 cell, float logDepth) {
  return vec3(cell.r, cell.a > 0.0 ? cell.g / cell.a : 1.0, 1.0) * depthWeights(cell.bbbb, logDepth).x;
}
void main() {
  float logDepth = ${cellAt("occlusionEstimates", 0, 0)}.b;
  vec3 sum = ${upTo(9)
    .map((i) => `weighted(${cellAt("occlusionEstimates", (i % 3) - 1, Math.floor(i / 3) - 1)}, logDepth)`)
    .join("\n    + ")};
  words = uvec4(packCell(logDepth, sum.xy / sum.z));
}`);

export const GATHER_UNIFORMS = declareUniforms({
  blurredCells: "usampler2D",
});

/** Puts each square of four cells in one texel, so that a pixel needs one fetch. */
export const GATHER_CELLS: Shader = screenShader(/* glsl */ `
${GATHER_UNIFORMS.glsl}
out uvec4 words;
void main() {
  words = uvec4(${upTo(4)
    .map((i) => `${cellAt("blurredCells", i % 2, i >> 1)}.x`)
    .join(", ")});
}`);

export const FILTERED_OCCLUSION_UNIFORMS = declareUniforms({
  occlusionCells: "usampler2D",
});

/** Defines `readOcclusionCells()`, and then `filteredVisibility()`, which is a joint bilateral upsampling (Kopf 2007). */
export const FILTERED_OCCLUSION: string = /* glsl */ `${CELL_WORDS}
${FILTERED_OCCLUSION_UNIFORMS.glsl}
${CELL_UNIFORMS.glsl}
vec4 cellWeights;
vec4 cellLogDepths;
vec4 cellHiddenByContact;
vec4 cellHiddenBySet;

void readOcclusionCells() {
  vec2 place = max(gl_FragCoord.xy + vec2(cellLead) - 0.5 * float(cellPixels) - 0.25, 0.0) / float(cellPixels);
  vec2 past = fract(place);
  uvec4 words = texelFetch(occlusionCells, ivec2(place), 0);
  cellWeights = vec2(1.0 - past.x, past.x).xyxy * vec2(1.0 - past.y, past.y).xxyy;
  cellLogDepths = vec4(ivec4(words >> 16));
  cellHiddenByContact = vec4(ivec4(~words >> 8 & 255u));
  cellHiddenBySet = vec4(ivec4(~words & 255u));
}

vec2 filteredVisibility(float depth) {
  vec4 weights = cellWeights * depthWeights(cellLogDepths, logDepthOf(depth));
  return 1.0 - vec2(dot(weights, cellHiddenByContact), dot(weights, cellHiddenBySet)) / dot(weights, vec4(255.0));
}
`;
