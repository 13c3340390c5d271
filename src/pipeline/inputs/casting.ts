import { EVERYONE } from "../../character/cast.ts";
import type { Casting } from "../../character/casting/agent-features.ts";
import {
  applyModel,
  applyPublished,
  applySpec,
  applyVehicle,
  choicesIn,
  createTemplate,
} from "../../character/casting/apply-spec.ts";
import type { CharacterTemplate } from "../../character/casting/template.ts";
import { checksumOf } from "../../character/library/folder.ts";
import { kindsCastByName } from "../../character/sources.ts";
import { checkCharacter } from "../../character/tables/checks/character.ts";
import { checkTablesFile } from "../../character/tables/load.ts";
import { entryOf, type Tables } from "../../character/tables/tables.ts";
import { isBuiltInVehicle } from "../../character/vehicles/kinds.ts";
import { InputError, type Mistake, type Place } from "../../core/errors.ts";
import { memo } from "../../core/memo.ts";
import { combineMistakes, Mistakes } from "../../core/mistakes.ts";
import { suggest } from "../../core/suggest.ts";
import { readCsvPoints } from "../../populate/marks/points.ts";
import { createRefuser, type Refuse } from "../../shot/checks/checker.ts";
import { choicesIn as placedChoices } from "../../shot/checks/placing.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { CharacterSpec } from "../../shot/schema/characters.ts";
import { listOf, weightsOf } from "../../shot/schema/values.ts";
import { readNamedAsset, withAssetCache } from "./assets.ts";
import { CastAssets } from "./cast-assets.ts";
import { readDecals } from "./decals.ts";
import { dropUnopened, readOwnAssets } from "./own-assets.ts";
import { measureVehicle } from "./vehicles.ts";

/** What a shot says of a character, and where. */
interface LocatedSpec {
  readonly spec: CharacterSpec;
  readonly path: KeyPath;
}

/** Each name that a crowd or an edit casts. */
function castNames({ shot }: LoadedShot, refuse: Refuse): [name: string, path: KeyPath][] {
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
      refuse(path, "No character here has a weight above 0.", "Give one a weight.");
    return Object.keys(weights).map((name): [string, KeyPath] => [
      name,
      [...path, Array.isArray(cast) ? cast.indexOf(name) : name],
    ]);
  });
}

/** Each name that a file of points casts, with the first row that does. */
async function namesInFiles(
  loaded: LoadedShot,
  mistakes: Mistakes,
): Promise<Map<string, { path: KeyPath; row: Place }>> {
  const names = new Map<string, { path: KeyPath; row: Place }>();
  for (const [crowd, { place }] of Object.entries(loaded.shot.crowds)) {
    if (typeof place.points !== "string") continue;
    const path = ["crowds", crowd, "place", "points"];
    const file = place.points;
    const onName = (column: string, name: string, row: Place): void => {
      if (column === "cast" && !names.has(name)) names.set(name, { path, row });
    };
    await mistakes.attempt(
      async () => readCsvPoints(await readNamedAsset(loaded, file, path), { onName }),
      loaded.placeOf(path),
    );
  }
  return names;
}

const LEAVE_SNAPSHOT = "Remove `snapshot`, or take a new one with `crowdfarm kit snapshot`.";

