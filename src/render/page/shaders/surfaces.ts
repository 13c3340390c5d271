import { COMMON, SHADOW_LOOKUP, UNPACK_VERTEX } from "./common.ts";
import { FINISH_NUMBERS, LAYERING, materialFragment, materialVertex } from "./materials.ts";

export interface Shader {
  readonly vertexShader: string;
  readonly fragmentShader: string;
}

/** Light wraps a little round skin and hair, and reddens as it does in skin. Both kinds of shader share it. */
const DIFFUSE = /* glsl */ `
${FINISH_NUMBERS}
vec3 sunOn(vec3 normal, uint finish) {
  vec3 wrap = finish == SKIN ? vec3(0.22, 0.1, 0.07) : vec3(finish == HAIR || finish == WISPS ? 0.25 : 0.0);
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
  const vertexShader = /* glsl */ `${COMMON}${UNPACK_VERTEX}${LAYERING}${DIFFUSE}${varyings("out")}
void main() {
  vec3 place = uintBitsToFloat(position);
  vec3 normal = normalOf();
  float depth = dot(place, forward);
  uint finish = (surface.y >> 24) & 7u;
  vec3 albedo = albedoOf() * (1.0 - hazeAt(depth));
  vec3 shade = (albedo + 0.015) * ambientOn(normal) + hazeLight * hazeAt(depth);
  inShade = encodeLight(shade).rgb;
  inSun = encodeLight(shade + albedo * sunOn(normal, finish)).rgb;
  // A whole person takes one cascade, so that no triangle spans two.
  uint own = surface.y >> 28;
  vec4 cascade = cascades[own & 3u];
  vec3 sun = shadowPlace(place, normal, cascade.w).xyz;
  shadow = own > 3u ? vec3(0.0) : vec3(sun.xy * cascade.x + cascade.yz, sun.z);
  ${textured ? "uv = vec4(uvOf(), surface.x >> 24, finish == CLOTH || finish == HARD ? 1.0 : finish == PAINTED ? -1.0 : 0.0);" : ""}
  gl_Position = toClip * vec4(layered(place), 1.0);
}`;
  const fragmentShader = /* glsl */ `${COMMON}${COVERAGE}${varyings("in")}
uniform sampler2DShadow shadowMap;
uniform sampler2DArray colours;
out vec4 colour;
void main() {
  ${textured ? "vec4 texel = texture(colours, uv.xyz);" : ""}
  ${cutout ? "if (uncovered(texel.a)) discard;" : ""}
  colour = vec4(mix(inShade, inSun, textureLod(shadowMap, shadow, 0.0)), 1.0);
  ${textured ? "vec3 factor = uv.w < -0.5 ? texel.rgb * texel.rgb : 2.0 * (uv.w > 0.5 ? texel.rrr : texel.rgb);" : ""}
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

/** Lights every sample. Only a `close` shader reads more of the material than its colour. */
export function litBySample(close: boolean, trimmed: boolean, cutout: boolean): Shader {
  const varyings = (way: string): string => `${way} vec3 place;\n${way} vec3 normal;\n${way} vec4 shadow;\n`;
  const vertexShader = /* glsl */ `${COMMON}${UNPACK_VERTEX}${LAYERING}${materialVertex(trimmed)}${varyings("out")}
void main() {
  place = uintBitsToFloat(position);
  normal = normalOf();
  passMaterial();
  shadow = shadowPlace(place, normal, cascadeAt(dot(place, forward)).w + 0.003);
  gl_Position = toClip * vec4(layered(place), 1.0);
}`;
  const fragmentShader = /* glsl */ `${COMMON}${SHADOW_LOOKUP}${DIFFUSE}${COVERAGE}${materialFragment(trimmed)}${varyings("in")}
out vec4 colour;
void main() {
  ${close ? "Material made = materialAt(place, normal);" : "vec4 seen = colourAt();\n  Material made = Material(seen.rgb, seen.a, normalize(normal), 1.0, 1.0, 0.0, kind.y);"}
  ${cutout ? "if (uncovered(made.coverage)) discard;" : "made.albedo *= gl_FrontFacing ? 0.45 : 1.0;"}
  vec3 toEye = normalize(-place);
  float smoothness = 1.0 - made.roughness;
  float sharpness = 2.0 / max(0.004, made.roughness * made.roughness * made.roughness * made.roughness);
  float lobe = 1.0 / (1.0 + (1.0 - max(dot(made.normal, normalize(toEye + sunDirection)), 0.0)) * sharpness);
  vec3 gloss = mix(vec3(0.006 + smoothness * smoothness * smoothness * 0.8), 4.0 * made.albedo, made.metal);
  gloss *= made.finish == HAIR ? 0.3 : made.finish == WISPS ? 0.0 : 1.0;
  float grazing = 1.0 - abs(dot(made.normal, toEye));
  grazing *= grazing;
  vec3 light = ambientOn(made.normal) * (made.albedo + 0.008 + (0.04 + 0.25 * made.albedo) * grazing * grazing);
  light += sunOn(made.normal, made.finish) * sunlitAt(shadow) * (made.albedo * (1.0 - 0.7 * made.metal) + gloss * lobe * lobe);
  colour = encodeLight(mix(light, hazeLight, hazeAt(shadow.w)));
}`;
  return { vertexShader, fragmentShader };
}
