// Merges a shot with what it includes. Mappings merge, any other value replaces what is below it, and `null` takes it
// away. The result is a shot that could have been written out in the shot's own file.

import { InputError } from "../../core/errors.ts";
import { isMapping, type Mapping, valueIn } from "../../core/mapping.ts";
import { Mistakes } from "../../core/mistakes.ts";
import { suggest } from "../../core/suggest.ts";
import { formatPath, type KeyPath } from "../explain.ts";
import { mapFileNames, rebaseName } from "../file-values.ts";
import { shotFile } from "../schema/shot.ts";
import type { ReadYaml, WrittenData } from "../yaml-file.ts";
import { readIncludedFiles } from "./files.ts";
import { type Layer, readLayers } from "./layers.ts";

/** The last layer that wrote a value, and the same for each of its keys. A key that was taken away keeps its entry. */
interface Origin {
  readonly layer: Layer;
  readonly inside: Map<string, Origin>;
}

export interface MergedData extends WrittenData {
  /** Its files are named from the shot's folder, and their variables are not expanded. */
  readonly data: Mapping;
  /** The layer that wrote that value or, if none did, the nearest thing around it. */
  layerOf(path: KeyPath): Layer;
}

export interface MergedShot extends MergedData {
  /** From the lowest to the shot's own. */
  readonly layers: readonly Layer[];
}

function mergeInto(below: Mapping, above: Mapping, origin: Origin, path: KeyPath, mistakes: Mistakes): Mapping {
  const { layer, inside } = origin;
  const merged = new Map(Object.entries(below));
  for (const [key, value] of Object.entries(above)) {
    const at = [...path, key];
    const under = merged.get(key);
    const earlier = inside.get(key);
    const joins = isMapping(value) && isMapping(under);
    const own: Origin = { layer, inside: joins && earlier ? earlier.inside : new Map() };
    inside.set(key, own);
    if (isMapping(value)) merged.set(key, mergeInto(joins ? under : {}, value, own, at, mistakes));
    else if (value !== null || layer.isBlank(at)) merged.set(key, value);
    else if (earlier) merged.delete(key);
    else {
      const remedy = merged.size > 0 ? suggest(key, [...merged.keys()]) : "Remove this line.";
      mistakes.note(new InputError(layer.placeOf(at, true), `There is no ${formatPath(at)} to take away.`, remedy));
    }
  }
  return Object.fromEntries(merged);
}

/** An entry of a crowd's `motion` is a file's name, unless it is a clip's. */
export const isClipName = ({ clips }: Mapping, name: string, path: KeyPath): boolean =>
  path[0] === "crowds" && path[2] === "motion" && isMapping(clips) && valueIn(clips, name) !== undefined;

/** Merges some of a shot's layers, of which there is at least one. */
export function mergeLayers(shot: string, layers: readonly Layer[]): MergedData {
  const mistakes = new Mistakes();
  const root: Origin = { layer: layers[layers.length - 1], inside: new Map() };
  let merged = layers[0].data;
  if (layers.length > 1)
    merged = layers.reduce((below, layer) => mergeInto(below, layer.data, { ...root, layer }, [], mistakes), {});
  const layerOf = (path: KeyPath): Layer => {
    let origin = root;
    for (const step of path) {
      const inner = origin.inside.get(String(step));
      if (!inner) break;
      origin = inner;
    }
    return origin.layer;
  };
  const placeOf: MergedData["placeOf"] = (path, atKey) => layerOf(path).placeOf(path, atKey);
  const rebase = (name: string, path: KeyPath): string =>
    isClipName(merged, name, path)
      ? name
      : (mistakes.check(() => rebaseName(name, layerOf(path).file, shot, () => placeOf(path))) ?? name);
  const data = mapFileNames(shotFile, merged, rebase);
  mistakes.throwIfAny();
  return { data, layerOf, placeOf };
}

export async function readMergedShot(shot: string, read: ReadYaml): Promise<MergedShot> {
  const files = await readIncludedFiles(shot, read);
  const layers: Layer[] = [];
  await Mistakes.gather(async (mistakes) => {
    for (const each of files)
      await mistakes.attempt(async () => layers.push(...(await readLayers(each, each !== files.at(-1)))));
  });
  return { ...mergeLayers(shot, layers), layers };
}

/** The files that the shot includes, from the lowest. */
export function includedFilesOf({ layers }: MergedShot): string[] {
  return [...new Set(layers.map(({ file }) => file))].slice(0, -1);
}

/** The files and folders that the shot was merged from, besides its own. A change to any of them may change it. */
export const sourcesOf = (merged: MergedShot): string[] => [
  ...includedFilesOf(merged),
  ...merged.layers.flatMap(({ folder }) => folder ?? []),
];
