// Works out the least change to a YAML text that makes it hold other data.
import { isDeepStrictEqual } from "node:util";
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { isMapping, type Mapping, valueIn } from "../../../../src/core/mapping.ts";
import { type Addition, changeBlock, changeFlow, type EntryChanges } from "./entries.ts";
import { columnOf, endOf, isBlank, lineEnd, type Span, type Splice, spansOf } from "./spans.ts";
import { blockLines, inline, wantsBlock, type YamlStyle } from "./writing.ts";

/** With each old entry that stays: its index, and its value before and after. */
interface Matching extends EntryChanges {
  readonly kept: readonly (readonly [number, unknown, unknown])[];
}

const keyOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key);
const isMerge = ({ key }: Pair): boolean => isScalar(key) && key.type === "PLAIN" && key.source === "<<";

function matchKeys(document: Document, { items }: YAMLMap, old: Mapping, wanted: Mapping): Matching {
  // A key that a merge brings can be removed only by writing out the others.
  const brought = items.filter(isMerge).flatMap(({ value }) => (value as Node).toJS(document, { maxAliasCount: -1 }));
  const merges = brought.every((each) => Object.keys(each).every((key) => Object.hasOwn(wanted, key)));
  const removed = new Set<number>();
  const kept = [] as [number, unknown, unknown][];
  const own = new Set<string>();
  for (const [index, pair] of items.entries()) {
    const key = keyOf(pair);
    own.add(key);
    if (isMerge(pair) ? !merges : !Object.hasOwn(wanted, key)) removed.add(index);
    else if (!isMerge(pair)) kept.push([index, old[key], wanted[key]]);
  }
  const added = Object.entries(wanted)
    .filter(([key, value]) => !own.has(key) && !(merges && isDeepStrictEqual(valueIn(old, key), value)))
    .map(([key, value]) => ({ key, value }));
  return { removed, added, kept };
}

function matchEntries(old: readonly unknown[], wanted: readonly unknown[]): Matching {
  const removed = new Set<number>();
  const added = [] as Addition[];
  const kept = [] as [number, unknown, unknown][];
  const before = old.map((each) => JSON.stringify(each));
  const after = wanted.map((each) => JSON.stringify(each));
  // A list of numbers is a place or a colour, whose entries never move.
  const inPlace = old.length === wanted.length && old.every((each) => typeof each === "number");
  let next = 0;
  for (const [index, each] of old.entries()) {
    const found = inPlace ? index : after.indexOf(before[index], next);
    const isNew = (entry: string): boolean => !before.includes(entry, index + 1);
    if (found >= 0 && after.slice(next, found).every(isNew)) {
      for (; next < found; next++) added.push({ before: index, value: wanted[next] });
      kept.push([index, each, wanted[next++]]);
    } else if (next < wanted.length && isNew(after[next])) kept.push([index, each, wanted[next++]]);
    else removed.add(index);
  }
  return { removed, added: [...added, ...wanted.slice(next).map((value) => ({ value }))], kept };
}

class Reconciler {
  readonly splices: Splice[] = [];

  constructor(
    private readonly text: string,
    private readonly document: Document,
    private readonly style: YamlStyle,
  ) {}

  /** False if nothing of the node can stay. */
  amend(node: unknown, old: unknown, wanted: unknown): boolean {
    const { text, style } = this;
    const matching =
      isMap(node) && isMapping(wanted)
        ? matchKeys(this.document, node, old as Mapping, wanted)
        : isSeq(node) && Array.isArray(wanted) && matchEntries(old as unknown[], wanted);
    if (!matching || !isCollection(node) || matching.removed.size === node.items.length) return false;
    // As in `[key: value]`.
    if (node.flow && isMap(node) && text[node.range?.[0] ?? 0] !== "{") return false;
    const spans = spansOf(text, node);
    for (const [index, before, after] of matching.kept) {
      const value = isMap(node) ? node.items[index].value : node.items[index];
      if (!isDeepStrictEqual(before, after) && !this.amend(value, before, after))
        this.replace(node, spans[index], value, after);
    }
    this.splices.push(...(node.flow ? changeFlow : changeBlock)(text, spans, matching, style));
    return true;
  }

  private replace(parent: YAMLMap | YAMLSeq, { start, head, end }: Span, node: unknown, value: unknown): void {
    const { text, style, splices } = this;
    const from = isBlank(node) ? end : ((node as Node).range?.[0] ?? end);
    const indent = " ".repeat(columnOf(text, start));
    // An anchor or a comment may stand before the value.
    const lead = text.slice(head, from);
    if (isMap(parent) && !parent.flow && wantsBlock(value)) {
      const lines = blockLines(value as object, style).map((line) => `\n${indent}${style.step}${line}`);
      splices.push({ from: head + lead.trimEnd().length, to: end, text: "" });
      splices.push({ from: lineEnd(text, end), to: lineEnd(text, end), text: lines.join("") });
    } else if (lead.includes("\n") && !parent.flow) {
      const gap = lead.includes("#") ? `\n${indent}${style.step}` : " ";
      splices.push({ from: head + lead.trimEnd().length, to: end, text: gap + inline(value, style) });
    } else {
      const colon = isMap(parent) && text[head - 1] !== ":" ? ":" : "";
      splices.push({ from, to: end, text: `${colon}${isBlank(node) ? " " : ""}${inline(value, style)}` });
    }
  }

  replaceAll(value: unknown): void {
    const { text, style, document } = this;
    const [from, to] = isBlank(document.contents)
      ? [text.length, text.length]
      : [document.contents?.range?.[0] ?? 0, endOf(text, document.contents)];
    const lines = style.json ? [] : blockLines(value as object, style);
    const opening = columnOf(text, from) > 0 ? "\n" : "";
    const closing = from === to ? "\n" : "";
    this.splices.push({ from, to, text: opening + (lines.join("\n") || inline(value, style)) + closing });
  }

  /** An alias whose anchor is going takes the value that it stood for. */
  rescueAliases(): void {
    const { document, splices, style } = this;
    const isCut = (at: number): boolean => splices.some(({ from, to }) => from <= at && at < to);
    visit(document, {
      Alias: (_, alias) => {
        const source = alias.resolve(document);
        if (!isNode(source) || !alias.range || isCut(alias.range[0])) return;
        if (isCut(this.text.lastIndexOf(`&${alias.source}`, source.range?.[0])))
          splices.push({
            from: alias.range[0],
            to: alias.range[1],
            text: inline(source.toJS(document, { maxAliasCount: -1 }), style),
          });
      },
    });
  }
}

/**
 * The splices, in order, that take a text from holding `old` to holding `wanted`. A change at an anchor reaches its
 * aliases, as it would if it were typed. A change at an alias writes the value out, and leaves the anchor alone.
 */
export function reconcile(text: string, document: Document, old: unknown, wanted: unknown, style: YamlStyle): Splice[] {
  if (isDeepStrictEqual(old, wanted)) return [];
  const reconciler = new Reconciler(text, document, style);
  if (!reconciler.amend(document.contents, old, wanted)) reconciler.replaceAll(wanted);
  if (text.includes("*")) reconciler.rescueAliases();
  return reconciler.splices.sort((a, b) => a.from - b.from || a.to - b.to);
}
