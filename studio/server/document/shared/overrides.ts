// Where each value of a shot is written, and moving a value between the shot and a file that it includes.
import { isDeepStrictEqual } from "node:util";
import { isMapping, type Mapping } from "../../../../src/core/mapping.ts";
import { formatPath, type KeyPath, valueAt } from "../../../../src/shot/explain.ts";
import { mapFileNames, rebaseName } from "../../../../src/shot/file-values.ts";
import { isClipName, type MergedData, type MergedShot } from "../../../../src/shot/include/merge.ts";
import { shotFile } from "../../../../src/shot/schema/shot.ts";
import type { Override, ValueSource } from "../../../protocol/document.ts";
import { HttpError } from "../../faults.ts";
import type { Source } from "../source.ts";
import { applyPatch } from "../splice/data.ts";
import { mergedBelow, withOwnKeys } from "./own-keys.ts";

/** These say which shot it is, and are never shared. */
const IDENTITY_KEYS = ["version", "name", "$schema"];
/** A new entry in one of these changes nothing that is shared. */
const NAMED_SECTIONS = ["crowds", "clips", "characters", "parts", "paths", "signals", "stations", "crossings"];
const SHOWN_LETTERS = 80;

/** The paths of the values in `data` that are not looked into. */
function leavesOf(data: unknown, isOpened: (path: KeyPath) => boolean, path: KeyPath = []): KeyPath[] {
  if (path.length === 1 && IDENTITY_KEYS.includes(String(path[0]))) return [];
  if (!isMapping(data) || (path.length > 0 && !isOpened(path))) return [path];
  return Object.entries(data).flatMap(([key, value]) => leavesOf(value, isOpened, [...path, key]));
}

const ownLayerOf = ({ layers }: MergedShot) => layers[layers.length - 1];

/** What the shot's own file writes, each with the included file that could hold it instead. */
export function listOverrides(merged: MergedShot): Override[] {
  const own = ownLayerOf(merged);
  const below = mergedBelow(merged, own.file);
  if (!below) return [];
  return leavesOf(own.data, (path) => isMapping(valueAt(below.data, path))).flatMap((path) => {
    const { file } = below.layerOf(path);
    const replaces = valueAt(below.data, path) !== undefined;
    return file === own.file ? [] : { path, file, replaces };
  });
}

/** The overrides that a change has made or altered, and that touch something shared. The user is asked about them. */
export function newOverrides(before: MergedShot, after: MergedShot): Override[] {
  const isWithinShared = (path: KeyPath): boolean => path.length > (NAMED_SECTIONS.includes(String(path[0])) ? 2 : 1);
  return listOverrides(after).filter(
    ({ path, replaces }) =>
      (replaces || isWithinShared(path)) &&
      !isDeepStrictEqual(valueAt(ownLayerOf(before).data, path), valueAt(ownLayerOf(after).data, path)),
  );
}

/** Every value with its place. The entries of a folder count as one each, and so does what the shot adds whole. */
export function listSources(merged: MergedShot): ValueSource[] {
  const overrides = new Map(listOverrides(merged).map((each) => [JSON.stringify(each.path), each]));
  const describe = (path: KeyPath, { data, placeOf }: Pick<MergedData, "data" | "placeOf">): ValueSource => ({
    key: formatPath(path),
    value: JSON.stringify(valueAt(data, path)).slice(0, SHOWN_LETTERS),
    place: placeOf(path),
    override: overrides.get(JSON.stringify(path)),
  });
  const isOverride = (path: KeyPath): boolean => overrides.has(JSON.stringify(path));
  const isOpened = (path: KeyPath): boolean =>
    !isOverride(path) && Object.keys(valueAt(merged.data, path) as Mapping).length > 0;
  return [
    ...[...overrides.values()].map(({ path }) => describe(path, ownLayerOf(merged))),
    ...leavesOf(merged.data, isOpened).flatMap((path) => (isOverride(path) ? [] : describe(path, merged))),
  ];
}

function overridesAt(merged: MergedShot, paths: readonly KeyPath[]): Override[] {
  const overrides = listOverrides(merged);
  return paths.map((path) => {
    const found = overrides.find((each) => isDeepStrictEqual(each.path, path));
    if (!found) throw new HttpError(409, `The shot no longer sets ${formatPath(path)} itself.`);
    return found;
  });
}

/** Removes a value, and each mapping that held nothing else. */
function withoutValue(data: unknown, path: KeyPath): unknown {
  const rest = applyPatch(data, { op: "delete", path });
  const parent = path.slice(0, -1);
  return parent.length > 0 && isDeepStrictEqual(valueAt(rest, parent), {}) ? withoutValue(rest, parent) : rest;
}

/** The shot without those overrides, so that the shared values show. */
export function withoutOverrides(shot: Source, merged: MergedShot, paths: readonly KeyPath[]): Source {
  return withOwnKeys(shot, (own) =>
    overridesAt(merged, paths).reduce<unknown>((data, { path }) => withoutValue(data, path), own),
  );
}

/** The included files as they are once they hold those overrides. */
export function withOverridesShared(
  included: readonly Source[],
  merged: MergedShot,
  paths: readonly KeyPath[],
): Source[] {
  const shot = ownLayerOf(merged);
  const overrides = overridesAt(merged, paths);
  return included.flatMap((source) => {
    const moved = overrides.filter(({ file }) => file === source.file);
    if (moved.length === 0) return [];
    const below = mergedBelow(merged, source.file)?.data;
    const rebased = mapFileNames(shotFile, shot.data, (name, path) =>
      isClipName(merged.data, name, path) ? name : rebaseName(name, shot.file, source.file),
    );
    const move = (data: unknown, { path }: Override): unknown => {
      const value = valueAt(rebased, path);
      const isGone = value === null && valueAt(below, path) === undefined;
      return applyPatch(data, isGone ? { op: "delete", path } : { op: "set", path, value });
    };
    return withOwnKeys(source, (own) => moved.reduce(move, own));
  });
}
