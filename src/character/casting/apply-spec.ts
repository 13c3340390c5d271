// From what a shot states to a template. Each statement is laid over those before it: the shot's defaults, a published
// character, the character's own keys, and an edit.

import type { CharacterSpec } from "../../shot/schema/characters.ts";
import { type Choice, weightsOf } from "../../shot/schema/values.ts";
import { PATTERNS, ZONES } from "../catalogue.ts";
import { OWN, parseStature } from "../features.ts";
import type { CastModel } from "../imported/casting.ts";
import { FACE_SLIDERS, PROPORTIONS } from "../kit/body/targets.ts";
import { type Components, featuresIn } from "../library/components.ts";
import { parseBodyType, sourceFor } from "../sources.ts";
import {
  BODY_DYES,
  CHOICES,
  DYES,
  dyesOf,
  entryOf,
  inherited,
  NONE,
  type Table,
  type Tables,
} from "../tables/tables.ts";
import { characterAddress, type Physique } from "./stature.ts";
import { stillStated } from "./swapping.ts";
import type { CharacterTemplate } from "./template.ts";

const SLIDERS = ["muscle", ...Object.keys(PROPORTIONS)];

/** The name under which the tables list one component of a published character. */
export const componentName = (reference: string, zone: string): string => `${reference}/${zone}`;

/** A value as the tables name it. A character may write `hair: bald` and `eyes: blue`. */
export function spelt(tables: Tables, feature: string, value: string): string {
  if (feature === "hair" && value === "bald") return NONE;
  if (feature === "eyes" && entryOf(tables.palettes, `${value}-eyes`)) return `${value}-eyes`;
  if (entryOf(tables.parts, componentName(value, feature))) return componentName(value, feature);
  return value[0] === "#" ? value.toLowerCase() : value;
}

/** Each feature that a character has a say in, with the keys at which it says it. */
export function choicesIn(spec: CharacterSpec): [feature: string, choice: Choice, keys: string[]][] {
  const { color, trim, pattern } = spec.team ?? {};
  const given: Record<string, unknown> = { ...spec, teamColor: color, teamTrim: trim, teamPattern: pattern };
  return [...CHOICES, ...DYES]
    .filter((feature) => given[feature] !== undefined)
    .map((feature) => [
      feature,
      given[feature] as Choice,
      feature.startsWith("team") ? ["team", feature.slice(4).toLowerCase()] : [feature],
    ]);
}

const isLiteral = (feature: string, value: string): boolean =>
  CHOICES.includes(feature) || value === NONE || /^#\w{6}$/.test(value) || PATTERNS.some((it) => it === value);

const defined = <T extends object>(values: T): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;

function demographicsOf(tables: Tables, population: string): Physique {
  const { sex, age } = inherited(tables.populations, population);
  return { sexes: weightsOf(sex as Choice), ages: weightsOf(age as Choice), growth: tables.growth };
}

/** A character that names a file ignores `type`. */
const isFromFile = ({ physique, stated }: CharacterTemplate): boolean =>
  physique.model !== undefined && parseBodyType(stated.type).model !== undefined;

/** A kind that has one size brings it. Any other is sized from the tables. */
function physiqueOfType({ model: _, ...physique }: Physique, type: string): Physique {
  const height = sourceFor({ type }).heightMetres;
  return height === undefined ? physique : { ...physique, model: { height } };
}