/** A name that the shot does not define is a wardrobe's or a population's, or else a published character's. */
export async function resolveImplicitCharacter(
  loaded: LoadedShot,
  assets: CastAssets,
  name: string,
  path: KeyPath,
): Promise<LocatedSpec> {
  const { shot, placeOf, errorAt } = loaded;
  const { wardrobes, populations } = await assets.tables(shot.everyone?.snapshot, placeOf(["everyone", "snapshot"]));
  const wardrobe = Object.hasOwn(wardrobes, name) ? name : undefined;
  const population = Object.hasOwn(populations, name) ? name : undefined;
  if (wardrobe || population)
    return { spec: { ...(wardrobe && { wardrobe }), ...(population && { population }) }, path };
  if (await assets.entry(name, placeOf(path))) return { spec: { from: name }, path };
  if (kindsCastByName().includes(name)) return { spec: { type: name as CharacterSpec["type"] }, path };
  if (isBuiltInVehicle(name)) return { spec: { vehicle: name }, path };
  const live = await assets.liveTables();
  if ([live.wardrobes, live.populations].some((all) => Object.hasOwn(all, name)))
    throw errorAt(path, `"${name}" is in the tables, but not in snapshot ${shot.everyone?.snapshot}.`, LEAVE_SNAPSHOT);
  const known = [shot.characters, wardrobes, populations].flatMap(Object.keys).concat(await assets.characterNames());
  throw errorAt(path, `No character is called "${name}".`, suggest(name, new Set([...known, ...kindsCastByName()])));
}

/** Finds the published characters and garments that a character's keys name. */
async function findPublished(
  loaded: LoadedShot,
  assets: CastAssets,
  { spec, path }: LocatedSpec,
): Promise<LocatedSpec> {
  for (const [feature, choice, keys] of choicesIn(spec))
    for (const name of Object.keys(weightsOf(choice)))
      await assets.findWorn(name, feature, loaded.placeOf([...path, ...keys]));
  if (spec.from !== undefined) {
    const entry = await assets.entry(spec.from, loaded.placeOf([...path, "from"]));
    if (!entry && Object.hasOwn(loaded.shot.characters, spec.from) && spec.from !== path[1])
      throw loaded.errorAt(
        [...path, "from"],
        `\`from\` takes a published character, and "${spec.from}" is only in this shot.`,
        `Publish it with \`crowdfarm kit publish\`, or share its keys with a YAML anchor and \`<<\`.`,
      );
    if (!entry?.components.body)
      throw loaded.errorAt(
        [...path, "from"],
        entry ? `"${spec.from}" is not a whole character.` : `The library ${assets.library} has no "${spec.from}".`,
        entry ? "Name it under the zone that wears it." : suggest(spec.from, await assets.characterNames()),
      );
    for (const [zone, component] of Object.entries(entry.components)) assets.addComponent(zone, component);
  }
  return { spec, path };
}

/**
 * Reads the pictures and published assets that a character's keys name. It gives nothing if a published one is missing.
 */
async function resolveAssets(
  loaded: LoadedShot,
  assets: CastAssets,
  given: LocatedSpec,
  mistakes: Mistakes,
): Promise<LocatedSpec | undefined> {
  const { spec, path } = given;
  const namedAt = loaded.placeOf(path);
  const decorated = await mistakes.attempt(() => readDecals(loaded, spec, path, assets.images), namedAt);
  if (loaded.hasMistakeAt(["library"])) return undefined;
  const found = await mistakes.attempt(() => findPublished(loaded, assets, given), namedAt);
  return found && { spec: decorated ?? spec, path };
}

/** Checks a character's keys against the tables. If only the snapshot lacks what they name, the error says so. */
async function checkSpec(
  tables: Tables,
  { spec, path }: LocatedSpec,
  assets: CastAssets,
  loaded: LoadedShot,
): Promise<void> {
  const mayBeLost = (part: string): boolean =>
    (Object.hasOwn(loaded.shot.parts, part) || loaded.hasMistakeAt(["parts", part])) &&
    !Object.hasOwn(assets.ownAssets.ownParts, part);
  const mistakesWith = (given: Tables): readonly Mistake[] => {
    const found = new Mistakes();
    found.check(() => checkCharacter(spec, given, path, loaded, mayBeLost));
    return found.count > 0 ? found.toError().mistakes : [];
  };
  const found = mistakesWith(tables);
  if (found.length === 0) return;
  const live = await assets.liveTables();
  const foundToday = mistakesWith({ ...live, parts: { ...assets.parts, ...live.parts } });
  throw combineMistakes(
    foundToday.length > 0
      ? found
      : found.map(({ place, problem }) => ({
          place,
          problem: `${problem} The tables allow it, but the snapshot does not.`,
          remedy: LEAVE_SNAPSHOT,
        })),
  );
}

