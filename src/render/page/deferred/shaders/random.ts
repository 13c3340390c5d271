import { declareUniforms } from "../../shaders/uniform-block.ts";

export const RANDOM_UNIFORMS = declareUniforms({
  /** Four numbers that are stratified over a pixel's samples. Each pixel adds its own offset to them. */
  strata: "vec4",
});

/** Defines the random numbers of the sample that is being shaded, which `setRandom()` sets from four in 0 to 1. */
export const RANDOM: string = /* glsl */ `
${RANDOM_UNIFORMS.glsl}

vec4 random;
vec2 randomDirection;
vec2 randomDisc;

vec4 pixelNoise() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  uint hash = pixel.x * 0x9e3779b1u ^ pixel.y * 0x85ebca77u;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
  hash = (hash ^ hash >> 13) * 0x297a2d39u;
  hash ^= hash >> 16;
  return vec4(unpackBytes(hash), hash >> 24) / 256.0;
}

void setRandom(vec4 numbers) {
  random = numbers;
  randomDirection = vec2(cos(6.2831853 * random.y), sin(6.2831853 * random.y));
  randomDisc = randomDirection * sqrt(random.x);
}
`;
