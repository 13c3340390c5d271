// What the studio may read: the shot's folder, and the files that the shot named when someone else wrote it.

import { existsSync, realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, join, relative, sep } from "node:path";
import { InputError } from "../../../src/core/errors.ts";
import { textsIn } from "../../../src/core/mapping.ts";
import { resolveName } from "../../../src/formats/file-names.ts";
import { expandVariables, hasVariable } from "../../../src/shot/file-values.ts";
import { HttpError } from "../faults.ts";

const LIST_DEPTH = 4;
const MAX_FOLDERS = 2000;

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Throws unless the name will do for a new file beside the shot. */
export function checkFileName(name: string): void {
  if (!/^(?!\.)[^/\\:\p{Cc}]{1,120}$/u.test(name))
    throw new InputError(undefined, `"${name}" cannot name a file.`, "Use no slash, colon or leading dot.");
}

export class ShotFolder {
  readonly path: string;
  /** Each text that a loaded version has held, by the file that it was in. */
  private readonly named = new Map<string, Set<string>>();

  constructor(private readonly file: string) {
    this.path = dirname(file);
  }

  private contains(path: string): boolean {
    const way = relative(realPath(this.path), realPath(path));
    return way.split(sep)[0] !== ".." && !isAbsolute(way);
  }

  /** Trusts what a file holds, which either came from disk or has passed `check`. Gives the texts that are new. */
  trust(within: string, data: unknown): string[] {
    const known = this.named.get(within) ?? new Set();
    const fresh = [...textsIn(data)].filter((text) => !known.has(text));
    for (const text of fresh) known.add(text);
    this.named.set(within, known);
    return fresh;
  }

  /** The path of a file that is named in the shot, or `within` another file, unless it is out of bounds. */
  readable(name: string, within = this.file): string {
    if (this.named.get(within)?.has(name)) return resolveName(within, expandVariables(name));
    if (hasVariable(name)) throw new HttpError(403, `"${name}" has a variable in it. Write that in a text editor.`);
    const path = resolveName(within, name);
    if (this.contains(path)) return path;
    throw new HttpError(403, `"${name}" is outside the shot's folder. Copy it in, or name it in a text editor.`);
  }

  /** Throws if any new text in the data leads outside the folder, since any text may be read as a file's name. */
  check(within: string, data: unknown): void {
    const known = this.named.get(within);
    // A shared look lies elsewhere, where even a plain word would lead outside.
    const mayName = (text: string): boolean =>
      /[./\\]/.test(text) || hasVariable(text) || existsSync(join(dirname(within), text));
    for (const text of textsIn(data)) if (!known?.has(text) && mayName(text)) this.readable(text, within);
  }

  /** The files with those endings, such as `png`, as a shot would name them. Links, renders and hidden files are left out. */
  async list(endings: readonly string[]): Promise<string[]> {
    const found: string[] = [];
    let folders = [""];
    for (let depth = 0; depth < LIST_DEPTH; depth++) {
      const inner: string[] = [];
      for (const folder of folders.slice(0, MAX_FOLDERS)) {
        const entries = await readdir(join(this.path, folder), { withFileTypes: true }).catch(() => []);
        if (folder && entries.some(({ name }) => name === ".work")) continue;
        for (const entry of entries.filter(({ name }) => !name.startsWith(".") && name !== "node_modules"))
          if (entry.isDirectory()) inner.push(`${folder}${entry.name}/`);
          else if (entry.isFile() && endings.includes(extname(entry.name).slice(1).toLowerCase()))
            found.push(folder + entry.name);
      }
      folders = inner;
    }
    return found.sort();
  }
}
