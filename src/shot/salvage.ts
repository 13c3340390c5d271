// Reads what is valid in a file that fails its schema, so that the later checks can look at the rest of it.

import type { z } from "zod";
import type { InputError, Place } from "../core/errors.ts";
import { InvalidValues, PathTree, type UnknownKey } from "./damage.ts";
import { type Explanation, explainAll, type KeyPath, valueAt } from "./explain.ts";
import { MAX_SCHEMA_MISTAKES, schemaError, type WrittenData } from "./yaml-file.ts";

export interface Salvaged<Value> {
  /** The data as the schema shapes it, without the values that the schema refuses. */
  readonly value: Value;
  readonly error?: InputError;
  readonly invalid: InvalidValues;
  /** Where a path into `value` leads in the file, whose lists may be longer. */
  writtenPathOf(path: KeyPath): KeyPath;
  placeOf(path: KeyPath): Place;
}

function without(data: unknown, removed: PathTree | undefined): unknown {
  if (!removed || typeof data !== "object" || data === null) return data;
  const kept = Object.entries(data)
    .filter(([key]) => !removed.inside.get(key)?.marked)
    .map(([key, value]) => [key, without(value, removed.inside.get(key))] as const);
  return Array.isArray(data) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

function writtenPath(path: KeyPath, removed: PathTree): KeyPath {
  let node: PathTree | undefined = removed;
  return path.map((step) => {
    let written = step;
    if (typeof written === "number" && node)
      for (let index = 0; index <= written; index++) if (node.inside.get(String(index))?.marked) written++;
    node = node?.inside.get(String(written));
    return written;
  });
}

/**
 * What must be removed with an invalid value: the mapping that lacks it, or the whole place or polygon that it is part
 * of.
 */
function extentOf(data: unknown, path: KeyPath): KeyPath {
  const value = valueAt(data, path);
  const inFigure = typeof path.at(-1) === "number" && (typeof value !== "object" || Array.isArray(value));
  return path.length > 1 && (value === undefined || inFigure) ? extentOf(data, path.slice(0, -1)) : path;
}

function firstOf(complaints: Iterable<Explanation>): Explanation[] {
  const first: Explanation[] = [];
  for (const complaint of complaints) if (first.push(complaint) >= MAX_SCHEMA_MISTAKES) break;
  return first;
}

/** Throws the schema's mistakes only if nothing valid is left. `given` stands in for required keys. */
export function salvage<Schema extends z.ZodType>(
  yaml: WrittenData,
  schema: Schema,
  given: object = {},
): Salvaged<z.infer<Schema>> {
  const damage = new InvalidValues();
  const removed = new PathTree();
  const written = (path: KeyPath): KeyPath => writtenPath(path, removed);
  let data = yaml.data;
  let error: InputError | undefined;
  // Taking one value out may leave the mapping around it incomplete, so this goes on until what is left is valid.
  for (;;) {
    const result = schema.safeParse(data);
    if (result.success)
      return {
        value: result.data,
        error,
        invalid: damage,
        writtenPathOf: written,
        placeOf: (path) => yaml.placeOf(written(path)),
      };
    const complaints = firstOf(explainAll(result.error.issues, data));
    error ??= schemaError(yaml, complaints);
    const extents = complaints.map(({ path, atKey }) => written(atKey ? path : extentOf(data, path)));
    const stuck = data !== yaml.data && extents.every((path) => valueAt(yaml.data, path) === undefined);
    if (stuck || complaints.length >= MAX_SCHEMA_MISTAKES || extents.some((path) => path.length === 0)) throw error;
    for (const [index, { unknown }] of complaints.entries()) {
      const path = extents[index];
      const mapping = valueAt(yaml.data, path.slice(0, -1)) as UnknownKey["mapping"];
      if (unknown) damage.addUnknownKey({ path, mapping, meant: unknown.meant });
    }
    for (const path of extents) {
      damage.add(path);
      removed.add(path);
    }
    data = { ...(without(yaml.data, removed) as object), ...given };
  }
}
