// Finds the examples in the manual's pages.
import { readFileSync } from "node:fs";

/** A fenced or indented block of code, or a picture, whose `text` is its file. */
export interface Block {
  /** A fence's language, `indented` or `picture`. */
  readonly kind: string;
  readonly text: string;
  readonly caption?: string;
  readonly line: number;
}

const BLOCK =
  /^(?<margin> *)```(?<language>\w*)\n(?<fenced>[\s\S]*?)^\k<margin>```|(?<=\n\n)(?<indented>(?: {4}.*\n)+)|^!\[(?<caption>.*)\]\((?<file>.*)\)/gm;

export function blocksIn(page: string): Block[] {
  const text = readFileSync(page, "utf8");
  return [...text.matchAll(BLOCK)].map(({ groups: { language, fenced, indented, caption, file } = {}, index }) => ({
    kind: language ?? (file ? "picture" : "indented"),
    text: fenced ?? indented ?? file,
    caption,
    line: text.slice(0, index).split("\n").length,
  }));
}

/** The words after `crowdfarm` in a line for a shell, up to any comment, pipe or redirection. */
export function argumentsIn(line: string): string[] | undefined {
  const words: string[] = line.match(/'[^']*'|"[^"]*"|\S+/g) ?? [];
  const end = words.findIndex((word) => /^[#|&;>]/.test(word));
  const command = end < 0 ? words : words.slice(0, end);
  const start = command.findIndex((word) => /^(\S*bin\/)?crowdfarm(\.js)?$/.test(word));
  return start < 0 ? undefined : command.slice(start + 1).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
}
