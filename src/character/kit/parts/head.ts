// Skin, eyes and hair.

import { lerp, mean, smoothstep } from "../../../core/math/scalar.ts";
import { once } from "../../../core/memo.ts";
import { BEARDS, FACE_METRES, scalpShare } from "../../person/face-marks.ts";
import { LAST_LEVEL_WITH_EYES } from "../../person/kit-types.ts";
import { boneAt, formOf } from "../modelling/mannequin.ts";
import {
  centreOf,
  type Face,
  flipped,
  inPanel,
  islandsOf,
  meanOf,
  type Pair,
  pointsOf,
  type Shape,
  triangleOf,
  xyz,
} from "../modelling/shape.ts";
import { inflated } from "../modelling/tailoring.ts";
import type { Design, Designs } from "./design.ts";
import { fittedShape } from "./fitted.ts";
import { skullCentre } from "./hats.ts";

const origin = once(() => boneAt("eye.L").setX(0));

/** Each corner's metres round the head from the nose, and up from the eyes. */
export function onFace({ corners }: Face): Pair[] {
  const bearings = corners.map(({ at }) => Math.atan2(at.x, at.z - origin().z + 0.07));
  const behind = bearings.every((bearing) => Math.abs(bearing) > 1.5)
    ? Math.sign(mean(corners.map(({ at }) => at.x)) || 1)
    : 0;
  return corners.map(({ at }, k) => [
    0.09 * (behind ? behind * Math.abs(bearings[k]) : bearings[k]),
    at.y - origin().y,
  ]);
}

/** The head's texture gives the face most of its room. The eye takes a corner that the head leaves free. */
export function headUv([u, v]: Pair): Pair {
  const across = (v - 0.5165) / 0.345;
  return [
    0.5 + 0.5 * (0.42 * across + (0.58 * Math.tanh(3.4 * across)) / Math.tanh(3.4)),
    0.19 + (0.81 * (u - 0.63)) / 0.37,
  ];
}
export const EYE_CELL = { size: 0.18, metres: 0.03 } as const;

/** The skin in the panels `head` and `body`, with the data's own texture coordinates. */
export const skinShape = once(
  (): Shape =>
    islandsOf(formOf("body")).flatMap((island) => {
      const isHead = island.length > 1500 && meanOf(pointsOf(island)).y > origin().y - 0.1 && island[0].uvs[0][0] > 0.6;
      return isHead ? island.map((face) => ({ ...face, panel: "head", weave: onFace(face) })) : inPanel(island, "body");
    }),
);

export function skin(): Design {
  return {
    shape: skinShape().map((face) => (face.panel === "head" ? { ...face, uvs: face.uvs.map(headUv) } : face)),
    // A millimetre changes a face, and an eyelid that strays swallows the eye.
    closeUpShare: 0.45,
    panels: {
      head: { dye: "own", texture: "head", finish: "skin", patterned: true },
      body: { dye: "own", texture: "body", finish: "skin", takesDecals: true },
    },
  };
}

export function eyes(): Design {
  const centre = boneAt("eye.L");
  const uvOf = (metres: number): number =>
    EYE_CELL.size * Math.min(0.98, Math.max(0.02, 0.5 + metres / EYE_CELL.metres));
  return {
    shape: fittedShape("eyes/Low-Poly").map((face) => ({
      ...face,
      uvs: face.corners.map(({ at }) => [uvOf(Math.abs(at.x) - centre.x), uvOf(centre.y - at.y)]),
    })),
    whole: true,
    lastLevel: LAST_LEVEL_WITH_EYES,
    panels: { main: { dye: "#c2bcb8", texture: "head", finish: "eye" } },
  };
}

/** Hair that lies on the skull is only ever seen from outside, once each of its cards has been turned to face that way. */
const CLOSE_CROPPED = /short0[124]|afro/;
const facingOut = (face: Face): Shape =>
  triangleOf(face)
    .getNormal(xyz(0, 0, 0))
    .dot(centreOf(face).sub(skullCentre())) < 0
    ? flipped([face])
    : [face];

function cards(asset: string, finish: "hair" | "wisps", lastLevel?: number): Design {
  const cropped = CLOSE_CROPPED.test(asset);
  return {
    shape: cropped ? fittedShape(asset).flatMap(facingOut) : fittedShape(asset),
    whole: finish === "wisps",
    lastLevel,
    panels: { main: { dye: "own", texture: `strands/${asset}`, finish, twoSided: true, thin: !cropped } },
  };
}

const each = (assets: Record<string, string>, design: (asset: string) => Design): Designs =>
  Object.fromEntries(Object.entries(assets).map(([name, asset]) => [name, () => design(asset)]));

/** Short hair, as skins of it one over another. Each lies a little lower on the texture, so that the strands hang. */
function shells(
  texture: string,
  shareAt: (x: number, y: number) => number,
  metres: readonly number[],
  [wide, tall]: Pair,
  lastLevel?: number,
): Design {
  const region = skinShape()
    .filter(({ panel, weave }) => panel === "head" && weave?.some(([x, y]) => shareAt(x, y) > 0.02))
    .map((face) => ({ ...face, panel: "main" }));
  const shape = metres.flatMap((height) =>
    inflated(region, (at) =>
      lerp(
        0.0007,
        height,
        smoothstep(0.1, 1, shareAt(0.09 * Math.atan2(at.x, at.z - origin().z + 0.07), at.y - origin().y)),
      ),
    ).map((face) => ({
      ...face,
      uvs: (face.weave as Pair[]).map(([x, y]): Pair => [0.5 + x / wide, 0.5 - (y + 0.5 * height) / tall]),
    })),
  );
  return { shape, lastLevel, closeUpShare: 0.5, panels: { main: { dye: "own", texture, finish: "hair" } } };
}

export const SCALP_METRES: Pair = [0.58, 0.3];

export const HAIR: Designs = {
  ...each(
    {
      afro: "afro01",
      bob: "bob02",
      "side-bob": "bob01",
      braid: "Braid01",
      long: "long01",
      ponytail: "ponytail01",
      crop: "short01",
      tousled: "short02",
      fringe: "short03",
      "swept-back": "short04",
    },
    (asset) => cards(`hair/${asset}`, "hair"),
  ),
  buzz: () => shells("fuzz/buzz", scalpShare, [0.0012, 0.003], SCALP_METRES, 4),
};

/** Stubble has no mesh: like the roots of these, it is a pattern on the skin. */
export const FACIAL_HAIR: Designs = Object.fromEntries(
  (["moustache", "goatee", "beard"] as const).map((name) => [
    name,
    () =>
      shells(
        `fuzz/${name}`,
        BEARDS[name],
        name === "beard" ? [0.002, 0.0045, 0.007] : [0.002, 0.0045],
        [FACE_METRES, FACE_METRES],
        LAST_LEVEL_WITH_EYES,
      ),
  ]),
);

export const BROWS: Designs = each(
  { fine: "002", arched: "003", soft: "006", slender: "010", straight: "001", heavy: "008", bushy: "009", full: "012" },
  (number) => cards(`eyebrows/eyebrow${number}`, "wisps", LAST_LEVEL_WITH_EYES),
);

export const LASHES: Designs = each({ "short-lashes": "Eyelashes01", "long-lashes": "eyelashes02" }, (asset) =>
  cards(`eyelashes/${asset}`, "wisps", 2),
);