/** Opens the shot's cast assets, leaving out any model or part that cannot be opened. */
async function openCastAssets(loaded: LoadedShot, mistakes: Mistakes): Promise<CastAssets> {
  const whole = await mistakes.attempt(() => CastAssets.of(loaded));
  return whole ?? CastAssets.of(dropUnopened(loaded, await readOwnAssets(loaded, mistakes)));
}

/** Whether the shot's tables can be read. If they cannot, nothing can be said of the names in them. */
async function canReadTables(loaded: LoadedShot, assets: CastAssets, mistakes: Mistakes): Promise<boolean> {
  const { shot, fileNamed, placeOf, hasMistakeAt } = loaded;
  const partsLost =
    hasMistakeAt(["parts"]) || Object.keys(assets.ownAssets.ownParts).length < Object.keys(shot.parts).length;
  const mayFollow = partsLost || hasMistakeAt(["tables"]) || hasMistakeAt(["library"]);
  if (await (mayFollow ? new Mistakes() : mistakes).attempt(assets.liveTables, placeOf(["tables"])))
    return !hasMistakeAt(["tables"]);
  for (const [index, name] of listOf(shot.tables).entries()) {
    const namedAt = placeOf(["tables", index]);
    await mistakes.attempt(() => checkTablesFile(fileNamed(name), namedAt), namedAt);
  }
  return false;
}

/** What the shot says of each character that it defines or casts. Those with a mistake are left out. */
async function collectSpecs(
  loaded: LoadedShot,
  assets: CastAssets,
  withTables: boolean,
  mistakes: Mistakes,
): Promise<Map<string, LocatedSpec>> {
  const { shot, placeOf, hasMistakeAt } = loaded;
  const specs = new Map<string, LocatedSpec>([[EVERYONE, { spec: {}, path: ["everyone"] }]]);
  const add = async (name: string, given: LocatedSpec | undefined, from = loaded): Promise<void> => {
    const located = given && (await resolveAssets(from, assets, given, mistakes));
    if (located) specs.set(name, located);
  };
  for (const [name, spec] of Object.entries(shot.characters)) await add(name, { spec, path: ["characters", name] });
  const canImply = (name: string): boolean =>
    withTables &&
    !specs.has(name) &&
    !Object.hasOwn(shot.characters, name) &&
    ![["characters", name], ["library"], ["everyone", "snapshot"]].some(hasMistakeAt);
  for (const [name, path] of castNames(loaded, createRefuser(loaded, mistakes)))
    if (canImply(name))
      await add(
        name,
        await mistakes.attempt(() => resolveImplicitCharacter(loaded, assets, name, path), placeOf(path)),
      );
  for (const [name, { path, row }] of await namesInFiles(loaded, mistakes)) {
    const inFile: LoadedShot = { ...loaded, errorAt: (_, problem, remedy) => new InputError(row, problem, remedy) };
    if (name === EVERYONE)
      mistakes.note(inFile.errorAt(path, `No character is called "${name}".`, "Leave the cell empty."), placeOf(path));
    if (canImply(name))
      await add(
        name,
        await mistakes.attempt(() => resolveImplicitCharacter(inFile, assets, name, path), placeOf(path)),
        inFile,
      );
  }
  return specs;
}

/** Reads the tables that each character draws from, which are the live ones or a snapshot. */
async function readBaseTables(
  { placeOf }: LoadedShot,
  assets: CastAssets,
  everyone: LocatedSpec,
  specs: ReadonlyMap<string, LocatedSpec>,
  mistakes: Mistakes,
): Promise<Map<string, Tables>> {
  const bases = new Map<string, Tables>();
  for (const [name, own] of specs) {
    const { spec, path } = own.spec.snapshot === undefined ? everyone : own;
    const namedAt = placeOf([...path, "snapshot"]);
    const base = await mistakes.attempt(() => assets.tables(spec.snapshot, namedAt), namedAt);
    if (base) bases.set(name, base);
  }
  return bases;
}

