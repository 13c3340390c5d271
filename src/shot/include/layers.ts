// Cuts a file into the layers that are merged: one for each folder of clips or models that it names, and its other keys.

import { readdir } from "node:fs/promises";
import { extname, parse } from "node:path";
import { isScalar } from "yaml";
import { codeOf, InputError, type Place } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { isMapping, type Mapping } from "../../core/mapping.ts";
import { resolveName } from "../../formats/file-names.ts";
import { SCENE_ENDINGS } from "../../formats/scene/importers.ts";
import type { KeyPath } from "../explain.ts";
import { escapeVariables, expandVariables } from "../file-values.ts";
import type { WrittenData } from "../yaml-file.ts";
import type { IncludedFile } from "./files.ts";

export interface Layer extends WrittenData {
  /** The file that its names of files are relative to. */
  readonly file: string;
  readonly data: Mapping;
  /** The folder whose files it lists. */
  readonly folder?: string;
  /** Whether the key there has nothing after it, which is a slip and not a `null` that someone meant. */
  isBlank(path: KeyPath): boolean;
}

/** The keys that may name folders, and the files that count in them. */
export const FOLDER_KEYS: Readonly<Record<string, readonly string[]>> = {
  clips: [".bvh", ...SCENE_ENDINGS],
  characters: SCENE_ENDINGS.filter((ending) => ending !== ".vrma"),
};

/** Two shots of one name would share their frames. */
const NOT_INHERITED = ["name", "$schema"];

export const namesFolders = (value: unknown): value is string | unknown[] =>
  typeof value === "string" || Array.isArray(value);

async function listFolder(folder: string, endings: readonly string[], place: Place): Promise<string[]> {
  const refuse = (problem: string, remedy: string): InputError => new InputError(place, `${folder} ${problem}`, remedy);
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    if (codeOf(error) === "ENOTDIR")
      throw refuse("is not a folder.", "Give one file a name, as in { wave: wave.fbx }.");
    if (codeOf(error) !== "ENOENT") throw refuse(`cannot be read (${codeOf(error)}).`, "Check its permissions.");
    throw refuse("does not exist.", "Check the folder's name, which is relative to the file that names it.");
  });
  const names = entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => name)
    .filter((name) => endings.includes(extname(name).toLowerCase()))
    .sort();
  if (names.length === 0) throw refuse(`holds no file that ends in ${endings.join(" ")}.`, "Name another folder.");
  if (names.length > LIMITS.captures)
    throw refuse(`holds more than the limit of ${LIMITS.captures} files.`, "Split it, and name only what is needed.");
  return names;
}

async function readFolderLayer(file: string, key: string, name: unknown, place: Place): Promise<Layer> {
  if (typeof name !== "string" || name === "")
    throw new InputError(place, "That is neither a folder nor keys with values.", "Name a folder.");
  const folder = resolveName(
    file,
    expandVariables(name, () => place),
  );
  const entries = new Map<string, { file: string }>();
  const owners = new Map<string, string>();
  for (const each of await listFolder(folder, FOLDER_KEYS[key], place)) {
    // macOS stores accents apart from their letters, and people type them joined.
    const stem = parse(each).name.normalize("NFC");
    if (owners.has(stem) || stem === "__proto__")
      throw new InputError(place, `In ${folder}, ${each} cannot be called "${stem}": that is taken.`, "Rename it.");
    owners.set(stem, each);
    entries.set(stem, { file: `${name.replace(/[/\\]+$/, "")}/${escapeVariables(each)}` });
  }
  return { file, folder, data: { [key]: Object.fromEntries(entries) }, placeOf: () => place, isBlank: () => false };
}

/** The last layer holds what the file writes out. Where a list ends in keys with values, those are part of it. */
export async function readLayers({ file, yaml }: IncludedFile, isIncluded: boolean): Promise<Layer[]> {
  const layerOf = (data: Mapping, indices: Readonly<Record<string, number>>): Layer => {
    const written = (path: KeyPath): KeyPath =>
      Object.hasOwn(indices, path[0]) ? path.toSpliced(1, 0, indices[path[0]]) : path;
    return {
      file,
      data,
      placeOf: (path, atKey) => yaml.placeOf(written(path), atKey),
      isBlank(path) {
        const node = yaml.document.getIn(written(path), true);
        return isScalar(node) && node.source === "";
      },
    };
  };
  const layers: Layer[] = [];
  const own: Record<string, unknown> = {};
  const indices: Record<string, number> = {};
  for (const [key, value] of Object.entries(yaml.data as Mapping)) {
    if (key === "include" || (isIncluded && NOT_INHERITED.includes(key))) continue;
    if (!Object.hasOwn(FOLDER_KEYS, key) || !namesFolders(value)) {
      own[key] = value;
      continue;
    }
    const items = [value].flat();
    if (items.length > LIMITS.entries)
      throw new InputError(yaml.placeOf([key]), `That passes the limit of ${LIMITS.entries} folders.`, "Name fewer.");
    for (const [index, item] of items.entries())
      if (!isMapping(item))
        layers.push(await readFolderLayer(file, key, item, yaml.placeOf(Array.isArray(value) ? [key, index] : [key])));
      else if (index < items.length - 1) layers.push(layerOf({ [key]: item }, { [key]: index }));
      else {
        own[key] = item;
        indices[key] = index;
      }
  }
  return [...layers, layerOf(own, indices)];
}
