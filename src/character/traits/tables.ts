// The default population of shot format 1. Changing a weight or a colour here changes who stands in users' shots.
import type { Keys } from "../../core/math/keys.ts";
import type { Sex } from "../person/targets.ts";

export type Table = Readonly<Record<string, number>>;

export const AGE_BANDS: Table = { "6-12": 6, "13-19": 8, "20-34": 33, "35-49": 26, "50-64": 18, "65-85": 9 };

/** Median height in metres by age, rounded from growth charts. */
export const HEIGHT_BY_AGE: Readonly<Record<Sex, Keys>> = {
  female: [
    [3, 0.95],
    [5, 1.09],
    [8, 1.27],
    [10, 1.38],
    [12, 1.51],
    [14, 1.6],
    [18, 1.64],
    [50, 1.635],
    [90, 1.57],
  ],
  male: [
    [3, 0.96],
    [5, 1.1],
    [8, 1.28],
    [10, 1.38],
    [12, 1.49],
    [14, 1.64],
    [16, 1.73],
    [19, 1.77],
    [50, 1.765],
    [90, 1.7],
  ],
};
export const BMI_BY_AGE: Keys = [
  [5, 15.4],
  [10, 16.6],
  [15, 19.8],
  [20, 22],
  [35, 24],
  [55, 25.6],
  [90, 24.5],
];

export interface Group {
  /** Shares of the body data's three shape sets. */
  readonly blend: readonly number[];
  /** Skin lies between these two tones. */
  readonly skin: readonly [string, string];
  readonly eyes: Table;
  readonly hairColor: Table;
  readonly hair: Readonly<Record<Sex, Table>>;
}

const STRAIGHT_HAIR = {
  female: { long: 5, ponytail: 5, bob: 3, braid: 2.5, crop: 0.7, fringe: 0.4 },
  male: { crop: 5, tousled: 5, "swept-back": 4, fringe: 0.3, ponytail: 0.2 },
};
const COILED_HAIR = {
  female: { afro: 3, braid: 4, ponytail: 3, bob: 2, long: 2 },
  male: { afro: 2, bald: 4, "swept-back": 2, crop: 2 },
};
const DARK_HAIR = { "#17130f": 6, "#261b14": 3, "#3a271b": 1 };
const DARK_EYES = { brown: 9, hazel: 1 };

export const GROUP_WEIGHTS: Table = { a: 36, b: 20, c: 16, d: 12, e: 16 };
export const GROUPS: Readonly<Record<string, Group>> = {
  a: {
    blend: [0.03, 0.05, 0.92],
    skin: ["#d2ab98", "#bd937c"],
    eyes: { blue: 3, grey: 2, green: 2, hazel: 2, brown: 3 },
    hairColor: { "#261b14": 2, "#412d1f": 4, "#60452e": 3, "#8a6a45": 2, "#b4935f": 1.6, "#7a3f20": 0.7 },
    hair: STRAIGHT_HAIR,
  },
  b: {
    blend: [0.17, 0.2, 0.63],
    skin: ["#c0997e", "#9d7459"],
    eyes: { brown: 6, hazel: 3, green: 1 },
    hairColor: DARK_HAIR,
    hair: STRAIGHT_HAIR,
  },
  c: {
    blend: [0.02, 0.93, 0.05],
    skin: ["#cfab90", "#b58e70"],
    eyes: DARK_EYES,
    hairColor: DARK_HAIR,
    hair: STRAIGHT_HAIR,
  },
  d: {
    blend: [0.25, 0.17, 0.58],
    skin: ["#a87f62", "#7c5942"],
    eyes: DARK_EYES,
    hairColor: DARK_HAIR,
    hair: STRAIGHT_HAIR,
  },
  e: {
    blend: [0.9, 0.03, 0.07],
    skin: ["#8c6549", "#523a2e"],
    eyes: DARK_EYES,
    hairColor: { "#17130f": 5, "#261b14": 1 },
    hair: COILED_HAIR,
  },
};
export const GREY_HAIR = "#9a9793";

