import { memo } from "../../../core/memo.ts";
import { declareUniforms } from "./uniform-block.ts";

export interface Shader {
  readonly vertexShader: string;
  readonly fragmentShader: string;
  readonly mode: "solid" | "depth" | "screen" | "add";
  /** Which faces are drawn, where the front is anticlockwise. Both are by default. */
  readonly side?: "front" | "back";
}

/**
 * Caches a shader for each value of the options, which must be JSON. A software renderer pays for both sides of a
 * branch, so choices are compiled in.
 */
export function variants<Options>(make: (options: Options) => Shader): (options: Options) => Shader {
  const material = memo((key: string) => make(JSON.parse(key)));
  return (options) => material(JSON.stringify(options));
}

export const CLIP_UNIFORMS = declareUniforms({
  toClip: "mat4",
});

export const VIEW_UNIFORMS = declareUniforms({
  toRay: "mat3",
  eye: "vec3",
  forward: "vec3",
});

export const FRAME_UNIFORMS = declareUniforms({
  toSun: "mat4",
  pictureSize: "vec2",
  sunDirection: "vec3",
  sunLight: "vec3",
  skyLight: "vec3",
  groundLight: "vec3",
  zenithLight: "vec3",
  hazeLight: "vec3",
  haze: "float",
  shadowDepthScale: "float",
});

/**
 * Positions have the world's axes, but are measured from the camera. Sun space is across, up, and 0 to 1 away from the
 * sun.
 */
export const COMMON: string = /* glsl */ `
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp sampler2DShadow;
precision highp sampler2DArray;
${CLIP_UNIFORMS.glsl}
${VIEW_UNIFORMS.glsl}
${FRAME_UNIFORMS.glsl}

float hazeFactor(float depth) {
  return haze * depth / (haze * depth + 2500.0);
}

vec3 unpackBytes(uint word) {
  return vec3(ivec3(uvec3(word, word >> 8, word >> 16) & 255u));
}
`;

/** A shader that runs once for each pixel. */
export function screenShader(source: string, mode: "screen" | "add" = "screen"): Shader {
  const vertexShader = "in vec3 position;\nvoid main() {\n  gl_Position = vec4(position, 1.0);\n}";
  return { vertexShader, fragmentShader: COMMON + source, mode };
}

export const UNPACK_VERTEX: string = /* glsl */ `
in uvec3 position;
in uvec4 surfaceData;

/** The fourth byte of the vertex's colour, from 0 to 1: the weight of wrinkles on skin, and a darkening elsewhere. */
float unpackDetail() {
  return float(surfaceData.w & 255u) / 255.0;
}

vec3 unpackNormal() {
  return normalize(unpackBytes(surfaceData.x) - 127.5);
}

vec2 unpackUv() {
  return vec2(surfaceData.z & 65535u, surfaceData.z >> 16) / 65535.0;
}

vec3 unpackAlbedo() {
  vec3 encoded = unpackBytes(surfaceData.y) / 255.0;
  return encoded * encoded;
}
`;

export const ALPHA_TEST_UNIFORMS = declareUniforms({
  sampleThresholds: "vec4",
});

/** Alpha to coverage, for cut-outs such as hair. Each of a pixel's samples has a different threshold. */
export const ALPHA_TEST: string = /* glsl */ `
${ALPHA_TEST_UNIFORMS.glsl}
float alphaThreshold() {
  vec2 odd = step(0.5, fract(gl_FragCoord.xy * 0.5));
  vec2 row = mix(sampleThresholds.xy, sampleThresholds.zw, odd.y);
  return mix(row.x, row.y, odd.x);
}
`;
