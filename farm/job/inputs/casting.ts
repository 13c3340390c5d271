import type { Casting } from "../../../src/archive/casting.ts";
import { EVERYONE } from "../../../src/character/cast.ts";
import { checksumOf } from "../../../src/character/library/folder.ts";
import { checkCharacter } from "../../../src/character/tables/checks/character.ts";
import type { Tables } from "../../../src/character/tables/tables.ts";
import { choicesIn, makeRole, modelRole, publishedRole, restate } from "../../../src/character/traits/make-role.ts";
import type { Role } from "../../../src/character/traits/role.ts";
import { InputError, type Place } from "../../../src/core/errors.ts";
import { memo } from "../../../src/core/memo.ts";
import { suggest } from "../../../src/core/suggest.ts";
import { pointsInCsv } from "../../../src/populate/marks/points.ts";
import { choicesIn as placedChoices } from "../../../src/shot/checks/placing.ts";
import type { KeyPath } from "../../../src/shot/explain.ts";
import type { ErrorAt, LoadedShot } from "../../../src/shot/load.ts";
import type { CharacterSpec } from "../../../src/shot/schema/characters.ts";
import { weightsOf } from "../../../src/shot/schema/values.ts";
import { withDecals } from "../../kit/decals.ts";
import { Stock } from "../../kit/stock.ts";
import { assetNamed } from "./inputs.ts";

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

/** Each name that a file of points casts, with the first row that does. */
async function namesInFiles(loaded: LoadedShot): Promise<Map<string, { path: KeyPath; row: Place }>> {
  const names = new Map<string, { path: KeyPath; row: Place }>();
  for (const [crowd, { place }] of Object.entries(loaded.shot.crowds)) {
    if (typeof place.points !== "string") continue;
    const path = ["crowds", crowd, "place", "points"];
    await pointsInCsv(await assetNamed(loaded, place.points, path), {
      onName(column, name, row) {
        if (column === "cast" && !names.has(name)) names.set(name, { path, row });
      },
    });
  }
  return names;
}

const LEAVE_SNAPSHOT = "Remove `snapshot`, or take a new one with `crowdfarm kit snapshot`.";

/** A name that the shot does not define is a wardrobe's or a population's, or else a published character's. */
export async function implied(loaded: LoadedShot, stock: Stock, name: string, path: KeyPath): Promise<Statement> {
  const { shot, placeOf, errorAt } = loaded;
  const { wardrobes, populations } = await stock.tables(shot.everyone?.snapshot, placeOf(["everyone", "snapshot"]));
  const [wardrobe, population] = [wardrobes, populations].map((all) => (Object.hasOwn(all, name) ? name : undefined));
  if (wardrobe || population)
    return { spec: { ...(wardrobe && { wardrobe }), ...(population && { population }) }, path };
  if (await stock.entry(name, placeOf(path))) return { spec: { from: name }, path };
  if (name === "robot") return { spec: { type: name }, path };
  const live = await stock.liveTables();
  if ([live.wardrobes, live.populations].some((all) => Object.hasOwn(all, name)))
    throw errorAt(path, `"${name}" is in the tables, but not in snapshot ${shot.everyone?.snapshot}.`, LEAVE_SNAPSHOT);
  const known = [shot.characters, wardrobes, populations].flatMap(Object.keys).concat(await stock.characterNames());
  throw errorAt(path, `No character is called "${name}".`, suggest(name, new Set([...known, "robot"])));
}

/** Finds the files and published things that a statement names. */
async function stocked(loaded: LoadedShot, stock: Stock, { spec, path }: Statement): Promise<Statement> {
  for (const [feature, choice, keys] of choicesIn(spec))
    for (const name of Object.keys(weightsOf(choice)))
      await stock.findWorn(name, feature, loaded.placeOf([...path, ...keys]));
  if (spec.from !== undefined) {
    const entry = await stock.entry(spec.from, loaded.placeOf([...path, "from"]));
    if (!entry && Object.hasOwn(loaded.shot.characters, spec.from) && spec.from !== path[1])
      throw loaded.errorAt(
        [...path, "from"],
        `\`from\` takes a published character, and "${spec.from}" is only in this shot.`,
        `Publish it with \`crowdfarm kit publish\`, or share its keys with a YAML anchor and \`<<\`.`,
      );
    if (!entry?.components.body)
      throw loaded.errorAt(
        [...path, "from"],
        entry ? `"${spec.from}" is not a whole character.` : `The library ${stock.library} has no "${spec.from}".`,
        entry ? "Name it under the zone that wears it." : suggest(spec.from, await stock.characterNames()),
      );
    for (const [zone, component] of Object.entries(entry.components)) stock.take(zone, component);
  }
  return { spec: await withDecals(loaded, spec, path, stock.images), path };
}

/** Checks a statement. Where only its snapshot lacks what it names, the error says so. */
async function checkAgainst(tables: Tables, { spec, path }: Statement, stock: Stock, errorAt: ErrorAt): Promise<void> {
  const faultWith = (given: Tables): InputError | undefined => {
    try {
      checkCharacter(spec, given, path, errorAt);
      return undefined;
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  };
  const fault = faultWith(tables);
  if (!fault) return;
  const live = await stock.liveTables();
  if (faultWith({ ...live, parts: { ...stock.parts, ...live.parts } })) throw fault;
  throw new InputError(fault.place, `${fault.problem} The tables allow it, but the snapshot does not.`, LEAVE_SNAPSHOT);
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
  for (const [name, { path, row }] of await namesInFiles(loaded)) {
    const inFile: LoadedShot = { ...loaded, errorAt: (_, problem, remedy) => new InputError(row, problem, remedy) };
    if (name === EVERYONE) throw inFile.errorAt(path, `No character is called "${name}".`, "Leave the cell empty.");
    if (!statements.has(name))
      statements.set(name, await stocked(inFile, stock, await implied(inFile, stock, name, path)));
  }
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
      await checkAgainst(tables[hash], { spec, path }, stock, errorAt);
      const entry = spec.from === undefined ? undefined : await stock.entry(spec.from);
      if (entry) roles[name] = publishedRole(roles[name], entry.components);
      if (spec.file !== undefined) roles[name] = modelRole(roles[name], stock.brought.models[name], spec.vary);
      roles[name] = restate(roles[name], spec, tables[hash]);
    }
  }
  for (const edit of edits) await checkAgainst(tables[roles[EVERYONE].tables], edit, stock, errorAt);
  const { images, own, wares } = stock;
  return { roles, tables, images, own, wares, warnings: stock.brought.warnings };
}
