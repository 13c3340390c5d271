// Checks a whole job against its output folder before any work is done. Each frame and movie is checked again as it is
// replaced.

import { existsSync } from "node:fs";
import { readIndex } from "../../archive/archive.ts";
import type { Windows } from "../../archive/windows.ts";
import { InputError } from "../../core/errors.ts";
import { refuseIfApproved } from "../../core/storage/approved.ts";
import { filesIn } from "../../core/storage/files.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { CODECS } from "../../shot/schema/output.ts";
import { findAnyFrame } from "../job/folders.ts";
import { type Job, layoutOf, withJobId } from "../job/job.ts";
import { Layout } from "../job/layout.ts";
import { writeRenderFlags } from "../job/notes.ts";
import { unionOf } from "../job/shared-archive.ts";
import { checkFrames } from "./frames.ts";
import { checkMovie, isPartial, plannedMovieOf } from "./movies.ts";
import { checkOwner, type OwnerClaim, recordOwner } from "./owner.ts";

type Claimant = Pick<Job, "out" | "name" | "source" | "force" | "flags">;

function claimOf({ out, name, source }: Claimant): OwnerClaim | undefined {
  return source === undefined ? undefined : { out, kind: "shot", name, source };
}

/** Finds any result that is stored under the shot's name. If there is none, the name is free. */
async function findAnyResult({ out, name }: Claimant): Promise<string | undefined> {
  const { archive, versions } = new Layout(out, name);
  const movies = CODECS.map((codec) => new Layout(out, name, { codec }).movie);
  return (await findAnyFrame(out, name)) ?? [...movies, archive, versions].find(existsSync);
}

/** Refuses a folder that holds the results of another shot of the same name. */
export async function checkShot(job: Claimant): Promise<void> {
  const claim = job.force ? undefined : claimOf(job);
  const result = claim && (await findAnyResult(job));
  if (claim && result) await checkOwner(claim, result);
}

/** Only the holder of the folder's lock may call it, once the job has been checked. */
export async function claimFolder(job: Claimant): Promise<void> {
  const claim = claimOf(job);
  if (claim) await recordOwner(claim);
  if (job.flags) await writeRenderFlags(new Layout(job.out, job.name), job.flags);
}

/**
 * Refuses a job that would destroy an input, replace another shot's results, or replace results with worse ones. It
 * writes nothing.
 */
export async function checkFolder(job: Job): Promise<void> {
  if (job.reuse && (await filesIn(layoutOf({ ...job, out: job.reuse }).frames)).length === 0)
    throw new InputError(
      undefined,
      `--reuse names ${job.reuse}, which holds no frames.`,
      "Name the output folder of an earlier render.",
    );
  // Refusals that even --force cannot lift are reported first.
  await refuseIfApproved(layoutOf(job).frame(0));
  if (job.movie) await checkMovie({ ...plannedMovieOf(job), force: true });
  await checkShot(job);
  await checkFrames(job);
  if (job.movie) await checkMovie(plannedMovieOf(job));
}

/**
 * An archive that must be made also covers the stretch of time that other shots will share, and that of the folder's
 * archive if this is current but too short, so that none is lost.
 */
async function widenWindows(job: Job, shared: Windows): Promise<Windows> {
  const index = await readIndex(layoutOf(job).archive).catch(() => undefined);
  const [first, last] = job.windows;
  const wanted = unionOf(job.windows, shared);
  if (index?.key !== job.archiveKey) return wanted;
  return index.windows[0] <= first && index.windows[1] >= last ? job.windows : unionOf(wanted, index.windows);
}

/** Adjusts a job so that it shortens neither the archive nor the movie that its folder holds. */
export async function fitToFolder(job: Job, { file, shot }: LoadedShot, shared: Windows = job.windows): Promise<Job> {
  const whole = { ...job, source: file, cut: shot.frames, windows: await widenWindows(job, shared) };
  return withJobId({ ...whole, partial: job.movie && (await isPartial(whole)) });
}