/** Makes each character's template, by laying `everyone` and then its own keys over its tables. */
async function buildRoles(
  loaded: LoadedShot,
  assets: CastAssets,
  everyone: LocatedSpec,
  specs: ReadonlyMap<string, LocatedSpec>,
  mistakes: Mistakes,
): Promise<Pick<Casting, "templates" | "tables">> {
  const bases = await readBaseTables(loaded, assets, everyone, specs, mistakes);
  const tables: Record<string, Tables> = {};
  const hashOf = memo((base: Tables): string => {
    const whole = { ...base, parts: { ...assets.parts, ...base.parts } };
    tables[checksumOf(whole)] = whole;
    return checksumOf(whole);
  });
  const templates: Record<string, CharacterTemplate> = {};
  for (const [name, base] of bases) {
    const hash = hashOf(base);
    templates[name] = createTemplate({}, tables[hash], hash);
    const own = (specs.get(name) as LocatedSpec).spec;
    if (own.vehicle !== undefined) {
      const isDefined = Object.hasOwn(loaded.shot.characters, name);
      const model = isDefined
        ? entryOf(assets.ownAssets.models, name)
        : await measureVehicle(own.vehicle, {}, undefined);
      if (model) templates[name] = applyVehicle(templates[name], model, own);
      continue;
    }
    for (const { spec, path } of [everyone, specs.get(name) as LocatedSpec]) {
      await mistakes.attempt(() => checkSpec(tables[hash], { spec, path }, assets, loaded));
      if (mistakes.count > 0) continue;
      const entry = spec.from === undefined ? undefined : await assets.entry(spec.from);
      if (entry) templates[name] = applyPublished(templates[name], entry.components);
      if (spec.file !== undefined)
        templates[name] = applyModel(templates[name], assets.ownAssets.models[name], spec.vary);
      templates[name] = applySpec(templates[name], spec, tables[hash]);
    }
  }
  return { templates, tables };
}

/**
 * Reads who a shot's people are. The result is complete only if no mistake was noted. A generated shot may bring its
 * own casting.
 */
export async function readCasting(
  given: LoadedShot & { readonly casting?: Casting },
  mistakes: Mistakes,
): Promise<Casting | undefined> {
  if (given.casting) return given.casting;
  const loaded = withAssetCache(given);
  const { shot } = loaded;
  const assets = await openCastAssets(loaded, mistakes);
  const everyone = await resolveAssets(loaded, assets, { spec: shot.everyone ?? {}, path: ["everyone"] }, mistakes);
  const withTables = await canReadTables(loaded, assets, mistakes);
  const specs = await collectSpecs(loaded, assets, withTables, mistakes);
  const edits: LocatedSpec[] = [];
  for (const [index, { wear }] of shot.edits.entries()) {
    const edit =
      wear && (await resolveAssets(loaded, assets, { spec: wear, path: ["edits", index, "wear"] }, mistakes));
    if (edit) edits.push(edit);
  }
  if (!withTables || !everyone) return undefined;

  const { templates, tables } = await buildRoles(loaded, assets, everyone, specs, mistakes);
  for (const edit of Object.hasOwn(templates, EVERYONE) ? edits : [])
    await mistakes.attempt(() => checkSpec(tables[templates[EVERYONE].tables], edit, assets, loaded));
  const { images, own, partFeatures } = assets;
  return { templates, tables, images, own, partFeatures, warnings: assets.ownAssets.warnings };
}

/** Reads who a shot's people are, or throws one error that lists the mistakes. */
export async function loadCasting(loaded: LoadedShot & { readonly casting?: Casting }): Promise<Casting> {
  return (await Mistakes.gather((mistakes) => readCasting(loaded, mistakes))) as Casting;
}
