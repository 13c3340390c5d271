// The lighting pass. It shades what either rasteriser has recorded, and the sky and level ground where they left a gap.

import { upTo } from "../../../../core/math/scalar.ts";
import { PLAIN_SKY } from "../../shaders/background.ts";
import { BRDF } from "../../shaders/brdf.ts";
import { type Shader, screenShader, variants } from "../../shaders/common.ts";
import { materialProperty } from "../../shaders/material-table.ts";
import { declareUniforms } from "../../shaders/uniform-block.ts";
import { CONTACT_OCCLUSION, ENVIRONMENT_LIGHT, SKY_OCCLUSION } from "./ambient.ts";
import { type FragmentOptions, fragmentSource } from "./fragments.ts";
import { FILTERED_OCCLUSION } from "./occlusion-cells.ts";
import { pixelSurfacesSource } from "./pixel-surfaces.ts";
import { DEFOCUS_UNIFORMS, DISPLAY, displayedColour } from "./post.ts";
import { RANDOM } from "./random.ts";
import { type ShadowOptions, shadowSource } from "./shadows.ts";

export interface LightingOptions extends ShadowOptions, FragmentOptions {
  readonly sun: "none" | "plain" | "shadowed";
  readonly lamps: readonly { readonly spot: boolean; readonly shadowed: boolean }[];
  readonly environmentMap: boolean;
  readonly contact: boolean;
  readonly skyOcclusion: boolean;
  readonly hazy: boolean;
  /** Whether contact occlusion darkens the colour. If not, it goes only to its own channel. */
  readonly contactInColour: boolean;
  /** Whether one draw finishes a pixel, and writes the display's bytes. If not, it adds to the sums. */
  readonly displays: boolean;
  readonly defocus: boolean;
  /** Whether albedo is summed too. With this or `defocus`, a second attachment sums shadow, occlusion and sharpness. */
  readonly lightingChannels: boolean;
}

export const SAMPLE_UNIFORMS = declareUniforms({
  sampleNumber: "ivec2",
  sampleWeight: "float",
  /** These replace the slice's toRay and eye, for a sample that was drawn at its own instant. */
  toSampleRay: "mat3",
  sampleEye: "vec3",
});

export const CATCHER_UNIFORMS = declareUniforms({
  catchStrength: "float",
});

const SHARED = /* glsl */ `
${SAMPLE_UNIFORMS.glsl}
${CATCHER_UNIFORMS.glsl}
${DEFOCUS_UNIFORMS.glsl}

vec3 shadowBias;
/** How far light spreads under the surface, in metres. */
float scattering;
bool isCatcher;

float luminance(vec3 light) {
  return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

/** The reflected light so far. Then the direct irradiance: unshadowed, shadowed by the set, and fully shadowed. */
vec3 light;
vec3 irradiance;

void addDirectLight(Surface surface, vec3 toLight, vec3 colour, vec2 visibility) {
  light += colour * reflectDirect(surface, toLight) * (visibility.x * visibility.y);
  irradiance += luminance(colour) * max(dot(surface.normal, toLight), 0.0) * vec3(1.0, visibility.y, visibility.x * visibility.y);
}
`;

export const lampUniformsOf = (count: number) =>
  declareUniforms({
    /** Position and radius. */
    lampPositions: ["vec4", count],
    /** Intensity, and the number of the first map. */
    lampLights: ["vec4", count],
    /** The axis, and the maps' focal length. */
    lampAxes: ["vec4", count],
    /** The cone's cosines. */
    lampCones: ["vec2", count],
  });

const lampSource = (count: number): string => /* glsl */ `
${lampUniformsOf(count).glsl}

float spotAttenuation(vec3 away, vec3 axis, vec2 cosines) {
  return smoothstep(cosines.x, cosines.y, dot(away, axis) * inversesqrt(dot(away, away)));
}

/** The face of a cube that a direction points at, and its number. */
vec4 cubeFace(vec3 away) {
  vec3 size = abs(away);
  vec3 axis = size.x >= max(size.y, size.z) ? vec3(1.0, 0.0, 0.0) : size.y >= size.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
  float back = float(dot(away, axis) < 0.0);
  return vec4(axis * (1.0 - 2.0 * back), dot(axis, vec3(0.0, 2.0, 4.0)) + back);
}

/**
 * Haze's single scattering of a lamp's light along a ray. W is its integral, and XYZ is a point on the ray, measured
 * from the lamp and sampled uniformly in angle, at which to test a spot's cone.
 */
vec4 hazeInScattering(vec4 lamp, vec3 from, vec3 direction, float distance, float share) {
  float closest = dot(lamp.xyz - from, direction);
  vec3 aside = from + direction * closest - lamp.xyz;
  float miss = sqrt(dot(aside, aside) + lamp.w * lamp.w);
  vec2 angles = atan(vec2(-closest, distance - closest) / miss);
  return vec4(aside + direction * (miss * tan(mix(angles.x, angles.y, share))), haze / 2500.0 * 0.25 * (angles.y - angles.x) / miss);
}
`;

