// Cameras on one action have the same archive, so one shot makes it and the others take it.

import { link, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { holdsArchive, readIndex } from "../../archive/archive.ts";
import { INDEX_FILE } from "../../archive/records.ts";
import { type Windows, windowsFor } from "../../archive/windows.ts";
import { LIMITS } from "../../core/limits.ts";
import { pick } from "../../core/pick.ts";
import { type PublishFence, publishFenced } from "../../core/storage/fence.ts";
import { filesIn, readIfThere } from "../../core/storage/files.ts";
import { hashData } from "../../core/storage/hash.ts";
import { parseFrames, secondsAt } from "../../core/time.ts";
import { mapFileNames } from "../../shot/file-values.ts";
import { shotFile } from "../../shot/schema/shot.ts";
import type { Shot } from "../../shot/shot.ts";
import { type Job, layoutOf } from "./job.ts";
import { Layout } from "./layout.ts";

/** Equal for shots that may share a simulation. Only their files can settle whether they do. */
const actionOf = (shot: Shot): string =>
  hashData(mapFileNames(shotFile, pick(shot, ["seed", "origin", "fps", "paths", "crowds", "edits"]), () => ""));

/** For each shot, the stretch of time that covers every cut of its action, so that one simulation serves them all. */
export function sharedWindows(shots: readonly Shot[]): (Windows | undefined)[] {
  const actions = shots.map(actionOf);
  const spans = new Map<string, Windows>();
  for (const [index, shot] of shots.entries()) {
    const frames = parseFrames(shot.frames);
    // Frames that the shot's own render will refuse.
    if ("problem" in frames || frames.some((frame) => Math.abs(secondsAt(shot, frame)) > LIMITS.secondsFromOrigin))
      continue;
    const own = windowsFor(secondsAt(shot, frames[0]), secondsAt(shot, frames[frames.length - 1]));
    spans.set(actions[index], unionOf(own, spans.get(actions[index]) ?? own));
  }
  return actions.map((action) => spans.get(action));
}

export const unionOf = (one: Windows, other: Windows): Windows => [
  Math.min(one[0], other[0]),
  Math.max(one[1], other[1]),
];

/** The archives of the other shots in the job's folder and, if that is named after its shot, in the folders beside it. */
export async function listNeighbouringArchives({ out, name }: Job): Promise<string[]> {
  const beside = basename(out) === name ? await filesIn(dirname(out)) : [];
  const within = await filesIn(dirname(new Layout(out, name).archive));
  return [
    ...within.filter((other) => other !== name).map((other) => new Layout(out, other).archive),
    ...beside.filter((other) => other !== name).map((other) => new Layout(join(dirname(out), other), other).archive),
  ];
}

/** Throws unless those files may be read. */
type PathCheck = (paths: readonly string[]) => Promise<void>;

async function takeArchive(job: Job, from: string, fence?: PublishFence, check?: PathCheck): Promise<boolean> {
  const { archive } = layoutOf(job);
  let files: string[];
  try {
    await check?.([join(from, INDEX_FILE)]);
    const index = await readIndex(from);
    files = [...index.batches.map(({ file }) => file), INDEX_FILE];
    if (index.key !== job.archiveKey || files.some((file) => file !== basename(file))) return false;
    await check?.(files.map((file) => join(from, file)));
    if (!(await holdsArchive(from, job.archiveKey, job.windows))) return false;
  } catch {
    return false;
  }
  const stale = (await filesIn(archive)).filter((file) => file.endsWith(".cfa") && !files.includes(file));
  // An archive's files are only ever replaced whole, so two folders may hold one.
  for (const file of files) {
    const source = join(from, file);
    // The other shot may be replacing its archive at this very moment.
    const bytes = await readIfThere(source);
    if (!bytes) return false;
    await publishFenced(
      join(archive, file),
      (draft) => link(source, draft).catch(() => writeFile(draft, bytes)),
      fence,
    );
  }
  for (const file of stale) await rm(join(archive, file), { force: true });
  return holdsArchive(archive, job.archiveKey, job.windows);
}

/** Gives the job's folder the first of those archives that is the job's own. Only the holder of its lock may call it. */
export async function adoptArchive(
  job: Job,
  candidates: readonly string[],
  fence?: PublishFence,
  check?: PathCheck,
): Promise<boolean> {
  for (const from of candidates) if (await takeArchive(job, from, fence, check)) return true;
  return false;
}
