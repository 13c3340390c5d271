// The stored and printed form of a character: a flat map of strings. Whatever a seed or a table decided is in it, so its
// hash names the mesh. Casting writes it, and `parseRecipe` reads it.
import { PARTS } from "./catalogue.ts";
import type { Sex } from "./kit/body/targets.ts";

/**
 * | Key | Value |
 * |---|---|
 * | `type` | A row of `SOURCES`: `human`, `robot`, `own:HASH` for a user's rigged model, or `vehicle:` and a kind or a hash |
 * | `design`, `color` | A vehicle's: one of `DESIGNS`, and `#rrggbb` |
 * | `sex`, `age`, `height`, `bmi` | Always there. Numbers are decimal text |
 * | `muscle`, and each of `PROPORTIONS` | -1 to 1 |
 * | `group`, `head` | Names from the tables. Only a `head` of `own:HASH` is a part |
 * | `blend` | The three shares of `SHAPE_SETS`, parted by spaces |
 * | `face.NAME` | -1 to 1, for each of `FACE_SLIDERS` |
 * | `skin`, `eyes`, `innerColor` | `#rrggbb` |
 * | `marks`, `tattoo` | One of `MARKS`, and of `TATTOOS` |
 * | ZONE | A part of that zone, or `own:HASH` |
 * | ZONE`Color`, ZONE`Trim` | `#rrggbb`. Facial hair, brows and lashes take `hairColor` unless they have their own |
 * | ZONE`Pattern` | One of `PATTERNS`, in the trim colour |
 * | `decal.`ZONE`.`PLACE | A `Decal` as JSON |
 *
 * A key that is left out means nothing worn, a slider at 0, or the part's own colour.
 */
export type Features = Readonly<Record<string, string>>;

/** Marks a value that names a user's own asset by its hash. */
export const OWN = "own:";

/** The hash in a feature's value, if it names a user's own asset. */
export const ownHashOf = (value: string | undefined): string | undefined =>
  value?.startsWith(OWN) ? value.slice(OWN.length) : undefined;

/** The part of a person that sets their pace. It is cheap, and no change of clothes alters it. */
export interface Stature {
  readonly sex: Sex;
  readonly age: number;
  readonly height: number;
  readonly bmi: number;
}

export function parseStature({ sex, age, height, bmi }: Features): Stature {
  return { sex: sex as Sex, age: Number(age), height: Number(height), bmi: Number(bmi) };
}

export const FONTS = ["block", "college"] as const;

/** What holds where a decal does not say. A picture's colour is a tint, so by default it is white. */
export const DECAL_DEFAULTS = { font: "block", color: "#e8e7e3", bump: 0, roughness: 0.7, metal: 0, scale: 1 } as const;
export const UNTINTED = "#ffffff";

/** Lettering or a picture at one of a garment's named places. It has `text` or `image`. */
export interface Decal {
  readonly text?: string;
  /** The hash of a picture file. */
  readonly image?: string;
  readonly font?: (typeof FONTS)[number];
  readonly color?: string;
  /** The colour of an outline, and of a drop shadow. Without one, there is none. */
  readonly outline?: string;
  readonly shadow?: string;
  /** These three run from 0 to 1. */
  readonly bump?: number;
  readonly roughness?: number;
  readonly metal?: number;
  /** Degrees of arc from one end to the other. Above 0 it arches. */
  readonly bend?: number;
  readonly mirror?: boolean;
  /** A factor on the size that fills the place. */
  readonly scale?: number;
  /** Degrees anticlockwise. */
  readonly rotate?: number;
}

/** The zones of the hands, in the order of the humanoid's arms. */
export const HANDS = ["leftHand", "rightHand"] as const;

/** The same person with no bag hanging from either hand. A bag would stick out across the lap of someone seated. */
export function withoutLuggage(features: Features): Features {
  const dropped: string[] = HANDS.filter((zone) => PARTS[zone][features[zone]]?.tags.includes("carried"));
  if (dropped.length === 0) return features;
  return Object.fromEntries(Object.entries(features).filter(([key]) => !dropped.includes(key)));
}
