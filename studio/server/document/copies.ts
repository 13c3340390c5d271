// Copies beside a file, which keep a version that would otherwise be lost.
import { mkdir, rm, stat, writeFile } from "node:fs/promises";
import { dirname, format, join, parse } from "node:path";
import { codeOf } from "../../../src/core/errors.ts";
import { explainWriteError, filesIn, readInput } from "../../../src/core/storage/files.ts";
import { type FileContent, writeSource } from "./disk.ts";

/** As in `plaza.disk.yaml`, and from the second on `plaza.disk-2.yaml`. */
function copyPath(file: string, label: string, count: number, ending?: string): string {
  const { dir, name, ext } = parse(file);
  return format({ dir, name: `${name}.${label}${count > 1 ? `-${count}` : ""}`, ext: ending ?? ext });
}

/** The copies of that file that there are. */
export async function listCopies(file: string, label: string, ending?: string): Promise<string[]> {
  const folder = dirname(file);
  const paths = (await filesIn(folder)).map((name) => join(folder, name));
  return paths.filter((path) => path === copyPath(file, label, Number(/-(\d+)\.\w+$/.exec(path)?.[1] ?? 1), ending));
}

/** Makes an empty file for a copy, under a name that nothing had, and no more readable than the original. */
export async function claimCopy(file: string, label: string, ending?: string): Promise<string> {
  const { mode = 0o666 } = (await stat(file).catch(() => undefined)) ?? {};
  for (let count = 1; ; count++) {
    const path = copyPath(file, label, count, ending);
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, "", { flag: "wx", mode: (mode & 0o666) | 0o600 });
      return path;
    } catch (error) {
      if (codeOf(error) !== "EEXIST" || (error as NodeJS.ErrnoException).syscall !== "open")
        throw explainWriteError(error, path);
    }
  }
}

/** Keeps a version beside its file, unless such a copy holds it already, and gives the copy's path. */
export async function keepCopy({ file, bytes }: FileContent, label: string): Promise<string> {
  for (const path of await listCopies(file, label))
    if ((await readInput(path).catch(() => undefined))?.equals(bytes)) return path;
  const path = await claimCopy(file, label);
  await writeSource({ file: path, bytes }).catch(async (error) => {
    await rm(path, { force: true });
    throw error;
  });
  return path;
}
