// Turns what either rasteriser has recorded, or the background behind both, into the one form that is lit.

import { GROUND } from "../../shaders/background.ts";
import { declareUniforms } from "../../shaders/uniform-block.ts";
import { READ_G_BUFFER, usualRoughness } from "./g-buffer.ts";

export interface FragmentOptions {
  /** The samples across a pixel that WebGL has recorded, or 0 where it has recorded nothing. */
  readonly sampled: number;
  /** Whether our own rasteriser may have recorded anything. */
  readonly far: boolean;
  readonly transparent: boolean;
}

export const FAR_UNIFORMS = declareUniforms({
  farFragments: "usampler2D",
  /** The corners, in pixels, of what our rasteriser has recorded. */
  farBounds: "vec4",
});

export const SAMPLED_UNIFORMS = declareUniforms({
  /** The corners, in pixels, of what WebGL has recorded. */
  sampledBounds: "vec4",
});

/** Reads the fragments that `kernels/far-resolve.ts` writes, two for each pixel. */
const FAR_FRAGMENTS = /* glsl */ `
${FAR_UNIFORMS.glsl}
${SAMPLED_UNIFORMS.glsl}

bool isWithin(vec2 pixel, vec4 corners) {
  return all(greaterThan(pixel, corners.xy)) && all(lessThan(pixel, corners.zw));
}

/** Gives zeros unless \`isRecorded\`. A software renderer fetches either way, so it is then sent to a cached texel. */
uvec4 fetchIf(bool isRecorded, usampler2D records, ivec2 at) {
  return texelFetch(records, isRecorded ? at : ivec2(0), 0) & (isRecorded ? 0xffffffffu : 0u);
}

uvec4 farFragmentsAt(vec2 pixel) {
  return fetchIf(isWithin(pixel, farBounds), farFragments, ivec2(pixel));
}

float farDepth(uint word) {
  return uintBitsToFloat((word >> 14 << 10) + 0x3f800200u);
}

/** The fragment's ray must be set already. */
void decodeFarFragment(inout Fragment fragment, uvec2 words) {
  vec4 encoded = vec4(unpackBytes(words.y), int(words.y >> 24)) * (1.0 / 255.0);
  encoded *= encoded;
  vec2 projected = (vec2(encoded.a, float(int(words.x >> 4 & 127u)) * (1.0 / 124.0)) - 0.5) * 2.5;
  float squared = dot(projected, projected);
  vec3 toEye = normalize(-fragment.ray);
  vec3 up = normalize(cross(toEye, fragment.rays[0]));
  uint kind = words.x >> 11 & 7u;
  fragment.depth = farDepth(words.x);
  fragment.kind = kind;
  fragment.isGround = false;
  fragment.albedo = encoded.rgb;
  fragment.normal = (cross(up, toEye) * projected.x + up * projected.y + toEye * (0.5 - 0.5 * squared)) * (2.0 / (1.0 + squared));
  fragment.properties = vec3(${usualRoughness("kind")}, 0.0, 1.0);
}

uvec4 farFragmentsOver(ivec2 at) {
  return farFragmentsAt((vec2(at) + 0.5) / float(samplesAcross));
}

/** Whichever of both fragments has that sample, if it is nearer than what WebGL recorded there. Else zeros. */
uvec2 farFragmentBefore(uvec4 both, uvec4 words, ivec2 at) {
  uint bit = 1u << ((at.x & 1) + 2 * (at.y & 1));
  uvec2 own = (both.x & bit) != 0u ? both.xy : both.zw;
  return (own.x & bit) != 0u && (words.x == 0u || farDepth(own.x) <= uintBitsToFloat(words.x)) ? own : uvec2(0u);
}

uvec4 sampleAt(ivec2 at) {
  return fetchIf(isWithin((vec2(at) + 0.5) / float(samplesAcross), sampledBounds), gBuffer, at);
}

/**
 * Only a pixel's nearest far surface occludes. The rest share one depth, so through them someone distant would act
 * beyond their own reach, in tiles whose keys leave them out.
 */
uvec4 occluderAt(ivec2 at) {
  uvec4 words = sampleAt(at);
  uvec4 both = farFragmentsOver(at);
  both.z = farDepth(both.z) == farDepth(both.x) ? both.z : 0u;
  uvec2 far = farFragmentBefore(both, words, at);
  return far.x != 0u ? uvec4(floatBitsToUint(farDepth(far.x)), uvec3(0u)) : words;
}
`;

const WEBGL_ONLY = /* glsl */ `
uvec4 sampleAt(ivec2 at) {
  return texelFetch(gBuffer, at, 0);
}

uvec4 occluderAt(ivec2 at) {
  return sampleAt(at);
}
`;

/**
 * Defines `Fragment` and its decoders; `sampleAt()`, which gives a sample's words in the G-buffer; and `occluderAt()`,
 * whose words give the depth and kind of whatever is nearest in a sample.
 */
export const fragmentSource = ({ far, transparent }: FragmentOptions): string => /* glsl */ `${READ_G_BUFFER}${GROUND}

/** A point of a surface. It lies at \`from + ray * depth\`, and \`rays\` takes pixels to the rays of its view. */
struct Fragment {
  mat3 rays;
  vec3 from;
  vec3 ray;
  float depth;
  uint kind;
  /** Whether it is on the level ground, which nothing draws. */
  bool isGround;
  vec3 albedo;
  vec3 normal;
  vec3 emission;
  /** Roughness, metalness and ambient occlusion. */
  vec3 properties;
};

bool catches(Fragment fragment) {
  return ${transparent ? "fragment.kind == CATCHER" : "false"};
}

/** The level ground or the sky, at that place in the picture. */
Fragment backgroundAt(vec2 pixel, mat3 rays, vec3 from) {
  vec3 ray = rays * vec3(pixel, 1.0);
  float height = groundOffset.z + from.y;
  bool isGround = ray.y < -1e-6 && height > 0.0;
  float depth = isGround ? height / -ray.y : 1e4;
  vec3 albedo = ${transparent ? "" : "isGround ? groundAlbedoAt(from + ray * depth, ray, depth, rays) : "}vec3(0.0);
  uint kind = isGround ? ${transparent ? "CATCHER" : "SET"} : SKY;
  return Fragment(rays, from, ray, depth, kind, isGround, albedo, vec3(0.0, 1.0, 0.0), vec3(0.0), vec3(1.0, 0.0, 1.0));
}

void decodeSample(inout Fragment fragment, uvec4 words) {
  vec3 encoded = unpackBytes(words.y) / 255.0;
  fragment.depth = abs(uintBitsToFloat(words.x));
  fragment.kind = kindOf(words);
  fragment.isGround = false;
  fragment.albedo = encoded * encoded;
  fragment.normal = decodeNormal(words);
  fragment.emission = fragment.kind == SET ? decodeEmission(words) : vec3(0.0);
  fragment.properties = decodeProperties(words);
}
${far ? FAR_FRAGMENTS : WEBGL_ONLY}`;
