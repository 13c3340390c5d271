// How one file of tables adds to those before it.
import { listOf } from "../../shot/schema/values.ts";
import { PARTS, ZONES } from "../catalogue.ts";
import type { TablesFile } from "./schema.ts";
import {
  entryOf,
  inherited,
  isWeights,
  type PartRules,
  SHEET_KINDS,
  type Sheet,
  type Table,
  type Tables,
} from "./tables.ts";

/** `{ only: TABLE }` replaces a table, where a bare one would add to it. */
export const ONLY = "only";

const mapValues = <A, B>(record: Readonly<Record<string, A>>, change: (value: A, key: string) => B) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

function extendTable(old: Table | undefined, added: Table): Table {
  // What is no table at all is kept, for the checks to find.
  if (typeof added !== "object" || added === null) return added;
  if (isWeights(added)) {
    if (old === undefined || typeof old === "string") return added;
    if (isWeights(old)) return { ...old, ...added };
    // A case with one value is a rule, such as that suits have trousers, and new weights leave it alone.
    return mapValues(old, (inner) => (typeof inner !== "object" ? inner : extendTable(inner, added)));
  }
  if (Object.hasOwn(added, ONLY)) return extendTable(undefined, added[ONLY]);
  const cases = old === undefined ? {} : typeof old === "string" || isWeights(old) ? { else: old } : old;
  const extended = mapValues(added, (inner, condition) => extendTable(entryOf(cases, condition), inner));
  const first = Object.entries(extended).filter(([key]) => !Object.hasOwn(cases, key) && key !== "else");
  return { ...Object.fromEntries(first), ...cases, ...extended };
}

function extendSheet(old: Sheet, added: Sheet, whole: Sheet = old): Sheet {
  const tables = mapValues(added, (value, key) =>
    key === "from" || key === "blend" ? value : extendTable(entryOf(whole, key) as Table, value as Table),
  );
  return { ...old, ...tables };
}

function extendSheets(old: Tables["groups"], added: Readonly<Record<string, Sheet>> = {}): Tables["groups"] {
  const sheets = mapValues(added, (sheet, name) =>
    Object.hasOwn(old, name) ? extendSheet(old[name], sheet, inherited(old, name)) : extendSheet({}, sheet),
  );
  return { ...old, ...sheets };
}

function extendParts(old: Tables["parts"], added: TablesFile["parts"] = {}): Tables["parts"] {
  const parts = mapValues(added, (rules, name): PartRules => {
    const before = entryOf(old, name);
    const both = (key: "tags" | "excludes" | "requires"): string[] => [
      ...new Set([...(before?.[key] ?? []), ...listOf<string>(rules[key])]),
    ];
    return {
      ...before,
      zones: before?.zones ?? [],
      tags: both("tags"),
      excludes: both("excludes"),
      requires: both("requires"),
      rarity: rules.rarity ?? before?.rarity ?? 1,
    };
  });
  return { ...old, ...parts };
}

export function extendTables(old: Tables, file: TablesFile): Tables {
  const heads = mapValues(file.heads ?? {}, (limits, name) => ({ ...entryOf(old.heads, name), ...limits }));
  return {
    order: file.order ?? old.order,
    growth: { ...old.growth, ...file.growth },
    populations: extendSheets(old.populations, file.populations),
    groups: extendSheets(old.groups, file.groups),
    wardrobes: extendSheets(old.wardrobes, file.wardrobes),
    robot: extendSheet(old.robot, file.robot ?? {}),
    sliders: { ...old.sliders, ...file.sliders },
    face: { ...old.face, ...file.face },
    heads: { ...old.heads, ...heads },
    palettes: {
      ...old.palettes,
      ...mapValues(file.palettes ?? {}, (table, name) => extendTable(entryOf(old.palettes, name), table as Table)),
    },
    parts: extendParts(old.parts, file.parts),
    tiers: {
      reveal: extendSheet(old.tiers.reveal, file.tiers?.reveal ?? {}),
      chains: { ...old.tiers.chains, ...file.tiers?.chains },
    },
  } as Tables;
}

const PARENTS = { populations: "default", groups: "common", wardrobes: "city" } as const;

/** A new population, group or wardrobe that names no parent inherits from the default one. */
export function withParents(file: TablesFile, old: Tables): TablesFile {
  const sheets = SHEET_KINDS.map((kind) => [
    kind,
    mapValues<object, object>(file[kind] ?? {}, (sheet, name) =>
      Object.hasOwn(old[kind], name) ? sheet : { from: PARENTS[kind], ...sheet },
    ),
  ]);
  return { ...file, ...Object.fromEntries(sheets) };
}

export const NO_TABLES: Tables = {
  order: [],
  growth: { female: [], male: [], bmi: [] },
  ...{ populations: {}, groups: {}, wardrobes: {}, robot: {}, sliders: {}, face: {}, heads: {}, palettes: {} },
  parts: {},
  tiers: { reveal: {}, chains: {} },
};

/** The kit's parts with their tags and rules. */
export function kitParts(): Tables["parts"] {
  const parts: Record<string, PartRules> = {};
  for (const zone of ZONES)
    for (const [name, { tags, excludes = [], requires = [] }] of Object.entries(PARTS[zone]))
      parts[name] = { zones: [...(entryOf(parts, name)?.zones ?? []), zone], tags, excludes, requires, rarity: 1 };
  return parts;
}
