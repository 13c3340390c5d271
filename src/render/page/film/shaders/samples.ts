// The film painter draws what each sample sees into four words, and lights it afterwards, once.
//
// | Word | Holds |
// |---|---|
// | x | Depth, negative if it was drawn at the sample's own instant. 0 for nothing |
// | y | The roots of the albedo in three bytes, then 4 bits of kind and 4 of openness |
// | z | The normal folded into twice 11 bits, then 6 bits of roughness and 4 of metal |
// | w | A person's matte or a set's glow. In the still pass, motion |

import { OVERRIDDEN } from "../../../overrides.ts";
import { MOTION_FRAMES, type SetPiece } from "../../../request.ts";
import type { Tier } from "../../crowd/tiers.ts";
import { CARD_FRAGMENT, cardVertex } from "../../shaders/cards.ts";
import { COMMON, COVERAGE, type Shader, screenShader, UNPACK_VERTEX, variants } from "../../shaders/common.ts";
import { FINISH_NUMBERS, LAYERING, materialFragment, materialVertex } from "../../shaders/materials.ts";
import { type SetVariant, setFragment, setVertex } from "../../shaders/set.ts";

/** A kind is a person's finish, or one of these. */
export const KINDS: string = /* glsl */ `
#define SET 8u
#define HOLDOUT 9u
#define CATCHER 10u
#define SKY 11u
`;

export const READ_SAMPLE: string = /* glsl */ `${KINDS}
uniform usampler2D samples;

uint kindOf(uvec4 words) {
  return (words.y >> 24) & 15u;
}

vec3 normalIn(uvec4 words) {
  vec2 folded = (vec2(uvec2(words.z, words.z >> 11) & 2047u) - 1023.0) / 1023.0;
  float up = 1.0 - abs(folded.x) - abs(folded.y);
  folded -= mix(vec2(-1.0), vec2(1.0), greaterThanEqual(folded, vec2(0.0))) * max(-up, 0.0);
  return normalize(vec3(folded.x, up, folded.y));
}

vec3 glowIn(uvec4 words) {
  vec3 root = bytesOf(words.w) / 255.0;
  return root * root * exp2(float(words.w >> 24) / 8.0 - 16.0);
}
`;

/** How something is drawn. A `split` draw has one sample for each pixel, and a `moving` one records motion. */
export interface Manner {
  readonly split: boolean;
  readonly moving: boolean;
}

const write = ({ split, moving }: Manner): string => /* glsl */ `${KINDS}

${moving ? "in vec3 laterClip;" : ""}
out uvec4 words;

uint wordOf(vec3 bytes) {
  uvec3 whole = uvec3(min(bytes, 255.0));
  return whole.x | whole.y << 8 | whole.z << 16;
}

void write(float depth, vec3 bytes, uint kind, vec3 normal, vec3 finish, uint last) {
  vec2 folded = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-12);
  if (normal.y < 0.0) folded = (1.0 - abs(folded.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(folded, vec2(0.0)));
  uvec2 turn = uvec2(folded * 1023.0 + 1023.5);
  uvec3 steps = uvec3(finish * vec3(63.0, 15.0, 15.0) + 0.5);
  ${moving ? `last = packHalf2x16(((laterClip.xy / laterClip.z * 0.5 + 0.5) * pictureSize - gl_FragCoord.xy) / ${MOTION_FRAMES});` : ""}
  words = uvec4(floatBitsToUint(${split ? "-" : ""}depth), wordOf(bytes) | kind << 24 | steps.z << 28, turn.x | turn.y << 11 | steps.x << 22 | steps.y << 28, last);
}
`;

/** Reads textures as finely as a draw with four samples a pixel does. */
const SHARPER = "#define texture(picture, at) texture(picture, at, -1.0)\n";

/** Puts a split draw into one sample of each pixel, where it is the nearer. */
export const INTERLEAVE: Shader = {
  ...screenShader(/* glsl */ `
uniform usampler2D splitSamples;
uniform ivec2 sampleNumber;
uniform float nearMetres;
out uvec4 words;
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  words = texelFetch(splitSamples, at >> 1, 0);
  if (words.x == 0u || (at & 1) != sampleNumber) discard;
  gl_FragDepth = 1.0 + nearMetres / uintBitsToFloat(words.x);
}`),
  mode: "solid",
};

const LATER = "uniform mat4 toLaterClip;\nout vec3 laterClip;\n";

