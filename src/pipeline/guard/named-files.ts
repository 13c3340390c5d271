// Protects every file that a shot names from being overwritten, including files that the command never opens.

import { basename, dirname, join } from "node:path";
import { filesIn } from "../../core/storage/files.ts";
import { noteInput, withInputsProtected } from "../../core/storage/inputs.ts";
import { FRAME_MARK } from "../../editorial/review/plate.ts";
import { resolveName } from "../../formats/file-names.ts";
import { includedFilesOf } from "../../shot/include/merge.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { companionsOf } from "../inputs/companions.ts";
import { frozenFileOf } from "../inputs/direct-files.ts";
import { sharedFrozenFilesOf } from "../inputs/shared-frozen.ts";

const FILE_ENDING = /\.[a-z]\w{1,4}$/i;

/** Any text with a file extension is taken for a file's name, so that a new key of the shot needs no entry here. */
function collectNames(value: unknown, names: Set<string>): Set<string> {
  if (typeof value === "string" && FILE_ENDING.test(value)) names.add(value);
  else if (value && typeof value === "object") for (const each of Object.values(value)) collectNames(each, names);
  return names;
}

/** The files of a sequence such as `plate.####.png`. */
async function listSequenceFiles(sequence: string): Promise<string[]> {
  const name = basename(sequence);
  const mark = FRAME_MARK.exec(name);
  if (!mark) return [];
  const before = name.slice(0, mark.index);
  const after = name.slice(mark.index + mark[0].length);
  const isMember = (file: string): boolean =>
    file.startsWith(before) && file.endsWith(after) && /^-?\d+$/.test(file.slice(before.length, -after.length));
  return (await filesIn(dirname(sequence))).filter(isMember).map((file) => join(dirname(sequence), file));
}

export async function noteFilesOf(loaded: LoadedShot): Promise<void> {
  const { file, shot, lookFile = file } = loaded;
  const named = [
    ...[...collectNames({ ...shot, look: undefined }, new Set())].map((name) => resolveName(file, name)),
    ...[...collectNames(shot.look, new Set())].map((name) => resolveName(lookFile, name)),
  ];
  const shared = [...includedFilesOf(loaded.merged), ...sharedFrozenFilesOf(loaded)];
  for (const each of [file, lookFile, frozenFileOf(loaded), ...shared, ...named]) {
    // A GLB is too large to open for this, and seldom has companions. They are noted if it is read.
    const companions = each.toLowerCase().endsWith(".gltf") ? companionsOf(each) : [];
    for (const input of [each, ...companions, ...(await listSequenceFiles(each))]) await noteInput(input);
  }
}

/** Runs `work`, in which no write may replace the shot, a file that it names, or any other that the work reads. */
export function withShotProtected<T>(loaded: LoadedShot, work: () => Promise<T>): Promise<T> {
  return withInputsProtected(async () => {
    await noteFilesOf(loaded);
    return work();
  });
}
