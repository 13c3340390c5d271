// Patches and merges on plain data. Nothing is changed in place, and what is untouched is shared.

import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../../../src/core/errors.ts";
import { isMapping, valueIn } from "../../../../src/core/mapping.ts";
import type { Patch } from "../../../protocol/document.ts";

/** `undefined` stands for what is not there. */
export function applyPatch(data: unknown, patch: Patch, depth = 0): unknown {
  const refuse = (problem: string): InputError =>
    new InputError(undefined, `${patch.path.slice(0, depth).join(".")} ${problem}`, "Nothing was changed.");
  if (depth === patch.path.length) {
    if (patch.op !== "append") return patch.op === "set" ? patch.value : undefined;
    // Many keys take one value or a list of them.
    return [...(Array.isArray(data) ? data : data == null ? [] : [data]), patch.value];
  }
  const key = patch.path[depth];
  if (Array.isArray(data) || (data == null && key === 0)) {
    const list: unknown[] = data ?? [];
    if (typeof key !== "number" || key > list.length) {
      if (patch.op === "delete") return data;
      throw refuse(`is a list with no entry ${key}.`);
    }
    const entry = applyPatch(list[key], patch, depth + 1);
    return entry === list[key] ? data : list.toSpliced(key, 1, ...(entry === undefined ? [] : [entry]));
  }
  const mapping = isMapping(data) ? data : {};
  const name = String(key);
  const entry = applyPatch(valueIn(mapping, name), patch, depth + 1);
  if (entry === valueIn(mapping, name)) return data;
  if (data != null && !isMapping(data)) throw refuse(`is ${JSON.stringify(data)}, which has no keys.`);
  if (entry !== undefined) return { ...mapping, [name]: entry };
  return Object.fromEntries(Object.entries(mapping).filter(([each]) => each !== name));
}

export const CLASH = Symbol("both sides changed one value");

/** The data with the changes of both sides, unless they touch the same value. Both may add to the end of a list. */
export function mergeThreeWay(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(mine, base) || isDeepStrictEqual(mine, theirs)) return theirs;
  if (isDeepStrictEqual(theirs, base)) return mine;
  if (Array.isArray(mine) && Array.isArray(theirs)) {
    const start = base ?? [];
    const isAddition = (list: unknown[]): boolean =>
      Array.isArray(start) && list.some(isMapping) && isDeepStrictEqual(list.slice(0, start.length), start);
    const [added, other] = isAddition(mine) ? [mine, theirs] : [theirs, mine];
    return isAddition(added) ? [...other, ...added.slice((start as unknown[]).length)] : CLASH;
  }
  const start = base ?? {};
  if (!(isMapping(start) && isMapping(mine) && isMapping(theirs))) return CLASH;
  const entries = Object.keys({ ...theirs, ...mine }).map(
    (key) => [key, mergeThreeWay(valueIn(start, key), valueIn(mine, key), valueIn(theirs, key))] as const,
  );
  if (entries.some(([, value]) => value === CLASH)) return CLASH;
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
