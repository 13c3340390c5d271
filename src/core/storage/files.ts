import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { codeOf, InputError, type Place, WorkError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** Reads a file that the user named. `namedAt` is where they named it. */
export async function readInput(
  file: string,
  namedAt?: Place,
  limitBytes: number = LIMITS.assetBytes,
): Promise<Buffer> {
  try {
    const facts = await stat(file);
    if (!facts.isFile())
      throw new InputError(namedAt, `${file} is not a file.`, "Name a file, not a folder or device.");
    if (facts.size > limitBytes)
      throw new InputError(namedAt, `${file} is over the limit of ${limitBytes / 2 ** 20} MB.`, "Split it or trim it.");
    return await readFile(file);
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR")
      throw new InputError(
        namedAt,
        `The file ${file} does not exist.`,
        namedAt ? "Check its name, which is relative to the file that names it." : "Check its name.",
      );
    if (code) throw new InputError(namedAt, `${file} cannot be read (${code}).`, "Check its name and permissions.");
    throw error;
  }
}

export async function readIfThere(file: string): Promise<Buffer | undefined> {
  try {
    return await readFile(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Gives a system call's failure to write a cause and a remedy. Other errors pass unchanged. */
export function explainWriteError(error: unknown, file: string): unknown {
  const code = codeOf(error);
  if (code === "ENOSPC" || code === "EDQUOT")
    return new WorkError(`The disk is full, so ${file} was not written.`, "Free some space and run the command again.");
  if (code && ["EACCES", "EPERM", "EROFS", "ENOTDIR", "EISDIR", "EEXIST"].includes(code))
    return new WorkError(`${file} cannot be written (${code}).`, "Check the folder's name and permissions.");
  return error;
}

export const DRAFT_ENDING = ".partial";

/** Lets `write` fill a hidden draft, then renames it, so that `file` appears whole or not at all. */
export async function publishWith(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(dirname(file), `.${basename(file)}.${randomUUID().slice(0, 8)}${DRAFT_ENDING}`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await write(draft);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw explainWriteError(error, file);
  }
}

export function publish(file: string, content: Uint8Array | string | AsyncIterable<string>): Promise<void> {
  return publishWith(file, (draft) => writeFile(draft, content));
}