export const BROWS: Readonly<Record<Sex, Table>> = {
  female: { eyebrow002: 1, eyebrow003: 1, eyebrow006: 1, eyebrow010: 1 },
  male: { eyebrow001: 2, eyebrow008: 1, eyebrow009: 1, eyebrow012: 1 },
};

export const OUTFIT_WEIGHTS: Readonly<Record<Sex | "child", Table>> = {
  female: {
    "fitted-tee": 5,
    "blouse-and-skirt": 4,
    sweater: 3,
    shirt: 2,
    jacket: 2,
    "tee-and-shorts": 1,
    "loose-tee": 1.5,
  },
  male: { jacket: 4, sweater: 3, shirt: 3, suit: 2.5, tee: 2, "loose-tee": 2.5, "tucked-shirt": 2 },
  child: { tee: 3, sweater: 3, "loose-tee": 2, jacket: 1 },
};
/** Outfits that the tables give only to adults below this age. */
export const YOUNG_OUTFITS: Table = { "tee-and-shorts": 40 };

export const PATTERN_WEIGHTS: Readonly<Record<string, Table>> = {
  shirt: { plain: 3, checks: 3, stripes: 1.5 },
  "tucked-shirt": { plain: 4, checks: 1.5, stripes: 1.5 },
  "blouse-and-skirt": { plain: 5, stripes: 1 },
  jacket: { plain: 3, checks: 1 },
  sweater: { plain: 5, hoops: 1 },
  tee: { plain: 5, hoops: 1 },
  "fitted-tee": { plain: 5, hoops: 1 },
};

export const SHOE_WEIGHTS: Readonly<Record<string, Table>> = {
  formal: { oxfords: 3, brogues: 1 },
  casual: { trainers: 6, brogues: 2, oxfords: 1, boots: 1 },
};

export const PALETTES: Readonly<Record<string, Table>> = {
  top: {
    "#e3e1dc": 3,
    "#202124": 3,
    "#85878a": 2,
    "#4a4c50": 1.5,
    "#26324d": 2.5,
    "#456a9b": 1.5,
    "#9db6d1": 1.5,
    "#9c2b2b": 1.2,
    "#5e2230": 1.2,
    "#56603f": 1.2,
    "#28503f": 1,
    "#c9b798": 1.3,
    "#c49a38": 0.7,
    "#bd6238": 0.7,
    "#d3a0a6": 0.7,
    "#2f7a80": 0.7,
    "#5d4673": 0.5,
    "#9bb49c": 0.6,
  },
  shirt: { "#e8e7e3": 5, "#b4c8de": 3, "#d9c3c6": 0.7, "#bfc1c4": 1 },
  jacket: { "#232427": 3, "#4d523b": 2.5, "#28324a": 2.5, "#5c4330": 2, "#9a8565": 1.5, "#5f6164": 1, "#652a2a": 0.7 },
  suit: { "#222327": 3, "#252e45": 3, "#404247": 3, "#6f7177": 1.2, "#51453b": 0.6 },
  tie: { "#7c2029": 2, "#2b3f72": 2, "#333438": 1, "#a1803a": 0.5, "#2f5746": 0.5 },
  denim: { "#2b3850": 4, "#425a7a": 3, "#7189a5": 1.5, "#222327": 3, "#54565b": 1.2, "#998a6c": 1.3, "#4c503d": 0.6 },
  cloth: { "#202124": 4, "#27304a": 2, "#55575c": 2, "#5a2530": 1, "#a39176": 1, "#2d4a3e": 0.7 },
  leather: { "#1f1d1c": 4, "#4a2f1f": 2, "#74492a": 1 },
  trainers: { "#cfcdc8": 3, "#26272a": 3, "#707277": 2, "#303c58": 1, "#7b2b2b": 0.4 },
};