/** `spec` has been checked, and names its pictures by their hashes. */
export function applySpec(template: CharacterTemplate, spec: CharacterSpec, tables: Tables): CharacterTemplate {
  const said = {} as Record<string, string>;
  const choices = {} as Record<string, Table>;
  for (const [feature, choice] of choicesIn(spec)) {
    const weights = Object.entries(weightsOf(choice))
      .filter(([, weight]) => weight > 0)
      .map(([value, weight]) => [spelt(tables, feature, value), weight] as const);
    if (weights.length === 1 && isLiteral(feature, weights[0][0])) said[feature] = weights[0][0];
    else choices[feature] = Object.fromEntries(weights);
  }
  const type = isFromFile(template) ? undefined : spec.type;
  for (const [key, value] of Object.entries(defined({ ...spec, type })))
    if (key === "type" || SLIDERS.includes(key)) said[key] = String(value);
  for (const [name, value] of Object.entries(spec.face ?? {})) said[`face.${name}`] = String(value);
  for (const [zone, places] of Object.entries(spec.decals ?? {}))
    for (const [place, decal] of Object.entries(places)) {
      const text = decal.text?.toString();
      // Blank lettering takes off whatever the place would otherwise have.
      said[`decal.${zone}.${place}`] = text?.trim() === "" ? NONE : JSON.stringify({ ...decal, text });
    }

  const { seed, sex, age, height, bmi, population, tier, retarget, team: { squad, badge, font } = {} } = spec;
  const players = Array.isArray(squad) ? squad.map((number) => [number, ""]) : Object.entries(squad ?? {});
  const shirts = squad && Object.fromEntries(players.map(([number, name]) => [number, String(name)]));
  return {
    ...template,
    ...defined({ population, tier, retarget }),
    physique: {
      ...(type === undefined ? template.physique : physiqueOfType(template.physique, type)),
      ...(population && demographicsOf(tables, population)),
      ...defined({ address: seed === undefined ? undefined : characterAddress(seed), sex, age, height, bmi }),
    },
    stated: { ...stillStated(template, said, Object.keys(choices), tables), ...said },
    settled: [...new Set([...template.settled, ...Object.keys(said)])],
    choices: { ...template.choices, ...choices },
    squad: { ...template.squad, ...defined({ players: shirts, badge, font }) },
  };
}

export function createTemplate(spec: CharacterSpec, tables: Tables, tablesHash: string): CharacterTemplate {
  const population = "default";
  const physique = demographicsOf(tables, "default");
  const blank = { physique, tables: tablesHash, population, tier: 0, stated: {}, settled: [], choices: {}, squad: {} };
  return applySpec(blank, spec, tables);
}

export function applyModel(
  template: CharacterTemplate,
  { hash, height }: CastModel,
  vary: number | undefined,
): CharacterTemplate {
  const { address, sexes, ages, growth } = template.physique;
  return {
    ...template,
    physique: { address, sexes, ages, growth, model: { height, vary } },
    stated: { type: OWN + hash },
  };
}

/** A vehicle takes nothing from `everyone`, whose keys are for people. `spec` has been checked. */
export function applyVehicle(
  template: CharacterTemplate,
  { hash, height, vehicle }: CastModel,
  { seed, speed, color }: CharacterSpec,
): CharacterTemplate {
  const { sexes, ages, growth } = template.physique;
  const address = seed === undefined ? undefined : characterAddress(seed);
  return {
    ...template,
    physique: { address, sexes, ages, growth, height, model: { height }, vehicle: vehicle && { ...vehicle, speed } },
    stated: { type: `vehicle:${hash}` },
    paints: color === undefined ? undefined : weightsOf(color),
    retarget: undefined,
  };
}

/** The template of a published character, in which nothing is left to the tables. */
export function applyPublished(template: CharacterTemplate, components: Components): CharacterTemplate {
  const features = featuresIn(components);
  const { sex: _, age: __, height: ___, bmi: ____, ...rest } = features;
  const absent = [
    ...CHOICES.filter((feature) => feature !== "wardrobe" && feature !== "style"),
    ...[...BODY_DYES, ...ZONES.filter((zone) => features[zone]).flatMap(dyesOf)],
    ...["blend", ...SLIDERS, ...Object.keys(FACE_SLIDERS).map((name) => `face.${name}`)],
  ];
  const { address, retarget, varied } = components.body;
  const { sexes, ages, growth } = template.physique;
  const team = Object.entries(template.stated).filter(([key]) => key.startsWith("team"));
  return {
    ...template,
    physique: { sexes, ages, growth, ...(varied ?? { ...parseStature(features), address }) },
    stated: { ...Object.fromEntries([...team, ...absent.map((key) => [key, NONE])]), ...rest },
    ...{ settled: [], choices: {}, squad: {}, tier: 0, retarget },
  };
}
