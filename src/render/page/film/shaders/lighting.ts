// Lights one sample of each pixel, and adds its share to the picture.
import { type Shader, screenShader, variants } from "../../shaders/common.ts";
import { DIFFUSE, REFLECTANCE } from "../../shaders/reflectance.ts";
import { GROUND, PLAIN_SKY } from "../../shaders/surroundings.ts";
import { CONTACT, PANORAMA, SHELTER } from "./ambient.ts";
import { READ_SAMPLE } from "./samples.ts";
import { type ShadowOptions, shadowSource } from "./shadows.ts";

export interface LightingOptions extends ShadowOptions {
  readonly sun: "none" | "plain" | "shadowed";
  readonly lamps: readonly { readonly spot: boolean; readonly shadowed: boolean }[];
  readonly panorama: boolean;
  readonly contact: boolean;
  readonly shelter: boolean;
  readonly hazy: boolean;
  readonly transparent: boolean;
  readonly defocus: boolean;
  /** Also writes albedo. With either, a second picture has shadow, occlusion and sharpness. */
  readonly extras: boolean;
}

const SHARED = /* glsl */ `
uniform int samplesAcross;
uniform ivec2 sampleNumber;
uniform float sampleShare;
/** Spread evenly over a pixel's samples. Each pixel shifts them its own way. */
uniform vec4 strata;
/** The slice's own view is \`toRay\` and \`eye\`, and this sample's is these. */
uniform mat3 toOwnRay;
uniform vec3 ownEye;
uniform float catchStrength;
/** The circle of confusion far away, the focus, and the most that is smoothed. */
uniform vec3 defocus;

vec4 dice;
vec2 spin;
vec2 disc;
vec3 lift;
/** How far light spreads under the surface, in metres. */
float scattering;
bool catching;

void throwDice() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  uint hash = pixel.x * 0x9e3779b1u ^ pixel.y * 0x85ebca77u;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
  hash = (hash ^ hash >> 13) * 0x297a2d39u;
  hash ^= hash >> 16;
  dice = fract(strata + vec4(bytesOf(hash), hash >> 24) / 256.0);
  spin = vec2(cos(6.2831853 * dice.y), sin(6.2831853 * dice.y));
  disc = spin * sqrt(dice.x);
}

float brightness(vec3 light) {
  return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

/** The light that has come back, and what has fallen on the surface: in the open, past the set, and past everyone. */
vec3 light = vec3(0.0);
vec3 fallen = vec3(0.0);

void shine(Surface it, vec3 toLight, vec3 colour, vec2 lit) {
  light += colour * returned(it, toLight) * (lit.x * lit.y);
  fallen += brightness(colour) * max(dot(it.normal, toLight), 0.0) * vec3(1.0, lit.y, lit.x * lit.y);
}
`;

const lampSource = (count: number): string => /* glsl */ `
/** Its place and radius; its light and first map; its axis and its maps' focal length; its cone's cosines. */
uniform vec4 lampPlaces[${count}];
uniform vec4 lampLights[${count}];
uniform vec4 lampAxes[${count}];
uniform vec2 lampCones[${count}];

float coneAt(vec3 away, vec3 axis, vec2 cosines) {
  return smoothstep(cosines.x, cosines.y, dot(away, axis) * inversesqrt(dot(away, away)));
}

/** The face of a cube that a direction points at, and its number. */
vec4 faceOf(vec3 away) {
  vec3 size = abs(away);
  vec3 axis = size.x >= max(size.y, size.z) ? vec3(1.0, 0.0, 0.0) : size.y >= size.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
  float back = float(dot(away, axis) < 0.0);
  return vec4(axis * (1.0 - 2.0 * back), dot(axis, vec3(0.0, 2.0, 4.0)) + back);
}

/** How much of a lamp's light the haze turns along a ray, and one point on the ray, from the lamp, to try a cone at. */
vec4 hazeLitBy(vec4 lamp, vec3 from, vec3 direction, float distance) {
  float closest = dot(lamp.xyz - from, direction);
  vec3 aside = from + direction * closest - lamp.xyz;
  float miss = sqrt(dot(aside, aside) + lamp.w * lamp.w);
  vec2 angles = atan(vec2(-closest, distance - closest) / miss);
  return vec4(aside + direction * (miss * tan(mix(angles.x, angles.y, dice.w))), haze / 2500.0 * 0.25 * (angles.y - angles.x) / miss);
}
`;

function shineLamp({ spot, shadowed }: LightingOptions["lamps"][number], i: number, hazy: boolean): string {
  const cone = (away: string): string => (spot ? `coneAt(${away}, lampAxes[${i}].xyz, lampCones[${i}])` : "1.0");
  return /* glsl */ `
  {
    vec3 away = place - lampPlaces[${i}].xyz;
    float squared = max(dot(away, away), lampPlaces[${i}].w * lampPlaces[${i}].w);
    vec4 face = ${spot ? `vec4(lampAxes[${i}].xyz, 0.0)` : "faceOf(away)"};
    vec2 lit = ${shadowed ? `lamplitAt(away, normal, face.xyz, lampLights[${i}].w + face.w, lampAxes[${i}].w, lampPlaces[${i}].w)` : "vec2(1.0)"};
    shine(it, -away * inversesqrt(squared), lampLights[${i}].rgb * (${cone("away")} / squared), lit);
    ${hazy ? `vec4 beam = hazeLitBy(lampPlaces[${i}], from, -it.toEye, distance(place, from));\n    beams += lampLights[${i}].rgb * (beam.w * ${cone("beam.xyz")});` : ""}
  }`;
}

