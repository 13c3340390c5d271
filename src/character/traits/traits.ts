import { fromHex, toHex } from "../../core/colour.ts";
import { linearAt } from "../../core/math/keys.ts";
import { clamp, lerp, smoothstep } from "../../core/math/scalar.ts";
import { type Address, bellAt, chooseAt, randomAt } from "../../core/random.ts";
import type { CharacterSpec } from "../../shot/schema/characters.ts";
import type { Sex } from "../person/targets.ts";
import { BALD, OUTFITS } from "./catalogue.ts";
import * as tables from "./tables.ts";

/** The part of a person that sets their pace. It is cheap, and no change of clothes alters it. */
export interface Stature {
  readonly sex: Sex;
  readonly age: number;
  readonly height: number;
  readonly bmi: number;
}

/** Everything about one person, as plain values. */
export type Traits = Stature &
  Record<"seed" | "muscle" | "legLength" | "armLength" | "neck" | "shoulders" | "hips", number> &
  Record<
    | "skin"
    | "eyes"
    | "hair"
    | "hairColor"
    | "outfit"
    | "pattern"
    | "topColor"
    | "bottomColor"
    | "innerColor"
    | "shoes"
    | "shoeColor",
    string
  > & {
    readonly group: string;
    readonly brows: string;
    readonly accentColor: string;
  };

const rounded = (value: number, places: number): number => Number(value.toFixed(places));

function drawAge(seed: Address, sex: Sex, { height }: CharacterSpec): number {
  // Someone given only a small height is a child of that height, and someone given a large one is grown.
  if (height !== undefined && height < 1.42)
    return linearAt(
      tables.HEIGHT_BY_AGE[sex].slice(0, 5).map(([age, metres]) => [metres, age]),
      height,
    );
  const bands = Object.entries(tables.AGE_BANDS).filter(
    ([band]) => height === undefined || Number.parseInt(band, 10) >= 20,
  );
  const [from, to] = chooseAt(seed, "age band", Object.fromEntries(bands)).split("-").map(Number);
  return lerp(from, to + 1, randomAt(seed, "age"));
}

export function drawStature(seed: Address, given: CharacterSpec): Stature {
  const sex = given.sex ?? (chooseAt(seed, "sex", { female: 1, male: 1 }) as Sex);
  const age = given.age ?? rounded(drawAge(seed, sex, given), 1);
  const spread = lerp(0.08, 0.15, smoothstep(8, 30, age));
  return {
    sex,
    age,
    height: given.height ?? rounded(linearAt(tables.HEIGHT_BY_AGE[sex], age) * (1 + 0.039 * bellAt(seed, "height")), 3),
    bmi:
      given.bmi ??
      rounded(
        Math.max(age < 18 ? 13.5 : 17.5, linearAt(tables.BMI_BY_AGE, age) * Math.exp(spread * bellAt(seed, "bmi"))),
        1,
      ),
  };
}

function mixColours(from: string, to: string, fraction: number): string {
  return toHex(fromHex(from).map((value, k) => lerp(Math.sqrt(value), Math.sqrt(fromHex(to)[k]), fraction) ** 2));
}

/** A palette's colour, a little lighter or darker and a little off its hue, so that no two people's match. */
function drawColour(seed: Address, purpose: string, palette: tables.Table): string {
  const light = Math.exp(0.12 * bellAt(seed, `${purpose} light`));
  const colour = fromHex(chooseAt(seed, purpose, palette));
  return toHex(
    colour.map((value, k) => Math.min(0.8, value * light * Math.exp(0.035 * bellAt(seed, `${purpose} hue ${k}`)))),
  );
}

function drawClothes(seed: Address, { sex, age }: Stature, given: Partial<Traits>) {
  const { PALETTES } = tables;
  const fitting = Object.entries(tables.OUTFIT_WEIGHTS[age < 18 ? "child" : sex]).filter(
    ([name]) => age < (tables.YOUNG_OUTFITS[name] ?? 200),
  );
  const allowed = given.outfit && (age >= 18 || !OUTFITS[given.outfit].adultsOnly) ? given.outfit : undefined;
  const outfit = allowed ?? chooseAt(seed, "outfit", Object.fromEntries(fitting));
  const { bottom } = OUTFITS[outfit];
  const formal = bottom === "matching" || bottom === "skirt";
  const shoes = given.shoes ?? chooseAt(seed, "shoes", tables.SHOE_WEIGHTS[formal ? "formal" : "casual"]);
  const topColor =
    given.topColor ?? drawColour(seed, "top", OUTFITS[outfit].tailored ? PALETTES[outfit] : PALETTES.top);
  return {
    outfit,
    shoes,
    topColor,
    pattern: chooseAt(seed, "pattern", tables.PATTERN_WEIGHTS[outfit] ?? { plain: 1 }),
    bottomColor:
      bottom === "matching"
        ? topColor
        : drawColour(seed, "bottom", bottom === "denim" ? PALETTES.denim : PALETTES.cloth),
    innerColor: drawColour(seed, "inner", formal ? PALETTES.shirt : PALETTES.top),
    accentColor: drawColour(seed, "accent", PALETTES.tie),
    shoeColor: drawColour(seed, "shoe", shoes === "trainers" ? PALETTES.trainers : PALETTES.leather),
  };
}

/** Draws from the seed whatever `given` leaves out. */
export function drawTraits(seed: Address, { retarget: _, ...spec }: CharacterSpec): Traits {
  const given = spec as Partial<Traits>;
  const stature = drawStature(seed, given);
  const { sex, age } = stature;
  const group = chooseAt(seed, "group", tables.GROUP_WEIGHTS);
  const looks = tables.GROUPS[group];
  const slider = (name: string, spread: number): number => rounded(clamp(spread * bellAt(seed, name), -1, 1), 2);
  const clothes = drawClothes(seed, stature, given);
  const greying = smoothstep(48, 82, age - (sex === "female" ? 8 : 0) + 9 * bellAt(seed, "greying"));
  const balding = sex === "male" && randomAt(seed, "balding") < 0.3 * smoothstep(28, 65, age);
  return {
    ...stature,
    group,
    muscle: slider("muscle", 0.25),
    legLength: slider("legLength", 0.12),
    armLength: slider("armLength", 0.1),
    neck: slider("neck", 0.2),
    shoulders: slider("shoulders", 0.2),
    hips: slider("hips", 0.15),
    skin: mixColours(...looks.skin, randomAt(seed, "skin")),
    eyes: chooseAt(seed, "eyes", looks.eyes),
    brows: chooseAt(seed, "brows", tables.BROWS[sex]),
    hair: balding ? BALD : chooseAt(seed, "hair", looks.hair[sex]),
    hairColor: mixColours(drawColour(seed, "hair colour", looks.hairColor), tables.GREY_HAIR, greying * 0.85),
    ...clothes,
    ...given,
    outfit: clothes.outfit,
    seed,
  };
}

/**
 * Comfortable speeds in metres a second. Walking speed grows with the root of leg length, and falls in old age and
 * with a high BMI. An adult of 1.72 m walks at 1.34.
 */
export function paceOf(seed: Address, { age, height, bmi }: Stature): { walk: number; run: number } {
  const vigour = (1 - 0.24 * smoothstep(55, 90, age)) * (1 - 0.13 * smoothstep(27, 42, bmi));
  const walk = 1.34 * (height / 1.72) ** 0.55 * vigour * (1 + 0.045 * bellAt(seed, "pace"));
  return { walk, run: walk * 2.5 };
}
