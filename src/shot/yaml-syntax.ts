// YAML text into a document, within the limits and with faults in a user's words.
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type LineCounter,
  Parser,
} from "yaml";
import { LIMITS } from "../core/limits.ts";
import { counted } from "../core/text.ts";

/** Makes an error that points at that offset in the text. */
type Refuse = (offset: number, problem: string, remedy: string) => Error;

const REMEDIES: Readonly<Record<string, string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Use single quotes around text with backslashes.",
};
const tooMany = (): string =>
  `It has more than the limit of ${counted(LIMITS.yamlValues, "line and list item", "lines and list items")}`;
const TOO_DEEP = `It is nested deeper than the limit of ${LIMITS.nesting}.`;

/** Counted before parsing, which could otherwise fill the memory. */
function checkLength(text: string, refuse: Refuse): number {
  let count = 0;
  for (const _ of text.matchAll(/[\n,]/g))
    if (++count > LIMITS.yamlValues) throw refuse(0, `${tooMany()}.`, "Move long lists of points to a CSV file.");
  return count;
}

/** As the library's own parsing, but it stops before nesting can overflow the stack. */
function* tokenize(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > LIMITS.nesting) throw refuse(parser.offset, TOO_DEEP, "Check its brackets.");
  }
  yield* parser.end();
}

/**
 * Checks keys and aliases in one pass, and counts the values that aliases repeat. The library's checks of them take
 * quadratic time, and name no place.
 */
function checkNodes(document: Document, refuse: Refuse): number {
  // What each anchor holds. One that is still open has no entry in `sizes`.
  const anchors = new Map<string, object>();
  const sizes = new Map<object, { values: number; depth: number }>();
  let aliases = 0;
  let repeated = 0;
  const sizeOf = (node: unknown): { values: number; depth: number } => {
    const size = { values: 1, depth: 0 };
    if (!isNode(node)) return size;
    const here = node.range?.[0] ?? 0;
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw refuse(here, `No anchor is called "${node.source}".`, "Define it above, or use quotes.");
      const held = sizes.get(anchor);
      if (!held) throw refuse(here, "This alias lies inside its own anchor.", "Remove it.");
      if (++aliases > LIMITS.aliases)
        throw refuse(
          here,
          `It has more than the limit of ${counted(LIMITS.aliases, "alias", "aliases")}.`,
          "Use fewer.",
        );
      repeated += held.values;
      if (repeated > LIMITS.yamlValues) throw refuse(here, `${tooMany()} in its aliases.`, "Use fewer.");
      return held;
    }
    if (node.anchor) anchors.set(node.anchor, node);
    const keys = new Set<unknown>();
    for (const item of isCollection(node) ? node.items : []) {
      if (isPair(item) && isScalar(item.key)) {
        const key = item.key.value;
        const at = item.key.range?.[0] ?? here;
        if (key === "__proto__") throw refuse(at, 'Nothing can be called "__proto__".', "Rename it.");
        if (keys.size === keys.add(key).size)
          throw refuse(at, `The key "${String(key)}" is given twice.`, "Remove or rename one of the two.");
        sizeOf(item.key);
      }
      const inner = sizeOf(isPair(item) ? item.value : item);
      size.values += inner.values;
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    if (size.depth > LIMITS.nesting) throw refuse(here, TOO_DEEP, "Use fewer aliases within anchors.");
    if (node.anchor) sizes.set(node, size);
    return size;
  };
  sizeOf(document.contents);
  return repeated;
}

/** `lines` is filled as the text is read. */
export function composeDocument(
  text: string,
  lines: LineCounter,
  refuse: Refuse,
): { document: Document; size: number } {
  const composer = new Composer({ merge: true, stringKeys: true, uniqueKeys: false, logLevel: "error" });
  lines.addNewLine(0);
  const length = checkLength(text, refuse);
  const [document, second] = composer.compose(tokenize(text, lines, refuse), true, text.length);
  const [fault] = document.errors;
  // Text that was copied from a web page or a mail has these, and they look like any other space.
  const unbreakable = fault && /(?<=^|[:-])\u00a0| \u00a0/m.exec(text);
  if (unbreakable) throw refuse(unbreakable.index, "There is a no-break space here.", "Type a plain space instead.");
  // Within brackets, the comment swallows the closing one.
  const bare = fault && /(?<=[:,[] )#[\da-f]{6} ?[,}\]]/i.exec(text);
  if (bare) throw refuse(bare.index, "A bare # starts a comment.", 'Put the colour in quotes, as in "#aa5533".');
  if (fault)
    throw refuse(
      fault.pos[0],
      `This is not valid YAML: ${fault.message.split("\n")[0]}.`,
      REMEDIES[fault.code] ?? "Check the indentation, brackets and quotes here.",
    );
  if (second) throw refuse(second.range[0], "A second document begins here.", "Keep one in each file.");
  return { document, size: Math.max(length, checkNodes(document, refuse)) };
}
