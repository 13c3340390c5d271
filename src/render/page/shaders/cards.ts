// What a card shows at each sample. It knows nothing of light.
import { CARD_SCALE_STEPS } from "../../cards.ts";
import { CELL_METRES, CELL_TEXELS } from "../cards/card-atlas.ts";
import { COMMON, type Shader } from "./common.ts";
import { IN_MASK } from "./skinning.ts";

/** A card casts from this far behind its surface, as the far side of a body would, so that it does not shadow itself. */
const THICKNESS_METRES = 0.25;

const varyings = (way: string): string =>
  `${way} vec3 plane;\n${way} vec2 texel;\nflat ${way} uvec4 own;\nflat ${way} uvec4 zones;\n`;

/** `more` may use `place` and `later`. */
export function cardVertex(declared = "", more = ""): string {
  return /* glsl */ `${COMMON}${varyings("out")}${declared}
in uvec4 corner;
in uvec4 tints;
in uvec3 marks;
void main() {
  vec3 place = uintBitsToFloat(corner.xyz);
  plane = place;
  texel = vec2(corner.w & 255u, (corner.w >> 8) & 255u);
  own = uvec4(marks, corner.w >> 16);
  zones = tints;
  ${more}
  gl_Position = toClip * vec4(place, 1.0);
}`;
}

/** Defines `cardAt(towards)`, which discards a sample that the card does not cover. `towards` is what it faces. */
export const CARD_FRAGMENT: string = /* glsl */ `${varyings("in")}${IN_MASK}
uniform sampler2D cards;

struct Card {
  vec3 place;
  vec3 normal;
  vec3 roots;
  bool skin;
};

Card cardAt(vec3 towards, uint mask) {
  ivec2 cell = ivec2(own.w & 255u, own.w >> 8) * ${CELL_TEXELS};
  vec4 stored = texelFetch(cards, cell + clamp(ivec2(texel), 0, ${CELL_TEXELS - 1}), 0);
  if (stored.r == 0.0 || !isIn(mask)) discard;
  uint zone = uint(stored.r * 255.0 - 0.5);
  uvec2 pair = zone < 4u ? zones.xy : zones.zw;
  uint tint = ((zone & 2u) == 0u ? pair.x : pair.y) >> (16u * (zone & 1u));
  vec3 across = normalize(vec3(towards.z + 1e-9, 0.0, -towards.x));
  vec2 tilt = (stored.gb * 255.0 - 127.5) / 127.0;
  return Card(
    plane + towards * (stored.a - 0.5) * float(own.x & 65535u) * ${CELL_METRES / CARD_SCALE_STEPS},
    across * tilt.x + cross(towards, across) * tilt.y + towards * sqrt(max(1.0 - dot(tilt, tilt), 0.0)),
    vec3(uvec3(tint, tint >> 5, tint >> 11) & uvec3(31u, 63u, 31u)) / vec3(31.0, 63.0, 31.0),
    zone == 0u);
}

Card seenCard() {
  return cardAt(normalize(eye - plane), own.x >> 16);
}

void setDepth(vec3 place) {
  vec4 clip = toClip * vec4(place, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}
`;

export const CARD_CASTER: Shader = {
  vertexShader: cardVertex(),
  fragmentShader: /* glsl */ `${COMMON}${CARD_FRAGMENT}
uniform vec4 castFrom;
void main() {
  vec3 towards = normalize(castFrom.xyz - plane * castFrom.w);
  setDepth(cardAt(towards, 15u).place - towards * ${THICKNESS_METRES});
}`,
  mode: "depth",
};
