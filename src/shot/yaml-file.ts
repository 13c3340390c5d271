import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import type { z } from "zod";
import { InputError, messageOf, type Place } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { readInput } from "../core/storage/files.ts";
import { decodeText } from "../core/text.ts";
import { explain, type KeyPath } from "./explain.ts";

export interface YamlFile {
  readonly data: unknown;
  readonly document: Document;
  /** Where that value is written or, if it is not, the nearest thing around it. */
  placeOf(path: KeyPath, atKey?: boolean): Place;
  /** The data as the schema shapes it, or a located error. */
  checked<Schema extends z.ZodType>(schema: Schema): z.infer<Schema>;
}

const REMEDIES: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  DUPLICATE_KEY: "Remove or rename one of the two.",
  MULTIPLE_DOCS: "Keep one shot in each file.",
  BAD_DQ_ESCAPE: "Use single quotes around text with backslashes.",
};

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

export async function readYaml(file: string, namedAt?: Place): Promise<YamlFile> {
  return parseYaml(decodeText(await readInput(file, namedAt, LIMITS.shotBytes)), file);
}

/** `file` is named in errors. */
export function parseYaml(text: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    stringKeys: true,
    logLevel: "error",
  });
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const [fault] = document.errors;
  if (fault) {
    const problem = fault.code === "MULTIPLE_DOCS" ? "a second document begins here" : fault.message.split("\n")[0];
    throw new InputError(
      placeAt(fault.pos[0]),
      `This is not valid YAML: ${problem}.`,
      REMEDIES[fault.code] ?? "Check the indentation, brackets and quotes here.",
    );
  }
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key) && key.value === "__proto__")
        throw new InputError(placeAt(key.range?.[0] ?? 0), 'Nothing can be called "__proto__".', "Rename it.");
    },
  });
  keepLabels(document);
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: LIMITS.aliases });
  } catch (error) {
    throw new InputError(
      { file },
      `Its aliases cannot be followed: ${messageOf(error)}.`,
      "Define each anchor before it is used, and use fewer.",
    );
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
    placeOf,
    checked(schema) {
      const result = schema.safeParse(data);
      if (result.success) return result.data;
      const { path, atKey, problem, remedy } = explain(result.error.issues, data);
      throw new InputError(placeOf(path, atKey), problem, remedy);
    },
  };
}
