// The files in the shot's folder that a control can offer, and those that the artist imports into it.

import { readdir } from "node:fs/promises";
import { dirname, extname, join, parse, relative, sep } from "node:path";
import * as z from "zod";
import { libraryOf } from "../../../farm/kit/stock.ts";
import { InputError } from "../../../src/core/errors.ts";
import { publish, readIfThere } from "../../../src/core/storage/files.ts";
import { checkFileName } from "../document/folder.ts";
import type { Studio } from "../studio.ts";
import { ENDINGS, type FileKind } from "./file-kinds.ts";

function checkName(name: string, endings: readonly string[]): void {
  checkFileName(name);
  if (!endings.includes(extname(name).slice(1).toLowerCase()))
    throw new InputError(
      undefined,
      `${name} is not a file of the right kind.`,
      `Save it as one of: ${endings.join(", ")}.`,
    );
}

/** Stores the bytes under that name or, if a different file has it, under a numbered one. */
async function bringIn(folder: string, wanted: string, bytes: Buffer): Promise<string> {
  const [entries, { name, ext }] = [await readdir(folder, { withFileTypes: true }), parse(wanted)];
  for (let copy = 1; ; copy++) {
    const file = copy === 1 ? wanted : `${name}-${copy}${ext}`;
    const there = entries.find((each) => each.name.toLowerCase() === file.toLowerCase());
    if (!there) {
      await publish(join(folder, file), bytes);
      return file;
    }
    if (there.isFile() && (await readIfThere(join(folder, there.name)))?.equals(bytes)) return there.name;
  }
}

/** A look that has a file of its own names other files from there. */
const asked = z.object({ kind: z.enum(Object.keys(ENDINGS) as FileKind[]), forLook: z.boolean().optional() });

export function addFolderRoutes({ document, post }: Studio): void {
  const folder = dirname(document.file);
  const named = (name: string, forLook?: boolean): string =>
    relative(dirname((forLook && document.loaded.lookFile) || document.file), join(folder, name)).replaceAll(sep, "/");

  post("folder/list", asked, async ({ kind, forLook }) => {
    const library = libraryOf(document.loaded) + sep;
    const names = (await document.files(ENDINGS[kind])).filter((name) => !join(folder, name).startsWith(library));
    return names.map((name) => named(name, forLook));
  });
  post(
    "folder/add",
    asked.extend({ name: z.string(), base64: z.string() }),
    async ({ kind, forLook, name, base64 }) => {
      checkName(name, ENDINGS[kind]);
      return named(await bringIn(folder, name, Buffer.from(base64, "base64")), forLook);
    },
  );
}
