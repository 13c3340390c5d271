import { FINISHES } from "../../../character/person/wardrobe.ts";
import { COMMON, SHADOW_LOOKUP, UNPACK_VERTEX } from "./common.ts";

export interface Shader {
  readonly vertexShader: string;
  readonly fragmentShader: string;
}

const FINISH_NUMBERS = FINISHES.map((name, index) => `#define ${name.toUpperCase()} ${index}u`).join("\n");

/** Light wraps a little round skin and hair, and reddens as it does in skin. Both kinds of shader share it. */
const DIFFUSE = /* glsl */ `
${FINISH_NUMBERS}
vec3 sunOn(vec3 normal, uint finish) {
  vec3 wrap = finish == SKIN ? vec3(0.22, 0.1, 0.07) : vec3(finish >= HAIR ? 0.25 : 0.0);
  return sunLight * max((dot(normal, sunDirection) + wrap) / (1.0 + wrap), 0.0);
}
`;

export const CASTER: Shader = {
  vertexShader: /* glsl */ `${COMMON}
in uvec3 position;
uniform mat4 toMap;
void main() {
  gl_Position = toMap * vec4(uintBitsToFloat(position), 1.0);
}`,
  fragmentShader: "void main() {}",
};

/** Hair's cards are cut out. A pixel's samples have different thresholds, so together they measure coverage. */
const COVERAGE = /* glsl */ `
uniform vec4 coverageThresholds;
bool uncovered(float alpha) {
  vec2 odd = step(0.5, fract(gl_FragCoord.xy * 0.5));
  vec2 row = mix(coverageThresholds.xy, coverageThresholds.zw, odd.y);
  return alpha <= mix(row.x, row.y, odd.x);
}
`;

/**
 * Lights the vertices, and leaves each sample only the shadow and, if it is `textured`, one texel. It serves people
 * too small to show a highlight or a crease. Light is interpolated as it is stored, which is near its square root.
 */
function litByVertex(textured: boolean, cutout: boolean): Shader {
  const varyings = (way: string): string => /* glsl */ `
${way} vec3 inShade;
${way} vec3 inSun;
${way} vec3 shadow;
${textured ? `${way} vec4 uv;` : ""}`;
  const vertexShader = /* glsl */ `${COMMON}${UNPACK_VERTEX}${DIFFUSE}${varyings("out")}
void main() {
  vec3 place = uintBitsToFloat(position);
  vec3 normal = normalOf();
  float depth = dot(place, forward);
  uint finish = (surface.y >> 24) & 15u;
  vec3 albedo = albedoOf() * (1.0 - hazeAt(depth));
  vec3 shade = (albedo + 0.015) * ambientOn(normal) + hazeLight * hazeAt(depth);
  inShade = encodeLight(shade).rgb;
  inSun = encodeLight(shade + albedo * sunOn(normal, finish)).rgb;
  // A whole person takes one cascade, so that no triangle spans two.
  uint own = surface.y >> 28;
  vec4 cascade = cascades[own & 3u];
  vec3 sun = shadowPlace(place, normal, cascade.w).xyz;
  shadow = own > 3u ? vec3(0.0) : vec3(sun.xy * cascade.x + cascade.yz, sun.z);
  ${textured ? "uv = vec4(uvOf(), surface.x >> 24, finish == CLOTH || finish == LEATHER);" : ""}
  gl_Position = toClip * vec4(place, 1.0);
}`;
  const fragmentShader = /* glsl */ `${COMMON}${COVERAGE}${varyings("in")}
uniform sampler2DShadow shadowMap;
uniform sampler2DArray textures;
out vec4 colour;
void main() {
  ${textured ? "vec4 texel = texture(textures, uv.xyz);" : ""}
  ${cutout ? "if (uncovered(texel.a)) discard;" : ""}
  colour = vec4(mix(inShade, inSun, textureLod(shadowMap, shadow, 0.0)), 1.0);
  ${textured ? "vec3 factor = 2.0 * (uv.w > 0.5 ? texel.rrr : texel.rgb);" : ""}
  ${textured ? "colour.rgb *= sqrt(factor / (1.0 + (factor - 1.0) * colour.rgb * colour.rgb));" : ""}
}`;
  return { vertexShader, fragmentShader };
}

export const PLAIN: Shader = litByVertex(false, false);
export const MIDDLE: Shader = litByVertex(true, false);
export const MIDDLE_CUTOUT: Shader = litByVertex(true, true);

