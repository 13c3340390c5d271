// The reflectance model: a GGX specular lobe over a diffuse base, with wrap lighting for skin, sheen for cloth and an
// anisotropic highlight for hair. The specular lobe fades out towards a roughness of 1, where a surface reflects
// exactly its albedo. Each lobe takes its light from the one beneath, so no surface returns more than it receives.
import { materialProperty } from "./material-table.ts";

/** Either `PLAIN_SKY` or `ENVIRONMENT_LIGHT` must come before it in a shader. */
export const BRDF: string = /* glsl */ `
struct Surface {
  vec3 diffuse;
  /** The specular reflectance at normal incidence. */
  vec3 f0;
  /** The share of light from all round that the specular lobe reflects. */
  vec3 specularAlbedo;
  vec3 wrap;
  vec3 normal;
  vec3 toEye;
  /** The direction of hair's strands, which are taken to hang. */
  vec3 strand;
  float anisotropy;
  float nDotV;
  float roughness;
  /** Scales the whole specular lobe. */
  float specularWeight;
};

float pow5(float x) {
  float squared = x * x;
  return squared * squared * x;
}

/** The GGX distribution of normals (Walter et al. 2007), times pi. The diffuse term omits its 1 / pi likewise. */
float distributionGgx(float nDotH, float alpha) {
  float root = alpha / (nDotH * nDotH * (alpha * alpha - 1.0) + 1.0);
  return root * root;
}

/** Smith's height-correlated masking and shadowing, over 4 nDotL nDotV, as approximated by Hammon (2017). */
float visibilitySmith(float nDotL, float nDotV, float alpha) {
  return 0.5 / mix(2.0 * nDotL * nDotV + 1e-4, nDotL + nDotV, alpha);
}

/** Schlick's (1994) approximation of Fresnel reflectance. */
vec3 fresnelSchlick(vec3 f0, vec3 f90, float cosine) {
  return mix(f0, f90, pow5(1.0 - cosine));
}

/**
 * Lambert's cosine, with light that reaches past the terminator. The curve sags by as much as the wrap adds, so its
 * integral over the sphere is Lambert's.
 */
vec3 diffuseWrap(float cosine, vec3 wrap) {
  vec3 scale = 1.0 / (1.0 + wrap);
  vec3 wrapped = max((cosine + wrap) * scale, 0.0);
  return wrapped * mix(vec3(1.0), wrapped, 3.0 * wrap * scale);
}

Surface makeSurface(vec3 albedo, vec3 normal, vec3 toEye, float roughness, float metal, uint kind) {
  Surface surface;
  surface.normal = normal;
  surface.toEye = toEye;
  surface.roughness = roughness;
  surface.nDotV = clamp(abs(dot(normal, toEye)), 1e-3, 1.0);
  surface.wrap = ${materialProperty("kind", ({ diffuseWrap }) => diffuseWrap)};
  surface.anisotropy = (1.0 - metal) * ${materialProperty("kind", ({ anisotropyStrength }) => anisotropyStrength)};
  surface.strand = normalize(vec3(0.0, 1.0, 1e-3) - normal * (normal.y + 0.15));

  float alpha = roughness * roughness;
  vec3 tint = sqrt(albedo);
  float reflectance = ${materialProperty("kind", ({ ior }) => ((ior - 1) / (ior + 1)) ** 2)};
  surface.f0 = mix(reflectance + tint * ${materialProperty("kind", ({ specularTint }) => specularTint)}, albedo, metal);
  surface.specularWeight = mix((1.0 - alpha * alpha) * ${materialProperty("kind", ({ specularFactor }) => specularFactor)}, 1.0, metal);
  vec3 fresnel = fresnelSchlick(surface.f0, max(vec3(1.0 - roughness), surface.f0), surface.nDotV);
  // A band gathers more light than the spot that it is drawn out from.
  surface.specularAlbedo = min(fresnel * (surface.specularWeight * (1.0 + surface.anisotropy)), 1.0);

  float grazing = 1.0 - surface.nDotV;
  float sheen = grazing * grazing * grazing * ${materialProperty("kind", ({ sheenFactor }) => sheenFactor)};
  surface.diffuse = mix(albedo, tint, sheen) * (1.0 - metal) * (1.0 - surface.specularAlbedo);
  return surface;
}

/** The light that is reflected to the eye from a unit of light in one direction: the BRDF times pi and the cosine. */
vec3 reflectDirect(Surface surface, vec3 toLight) {
  float cosine = dot(surface.normal, toLight);
  float nDotL = max(cosine, 0.0);
  vec3 halfVector = normalize(toLight + surface.toEye + 1e-6);
  // Hair's highlight is a band, which mostly follows the sine of the angle between the half vector and the strand.
  float tDotH = dot(surface.strand, halfVector);
  float nDotH = mix(max(dot(surface.normal, halfVector), 0.0), sqrt(max(1.0 - tDotH * tDotH, 0.0)), surface.anisotropy);
  float alpha = max(surface.roughness * surface.roughness, 0.015);
  float lobe = min(distributionGgx(nDotH, alpha) * visibilitySmith(nDotL, surface.nDotV, alpha) * nDotL, 60.0);
  vec3 fresnel = fresnelSchlick(surface.f0, vec3(1.0), clamp(dot(halfVector, surface.toEye), 0.0, 1.0));
  return diffuseWrap(cosine, surface.wrap) * surface.diffuse + fresnel * (surface.specularWeight * lobe);
}

/** The light that is reflected to the eye from the whole sky, of which the surface sees only the given share. */
vec3 reflectAmbient(Surface surface, vec3 ambient, float visibility) {
  vec3 reflection = reflectedRadiance(reflect(-surface.toEye, surface.normal), surface.roughness);
  // Occluders are taken to bounce light as this surface does, so occlusion darkens pale surfaces less.
  vec3 multiBounce = visibility / (1.0 - 0.7 * surface.diffuse * (1.0 - visibility));
  return ambient * multiBounce * surface.diffuse + reflection * surface.specularAlbedo * visibility;
}
`;
