import { memo } from "../../../core/memo.ts";
import type { Tier } from "../crowd/tiers.ts";
import { CARD_FRAGMENT, cardVertex } from "../shaders/cards.ts";
import { COMMON, COVERAGE, type Shader, UNPACK_VERTEX, variants } from "../shaders/common.ts";
import { LAYERING, materialFragment, materialVertex } from "../shaders/materials.ts";
import { DIFFUSE, REFLECTANCE } from "../shaders/reflectance.ts";
import { type SetVariant, setFragment, setVertex } from "../shaders/set.ts";
import { FAR_LIGHT, QUICK, SHADOW_LOOKUP } from "./common.ts";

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
  const vertexShader = /* glsl */ `${COMMON}${QUICK}${UNPACK_VERTEX}${LAYERING}${DIFFUSE}${varyings("out")}
void main() {
  vec3 place = uintBitsToFloat(position);
  vec3 normal = normalOf();
  float depth = dot(place, forward);
  uint finish = (surface.y >> 24) & 7u;
  vec3 albedo = albedoOf() * (1.0 - hazeAt(depth));
  vec3 shade = (albedo + 0.015) * ambientOn(normal) + hazeLight * hazeAt(depth);
  inShade = encodeLight(shade).rgb;
  inSun = encodeLight(shade + albedo * sunLight * wrapped(dot(normal, sunDirection), finish)).rgb;
  // A whole person takes one cascade, so that no triangle spans two.
  uint own = surface.y >> 28;
  vec4 cascade = cascades[own & 3u];
  vec3 sun = shadowPlace(place, normal, cascade.w).xyz;
  shadow = own > 3u ? vec3(0.0) : vec3(sun.xy * cascade.x + cascade.yz, sun.z);
  ${textured ? "uv = vec4(uvOf(), surface.x >> 24, finish == CLOTH || finish == HARD ? 1.0 : finish == PAINTED ? -1.0 : 0.0);" : ""}
  gl_Position = toClip * vec4(layered(place), 1.0);
}`;
  const fragmentShader = /* glsl */ `${COMMON}${QUICK}${COVERAGE}${varyings("in")}
uniform sampler2DArray colours;
out vec4 colour;
void main() {
  ${textured ? "vec4 texel = texture(colours, uv.xyz);" : ""}
  ${cutout ? "if (texel.a <= threshold()) discard;" : ""}
  colour = vec4(mix(inShade, inSun, textureLod(shadowMap, shadow, 0.0)), 1.0);
  ${textured ? "vec3 factor = uv.w < -0.5 ? texel.rgb * texel.rgb : 2.0 * (uv.w > 0.5 ? texel.rrr : texel.rgb);" : ""}
  ${textured ? "colour.rgb *= sqrt(factor / (1.0 + (factor - 1.0) * colour.rgb * colour.rgb));" : ""}
}`;
  return { vertexShader, fragmentShader, mode: "solid" };
}

/** Lights every sample. Only a `close` shader reads more of the material than its colour. */
function litBySample(close: boolean, trimmed: boolean, cutout: boolean): Shader {
  const varyings = (way: string): string => `${way} vec3 place;\n${way} vec3 normal;\n${way} vec4 shadow;\n`;
  const vertexShader = /* glsl */ `${COMMON}${QUICK}${UNPACK_VERTEX}${LAYERING}${materialVertex(trimmed)}${varyings("out")}
void main() {
  place = uintBitsToFloat(position);
  normal = normalOf();
  passMaterial();
  shadow = shadowPlace(place, normal, cascadeAt(dot(place, forward)).w + 0.003);
  gl_Position = toClip * vec4(layered(place), 1.0);
}`;
  const near = /* glsl */ `
  Material made = materialAt(place, normal);
  ${cutout ? "if (made.coverage <= threshold()) discard;" : "made.albedo *= gl_FrontFacing ? 0.45 : 1.0;"}
  Surface it = surfaceOf(made.albedo, made.normal, normalize(-place), made.roughness, made.metal, made.finish);
  vec3 light = returnedOfSky(it, ambientOn(made.normal), made.openness) + sunLight * sunlitAt(shadow) * returned(it, sunDirection);`;
  const far = /* glsl */ `
  vec4 seen = colourAt();
  ${cutout ? "if (seen.a <= threshold()) discard;" : ""}
  vec3 facing = normalize(normal);
  vec3 light = (seen.rgb + 0.015) * ambientOn(facing) + seen.rgb * sunLight * (sunlitAt(shadow) * max(dot(facing, sunDirection), 0.0));`;
  const fragmentShader = /* glsl */ `${COMMON}${QUICK}${SHADOW_LOOKUP}${DIFFUSE}${REFLECTANCE}${COVERAGE}${materialFragment(trimmed)}${varyings("in")}
out vec4 colour;
void main() {${close ? near : far}
  colour = encodeLight(mix(light, hazeLight, hazeAt(shadow.w)));
}`;
  return { vertexShader, fragmentShader, mode: "solid" };
}

export const personShader: (tier: Tier) => Shader = memo(({ close, textured, trimmed, cutout }: Tier) => {
  return close || trimmed ? litBySample(close, trimmed, cutout) : litByVertex(textured, cutout);
});

export const CARD_SHADER: Shader = {
  vertexShader: cardVertex(),
  fragmentShader: /* glsl */ `${COMMON}${QUICK}${DIFFUSE}${FAR_LIGHT}${CARD_FRAGMENT}
out vec4 colour;
void main() {
  Card it = seenCard();
  setDepth(it.place);
  colour = encodeLight(farLight(it.place, it.roots * it.roots, it.normal.y, dot(it.normal, sunDirection), it.skin ? SKIN : CLOTH));
}`,
  mode: "solid",
};

/** A set's triangles are large, so they are lit at each sample. Relief and creases are left to the film painter. */
export const setShader: (variant: SetVariant) => Shader = variants(
  ({ uvs: { relief: _, creases: __, ...uvs }, ...variant }) => ({
    vertexShader: setVertex(),
    fragmentShader: /* glsl */ `${COMMON}${QUICK}${SHADOW_LOOKUP}${DIFFUSE}${REFLECTANCE}
${setFragment({ ...variant, uvs })}
out vec4 colour;
void main() {
  SetMaterial made = setMaterialAt();
  float depth = dot(place, forward);
  vec3 lifted = place + (made.normal * 1.9 + sunDirection * 0.5) * cascadeAt(depth).w;
  float sunlit = sunlitAt(vec4((toSun * vec4(lifted, 1.0)).xyz, depth));
  Surface it = surfaceOf(made.albedo, made.normal, normalize(-place), made.roughness, made.metal, HARD);
  vec3 light = made.glow + returnedOfSky(it, ambientOn(made.normal), 1.0) + sunLight * sunlit * returned(it, sunDirection);
  colour = encodeLight(mix(light, hazeLight, hazeAt(depth)));
}`,
    mode: "solid",
  }),
);