/** A set's triangles are large and have two sides, so they are lit at each sample. */
export const SET: Shader = {
  vertexShader: /* glsl */ `${COMMON}${UNPACK_VERTEX}
out vec3 place;
out vec3 normal;
out vec3 albedo;
void main() {
  place = uintBitsToFloat(position);
  normal = normalOf();
  albedo = albedoOf();
  gl_Position = toClip * vec4(place, 1.0);
}`,
  fragmentShader: /* glsl */ `${COMMON}${SHADOW_LOOKUP}
in vec3 place;
in vec3 normal;
in vec3 albedo;
out vec4 colour;
void main() {
  // The picture is drawn upside down, which swaps front and back.
  vec3 facing = normalize(gl_FrontFacing ? -normal : normal);
  float depth = dot(place, forward);
  vec3 lifted = place + (facing * 1.9 + sunDirection * 0.5) * cascadeAt(depth).w;
  float sunlit = sunlitAt(vec4((toSun * vec4(lifted, 1.0)).xyz, depth));
  vec3 light = albedo * (ambientOn(facing) + sunLight * max(dot(facing, sunDirection), 0.0) * sunlit);
  colour = encodeLight(mix(light, hazeLight, hazeAt(depth)));
}`,
};

const TEXTURED_VERTEX = /* glsl */ `${COMMON}${UNPACK_VERTEX}
out vec3 place;
out vec3 normal;
out vec3 dye;
out vec2 uv;
out vec4 shadow;
flat out uvec2 kind;
void main() {
  place = uintBitsToFloat(position);
  normal = normalOf();
  dye = albedoOf() * 2.0;
  uv = uvOf();
  kind = (surface.xy >> 24) & uvec2(255u, 15u);
  shadow = shadowPlace(place, normal, cascadeAt(dot(place, forward)).w + 0.003);
  gl_Position = toClip * vec4(place, 1.0);
}`;

const TEXTURED_INPUTS = /* glsl */ `${COMMON}${SHADOW_LOOKUP}${DIFFUSE}
uniform sampler2DArray textures;
in vec3 place;
in vec3 normal;
in vec3 dye;
in vec2 uv;
in vec4 shadow;
flat in uvec2 kind;
out vec4 colour;

vec4 shaded(vec3 albedo, vec3 facing, float gloss, float sharpness) {
  vec3 toEye = normalize(-place);
  float offPeak = 1.0 - max(dot(facing, normalize(toEye + sunDirection)), 0.0);
  float lobe = 1.0 / (1.0 + offPeak * sharpness);
  float grazing = 1.0 - abs(dot(facing, toEye));
  grazing *= grazing;
  vec3 light = ambientOn(facing) * (albedo + 0.008 + (0.04 + 0.25 * albedo) * grazing * grazing);
  light += sunOn(facing, kind.y) * sunlitAt(shadow) * (albedo + gloss * lobe * lobe);
  return encodeLight(mix(light, hazeLight, hazeAt(shadow.w)));
}
`;

/** Skin, cloth, shoes and eyes. */
export const TEXTURED: Shader = {
  vertexShader: TEXTURED_VERTEX,
  fragmentShader: /* glsl */ `${TEXTURED_INPUTS}
void main() {
  vec3 texel = texture(textures, vec3(uv, float(kind.x))).rgb;
  bool woven = kind.y == CLOTH || kind.y == LEATHER;
  vec3 facing = normalize(normal);
  // The directions in which U and V grow, from how they change across the screen.
  vec3 acrossY = cross(dFdy(place), facing);
  vec3 acrossX = cross(facing, dFdx(place));
  vec3 alongU = acrossY * dFdx(uv.x) + acrossX * dFdy(uv.x);
  vec3 alongV = acrossY * dFdx(uv.y) + acrossX * dFdy(uv.y);
  vec2 tilt = woven ? (texel.gb - 0.502) * 2.2 : vec2(0.0);
  facing = normalize(facing - (alongU * tilt.x - alongV * tilt.y) * inversesqrt(max(dot(alongU, alongU), dot(alongV, alongV)) + 1e-30));
  float gloss = kind.y == CLOTH ? 0.006 : kind.y == EYE ? 0.9 : 0.07;
  float inside = gl_FrontFacing ? 0.45 : 1.0;
  colour = shaded(dye * (woven ? texel.rrr : texel) * inside, facing, gloss, kind.y == EYE ? 400.0 : 24.0);
}`,
};

/** Hair, brows and lashes. */
export const CUTOUT: Shader = {
  vertexShader: TEXTURED_VERTEX,
  fragmentShader: /* glsl */ `${TEXTURED_INPUTS}${COVERAGE}
void main() {
  vec4 texel = texture(textures, vec3(uv, float(kind.x)));
  if (uncovered(texel.a)) discard;
  colour = shaded(dye * texel.rgb, normalize(normal), kind.y == HAIR ? 0.09 * texel.r * texel.r : 0.0, 14.0);
}`,
};
