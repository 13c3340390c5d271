import { readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { InputError } from "../../../src/core/errors.ts";
import { assetsIn } from "../../../src/core/storage/assets.ts";
import { DRAFT_ENDING } from "../../../src/core/storage/leftovers.ts";
import { readFrame } from "../../../src/render/frames/frame-file.ts";
import { sameKind } from "../../../src/render/frames/survey.ts";
import { framesOfJob } from "../../tasks/task.ts";
import { type Job, layoutOf, sequencesOf } from "../job.ts";

import { type Folder, holdsLock, releaseLock } from "./lock.ts";

/** The folders below a layout's `own`. */
export const OWN_FOLDERS = ["inputs", "jobs", "parts", "receipts", "simulation"] as const;

const MOVIE_DRAFT = /\.(mp4|mov)\./;

const filesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Refuses a job that would replace frames by mistake: with another quality or resolution, with boxes, or in an older format. */
export async function checkFolder(job: Job): Promise<void> {
  const layout = layoutOf(job);
  if (job.reuse && (await filesIn(layoutOf({ ...job, out: job.reuse }).frames)).length === 0)
    throw new InputError(
      undefined,
      `--reuse names ${job.reuse}, which holds no frames.`,
      "Name the output folder of an earlier render.",
    );
  if (job.force) return;
  const present = new Set(await filesIn(layout.frames));
  const files = sequencesOf(job).flatMap((layer) => framesOfJob(job).map((frame) => layoutOf(job, layer).frame(frame)));
  for (const file of files.filter((each) => present.has(basename(each)))) {
    const found = await readFrame(file, { verify: false });
    if (found.state === "foreign")
      throw new InputError(
        { file },
        "A later crowdfarm wrote this frame.",
        "Update crowdfarm, or replace it with --force.",
      );
    if (found.state === "whole" && job.staging.proxy && !found.header.proxy)
      throw new InputError(
        { file },
        "This frame shows people, and --proxy would draw boxes over it.",
        "Choose another --out, or replace it with --force.",
      );
    if (found.state === "whole" && !sameKind(found.header, job.staging)) {
      const [was, asked] = [found.header, job.staging].map(
        ({ quality, resolution }) => `${quality} at ${resolution.join("x")}`,
      );
      throw new InputError(
        { file },
        `This frame is ${was}, and the render is ${asked}.`,
        "Choose another --out, or replace it with --force.",
      );
    }
  }
}

async function draftsIn(folder: Folder): Promise<string[]> {
  const { out, frames, archive, work, own } = layoutOf(folder);
  const places = [out, frames, archive, work, ...OWN_FOLDERS.map((name) => join(own, name))];
  const lists = await Promise.all(
    places.map(async (place) =>
      (await filesIn(place))
        .filter((file) => file.startsWith(".") && file.endsWith(DRAFT_ENDING))
        // Plans and exports are written there too, and take no lock.
        .filter((file) => place !== out || MOVIE_DRAFT.test(file))
        .map((file) => join(place, file)),
    ),
  );
  return lists.flat();
}

/** Removes the drafts of killed and frozen processes. Only the holder of the folder's lock may call it. */
export async function removeDrafts(folder: Folder): Promise<void> {
  for (const draft of await draftsIn(folder)) await rm(draft, { force: true });
}

/** Gives up the folder of a job that did not finish, if the job still has it. What it needs to go on is kept. */
export async function vacate(folder: Folder, token: string): Promise<void> {
  // Listed before the lock is looked at, so that none can be the next job's.
  const drafts = await draftsIn(folder);
  if (!(await holdsLock(folder, token))) return;
  for (const draft of drafts) await rm(draft, { force: true });
  await releaseLock(folder, token);
}

/** Removes what killed processes and earlier jobs left behind. Only the holder of the folder's lock may call it. */
export async function sweep(job: Job): Promise<void> {
  const layout = layoutOf(job);
  const removeFrom = async (folder: string, unwanted: (file: string) => boolean): Promise<void> => {
    for (const file of await filesIn(folder)) if (unwanted(file)) await rm(join(folder, file), { force: true });
  };
  await removeDrafts(job);
  const assets = assetsIn(job).map(({ hash }) => hash);
  await removeFrom(join(layout.own, "inputs"), (file) => !assets.includes(file));
  await removeFrom(join(layout.own, "jobs"), (file) => file !== `${job.id}.json`);
  for (const folder of ["simulation", "parts"]) await removeFrom(join(layout.own, folder), () => true);
}
