// The Cast panel's controls: the character's schema, with the choices that the kit and the shot's tables offer.

import { BUILT_IN } from "../../../src/animate/library/built-in.ts";
import { DECAL_PLACES, ZONES } from "../../../src/character/catalogue.ts";
import { FACE_SLIDERS } from "../../../src/character/kit/body/targets.ts";
import { componentOf } from "../../../src/character/library/components.ts";
import { entryNames } from "../../../src/character/library/entries.ts";
import { valuesOf } from "../../../src/character/tables/checks/values.ts";
import {
  CHOICES,
  DYES,
  ESSENTIAL,
  HIDDEN_CHOICES,
  isPattern,
  NONE,
  type PartRules,
  type Tables,
} from "../../../src/character/tables/tables.ts";
import type { CastAssets } from "../../../src/pipeline/inputs/cast-assets.ts";
import { checkKeysOnModel } from "../../../src/pipeline/inputs/own-assets.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import { character, vehicleKeys } from "../../../src/shot/schema/characters.ts";
import { modelKeys } from "../../../src/shot/schema/own.ts";
import { type Field, fieldsOf } from "../forms/fields.ts";

export interface ZoneForm {
  readonly zone: string;
  readonly parts: readonly string[];
  /** Its colours and pattern. */
  readonly fields: readonly Field[];
  /** Where it takes decals. */
  readonly places: readonly string[];
}

export interface CastForm {
  /** The keys that steer the tables. */
  readonly draw: readonly Field[];
  readonly body: readonly Field[];
  readonly head: readonly Field[];
  /** The sliders under `face`. */
  readonly face: readonly Field[];
  readonly zones: readonly ZoneForm[];
  readonly decal: readonly Field[];
  readonly team: readonly Field[];
  /** Whether the top has a player's number. */
  readonly print: readonly Field[];
  /** Those of a user's own model. */
  readonly model: readonly Field[];
  readonly rules: Readonly<Record<string, PartRules>>;
  readonly clips: readonly string[];
}

const TABLE_KEYS = ["population", "wardrobe", "style", "group", "tier"];
/** These have controls of their own, or none. */
const UNLISTED_KEYS = [
  "from",
  "seed",
  "snapshot",
  "team",
  "retarget",
  ...HIDDEN_CHOICES,
  ...TABLE_KEYS,
  ...Object.keys(modelKeys),
  ...Object.keys(vehicleKeys),
];

function withChoices(field: Field, tables: Tables): Field {
  const { key, hint } = field;
  const own = (): string[] => valuesOf(tables, key).filter((value) => !DYES.includes(value));
  if (key === "population") return { key, hint, kind: "choice", choices: Object.keys(tables.populations) };
  if (CHOICES.includes(key)) return { key, kind: "choice", choices: own() };
  if (!DYES.includes(key)) return field;
  const named = own().filter((value) => value !== NONE);
  if (isPattern(key)) return { key, kind: "choice", choices: named };
  const palettes = key === "skin" ? [] : named.filter((name) => name.endsWith("-eyes") === (key === "eyes"));
  return { key, kind: "colour", palettes };
}

/** The shot's tables, with its own parts and the library's garments. */
async function loadOfferedTables(loaded: LoadedShot, assets: CastAssets): Promise<Tables> {
  const tables = await assets.tables(loaded.shot.everyone?.snapshot, loaded.placeOf(["everyone", "snapshot"]));
  // A damaged entry is reported where the library is listed.
  for (const name of await entryNames(assets.library))
    await assets.findPart(name, loaded.placeOf([])).catch(() => undefined);
  return { ...tables, parts: { ...tables.parts, ...assets.parts } };
}

export async function buildCastForm(loaded: LoadedShot, assets: CastAssets): Promise<CastForm> {
  const tables = await loadOfferedTables(loaded, assets);
  const all = fieldsOf(character).map((field) => withChoices(field, tables));
  const named = (keys: readonly string[]): Field[] => keys.flatMap((key) => all.filter((field) => field.key === key));
  const fieldsOfComponent = (component: string): Field[] =>
    all.filter(({ key }) => !UNLISTED_KEYS.includes(key) && key !== component && componentOf(key) === component);
  const team = fieldsOf(character.shape.team.unwrap())
    .filter(({ key }) => key !== "squad")
    .map((field) =>
      field.key === "pattern" ? { ...withChoices({ ...field, key: "teamPattern" }, tables), key: field.key } : field,
    );
  return {
    draw: named(TABLE_KEYS),
    body: fieldsOfComponent("body"),
    head: [...named(["head"]), ...fieldsOfComponent("head")],
    face: Object.keys(FACE_SLIDERS).map((key) => ({ key, kind: "number", min: -1, max: 1 })),
    zones: ZONES.map((zone) => ({
      zone,
      parts: valuesOf(tables, zone).filter((part) => part !== NONE || !ESSENTIAL.includes(zone)),
      fields: fieldsOfComponent(zone),
      places: DECAL_PLACES[zone] ?? [],
    })),
    decal: fieldsOf(character.shape.decals.unwrap().valueType.valueType),
    team,
    print: named(["print"]),
    model: all.filter(
      ({ key, kind }) =>
        checkKeysOnModel({ [key]: true }).length === 0 && key !== "seed" && (kind === "number" || kind === "choice"),
    ),
    rules: tables.parts,
    clips: [...new Set([...BUILT_IN.keys(), ...Object.keys(loaded.shot.clips)])],
  };
}
