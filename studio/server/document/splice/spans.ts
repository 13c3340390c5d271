// Where things lie in a YAML text whose lines end in `\n`.
import { isCollection, isNode, isPair, type YAMLMap, type YAMLSeq } from "yaml";

export interface Splice {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** One entry of a map or list, from its key or dash to the end of its value. */
export interface Span {
  readonly start: number;
  /** Just after its colon or dash. */
  readonly head: number;
  readonly end: number;
  /** In brackets, where the comma after it is. */
  readonly comma?: number;
}

export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);

export function lineEnd(text: string, at: number): number {
  const found = text.indexOf("\n", at);
  return found < 0 ? text.length : found;
}

export const columnOf = (text: string, at: number): number => at - lineStart(text, at);
export const beginsLine = (text: string, at: number): boolean => text.slice(lineStart(text, at), at).trim() === "";
export const endsLine = (text: string, at: number): boolean => /^[ \t]*(#|$)/.test(text.slice(at, lineEnd(text, at)));

/** Passes over white space and comments. */
function skip(text: string, at: number): number {
  const gap = /(?:\s|#[^\n]*)*/y;
  gap.lastIndex = at;
  gap.test(text);
  return gap.lastIndex;
}

export const isBlank = (node: unknown): boolean => !isNode(node) || node.range?.[0] === node.range?.[1];

/** The parser's range of a block takes in the line break and comments after it. */
export function endOf(text: string, node: unknown): number {
  if (isCollection(node) && !node.flow) return spansOf(text, node).at(-1)?.end ?? 0;
  const [start, end] = (isNode(node) && node.range) || [0, 0];
  return start + text.slice(start, end).trimEnd().length;
}

export function spansOf(text: string, { items, flow, range }: YAMLMap | YAMLSeq): Span[] {
  let at = (range?.[0] ?? 0) + (flow ? 1 : 0);
  return items.map((item) => {
    const start = skip(text, at);
    const afterKey = isPair(item) ? Math.max(start, endOf(text, item.key)) : start;
    const mark = skip(text, afterKey);
    const head = (isPair(item) ? text[mark] === ":" : !flow) ? mark + 1 : afterKey;
    const value = isPair(item) ? item.value : item;
    const end = isBlank(value) ? head : endOf(text, value);
    const next = skip(text, end);
    const comma = flow && text[next] === "," ? next : undefined;
    at = comma === undefined ? end : comma + 1;
    return { start, head, end, comma };
  });
}
