// Groups a pixel's four samples by the surface that they see, so that each surface is lit once. A set of samples is a
// vec4 of ones and zeros.
import { upTo } from "../../../../core/math/scalar.ts";
import type { FragmentOptions } from "./fragments.ts";

/** Samples of one person or set are one surface if their depths agree to this share, and their normals to this cosine. */
const SAME_DEPTH = 0.01;
const SAME_NORMAL = 0.94;

const eachSample = (expression: (sample: number) => string): string => upTo(4).map(expression).join(", ");

const SAMPLED = /* glsl */ `
uvec4 sampleWords[4];
mat4x3 sampleNormals;
mat4x3 sampleAlbedos;
mat4x3 sampleProperties;

/** Takes the first of those samples and all that are like it, and averages their materials. */
vec4 mergeSamples(vec4 samples, inout Fragment fragment) {
  vec4 first = samples * vec4(1.0, 1.0 - samples.x, 1.0 - max(samples.x, samples.y), 1.0 - max(max(samples.x, samples.y), samples.z));
  uvec4 words = samples.x > 0.0 ? sampleWords[0] : samples.y > 0.0 ? sampleWords[1] : samples.z > 0.0 ? sampleWords[2] : sampleWords[3];
  decodeSample(fragment, words);
  vec4 alike = vec4(${eachSample((i) => `sampleWords[${i}].w == words.w && kindOf(sampleWords[${i}]) == fragment.kind && (sampleWords[${i}].z ^ words.z) >> 28 == 0u`)});
  alike *= step(abs(sampleDepths - fragment.depth), vec4(${SAME_DEPTH} * fragment.depth)) * step(${SAME_NORMAL}, (sampleNormals * first) * sampleNormals);
  alike = max(alike * samples, first);
  vec4 shares = alike / dot(alike, vec4(1.0));
  // A set takes its first sample's own place, since the mean of two stairs' would lie inside a tread.
  vec4 place = fragment.kind < SET ? shares : first;
  fragment.depth = dot(sampleDepths, place);
  fragment.ray = samplesAcross > 1 ? rayThrough(place) : background.ray;
  fragment.albedo = sampleAlbedos * shares;
  fragment.normal = normalize(sampleNormals * shares);
  fragment.properties = sampleProperties * shares;
  return alike;
}
`;

function readSamples(across: number): string {
  const reads = upTo(4).map((i) => {
    const offset = across === 1 ? "ivec2(0)" : `ivec2(${i % 2}, ${i >> 1})`;
    return /* glsl */ `
  sampleWords[${i}] = texelFetch(gBuffer, ivec2(gl_FragCoord.xy) * ${across} + ${offset}, 0);
  sampleNormals[${i}] = decodeNormal(sampleWords[${i}]);
  sampleAlbedos[${i}] = unpackBytes(sampleWords[${i}].y) * (1.0 / 255.0);
  sampleAlbedos[${i}] *= sampleAlbedos[${i}];
  sampleProperties[${i}] = decodeProperties(sampleWords[${i}]);`;
  });
  return /* glsl */ `${reads.join("")}
  sampleDepths = uintBitsToFloat(uvec4(${eachSample((i) => `sampleWords[${i}].x`)}));
  sampled = vec4(notEqual(sampleDepths, vec4(0.0)));`;
}

const FAR = /* glsl */ `
uvec4 farWords;
vec4 nearerFar;
vec4 furtherFar;

/** The samples of a far fragment in which WebGL has recorded nothing nearer. */
vec4 farSamples(uint word) {
  vec4 own = vec4(notEqual(word & uvec4(1u, 2u, 4u, 8u), uvec4(0u)));
  return own * max(1.0 - sampled, step(farDepth(word), sampleDepths));
}
`;

const READ_FAR = /* glsl */ `
  farWords = farFragmentsAt(gl_FragCoord.xy);
  nearerFar = farSamples(farWords.x);
  furtherFar = farSamples(farWords.z);
  sampled *= 1.0 - nearerFar - furtherFar;`;

const NEXT_FAR = /* glsl */ `
  bool isNearer = dot(nearerFar, left) > 0.0;
  vec4 far = isNearer ? nearerFar : furtherFar * left;
  float count = dot(far, vec4(1.0));
  if (count > 0.0) {
    fragment.ray = rayThrough(far / count);
    decodeFarFragment(fragment, isNearer ? farWords.xy : farWords.zw);
    samples = far;
  }`;

/**
 * Defines `readPixel()`, and then `nextSurface()`, which gives a fragment for some of the samples that are left and
 * returns those samples. `fragmentSource` must come before it.
 */
export const pixelSurfacesSource = ({ sampled, far }: FragmentOptions): string => /* glsl */ `
Fragment background;
/** The samples in which what WebGL recorded is nearest, and all the depths that it recorded. */
vec4 sampled = vec4(0.0);
vec4 sampleDepths = vec4(0.0);

/** The ray through a weighted mean of the pixel's samples. */
vec3 rayThrough(vec4 weights) {
  return background.ray + toRay[0] * dot(weights, vec4(-0.25, 0.25, -0.25, 0.25)) + toRay[1] * dot(weights, vec4(-0.25, -0.25, 0.25, 0.25));
}
${sampled > 0 ? SAMPLED : ""}${far ? FAR : ""}
void readPixel() {
  background = backgroundAt(gl_FragCoord.xy, toRay, eye);${sampled > 0 ? readSamples(sampled) : ""}${far ? READ_FAR : ""}
}

vec4 nextSurface(vec4 left, out Fragment fragment) {
  fragment = background;
  vec4 samples = left;${far ? NEXT_FAR : ""}
  ${sampled > 0 ? "if (dot(sampled, left) > 0.0) samples = mergeSamples(sampled * left, fragment);" : ""}
  return samples;
}
`;