export const personSamples: (options: Tier & Manner) => Shader = variants((options) => {
  const { close, textured, trimmed, cutout, moving } = options;
  const varyings = (way: string): string =>
    `${close ? `${way} vec3 place;` : ""}\n${way} vec3 normal;\nflat ${way} uvec2 own;\n`;
  const vertexShader = /* glsl */ `${COMMON}${UNPACK_VERTEX}${LAYERING}${materialVertex(trimmed)}${varyings("out")}
in uvec2 marks;
${moving ? `${LATER}in uvec3 later;` : ""}
void main() {
  ${close ? "" : "vec3 "}place = uintBitsToFloat(position);
  normal = normalOf();
  own = marks;
  passMaterial();
  ${moving ? "laterClip = (toLaterClip * vec4(uintBitsToFloat(later), 1.0)).xyw;" : ""}
  gl_Position = toClip * vec4(layered(place - eye) + eye, 1.0);
}`;
  const far = /* glsl */ `vec4 seen = ${textured ? "colourAt()" : "vec4(dye, 1.0)"};
  Material made = Material(seen.rgb, seen.a, normal, 1.0, kind.y == CLOTH || kind.y == PAINTED ? 0.85 : 0.55, 0.0, kind.y);`;
  const fragmentShader = /* glsl */ `${COMMON}${FINISH_NUMBERS}${COVERAGE}${write(options)}${options.split ? SHARPER : ""}${materialFragment(trimmed)}${varyings("in")}
void main() {
  ${close ? "Material made = materialAt(place, normal);" : far}
  ${cutout ? "if (made.coverage <= threshold()) discard;" : ""}
  // The picture is drawn upside down, so this is the inside of a garment.
  ${close && !cutout ? "if (gl_FrontFacing) {\n    made.normal = -made.normal;\n    made.openness *= 0.4;\n  }" : ""}
  vec2 given = bytesOf(own.y).xy / 255.0;
  vec2 finish = mix(vec2(made.roughness, made.metal), given, notEqual(own.yy & uvec2(${OVERRIDDEN.roughness}, ${OVERRIDDEN.metal}), uvec2(0)));
  uint shown = (own.y & ${OVERRIDDEN.heldOut}u) == 0u ? made.finish : HOLDOUT;
  write(1.0 / gl_FragCoord.w, sqrt(made.albedo) * 255.0 + 0.5, shown, made.normal, vec3(finish, made.openness), own.x);
}`;
  return { vertexShader, fragmentShader, mode: "solid" };
});

export const cardSamples: (manner: Manner) => Shader = variants((manner) => ({
  vertexShader: manner.moving
    ? cardVertex(
        `${LATER}in uvec3 later;`,
        "laterClip = (toLaterClip * vec4(place + uintBitsToFloat(later), 1.0)).xyw;",
      )
    : cardVertex(),
  fragmentShader: /* glsl */ `${COMMON}${FINISH_NUMBERS}${write(manner)}${CARD_FRAGMENT}
void main() {
  Card it = seenCard();
  setDepth(it.place);
  uint shown = own.z != 0u ? HOLDOUT : it.skin ? SKIN : CLOTH;
  write(dot(it.place - eye, forward), it.roots * 255.0 + 0.5, shown, it.normal, vec3(it.skin ? 0.55 : 0.85, 0.0, 1.0), own.y);
}`,
  mode: "solid",
}));

export const setSamples: (options: SetVariant & Manner & Pick<SetPiece, "shown">) => Shader = variants((options) => {
  const later = /* glsl */ `${LATER}uniform mat4 laterModel;
void passMore() {
  laterClip = (toLaterClip * (laterModel * vec4(position, 1.0))).xyw;
}`;
  const fragmentShader = /* glsl */ `${COMMON}${write(options)}${setFragment(options, options.split ? -1.5 : -0.75)}
void main() {
  SetMaterial made = setMaterialAt();
  float stops = clamp(ceil((log2(max(max(made.glow.r, made.glow.g), max(made.glow.b, 1e-9))) + 16.0) * 8.0), 0.0, 255.0);
  uint glow = wordOf(sqrt(made.glow * exp2(16.0 - stops / 8.0)) * 255.0 + 0.5) | uint(stops) << 24;
  // Each sample rounds its own way, so their mean keeps the albedo.
  vec3 bytes = sqrt(made.albedo) * 255.0 + threshold();
  uint kind = ${options.shown === "lit" ? "SET" : options.shown.toUpperCase()};
  write(dot(place - eye, forward), bytes, kind, made.normal, vec3(made.roughness, made.metal, made.openness), glow);
}`;
  return { vertexShader: setVertex(options.moving ? later : undefined), fragmentShader, mode: "solid" };
});
