// New values, written as a person would: sections as blocks, and each stroke or edit on a line of its own.
import { isMapping } from "../../../../src/core/mapping.ts";

export interface YamlStyle {
  /** One level of indentation. */
  readonly step: string;
  /** The file is JSON, and should stay so. */
  readonly json: boolean;
  /** The file's encoding cannot hold every letter. */
  readonly ascii: boolean;
}

const PLAIN = /^[\p{L}_][\p{L}\d_./-]*( [\p{L}\d_./-]+)*$|^\d+(x\d+|-\d+)$/u;
const NOT_TEXT = /^(true|false|null|0x.*)$/i;

function scalar(text: string, { json, ascii }: YamlStyle): string {
  const unwritable = ascii ? /[^ -~]/g : /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
  if (!json && PLAIN.test(text) && !NOT_TEXT.test(text) && text.search(unwritable) < 0) return text;
  return JSON.stringify(text).replace(unwritable, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function inline(value: unknown, style: YamlStyle): string {
  if (typeof value === "string") return scalar(value, style);
  if (Array.isArray(value)) return `[${value.map((each) => inline(each, style)).join(", ")}]`;
  if (!isMapping(value)) return String(value);
  const pairs = Object.entries(value).map(([key, each]) => inlinePair(key, each, style));
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

export const inlinePair = (key: string, value: unknown, style: YamlStyle): string =>
  `${scalar(key, style)}: ${inline(value, style)}`;

/** An empty list counts, since it is there to be added to. */
export function wantsBlock(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isMapping);
  const isOpen = (each: unknown): boolean => isMapping(each) || wantsBlock(each) || (each as unknown[])?.length === 0;
  return isMapping(value) && Object.values(value).some(isOpen);
}

/** The lines of one entry of a block. An entry of a list has no key. */
export function entryLines(key: string | undefined, value: unknown, style: YamlStyle): string[] {
  if (key === undefined) return [`- ${inline(value, style)}`];
  if (!wantsBlock(value)) return [inlinePair(key, value, style)];
  return [`${scalar(key, style)}:`, ...blockLines(value as object, style).map((line) => style.step + line)];
}

export const blockLines = (value: object, style: YamlStyle): string[] =>
  Object.entries(value).flatMap(([key, each]) => entryLines(Array.isArray(value) ? undefined : key, each, style));
