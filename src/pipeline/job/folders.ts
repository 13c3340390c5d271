// A shot's results lie in an output folder, which may be one of many in a folder such as `out`.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { filesIn } from "../../core/storage/files.ts";
import { FORMATS } from "../../shot/schema/output.ts";
import { Layout } from "./layout.ts";

/** The path of any frame of the whole picture that the folder holds. */
export async function findAnyFrame(out: string, name: string): Promise<string | undefined> {
  const sequences = FORMATS.map((format) => new Layout(out, name, { format }));
  const { frames } = sequences[0];
  const frame = (await filesIn(frames)).find((file) => sequences.some((each) => each.numberOf(file) !== undefined));
  return frame && join(frames, frame);
}

/** The shot's own folder within `given`, or else `given` itself, if one of them holds its frames or versions. */
export async function findResults(given: string, name: string): Promise<string | undefined> {
  for (const out of [join(given, name), given])
    if ((await findAnyFrame(out, name)) || existsSync(new Layout(out, name).versions)) return resolve(out);
  return undefined;
}

/** Where to read a shot's results, given what `--out` says. */
export async function outputFolderOf(name: string, given: string | undefined, inFolder = false): Promise<string> {
  if (given === undefined) return resolve("out", name);
  return (await findResults(given, name)) ?? resolve(given, inFolder ? name : "");
}

/** Whether a folder holds the output folder of any shot that has been rendered. */
export async function holdsOutputFolders(folder: string): Promise<boolean> {
  for (const name of await filesIn(folder)) if (await findAnyFrame(join(folder, name), name)) return true;
  return false;
}
