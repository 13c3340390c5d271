// Makes an approved version the current work again. The shot's own files are left as they are.

import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { publishFenced } from "../../core/storage/fence.ts";
import { refuseIfInput } from "../../core/storage/inputs.ts";
import { readMovieFile } from "../../editorial/movie-file.ts";
import { readFrame } from "../../render/frames/frame-file.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import type { FolderTools } from "../commands/runners.ts";
import { checkShot, claimFolder } from "../guard/folder.ts";
import { guardFrame } from "../guard/frames.ts";
import { refuseIfUnknown } from "../guard/loss.ts";
import { checkMovie } from "../guard/movies.ts";
import { withShotProtected } from "../guard/named-files.ts";
import { Layout } from "../job/layout.ts";
import { labelOfVersion, readVersion, sha256Of, type Version, type VersionFile, verifiedPath } from "./record.ts";
import { inputName } from "./work.ts";

export interface RestoreOptions extends Listeners {
  /** The shot's output folder, in full. */
  readonly out: string;
  readonly force?: boolean;
}

export interface RestoreResult {
  readonly shot: string;
  readonly version: number;
  readonly out: string;
  /** The files that differed from the version's, and were replaced. */
  readonly restored: number;
  /** The version's inputs that have changed or gone since. While they differ, a render may redraw what was restored. */
  readonly inputs: readonly string[];
}

/** Refuses to replace someone's work, or a result that is better than the version's. */
async function guardTarget(kind: VersionFile["kind"], source: string, file: string): Promise<void> {
  if (kind === "frame") {
    const [own, found] = await Promise.all([readFrame(source), readFrame(file)]);
    if (own.state === "whole") guardFrame(file, found, own.header);
    else refuseIfUnknown(file, "frame", found.state);
  } else if (kind === "movie") {
    const own = await readMovieFile(source, { verify: false });
    if (own.state === "whole") await checkMovie({ file, facts: own.record, force: false });
    else refuseIfUnknown(file, "movie", (await readMovieFile(file, { verify: false })).state);
  }
}

/** Those of the version's inputs, or of some of them, that no longer hold what they did. */
export async function changedInputs({ inputs }: Version, shot: string, among?: readonly string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const name of among?.map((file) => inputName(shot, file)) ?? Object.keys(inputs))
    if ((await sha256Of(join(shot, "..", name))) !== inputs[name]) changed.push(name);
  return changed;
}

export function restoreVersion(
  { whileLocked }: FolderTools,
  loaded: LoadedShot,
  number: number,
  { out, force = false, signal }: RestoreOptions,
): Promise<RestoreResult> {
  const { name } = loaded.shot;
  return withShotProtected(loaded, async () => {
    const version = await readVersion(new Layout(out, name), number);
    const claimant = { id: `restore-${labelOfVersion(number)}`, out, name, source: loaded.file, force };
    return whileLocked(claimant, async (lock) => {
      await checkShot(claimant);
      const copies: [source: string, file: string][] = [];
      for (const each of version.files) {
        const file = each.work && join(out, each.work);
        if (!file || (await sha256Of(file)) === each.sha256) continue;
        const source = await verifiedPath(version, each);
        await refuseIfInput(file);
        if (!force) await guardTarget(each.kind, source, file);
        copies.push([source, file]);
      }
      await claimFolder({ ...claimant, flags: version.flags });
      for (const [source, file] of copies) {
        signal?.throwIfAborted();
        await publishFenced(file, (draft) => writeFile(draft, createReadStream(source)), lock.check);
      }
      const inputs = await changedInputs(version, loaded.file);
      return { shot: name, version: number, out, restored: copies.length, inputs };
    });
  });
}
