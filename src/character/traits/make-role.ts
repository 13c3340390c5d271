// From a character as a shot states it to a role.
import type { CharacterSpec } from "../../shot/schema/characters.ts";
import { type Choice, weightsOf } from "../../shot/schema/values.ts";
import { PATTERNS } from "../catalogue.ts";
import { CHOICES, DYES, entryOf, inherited, NONE, type Table, type Tables } from "../tables/tables.ts";
import { SLOT } from "./book.ts";
import type { Role } from "./role.ts";
import { characterAddress } from "./stature.ts";

const SLIDERS = ["muscle", "legLength", "armLength", "neck", "shoulders", "hips"] as const;

/** Lets a character write `hair: bald` and `eyes: blue`. */
export function spelt(tables: Tables, feature: string, value: string): string {
  if (feature === "hair" && value === "bald") return NONE;
  if (feature === "eyes" && entryOf(tables.palettes, `${value}-eyes`)) return `${value}-eyes`;
  return value[0] === "#" ? value.toLowerCase() : value;
}

const isLiteral = (feature: string, value: string): boolean =>
  SLOT[feature] < CHOICES.length || value === NONE || /^#\w{6}$/.test(value) || PATTERNS.some((it) => it === value);

/** `spec` has been checked, and names its pictures by their hashes. */
export function makeRole(spec: CharacterSpec, tables: Tables, tablesHash: string): Role {
  const { seed, sex, age, height, bmi, population = "default", tier = 0, team = {}, retarget } = spec;
  const [stated, choices] = [{} as Record<string, string>, {} as Record<string, Table>];
  const given: Record<string, unknown> = {
    ...spec,
    teamColor: team.color,
    teamTrim: team.trim,
    teamPattern: team.pattern,
  };
  for (const feature of [...CHOICES, ...DYES]) {
    if (given[feature] === undefined) continue;
    const weights = Object.entries(weightsOf(given[feature] as Choice))
      .filter(([, weight]) => weight > 0)
      .map(([value, weight]) => [spelt(tables, feature, value), weight] as const);
    if (weights.length === 1 && isLiteral(feature, weights[0][0])) stated[feature] = weights[0][0];
    else choices[feature] = Object.fromEntries(weights);
  }
  if (spec.type) stated.type = spec.type;
  for (const name of SLIDERS) if (spec[name] !== undefined) stated[name] = String(spec[name]);
  for (const [name, value] of Object.entries(spec.face ?? {})) stated[`face.${name}`] = String(value);
  for (const [zone, places] of Object.entries(spec.decals ?? {}))
    for (const [place, decal] of Object.entries(places))
      stated[`decal.${zone}.${place}`] = JSON.stringify({ ...decal, text: decal.text?.toString() });

  const sheet = inherited(tables.populations, population);
  const { squad, badge, font } = team;
  const players = Array.isArray(squad) ? squad.map((number) => [number, ""]) : Object.entries(squad ?? {});
  return {
    physique: {
      ...{ address: seed === undefined ? undefined : characterAddress(seed), sex, age, height, bmi },
      sexes: weightsOf(sheet.sex as Choice),
      ages: weightsOf(sheet.age as Choice),
      growth: tables.growth,
    },
    ...{ tables: tablesHash, population, tier, stated, choices, retarget },
    squad: {
      players: squad && Object.fromEntries(players.map(([number, name]) => [number, String(name)])),
      badge,
      font,
    },
  };
}
