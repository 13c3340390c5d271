// Finds the values of a written file that name other files. The schema says which they are, so a new key needs no entry.

import { dirname, isAbsolute, posix, relative, resolve } from "node:path";
import * as z from "zod";
import { InputError, type Place } from "../core/errors.ts";
import { isMapping, valueIn } from "../core/mapping.ts";
import { weakMemo } from "../core/memo.ts";
import { Mistakes } from "../core/mistakes.ts";
import type { KeyPath } from "./explain.ts";
import { fileName } from "./schema/values.ts";
import type { WrittenData } from "./yaml-file.ts";

type Schema = z.core.$ZodType;

/** The plain schemas that a value may fit, without unions and wrappers. */
const branchesOf: (schema: Schema) => readonly Schema[] = weakMemo((schema: Schema) => {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(branchesOf);
  if (schema instanceof z.ZodPipe) return branchesOf(schema.in);
  const { def } = schema._zod;
  return "innerType" in def ? branchesOf(def.innerType as Schema) : [schema];
});

/** Describing a schema copies it, so a file's name is known by its ancestors. */
const isFileName = (schema: Schema | undefined): boolean =>
  schema !== undefined && (schema === fileName || isFileName(schema._zod.parent));

function schemaInside(schema: Schema, key: string | number): Schema | undefined {
  if (typeof key === "number") return schema instanceof z.ZodArray ? schema.element : undefined;
  if (schema instanceof z.ZodRecord) return schema.valueType;
  return schema instanceof z.ZodObject ? (valueIn(schema.shape, key) as Schema | undefined) : undefined;
}

/** A copy of the data in which each name of a file has been changed. The data need not be valid. */
export function mapFileNames<Data>(schema: Schema, data: Data, change: (name: string, path: KeyPath) => string): Data {
  const visit = (schemas: readonly Schema[], value: unknown, path: KeyPath): unknown => {
    if (typeof value === "string") return schemas.some(isFileName) ? change(value, path) : value;
    const visitInside = (inner: unknown, key: string | number): unknown => {
      if (typeof inner !== "object" && typeof inner !== "string") return inner;
      const fitting = schemas.flatMap((each) => schemaInside(each, key) ?? []).flatMap(branchesOf);
      return fitting.length > 0 ? visit(fitting, inner, [...path, key]) : inner;
    };
    if (Array.isArray(value)) return value.map(visitInside);
    if (!isMapping(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, visitInside(inner, key)]));
  };
  return visit(branchesOf(schema), data, []) as Data;
}

const VARIABLE = /\$(\$?)\{([^}]*)\}/g;

export const hasVariable = (name: string): boolean => name.search(VARIABLE) >= 0;

/** A name in which nothing is taken for a variable. */
export const escapeVariables = (name: string): string => name.replace(/\$\{[^}]*\}/g, (found) => `$${found}`);

/** Puts the environment's value in place of each `${NAME}`. `$${NAME}` stands for those very letters. */
export function expandVariables(name: string, placeOf: () => Place | undefined = () => undefined): string {
  return name.replace(VARIABLE, (whole, isEscaped, variable) => {
    if (isEscaped) return whole.slice(1);
    const value = valueIn(process.env, variable);
    if (value) return String(value);
    throw new InputError(
      placeOf(),
      `The variable ${whole} is ${value === undefined ? "not set" : "empty"}.`,
      "Set it in the environment, or write the path out.",
    );
  });
}

/** Expands the variables in every name of a file, or throws one error for all that are not set. */
export function withVariablesExpanded(schema: Schema, { data, placeOf }: WrittenData): WrittenData {
  const mistakes = new Mistakes();
  const expand = (name: string, path: KeyPath): string =>
    mistakes.check(() => expandVariables(name, () => placeOf(path))) ?? name;
  const expanded = mapFileNames(schema, data, expand);
  mistakes.throwIfAny();
  return { data: expanded, placeOf };
}

/** A name that was written in the file `from`, as the file `to` must write it. It keeps its variables. */
export function rebaseName(name: string, from: string, to: string, placeOf?: () => Place): string {
  if (resolve(dirname(from)) === resolve(dirname(to))) return name;
  const slashed = name.replaceAll("\\", "/");
  if (name === "" || isAbsolute(expandVariables(slashed, placeOf))) return name;
  const way = relative(dirname(to), dirname(from)).replaceAll("\\", "/");
  // A `..` would cancel a variable, which may stand for several folders.
  if (hasVariable(name)) return `${escapeVariables(way)}/${slashed}`;
  return escapeVariables(posix.normalize(relative(dirname(to), resolve(dirname(from), slashed)).replaceAll("\\", "/")));
}
