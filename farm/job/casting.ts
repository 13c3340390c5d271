import type { Casting } from "../../src/archive/casting.ts";
import { EVERYONE } from "../../src/character/cast.ts";
import { entryNames } from "../../src/character/library/entries.ts";
import { checksumOf } from "../../src/character/library/folder.ts";
import { checkCharacter } from "../../src/character/tables/checks/character.ts";
import type { Tables } from "../../src/character/tables/tables.ts";
import { choicesIn, makeRole, modelRole, publishedRole, restate } from "../../src/character/traits/make-role.ts";
import type { Role } from "../../src/character/traits/role.ts";
import { memo } from "../../src/core/memo.ts";
import { suggest } from "../../src/core/suggest.ts";
import { choicesIn as placedChoices } from "../../src/shot/checks/placing.ts";
import type { KeyPath } from "../../src/shot/explain.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import type { CharacterSpec } from "../../src/shot/schema/characters.ts";
import { weightsOf } from "../../src/shot/schema/values.ts";
import { withDecals } from "../kit/decals.ts";
import { Stock } from "../kit/stock.ts";

/** What a shot says of a character, and where. */
interface Statement {
  readonly spec: CharacterSpec;
  readonly path: KeyPath;
}

/** Each name that a crowd or an edit casts. */
function castNames({ shot, errorAt }: LoadedShot): [name: string, path: KeyPath][] {
  const casts = [
    ...Object.entries(shot.crowds).map(([name, { cast }]) => ({ cast, path: ["crowds", name, "cast"] })),
    ...Object.entries(shot.crowds).flatMap(([name, { place }]) =>
      placedChoices(place, "cast").map(([cast, keys]) => ({ cast, path: ["crowds", name, "place", ...keys] })),
    ),
    ...shot.edits.map((edit, index) => ({ cast: edit.cast, path: ["edits", index, "cast"] })),
  ];
  return casts.flatMap(({ cast, path }) => {
    if (cast === undefined) return [];
    const weights = weightsOf(cast);
    if (!Object.values(weights).some((weight) => weight > 0))
      throw errorAt(path, "No character here has a weight above 0.", "Give one a weight.");
    return Object.keys(weights).map((name): [string, KeyPath] => [
      name,
      [...path, Array.isArray(cast) ? cast.indexOf(name) : name],
    ]);
  });
}

/** A name that the shot does not define is a wardrobe's or a population's, or else a published character's. */
export async function implied(loaded: LoadedShot, stock: Stock, name: string, path: KeyPath): Promise<Statement> {
  const { shot, placeOf, errorAt } = loaded;
  const { wardrobes, populations } = await stock.tables(shot.everyone?.snapshot, placeOf(["everyone", "snapshot"]));
  const [wardrobe, population] = [wardrobes, populations].map((all) => (Object.hasOwn(all, name) ? name : undefined));
  if (wardrobe || population)
    return { spec: { ...(wardrobe && { wardrobe }), ...(population && { population }) }, path };
  if (await stock.entry(name, placeOf(path))) return { spec: { from: name }, path };
  if (name === "robot") return { spec: { type: name }, path };
  const known = [shot.characters, wardrobes, populations].flatMap(Object.keys).concat(await entryNames(stock.library));
  throw errorAt(path, `No character is called "${name}".`, suggest(name, new Set([...known, "robot"])));
}

/** Finds the files and published things that a statement names. */
async function stocked(loaded: LoadedShot, stock: Stock, { spec, path }: Statement): Promise<Statement> {
  for (const [feature, choice, keys] of choicesIn(spec))
    for (const name of Object.keys(weightsOf(choice)))
      await stock.findWorn(name, feature, loaded.placeOf([...path, ...keys]));
  if (spec.from !== undefined) {
    const entry = await stock.entry(spec.from, loaded.placeOf([...path, "from"]));
    if (!entry?.components.body)
      throw loaded.errorAt(
        [...path, "from"],
        entry ? `"${spec.from}" is not a whole character.` : `The library ${stock.library} has no "${spec.from}".`,
        entry ? "Name it under the zone that wears it." : suggest(spec.from, await entryNames(stock.library)),
      );
    for (const [zone, component] of Object.entries(entry.components)) stock.take(zone, component);
  }
  return { spec: await withDecals(loaded, spec, path, stock.images), path };
}

/** The part of a job that says who its people are, checked. A shot that the program has made may bring its own. */
export async function castingOf(loaded: LoadedShot & { readonly casting?: Casting }): Promise<Casting> {
  if (loaded.casting) return loaded.casting;
  const { shot, placeOf, errorAt } = loaded;
  const stock = await Stock.of(loaded);
  const everyone = await stocked(loaded, stock, { spec: shot.everyone ?? {}, path: ["everyone"] });
  const statements = new Map<string, Statement>([[EVERYONE, { spec: {}, path: ["everyone"] }]]);
  for (const [name, spec] of Object.entries(shot.characters))
    statements.set(name, await stocked(loaded, stock, { spec, path: ["characters", name] }));
  for (const [name, path] of castNames(loaded))
    if (!statements.has(name))
      statements.set(name, await stocked(loaded, stock, await implied(loaded, stock, name, path)));
  const edits: Statement[] = [];
  for (const [index, { wear }] of shot.edits.entries()) {
    if (wear) edits.push(await stocked(loaded, stock, { spec: wear, path: ["edits", index, "wear"] }));
  }

  const bases = new Map<string, Tables>();
  for (const [name, own] of statements) {
    const { spec, path } = own.spec.snapshot === undefined ? everyone : own;
    bases.set(name, await stock.tables(spec.snapshot, placeOf([...path, "snapshot"])));
  }
  const tables: Record<string, Tables> = {};
  const hashOf = memo((base: Tables): string => {
    const whole = { ...base, parts: { ...stock.parts, ...base.parts } };
    tables[checksumOf(whole)] = whole;
    return checksumOf(whole);
  });
  const roles: Record<string, Role> = {};
  for (const [name, own] of statements) {
    const hash = hashOf(bases.get(name) as Tables);
    roles[name] = makeRole({}, tables[hash], hash);
    for (const { spec, path } of [everyone, own]) {
      checkCharacter(spec, tables[hash], path, errorAt);
      const entry = spec.from === undefined ? undefined : await stock.entry(spec.from);
      if (entry) roles[name] = publishedRole(roles[name], entry.components);
      if (spec.file !== undefined) roles[name] = modelRole(roles[name], stock.brought.models[name], spec.vary);
      roles[name] = restate(roles[name], spec, tables[hash]);
    }
  }
  for (const { spec, path } of edits) checkCharacter(spec, tables[roles[EVERYONE].tables], path, errorAt);
  const { images, own, wares } = stock;
  return { roles, tables, images, own, wares, warnings: stock.brought.warnings };
}
