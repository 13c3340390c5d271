// Samples a character's tables: from a seed to its features, which are a flat map of strings.

import { memo, weakMemo } from "../../core/memo.ts";
import { type Address, childAddress } from "../../core/random.ts";
import type { Features, Stature } from "../features.ts";
import { DEFAULT_KIND, parseBodyType, sourceFor } from "../sources.ts";
import { CHOICES, DYES, dyesOf, entryOf, HIDDEN_CHOICES, type Limits, NONE, type Tables } from "../tables/tables.ts";
import { type Brief, briefOf, choose } from "./choosing.ts";
import { type CompiledTables, compileTables, keyOf, type Option, SLOT } from "./compiled-tables.ts";
import { dye } from "./dyes/dyeing.ts";
import { peaked } from "./dyes/shades.ts";
import { printPlayer } from "./dyes/squad.ts";
import type { Fitting } from "./fitting.ts";
import { sampleStature } from "./stature.ts";
import type { CharacterTemplate, PartFeatures } from "./template.ts";
import { evolve } from "./tiers.ts";

interface Slider {
  readonly name: string;
  readonly key: number;
  readonly middle: number;
  readonly reach: number;
}

const HUNDREDTHS = Array.from({ length: 201 }, (_, i) => String((i - 100) / 100));
const SHOWN = CHOICES.flatMap((name, slot) => (HIDDEN_CHOICES.includes(name) ? [] : slot));
const briefsIn = weakMemo((compiled: CompiledTables) =>
  weakMemo((template: CharacterTemplate) => briefOf(compiled, template)),
);

const listed = (prefix: string, limits: Limits): Slider[] =>
  Object.entries(limits).map(([name, [low, high]]) => ({
    name: prefix + name,
    key: keyOf(name),
    middle: (low + high) / 2,
    reach: (high - low) / 2,
  }));

const slidersIn = weakMemo(({ sliders, face, heads }: Tables) =>
  memo((head: string) => [
    ...listed("", sliders),
    ...listed("face.", head === NONE ? {} : { ...face, ...entryOf(heads, head) }),
  ]),
);

const nameIn = ({ chosen }: Fitting, slot: number): string => chosen[slot]?.name ?? NONE;

const isRare = (option: Option | undefined): boolean => option !== undefined && option.rarity > 1;

/** A rare part stays only if it was this person's first choice, and is the first choice of none of their neighbours. */
function chooseUnlikeNeighbours(
  brief: Brief,
  seed: Address,
  stature: Stature,
  neighbourSeeds: () => readonly Address[],
): Fitting {
  const first = choose(brief, seed, stature);
  if (!first.chosen.some(isRare)) return first;
  const taken = neighbourSeeds().flatMap((neighbour) =>
    choose(brief, neighbour, sampleStature(neighbour, brief.template.physique)).chosen.filter(isRare),
  );
  if (!taken.some((option) => first.chosen.includes(option))) return first;
  return choose(
    brief,
    seed,
    stature,
    (option) => isRare(option) && (taken.includes(option) || !first.chosen.includes(option)),
  );
}

/** Writes what a part stands for. Gives the stated dyes, with a published part's own wherever the template has none. */
function putOn(
  ofPart: Features,
  zone: string,
  published: boolean | undefined,
  stated: Brief["stated"],
  features: Record<string, string>,
): Brief["stated"] {
  const dyes = [...stated];
  if (published && zone === "head" && !stated[SLOT.marks]) delete features.marks;
  for (const [key, value] of Object.entries(ofPart))
    if (DYES.includes(key)) dyes[SLOT[key]] ??= value;
    else if (key !== "marks" || !stated[SLOT.marks]) features[key] = value;
  if (published && zone !== "head") for (const key of dyesOf(zone)) dyes[SLOT[key]] ??= NONE;
  return dyes;
}

/** The features of a body of one size, which the tables have no say in. */
function sampleModelFeatures(template: CharacterTemplate, seed: Address): Features {
  const { stated, physique } = template;
  const stature = Object.entries(sampleStature(seed, physique)).map(([key, value]) => [key, String(value)]);
  const variation = sourceFor(stated).sampleVariation?.(template, seed, parseBodyType(stated.type));
  return { type: stated.type, ...Object.fromEntries(stature), ...variation };
}

/** The stature, and a value for each slider of the body and the face. */
function sampleBody(tables: Tables, fitting: Fitting, stature: Stature): Record<string, string> {
  const features: Record<string, string> = {
    type: DEFAULT_KIND,
    sex: stature.sex,
    age: String(stature.age),
    height: String(stature.height),
    bmi: String(stature.bmi),
    blend: fitting.compiled.blends.get(nameIn(fitting, SLOT.group)) ?? "0.33 0.33 0.34",
  };
  const shape = childAddress(fitting.seed, "shape");
  for (const { name, key, middle, reach } of slidersIn(tables)(nameIn(fitting, SLOT.head)))
    features[name] = HUNDREDTHS[Math.round(100 * (1 + middle + reach * peaked(shape, key)))];
  return features;
}

/** Writes the chosen parts and their dyes. */
function addOutfit(
  features: Record<string, string>,
  tables: Tables,
  fitting: Fitting,
  brief: Brief,
  partFeatures: PartFeatures,
): void {
  let { stated } = brief;
  for (const slot of SHOWN) if (nameIn(fitting, slot) !== NONE) features[CHOICES[slot]] = nameIn(fitting, slot);
  for (const slot of SHOWN) {
    const name = nameIn(fitting, slot);
    const part = Object.hasOwn(partFeatures, name) ? entryOf(tables.parts, name) : undefined;
    if (part?.zones.includes(CHOICES[slot]))
      stated = putOn(partFeatures[name], CHOICES[slot], part.published, stated, features);
  }
  dye(fitting, stated, features);
}

function addSquadDecals(features: Record<string, string>, fitting: Fitting, { squad }: CharacterTemplate): void {
  if (nameIn(fitting, SLOT.print) !== NONE && features.top) printPlayer(fitting.seed, squad, features);
  if (squad.badge && features.top === "jersey")
    features["decal.top.leftChest"] = JSON.stringify({ image: squad.badge });
}

/** Writes whatever else the character states. A decal needs its garment. */
function addOverrides(features: Record<string, string>, { others }: Brief): void {
  for (const [key, value] of others)
    if (value === NONE) delete features[key];
    else if (!key.startsWith("decal.") || features[key.split(".")[1]] || key.startsWith("decal.top."))
      features[key] = value;
}

/** Samples whatever the template leaves out. `neighbourSeeds` gives the seeds of the neighbours to whom rare parts yield. */
export function sampleFeatures(
  tables: Tables,
  template: CharacterTemplate,
  seed: Address,
  partFeatures: PartFeatures = {},
  neighbourSeeds?: () => readonly Address[],
): Features {
  if (template.physique.model) return sampleModelFeatures(template, seed);
  const compiled = compileTables(tables);
  const brief = briefsIn(compiled)(template);
  const stature = sampleStature(seed, template.physique);
  const fitting = neighbourSeeds
    ? chooseUnlikeNeighbours(brief, seed, stature, neighbourSeeds)
    : choose(brief, seed, stature);
  if (template.tier > 0) evolve(fitting, template.tier, (slot) => template.settled.includes(CHOICES[slot]));
  const features = sampleBody(tables, fitting, stature);
  addOutfit(features, tables, fitting, brief, partFeatures);
  addSquadDecals(features, fitting, template);
  addOverrides(features, brief);
  return features;
}