function lampLightingSource({ spot, shadowed }: LightingOptions["lamps"][number], i: number, hazeTaps: number): string {
  const cone = (away: string): string =>
    spot ? `spotAttenuation(${away}, lampAxes[${i}].xyz, lampCones[${i}])` : "1.0";
  const beams = upTo(spot ? hazeTaps : Math.min(hazeTaps, 1)).map(
    (tap, _, { length }) => /* glsl */ `
    beam = hazeInScattering(lampPositions[${i}], fragment.from, -surface.toEye, length(fragment.ray) * depth, (random.w + ${tap}.0) / ${length}.0);
    inScattered += lampLights[${i}].rgb * (beam.w * ${cone("beam.xyz")} / ${length}.0);`,
  );
  return /* glsl */ `
  {
    vec3 away = worldPosition - lampPositions[${i}].xyz;
    float squared = max(dot(away, away), lampPositions[${i}].w * lampPositions[${i}].w);
    vec4 face = ${spot ? `vec4(lampAxes[${i}].xyz, 0.0)` : "cubeFace(away)"};
    vec2 visibility = ${shadowed ? `lampVisibility(away, normal, face.xyz, lampLights[${i}].w + face.w, lampAxes[${i}].w, lampPositions[${i}].w)` : "vec2(1.0)"};
    addDirectLight(surface, -away * inversesqrt(squared), lampLights[${i}].rgb * (${cone("away")} / squared), visibility);
    vec4 beam;${beams.join("")}
  }`;
}

/**
 * Defines `shadeFragment()`, which adds a fragment's light to the pixel's sums. Its `visibility` holds the shares of the
 * sky that contact occlusion and the set leave open.
 */
function shadingSource(options: LightingOptions): string {
  const { sun, lamps, hazy, soft, transparent, contactInColour } = options;
  const hazeTaps = !hazy ? 0 : soft ? 1 : 4;
  return /* glsl */ `
vec4 pixelColour = vec4(0.0);
/** Shadow, occlusion and sharpness. */
vec4 pixelShade = vec4(0.0);
vec4 pixelAlbedo = vec4(0.0);

void shadeFragment(Fragment fragment, vec2 visibility, float weight) {
  uint kind = fragment.kind;
  float depth = fragment.depth;
  vec3 normal = fragment.normal;
  vec3 worldPosition = fragment.from + fragment.ray * depth;
  isCatcher = catches(fragment);
  scattering = ${materialProperty("kind", ({ scatteringMetres }) => scatteringMetres)};
  shadowBias = fragment.isGround ? vec3(0.0, 0.3, 0.0) : kind < SET ? vec3(1.2, 1.5, 0.002) : vec3(1.0, 0.6, 0.0);
  Surface surface = makeSurface(fragment.albedo, normal, normalize(-fragment.ray), fragment.properties.x, fragment.properties.y, kind);

  light = fragment.emission;
  irradiance = vec3(0.0);
  vec3 inScattered = vec3(0.0);
  ${sun === "none" ? "" : `addDirectLight(surface, sunDirection, sunLight, ${sun === "shadowed" ? "sunVisibility(worldPosition, normal)" : "vec2(1.0)"});`}
  ${lamps.map((lamp, i) => lampLightingSource(lamp, i, hazeTaps)).join("")}
  float contact = ${contactInColour ? "visibility.x" : "1.0"};
  float openFraction = fragment.properties.z * visibility.y;
  vec3 ambient = ambientLight(normal);
  // Contact occlusion is a noisy estimate, so it must enter linearly for few samples and many to agree.
  light += reflectAmbient(surface, ambient, openFraction) * contact;

  bool solid = kind <= SET;
  vec4 colour = solid ? vec4(mix(light, hazeLight, hazeFactor(depth)) + inScattered, 1.0) : vec4(0.0);
  ${transparent ? "" : "if (kind == SKY) colour = vec4(skyRadiance(-surface.toEye) + inScattered, 1.0);"}
  // A plate already has the set's shadows, so a catcher records only the light that the crowd blocks.
  float sky = luminance(ambient) * openFraction;
  float shadowOpacity = (irradiance.y - irradiance.z + sky * (1.0 - contact)) / (irradiance.y + sky + 1e-9);
  if (isCatcher) colour.a = catchStrength * shadowOpacity * (1.0 - hazeFactor(depth));
  pixelColour += colour * weight;

  vec2 shade = vec2(((isCatcher ? irradiance.y : irradiance.x) - irradiance.z) / (irradiance.x + 1e-9), 1.0 - visibility.x * (isCatcher ? 1.0 : openFraction));
  float sharpness = 1.0 / (1.0 + defocus.x * abs(1.0 - defocus.y / depth));
  pixelShade += vec4(solid || isCatcher ? shade : vec2(0.0), sharpness, 0.0) * weight;
  pixelAlbedo += solid ? vec4(fragment.albedo, 1.0) * weight : vec4(0.0);
}
`;
}

