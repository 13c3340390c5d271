// Published characters and garments: `characters/NAME/v001/` holds a file for each component, and a thumbnail.

import { basename, extname, join } from "node:path";
import * as z from "zod";
import { InputError, type Place } from "../../core/errors.ts";
import { type Asset, assetsIn, readAsset, withAssets } from "../../core/storage/assets.ts";
import { publish, readInput } from "../../core/storage/files.ts";
import { hashBytes } from "../../core/storage/hash.ts";
import { NAME } from "../tables/tables.ts";
import { COMPONENTS, type Component, type Components } from "./components.ts";
import { addVersion, namesUnder, readSealed, sealed, versionFolder, versionsIn } from "./folder.ts";

export interface Entry {
  readonly name: string;
  readonly version: number;
  readonly folder: string;
  readonly note?: string;
  readonly components: Components;
}

const ENTRY_FILE = "entry.yaml";
export const THUMBNAIL_FILE = "thumbnail.png";
export const ENTRY_NAME = NAME;

const entryFile = z.looseObject({ components: z.array(z.enum(COMPONENTS)), note: z.string().optional() });
const componentFile = z.looseObject({ features: z.record(z.string(), z.string()) });

const entriesFolder = (library: string): string => join(library, "characters");
export const entryFolder = (library: string, name: string): string => join(entriesFolder(library), name.normalize());
export const entryNames = (library: string): Promise<string[]> => namesUnder(entriesFolder(library));
const storedFile = (library: string, { hash, name }: Asset): string =>
  join(library, "files", basename(hash + extname(name).toLowerCase()));

/** Reads `NAME`, `NAME@latest` or `NAME@3`. */
export function parseReference(reference: string): { name: string; version?: number } | undefined {
  const [, name, version] = /^([^@]+)(?:@(?:v?(\d{1,9})|latest))?$/.exec(reference.normalize()) ?? [];
  return name && ENTRY_NAME.test(name) ? { name, version: version ? Number(version) : undefined } : undefined;
}

async function withFiles(library: string, component: Component, namedAt: Place): Promise<Component> {
  const contents = new Map<string, Uint8Array>();
  for (const asset of assetsIn(component)) {
    const file = storedFile(library, asset);
    const bytes = await readInput(file, namedAt);
    if (hashBytes(bytes) !== asset.hash)
      throw new InputError({ file }, "This file has changed since it was published.", "Restore it, or publish again.");
    contents.set(asset.hash, bytes);
  }
  return withAssets(component, (asset) => ({ ...asset, content: contents.get(asset.hash) as Uint8Array }));
}

/** Nothing if the library has no such name. A version that it lacks is an error. */
export async function readEntry(library: string, reference: string, namedAt?: Place): Promise<Entry | undefined> {
  const wanted = parseReference(reference);
  const versions = wanted ? await versionsIn(entryFolder(library, wanted.name)) : [];
  if (!wanted || versions.length === 0) return undefined;
  const { name, version = versions[versions.length - 1] } = wanted;
  if (!versions.includes(version))
    throw new InputError(namedAt, `"${name}" has no version ${version}.`, `Choose from: ${versions.join(", ")}.`);
  const folder = versionFolder(entryFolder(library, name), version);
  const listed = await readSealed<z.infer<typeof entryFile>>(join(folder, ENTRY_FILE), namedAt, entryFile);
  const components: Record<string, Component> = {};
  for (const each of listed.components) {
    const file = join(folder, `${each}.yaml`);
    components[each] = await withFiles(library, await readSealed(file, namedAt, componentFile), { file });
  }
  return { name, version, folder, note: listed.note, components };
}

/** A component's file. It says nothing of where its assets lay, so equal components have equal files. */
export const componentText = (component: Component): string =>
  sealed(withAssets(component, ({ name, hash }) => ({ name: basename(name), hash, content: "" })));

export async function writeEntry(
  library: string,
  name: string,
  { components, note }: Pick<Entry, "components" | "note">,
  thumbnail?: Uint8Array,
): Promise<number> {
  for (const asset of assetsIn(components)) await publish(storedFile(library, asset), await readAsset(asset));
  const names = COMPONENTS.filter((each) => components[each]);
  return addVersion(entryFolder(library, name), {
    [ENTRY_FILE]: sealed({ components: names, note }),
    ...Object.fromEntries(names.map((each) => [`${each}.yaml`, componentText(components[each])])),
    ...(thumbnail && { [THUMBNAIL_FILE]: thumbnail }),
  });
}
