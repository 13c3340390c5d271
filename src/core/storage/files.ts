import { mkdir, open, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import stubborn from "stubborn-fs";
import { codeOf, InputError, type Place, WorkError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { refuseIfApproved } from "./approved.ts";
import { noteInput, refuseIfInput } from "./inputs.ts";
import { createTemporaryPath, removeAbandoned } from "./temporary.ts";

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
    await noteInput(file);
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

export interface OpenFile {
  readonly size: number;
  bytesAt(position: number, most: number): Promise<Buffer>;
}

/** Lends `read` the open file, to take parts of. Nothing if there is no such file. */
export async function withOpenFile<T>(file: string, read: (parts: OpenFile) => Promise<T>): Promise<T | undefined> {
  const handle = await open(file).catch((error) =>
    ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "") ? undefined : Promise.reject(error),
  );
  if (!handle) return undefined;
  try {
    const { size } = await handle.stat();
    const bytesAt = async (position: number, most: number): Promise<Buffer> => {
      const buffer = Buffer.alloc(Math.max(0, Math.min(most, size - position)));
      return buffer.subarray(0, (await handle.read({ buffer, position })).bytesRead);
    };
    return await read({ size, bytesAt });
  } finally {
    await handle.close();
  }
}

export const filesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Gives a system call's failure to write a cause and a remedy. Other errors pass unchanged. */
export function explainWriteError(error: unknown, file: string): unknown {
  const code = codeOf(error);
  if (code === "ENOSPC" || code === "EDQUOT")
    return new WorkError(`The disk is full, so ${file} was not written.`, "Free some space and run the command again.");
  if (code === "EBUSY")
    return new WorkError(`${file} is in use.`, "Close what has it open, and run the command again.");
  if (code === "ENAMETOOLONG") return new WorkError(`The name ${file} is too long.`, "Choose a shorter one.");
  if (code && ["EFBIG", "EIO", "ESTALE"].includes(code))
    return new WorkError(`The disk refused ${file} (${code}).`, "Check the disk, and run the command again.");
  // This is how Node reports a folder that a read-only disk will not make.
  const unmade = code === "ENOENT" && (error as NodeJS.ErrnoException).syscall === "mkdir";
  if (unmade || (code && ["EACCES", "EPERM", "EROFS", "ENOTDIR", "EISDIR", "EEXIST"].includes(code)))
    return new WorkError(
      `${file} cannot be written (${code}).`,
      "Check the folder's name and permissions, and that its disk is not read-only.",
    );
  return error;
}

/** How much of a file's name its draft keeps, so that any name that fits leaves room for the draft's. */
const DRAFT_LETTERS = 48;

/** Lends `use` a hidden path beside `file`, to fill and rename. Whatever is still there afterwards is removed. */
export async function withDraft<T>(file: string, use: (draft: string) => Promise<T>): Promise<T> {
  await refuseIfApproved(file);
  const folder = dirname(file);
  const { path, remove } = createTemporaryPath(folder, `.${[...basename(file)].slice(-DRAFT_LETTERS).join("")}`);
  try {
    await mkdir(folder, { recursive: true });
    await removeAbandoned(folder);
    return await use(path);
  } catch (error) {
    throw explainWriteError(error, file);
  } finally {
    await remove();
  }
}

const RENAME_SECONDS = 5;

/**
 * Windows and its shares refuse a rename while a viewer or a virus scanner has either file open, so it is tried again.
 */
export const renameWithRetry = (from: string, to: string): Promise<void> =>
  stubborn.retry.rename({ timeout: RENAME_SECONDS * 1000 })(from, to);

/**
 * Lets `write` fill a draft, then renames it, so that `file` appears whole or not at all, and never in an input's
 * place.
 */
export async function publishWith(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  await refuseIfInput(file);
  await withDraft(file, async (draft) => {
    await write(draft);
    await renameWithRetry(draft, file);
  });
}

export function publish(file: string, content: Uint8Array | string | AsyncIterable<string>): Promise<void> {
  return publishWith(file, (draft) => writeFile(draft, content));
}