export const lightingShader: (options: LightingOptions) => Shader = variants((options) => {
  const { sun, lamps, panorama, contact, shelter, hazy, transparent, defocus, extras } = options;
  const source = /* glsl */ `${READ_SAMPLE}${panorama ? PANORAMA : PLAIN_SKY}${GROUND}${DIFFUSE}${REFLECTANCE}${SHARED}
${shadowSource(options)}${contact ? CONTACT : ""}${shelter ? SHELTER : ""}${lamps.length > 0 ? lampSource(lamps.length) : ""}
layout(location = 0) out vec4 colour;
${extras || defocus ? "layout(location = 1) out vec4 shadeSum;" : ""}
${extras ? "layout(location = 2) out vec4 albedoSum;" : ""}
void main() {
  throwDice();
  ivec2 at = ivec2(gl_FragCoord.xy) * samplesAcross + sampleNumber;
  uvec4 words = texelFetch(samples, at, 0);
  bool empty = words.x == 0u;
  bool own = empty || words.x >> 31 == 1u;
  mat3 rays = own ? toOwnRay : toRay;
  vec3 from = own ? ownEye : eye;
  vec3 ray = rays * vec3((vec2(at) + 0.5) / float(samplesAcross), 1.0);
  float height = standpoint.z + from.y;
  bool ground = empty && ray.y < -1e-6 && height > 0.0;
  float depth = ground ? height / -ray.y : empty ? 1e4 : abs(uintBitsToFloat(words.x));
  vec3 place = from + ray * depth;
  uint kind = ground ? ${transparent ? "CATCHER" : "SET"} : empty ? SKY : kindOf(words);
  catching = ${transparent ? "kind == CATCHER" : "false"};
  scattering = kind == SKIN ? 0.006 : kind < SET ? 0.003 : 0.0;
  lift = ground ? vec3(0.0, 0.3, 0.0) : kind < SET ? vec3(1.2, 1.5, 0.002) : vec3(1.0, 0.6, 0.0);

  vec3 root = bytesOf(words.y) / 255.0;
  vec3 albedo = ${transparent ? "" : "ground ? groundAt(place, ray, depth, rays) : "}root * root;
  vec3 normal = empty ? vec3(0.0, 1.0, 0.0) : normalIn(words);
  vec3 finish = empty ? vec3(1.0, 0.0, 1.0) : vec3(uvec3(words.z >> 22 & 63u, words.z >> 28, words.y >> 28)) / vec3(63.0, 15.0, 15.0);
  Surface it = surfaceOf(albedo, normal, normalize(-ray), finish.x, finish.y, kind);

  vec3 beams = vec3(0.0);
  ${sun === "none" ? "" : `shine(it, sunDirection, sunLight, ${sun === "shadowed" ? "sunlitAt(place, normal)" : "vec2(1.0)"});`}
  ${lamps.map((lamp, i) => shineLamp(lamp, i, hazy)).join("")}
  float contact = ${contact ? "contactAt(at, place, normal, depth, rays, from)" : "1.0"};
  // With few samples it is too grainy for the colour, and serves only its own channel.
  float touching = ${options.soft ? "contact" : "1.0"};
  float open = finish.z * ${shelter ? "shelterAt(place, normal)" : "1.0"};
  vec3 ambient = ambientOn(normal);
  light += returnedOfSky(it, ambient, open * touching) + (kind == SET && !empty ? glowIn(words) : vec3(0.0));

  bool solid = kind <= SET;
  colour = solid ? vec4(mix(light, hazeLight, hazeAt(depth)) + beams, 1.0) : vec4(0.0);
  ${transparent ? "" : "if (kind == SKY) colour = vec4(skyAt(-it.toEye) + beams, 1.0);"}
  // A plate has the set's own shadows, so a catcher takes only what the crowd takes away.
  float sky = brightness(ambient) * open;
  float taken = (fallen.y - fallen.z + sky * (1.0 - touching)) / (fallen.y + sky + 1e-9);
  if (catching) colour.a = catchStrength * taken * (1.0 - hazeAt(depth));
  colour *= sampleShare;

  vec2 shade = vec2(((catching ? fallen.y : fallen.x) - fallen.z) / (fallen.x + 1e-9), 1.0 - contact * (catching ? 1.0 : open));
  float sharpness = 1.0 / (1.0 + defocus.x * abs(1.0 - defocus.y / depth));
  ${extras || defocus ? "shadeSum = vec4(solid || catching ? shade : vec2(0.0), sharpness, 0.0) * sampleShare;" : ""}
  ${extras ? "albedoSum = solid ? vec4(albedo, 1.0) * sampleShare : vec4(0.0);" : ""}
}`;
  return screenShader(source, "add");
});
