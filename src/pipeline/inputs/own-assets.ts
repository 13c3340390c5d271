import { ZONES } from "../../character/catalogue.ts";
import { HEIGHT_REMEDY } from "../../character/imported/bake/body/stand.ts";
import type { CastModel, ImportedAssets, ModelFile, PartOptions } from "../../character/imported/casting.ts";
import { checkPart, hashModelFile, loadModelSummary } from "../../character/imported/store.ts";
import { SOCKETS } from "../../character/kit/modelling/sockets.ts";
import { kitParts } from "../../character/tables/extend.ts";
import { NONE } from "../../character/tables/tables.ts";
import { isBuiltInVehicle } from "../../character/vehicles/kinds.ts";
import { Mistakes } from "../../core/mistakes.ts";
import { suggest } from "../../core/suggest.ts";
import type { SpaceKeys } from "../../formats/scene/reading.ts";
import { createRefuser } from "../../shot/checks/checker.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { vehicleKeys } from "../../shot/schema/characters.ts";
import { type ModelKeys, modelKeys, type PartKeys } from "../../shot/schema/own.ts";
import { listOf } from "../../shot/schema/values.ts";
import { withAssetCache } from "./assets.ts";
import { readingOf, readSceneFile } from "./scenes.ts";
import { checkVehicleKeys, measureVehicle } from "./vehicles.ts";

/** Besides a model's own keys, these keys of a character have an effect on it. */
const KEYS_THAT_MODELS_USE = ["from", "sex", "age", "height", "bmi", "seed", "retarget"];

/** Gives a warning for each of a character's keys that a model ignores. */
export const checkKeysOnModel = (keys: object): string[] =>
  Object.keys(keys)
    .filter((key) => !(key in modelKeys) && !KEYS_THAT_MODELS_USE.includes(key))
    .map((key) => `\`${key}\` is for the kit's people, and does nothing to a model.`);

async function readOwnSource(
  loaded: LoadedShot,
  path: KeyPath,
  keys: ModelKeys & SpaceKeys,
  fileWarnings: string[],
  fileKey = "file",
): Promise<ModelFile> {
  const { units, up } = keys;
  const use = { reading: { ...readingOf(keys), units, up }, concerns: ["geometry", "material"] } as const;
  const scene = await readSceneFile(
    loaded,
    loaded.fileNamed(keys.file as string),
    use,
    loaded.placeOf([...path, fileKey]),
  );
  fileWarnings.push(...scene.warnings);
  return { asset: scene.asset, pictures: [], joints: keys.joints ?? {}, hide: listOf(keys.hide) };
}

function resolveOwnPart({ errorAt }: LoadedShot, name: string, { zone, socket, dye, covers }: PartKeys): PartOptions {
  if (Object.hasOwn(kitParts(), name) || name === NONE)
    throw errorAt(["parts", name], `"${name}" already names a part of the kit.`, "Rename yours.");
  for (const [key, value, known] of [
    ["zone", zone, ["head", ...ZONES]],
    ["socket", socket, SOCKETS],
  ] as const)
    if (value !== undefined && !(known as readonly string[]).includes(value))
      throw errorAt(["parts", name, key], `No ${key} is called "${value}".`, suggest(value, known));
  const held = zone.endsWith("Hand") || zone === "mouth" ? zone : undefined;
  return { zone, socket: (socket ?? held) as PartOptions["socket"], dye: listOf(dye), covers };
}

type OwnAssets = ImportedAssets & { readonly warnings: readonly string[] };

/** What the readers of models and of parts both add to. */
interface Opened {
  /** By their hashes. */
  readonly own: Record<string, ModelFile>;
  readonly warnings: string[];
}

async function readVehicle(loaded: LoadedShot, name: string, { own, warnings }: Opened): Promise<CastModel> {
  const character = loaded.shot.characters[name];
  const { vehicle = "", front, length, dye } = character;
  if (isBuiltInVehicle(vehicle)) return measureVehicle(vehicle, {}, length);
  const fileWarnings: string[] = [];
  const model = await readOwnSource(
    loaded,
    ["characters", name],
    { ...character, file: vehicle },
    fileWarnings,
    "vehicle",
  );
  const source = { ...model, vehicle: { front, length, dye: listOf(dye) } };
  const hash = hashModelFile(source);
  const { doubts, ...measured } = await measureVehicle(hash, { [hash]: source }, undefined);
  own[hash] = source;
  warnings.push(...[...fileWarnings, ...doubts].map((warning) => `The character "${name}": ${warning}`));
  return measured;
}

