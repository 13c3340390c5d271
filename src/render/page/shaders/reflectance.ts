// How a surface returns light: a GGX highlight over a diffuse base, with skin's wrap, cloth's sheen and hair's band.
// The highlight fades out towards a roughness of 1, where a surface returns exactly its albedo.
import { FINISH_NUMBERS } from "./materials.ts";

/** Light wraps a little round skin and hair, and reddens as it does in skin. */
export const DIFFUSE: string = /* glsl */ `
${FINISH_NUMBERS}
vec3 wrapped(float facing, uint finish) {
  vec3 wrap = finish == SKIN ? vec3(0.3, 0.13, 0.08) : vec3(finish == HAIR || finish == WISPS ? 0.3 : 0.0);
  return max((facing + wrap) / (1.0 + wrap), 0.0);
}
`;

/** `DIFFUSE` and a sky must come before it. */
export const REFLECTANCE: string = /* glsl */ `
struct Surface {
  vec3 diffuse;
  vec3 specular;
  vec3 sheen;
  vec3 normal;
  vec3 toEye;
  /** Along the strands of hair, which hang. Zero for anything else. */
  vec3 strand;
  float facing;
  float roughness;
  float gloss;
  uint finish;
};

float fifth(float x) {
  float squared = x * x;
  return squared * squared * x;
}

Surface surfaceOf(vec3 albedo, vec3 normal, vec3 toEye, float roughness, float metal, uint finish) {
  bool hair = finish == HAIR;
  float facing = clamp(abs(dot(normal, toEye)), 1e-3, 1.0);
  float squared = roughness * roughness;
  float gloss = finish == WISPS ? 0.0 : mix(1.0 - squared * squared, 1.0, metal) * (hair ? 0.3 : 1.0);
  vec3 root = sqrt(albedo);
  vec3 specular = mix(hair ? 0.02 + 0.12 * root : vec3(finish == SKIN ? 0.028 : 0.04), albedo, metal);
  float grazing = (1.0 - facing) * (1.0 - facing);
  vec3 sheen = (finish == CLOTH ? 0.2 * roughness : finish == SKIN ? 0.06 : 0.0) * grazing * (1.0 - facing) * root;
  vec3 strand = hair ? normalize(vec3(0.0, 1.0, 1e-3) - normal * (normal.y + 0.15)) : vec3(0.0);
  return Surface(albedo * (1.0 - metal), specular, sheen, normal, toEye, strand, facing, roughness, gloss, finish);
}

/** The share of a light that comes back. */
vec3 returned(Surface it, vec3 toLight) {
  float lit = dot(it.normal, toLight);
  vec3 between = normalize(toLight + it.toEye + 1e-6);
  float along = dot(it.strand, between);
  float aligned = mix(max(dot(it.normal, between), 0.0), sqrt(max(1.0 - along * along, 0.0)), it.finish == HAIR ? 0.8 : 0.0);
  float width = max(it.roughness * it.roughness, 0.015);
  float peak = width / (aligned * aligned * (width * width - 1.0) + 1.0);
  float front = max(lit, 0.0);
  float unmasked = 0.5 / mix(2.0 * front * it.facing + 1e-4, front + it.facing, width);
  vec3 fresnel = mix(it.specular, vec3(1.0), fifth(1.0 - clamp(dot(between, it.toEye), 0.0, 1.0)));
  return wrapped(lit, it.finish) * (it.diffuse * (1.0 - 0.04 * it.gloss) + it.sheen) + fresnel * (it.gloss * min(peak * peak * unmasked * front, 60.0));
}

/** What comes back of the sky, of which the surface sees that share. */
vec3 returnedOfSky(Surface it, vec3 ambient, float open) {
  vec3 fresnel = it.gloss * mix(it.specular, max(vec3(1.0 - it.roughness), it.specular), fifth(1.0 - it.facing));
  vec3 mirrored = mirroredAt(reflect(-it.toEye, it.normal), it.roughness);
  // Light that is blocked has bounced off something like this surface, so pale things darken less.
  vec3 reaching = open / (1.0 - 0.7 * it.diffuse * (1.0 - open));
  return ambient * reaching * (it.diffuse * (1.0 - fresnel) + it.sheen) + mirrored * fresnel * open;
}
`;