/** With many slices, each sample has its own instant and its own point on each light, so a draw shades one sample. */
const oneSampleSource = ({ contact, skyOcclusion }: LightingOptions): string => /* glsl */ `
${contact ? CONTACT_OCCLUSION : ""}${skyOcclusion ? SKY_OCCLUSION : ""}
void shadePixel() {
  ivec2 at = ivec2(gl_FragCoord.xy) * samplesAcross + sampleNumber;
  uvec4 words = texelFetch(gBuffer, at, 0);
  bool hasOwnView = words.x == 0u || words.x >> 31 == 1u;
  Fragment fragment = backgroundAt((vec2(at) + 0.5) / float(samplesAcross), hasOwnView ? toSampleRay : toRay, hasOwnView ? sampleEye : eye);
  if (words.x != 0u) decodeSample(fragment, words);
  float contact = ${contact ? "contactVisibility(at, fragment)" : "1.0"};
  float sky = ${skyOcclusion ? "skyVisibility(fragment.from + fragment.ray * fragment.depth, fragment.normal)" : "1.0"};
  shadeFragment(fragment, vec2(contact, sky), sampleWeight);
}
`;

/** With one slice, a draw shades each of a pixel's surfaces once, however many of its samples see it. */
const wholePixelSource = (options: LightingOptions): string => /* glsl */ `
${pixelSurfacesSource(options)}${options.contact ? FILTERED_OCCLUSION : ""}
void shadePixel() {
  readPixel();
  ${options.contact ? "readOcclusionCells();" : ""}
  vec4 left = vec4(1.0);
  do {
    Fragment fragment;
    vec4 samples = nextSurface(left, fragment);
    shadeFragment(fragment, ${options.contact ? "filteredVisibility(fragment.depth)" : "vec2(1.0)"}, dot(samples, vec4(0.25)));
    left -= samples;
  } while (${options.sampled > 0 || options.far ? "left != vec4(0.0)" : "false"});
}
`;

export const lightingShader: (options: LightingOptions) => Shader = variants((options) => {
  const { soft, lamps, environmentMap, transparent, defocus, lightingChannels, displays } = options;
  const source = /* glsl */ `${fragmentSource(options)}${environmentMap ? ENVIRONMENT_LIGHT : PLAIN_SKY}${BRDF}${RANDOM}${SHARED}
${shadowSource(options)}${lamps.length > 0 ? lampSource(lamps.length) : ""}${shadingSource(options)}
${soft ? oneSampleSource(options) : wholePixelSource(options)}${displays ? DISPLAY : ""}
layout(location = 0) out vec4 colour;
${lightingChannels || defocus ? "layout(location = 1) out vec4 shadeSum;" : ""}
${lightingChannels ? "layout(location = 2) out vec4 albedoSum;" : ""}
void main() {
  setRandom(fract(strata + pixelNoise()));
  shadePixel();
  colour = ${displays ? displayedColour("pixelColour", transparent) : "pixelColour"};
  ${lightingChannels || defocus ? "shadeSum = pixelShade;" : ""}
  ${lightingChannels ? "albedoSum = pixelAlbedo;" : ""}
}`;
  return screenShader(source, displays ? "screen" : "add");
});