async function readModels(loaded: LoadedShot, opened: Opened, mistakes: Mistakes): Promise<ImportedAssets["models"]> {
  const { shot, placeOf, hasMistakeAt } = loaded;
  const { own, warnings } = opened;
  const models: Record<string, CastModel> = {};
  const refuse = createRefuser(loaded, mistakes);

  for (const [name, character] of Object.entries(shot.characters)) {
    const path = ["characters", name];
    const known = mistakes.count;
    if (!hasMistakeAt([...path, "vehicle"]))
      checkVehicleKeys(character, (keys, problem, remedy) => refuse([...path, ...keys], problem, remedy));
    if (character.vehicle !== undefined || hasMistakeAt([...path, "vehicle"])) {
      if (mistakes.count > known || hasMistakeAt(path)) continue;
      const vehicle = await mistakes.attempt(() => readVehicle(loaded, name, opened), placeOf([...path, "vehicle"]));
      if (vehicle) models[name] = vehicle;
      continue;
    }
    if (character.file === undefined) {
      const stray = (["joints", "hide", "vary", "nodes", "variants"] as const).find(
        (key) => character[key] !== undefined,
      );
      if (stray && !hasMistakeAt([...path, "file"]))
        mistakes.note(loaded.errorAt([...path, stray], `\`${stray}\` is for a model of your own.`, "Add its `file`."));
      continue;
    }
    await mistakes.attempt(
      async () => {
        const fileWarnings = checkKeysOnModel(character);
        const source = await readOwnSource(loaded, path, character, fileWarnings);
        if (hasMistakeAt([...path, "joints"]) || hasMistakeAt([...path, "hide"])) return;
        const hash = hashModelFile(source);
        const outline = await loadModelSummary({ [hash]: source }, hash);
        own[hash] = source;
        models[name] = { hash, height: Math.round(outline.anatomy.height * 100) / 100 };
        const open = outline.doubts.filter(
          (warning) => character.height === undefined || !warning.endsWith(HEIGHT_REMEDY),
        );
        warnings.push(...[...fileWarnings, ...open].map((warning) => `The character "${name}": ${warning}`));
      },
      placeOf([...path, "file"]),
    );
  }
  return models;
}

async function readParts(
  loaded: LoadedShot,
  { own, warnings }: Opened,
  mistakes: Mistakes,
): Promise<ImportedAssets["ownParts"]> {
  const { shot, placeOf, hasMistakeAt } = loaded;
  const ownParts: Record<string, ImportedAssets["ownParts"][string]> = {};
  for (const [name, keys] of Object.entries(shot.parts)) {
    const path = ["parts", name];
    const part = mistakes.check(() => resolveOwnPart(loaded, name, keys));
    await mistakes.attempt(
      async () => {
        const fileWarnings: string[] = [];
        const model = await readOwnSource(loaded, path, keys, fileWarnings);
        if (!part || hasMistakeAt(path)) return;
        const source = { ...model, part };
        const checked = await checkPart(source);
        ownParts[name] = { hash: checked.key, zone: part.zone };
        fileWarnings.push(...checked.doubts);
        own[ownParts[name].hash] = source;
        warnings.push(...fileWarnings.map((warning) => `The part "${name}": ${warning}`));
      },
      placeOf([...path, "file"]),
    );
  }
  return ownParts;
}

/** Opens the shot's own models and parts. One that has a mistake is left out, and the mistake is noted. */
export async function readOwnAssets(given: LoadedShot, mistakes: Mistakes): Promise<OwnAssets> {
  const loaded = withAssetCache(given);
  const opened: Opened = { own: {}, warnings: [] };
  const models = await readModels(loaded, opened, mistakes);
  const ownParts = await readParts(loaded, opened, mistakes);
  return { ...opened, models, ownParts };
}

/** Opens the models and parts that a shot names, so that a fault in any of them is found before work begins. */
export const loadOwnAssets = (loaded: LoadedShot): Promise<OwnAssets> =>
  Mistakes.gather((mistakes) => readOwnAssets(loaded, mistakes));

/** The shot without the parts that could not be opened, and with the kit's people in place of such models. */
export function dropUnopened(loaded: LoadedShot, { models, ownParts }: OwnAssets): LoadedShot {
  const { shot } = loaded;
  const characters = Object.entries(shot.characters).map(([name, spec]) => {
    const rest = Object.entries(spec).filter(([key]) => !(key in modelKeys || key in vehicleKeys));
    return [name, Object.hasOwn(models, name) ? spec : Object.fromEntries(rest)];
  });
  const parts = Object.entries(shot.parts).filter(([name]) => Object.hasOwn(ownParts, name));
  return { ...loaded, shot: { ...shot, characters: Object.fromEntries(characters), parts: Object.fromEntries(parts) } };
}
