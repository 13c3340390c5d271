// The plain sky, and the level ground that lies beyond any set.
import { declareUniforms } from "./uniform-block.ts";

/** Defines `ambientLight(normal)`, `skyRadiance(direction)` and `reflectedRadiance(direction, roughness)`. */
export const PLAIN_SKY: string = /* glsl */ `
vec3 ambientLight(vec3 normal) {
  return mix(groundLight, skyLight, 0.5 + 0.5 * normal.y);
}

vec3 skyRadiance(vec3 direction) {
  return mix(hazeLight, zenithLight, 1.0 - 1.0 / (1.0 + 5.0 * abs(direction.y)));
}

vec3 reflectedRadiance(vec3 direction, float roughness) {
  vec3 sharp = mix(groundLight, skyRadiance(direction), clamp(0.5 + direction.y / (0.02 + roughness), 0.0, 1.0));
  return mix(sharp, ambientLight(direction), roughness);
}
`;

export const GROUND_UNIFORMS = declareUniforms({
  groundAlbedo: "vec3",
  paved: "float",
  /** The camera's x and z, and its height over the ground. */
  groundOffset: "vec3",
});

/** Defines `groundAlbedoAt(worldPosition, ray, depth, toRay)`, which is its albedo. */
export const GROUND: string = /* glsl */ `
${GROUND_UNIFORMS.glsl}

/** The share of a pixel that the joints between paving slabs cover, filtered exactly so that they never shimmer. */
float pavingJointCoverage(vec2 slabs, vec2 footprint) {
  const float WIDTH = 0.014;
  vec2 to = slabs + 0.5 * footprint;
  vec2 from = slabs - 0.5 * footprint;
  vec2 covered = ((floor(to) - floor(from)) * WIDTH + min(fract(to), WIDTH) - min(fract(from), WIDTH)) / footprint;
  return covered.x + covered.y;
}

vec3 groundAlbedoAt(vec3 worldPosition, vec3 ray, float depth, mat3 rays) {
  vec2 slabs = (worldPosition.xz + groundOffset.xy) / 0.9;
  vec2 slope = ray.xz / min(ray.y, -1e-6);
  vec2 footprint = (abs(rays[0].xz - slope * rays[0].y) + abs(rays[1].xz - slope * rays[1].y)) * depth / 0.9 + 1e-5;
  vec2 cell = fract(floor(slabs) * vec2(0.1031, 0.1379));
  float tone = fract((cell.x + 19.19 * cell.y) * (cell.y + 7.77 * cell.x + 3.3) * 13.7) - 0.5;
  float pattern = (1.0 - 0.4 * pavingJointCoverage(slabs, footprint)) * (1.0 + 0.09 * tone * max(0.0, 1.0 - 2.0 * max(footprint.x, footprint.y)));
  return groundAlbedo * mix(1.0, pattern, paved);
}
`;
