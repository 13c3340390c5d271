// Tells the shots in a folder from the files that they share.

import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { decodeText } from "../core/decode-text.ts";
import { codeOf, InputError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { isMapping, textsIn } from "../core/mapping.ts";
import { readInput } from "../core/storage/files.ts";
import { resolveName } from "../formats/file-names.ts";
import { expandVariables } from "./file-values.ts";
import { resolveFolderLinks } from "./include/files.ts";
import { parseYaml } from "./yaml-file.ts";

const YAML_ENDING = /\.ya?ml$/i;

/** The studio keeps versions that would otherwise be lost under such names, beside the file. */
export const isCopy = (name: string): boolean => /\.(unsaved|disk|studio)(-\d+)?\.\w+$/.test(name);

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

interface Candidate {
  readonly file: string;
  readonly statesVersion: boolean;
  /** The YAML files that it includes or names. */
  readonly names: readonly string[];
}

function pathNamed(file: string, name: string): string {
  try {
    return resolveName(file, expandVariables(name));
  } catch {
    // Loading the shot reports the variable. Meanwhile a file of that name beside it is not taken for a shot.
    return resolve(dirname(file), basename(name));
  }
}

/** A file that cannot be read counts as a shot unless it is plainly none, so that its fault is reported. */
async function readCandidate(file: string): Promise<Candidate> {
  let text: string | undefined;
  try {
    text = decodeText(await readInput(file, undefined, LIMITS.shotBytes), file);
    const { data } = parseYaml(text, file);
    const names = [...textsIn(data)].filter((each) => YAML_ENDING.test(each)).map((name) => pathNamed(file, name));
    const statesVersion = isMapping(data) && Object.hasOwn(data, "version");
    return { file, statesVersion, names: await Promise.all(names.map(resolveFolderLinks)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, statesVersion: text === undefined || /\bversion["']?\s*:/.test(text), names: [] };
  }
}

export interface FolderContents {
  /** Each states `version`, and no other file there includes or names it. */
  readonly shots: readonly string[];
  /** Those that nothing names, and that state no `version`. */
  readonly strays: readonly string[];
}

/** Sorts the YAML files that lie in the folder itself. */
export async function listFolder(folder: string): Promise<FolderContents> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    throw new InputError({ file: folder }, `This folder cannot be read (${codeOf(error)}).`, "Check its permissions.");
  });
  const names = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  const candidates = new Map<string, Candidate>();
  for (const name of names.filter((each) => YAML_ENDING.test(each) && !each.startsWith(".")).sort())
    if (!isCopy(name))
      candidates.set(await resolveFolderLinks(join(folder, name)), await readCandidate(join(folder, name)));
  const named = new Set([...candidates.values()].flatMap((candidate) => candidate.names));
  const tops = [...candidates.keys()].filter((identity) => !named.has(identity));
  const reached = new Set(tops);
  for (const identity of reached) for (const inner of candidates.get(identity)?.names ?? []) reached.add(inner);
  // Files that only include each other would otherwise vanish, and their circle would never be reported.
  const listed = [...candidates].flatMap(([identity, each]) =>
    named.has(identity) && reached.has(identity) ? [] : each,
  );
  return {
    shots: listed.filter(({ statesVersion }) => statesVersion).map(({ file }) => file),
    strays: listed.filter(({ statesVersion }) => !statesVersion).map(({ file }) => file),
  };
}

export interface ListedShot {
  readonly file: string;
  /** It was found in a folder, and not named itself. */
  readonly inFolder: boolean;
}

/** The shots that files and folders stand for, each once. */
export async function listShots(places: readonly string[]): Promise<ListedShot[]> {
  const shots = new Map<string, ListedShot>();
  for (const place of places) {
    const inFolder = await isFolder(place);
    const files = inFolder ? (await listFolder(place)).shots : [place];
    if (files.length === 0)
      throw new InputError(
        { file: place },
        "This folder holds no shot.",
        "A shot is a YAML file in the folder itself that states `version`, and that no other file there includes.",
      );
    for (const file of files) if (!shots.has(resolve(file))) shots.set(resolve(file), { file, inFolder });
  }
  return [...shots.values()];
}
