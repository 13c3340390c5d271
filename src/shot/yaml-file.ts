import { type Document, isAlias, isMap, isNode, isPair, isScalar, isSeq, LineCounter, visit } from "yaml";
import type { z } from "zod";
import { decodeText } from "../core/decode-text.ts";
import { formatPlace, InputError, type Mistake, messageOf, type Place } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { combineMistakes, inFileOrder } from "../core/mistakes.ts";
import { readInput } from "../core/storage/files.ts";
import { type Explanation, explainAll, type KeyPath } from "./explain.ts";
import { composeDocument } from "./yaml-syntax.ts";

export interface WrittenData {
  readonly data: unknown;
  /** Where that value is written or, if it is not, the nearest thing around it. */
  placeOf(path: KeyPath, atKey?: boolean): Place;
}

export interface YamlFile extends WrittenData {
  readonly document: Document;
  /** Its lines and list items, with those that aliases repeat. */
  readonly size: number;
  /** The data as the schema shapes it, or an error that lists its mistakes. */
  checked<Schema extends z.ZodType>(schema: Schema): z.infer<Schema>;
}

/** Keys whose values are labels, though they may look like numbers. */
const LABELS = ["text", "squad", "id", "name"];

/** Keeps a label such as 007 as it was typed. */
export function keepLabels(document: Document): void {
  visit(document, {
    Scalar(_, scalar, path) {
      if (!Number.isInteger(scalar.value) || scalar.source === String(scalar.value)) return;
      const keys = path.flatMap((step) => (isPair(step) && isScalar(step.key) ? String(step.key.value) : []));
      if (LABELS.includes(keys[keys.length - 1]) || keys.at(-2) === "squad") scalar.value = scalar.source;
    },
  });
}

/** A file that is not of the kind expected has a mistake in every line, and the first few say enough. */
export const MAX_SCHEMA_MISTAKES = 500;

/** One error for a schema's complaints. What an alias repeats is written once, and so is one mistake. */
export function schemaError({ placeOf }: Pick<YamlFile, "placeOf">, complaints: Iterable<Explanation>): InputError {
  const mistakes = new Map<string, Mistake>();
  for (const { path, atKey, problem, remedy } of complaints) {
    const place = placeOf(path, atKey);
    const key = `${formatPlace(place)} ${path.at(-1)} ${remedy}`;
    if (!mistakes.has(key)) mistakes.set(key, { place, problem, remedy });
    if (mistakes.size >= MAX_SCHEMA_MISTAKES) break;
  }
  return combineMistakes([...mistakes.values()].sort(inFileOrder));
}

export type ReadYaml = (file: string, namedAt?: Place) => Promise<YamlFile>;

export async function readYaml(file: string, namedAt?: Place): Promise<YamlFile> {
  return parseYaml(decodeText(await readInput(file, namedAt, LIMITS.shotBytes), file), file);
}

/** `file` is named in errors. */
export function parseYaml(text: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const { document, size } = composeDocument(
    text,
    lineCounter,
    (at, problem, remedy) => new InputError(placeAt(at), problem, remedy),
  );
  keepLabels(document);
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new InputError({ file }, `This is not valid YAML: ${messageOf(error)}.`, "Check what follows each `<<`.");
  }

  const placeOf = (path: KeyPath, atKey = false): Place => {
    let node: unknown = document.contents;
    let offset = 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marked = pair && (atKey || !isScalar(node)) ? pair.key : node;
      if (!isNode(marked)) break;
      offset = marked.range?.[0] ?? offset;
    }
    return placeAt(offset);
  };
  return {
    data,
    document,
    size,
    placeOf,
    checked(schema) {
      const result = schema.safeParse(data);
      if (result.success) return result.data;
      throw schemaError({ placeOf }, explainAll(result.error.issues, data));
    },
  };
}
