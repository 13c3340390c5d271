// Sex, age, height and BMI. They set a person's pace, so they are the only features that reach an archive.

import { linearAt } from "../../core/math/keys.ts";
import { power } from "../../core/math/power.ts";
import { clamp, lerp, smoothstep } from "../../core/math/scalar.ts";
import { type Address, bellAt, childAddress, chooseAt, randomAt } from "../../core/random.ts";
import type { Stature } from "../features.ts";
import type { Sex } from "../kit/body/targets.ts";
import { parseAges } from "../tables/conditions.ts";
import type { Growth, Weights } from "../tables/tables.ts";

/** All that a character's statures are drawn from. */
export interface Physique extends Partial<Stature> {
  /** Makes everyone cast as the character the same person. */
  readonly address?: Address;
  /** For a body of one size, such as a user's model. The tables then have no say. Libraries store it by this name. */
  readonly model?: { readonly height: number; readonly vary?: number };
  readonly sexes: Weights;
  readonly ages: Weights;
  readonly growth: Growth;
}

export const characterAddress = (seed: number): Address => childAddress(seed, "character");

/** The seed of the person who plays an agent. */
export function personAddress({ address }: Physique, shotSeed: number, agentId: string): Address {
  return address ?? childAddress(childAddress(shotSeed, "person"), agentId);
}

const rounded = (value: number, steps: number): number => Math.round(value * steps) / steps;
const TALLEST_CHILD = 1.42;
const OLDEST_CHILD = 12;

function sampleAge(seed: Address, sex: Sex, { height, ages, growth }: Physique): number {
  // Someone given only a small height is a child of that height, and someone given a large one is grown.
  if (height !== undefined && height < TALLEST_CHILD)
    return linearAt(
      growth[sex].filter(([age], key) => key === 0 || age <= OLDEST_CHILD).map(([age, metres]) => [metres, age]),
      height,
    );
  const grown = height === undefined ? [] : Object.entries(ages).filter(([band]) => Number.parseInt(band, 10) >= 20);
  const bands = grown.some(([, weight]) => weight > 0) ? Object.fromEntries(grown) : ages;
  const [from, to] = parseAges(chooseAt(seed, "age band", bands)) as number[];
  return lerp(from, Math.min(to, 99) + 0.94, randomAt(seed, "age"));
}

/** The `vary` of a model that states none. */
export const USUAL_VARIATION = 0.6;
/** The standard deviation of a model's height at a `vary` of 1. That of people is about 4%. */
const HEIGHT_SPREAD = 0.055;

/** Sex, age and BMI set only a model's pace and posture. A stated height is exact. */
function sampleModelStature(seed: Address, physique: Physique, model: NonNullable<Physique["model"]>): Stature {
  const { sex = "male", age = 30, bmi = 22 } = physique;
  const spread = (model.vary ?? USUAL_VARIATION) * HEIGHT_SPREAD;
  const height = model.height * (1 + spread * clamp(bellAt(seed, "height"), -2.2, 2.2));
  return { sex, age, bmi, height: physique.height ?? rounded(height, 1000) };
}

export function sampleStature(seed: Address, physique: Physique): Stature {
  const { growth, model } = physique;
  if (model) return sampleModelStature(seed, physique, model);
  const sex = physique.sex ?? (chooseAt(seed, "sex", physique.sexes) as Sex);
  const age = physique.age ?? rounded(sampleAge(seed, sex, physique), 10);
  const height = linearAt(growth[sex], age) * (1 + 0.039 * bellAt(seed, "height"));
  const bmi = linearAt(growth.bmi, age) * Math.exp(lerp(0.08, 0.15, smoothstep(8, 30, age)) * bellAt(seed, "bmi"));
  return {
    sex,
    age,
    height: physique.height ?? rounded(clamp(height, 0.8, 2.4), 1000),
    bmi: physique.bmi ?? rounded(clamp(bmi, age < 18 ? 13.5 : 17.5, 50), 10),
  };
}

/** The standard deviation of the share by which people stroll or hurry, and the most of those deviations. */
const HASTE = { spread: 0.218, most: 2.2 };
/** Metres a second. Someone in more of a hurry than this would jog. */
const BRISKEST_WALK = 1.9;

/**
 * Speeds in metres a second. `walk` is what suits the body: it grows with the root of leg length, and falls in old age
 * and with a high BMI. An adult of 1.72 m walks at 1.34. `free` is the walk that the person chooses when alone, and
 * deviates by about 0.28 in a street (Weidmann 1993 gives 0.26).
 */
export function paceOf(seed: Address, { age, height, bmi }: Stature): { walk: number; free: number; run: number } {
  const vigour = (1 - 0.24 * smoothstep(55, 90, age)) * (1 - 0.13 * smoothstep(27, 42, bmi));
  const walk = 1.34 * power(height / 1.72, 0.55) * vigour * (1 + 0.045 * bellAt(seed, "pace"));
  // Short legs reach the limit of a walk sooner, so children stray half as far from the pace that suits them.
  const haste =
    HASTE.spread * (0.5 + 0.5 * smoothstep(8, 16, age)) * clamp(bellAt(seed, "errand"), -HASTE.most, HASTE.most);
  return { walk, free: Math.min(walk * (1 + haste), Math.max(walk, BRISKEST_WALK)), run: walk * 2.5 };
}
