// The keys that one file writes out, apart from the folders that it names, and how they lie over what it includes.
import { isDeepStrictEqual } from "node:util";
import { isMapping, type Mapping, valueIn } from "../../../../src/core/mapping.ts";
import { FOLDER_KEYS, namesFolders } from "../../../../src/shot/include/layers.ts";
import { type MergedData, type MergedShot, mergeLayers } from "../../../../src/shot/include/merge.ts";
import type { Source } from "../source.ts";
import { applyPatch } from "../splice/data.ts";

const withKey = (data: unknown, key: string, value: unknown): Mapping =>
  applyPatch(data, value === undefined ? { op: "delete", path: [key] } : { op: "set", path: [key], value }) as Mapping;

/** The file with `change` made to its own keys. Beside folders, entries are the last item of a list. */
export function withOwnKeys(source: Source, change: (own: Mapping) => unknown): Source {
  const written = source.yaml.data as Mapping;
  const listed = Object.keys(FOLDER_KEYS).filter((key) => namesFolders(written[key]));
  const itemsOf = (key: string): unknown[] => [written[key]].flat();
  const entriesOf = (key: string): unknown => itemsOf(key).slice(-1).find(isMapping);
  const own = listed.reduce((data, key) => withKey(data, key, entriesOf(key)), written);
  const changed = (change(own) ?? {}) as Mapping;
  const rewritten = (key: string): unknown => {
    if (isDeepStrictEqual(changed[key], own[key])) return written[key];
    if (changed[key] === null) return null;
    return [...itemsOf(key).slice(0, entriesOf(key) ? -1 : undefined), ...(changed[key] ? [changed[key]] : [])];
  };
  const restored = Object.keys({ ...written, ...changed }).map((key) => [
    key,
    listed.includes(key) ? rewritten(key) : changed[key],
  ]);
  return source.withData(Object.fromEntries(restored.filter(([, value]) => value !== undefined)));
}

/** What lies under the keys that `file` writes out, with its files named as the shot names them. */
export function mergedBelow({ layers }: MergedShot, file: string): MergedData | undefined {
  const below = layers.slice(
    0,
    layers.findLastIndex((layer) => layer.file === file),
  );
  return below.length > 0 ? mergeLayers(layers[layers.length - 1].file, below) : undefined;
}

/**
 * What a file must write for the merged value to become `after`. It now writes `own` over `below`, which gives `before`.
 * Whatever does not change is left as it is written.
 */
function overrideFor(own: unknown, below: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return own;
  if (after === undefined) return below === undefined ? undefined : null;
  if (isDeepStrictEqual(below, after)) return undefined;
  if (!isMapping(after) || !isMapping(below)) return after;
  // A mapping that was taken away starts again from what is below.
  const keys = isMapping(before)
    ? overrideKeys(isMapping(own) ? own : {}, below, before, after)
    : overrideKeys({}, below, below, after);
  return Object.keys(keys).length > 0 ? keys : undefined;
}

/** The same for each key of a mapping. */
export function overrideKeys(own: Mapping, below: Mapping, before: Mapping, after: Mapping): Mapping {
  const entries = Object.keys({ ...own, ...before, ...after }).map((key) => [
    key,
    overrideFor(valueIn(own, key), valueIn(below, key), valueIn(before, key), valueIn(after, key)),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
