// Describes a shot as it was last rendered in a folder, for the commands that judge its results and draw nothing.

import { existsSync } from "node:fs";
import { filesIn } from "../../core/storage/files.ts";
import { formatFrames } from "../../core/time.ts";
import { readMovieFile } from "../../editorial/movie-file.ts";
import { Reasons } from "../../render/frames/reasons.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import type { WithArchive } from "../commands/runners.ts";
import { checkShot } from "../guard/folder.ts";
import { prepareAndWarn } from "./for-command.ts";
import { type Job, layoutOf } from "./job.ts";
import { type RenderFlags, readRenderFlags } from "./notes.ts";
import { type MovieState, movieStateOf, surveyFrames } from "./survey.ts";

export interface RenderedShot {
  readonly loaded: LoadedShot;
  /** The job of its cut, with no movie. */
  readonly job: Job;
  readonly flags: RenderFlags;
  /** The frames of the whole picture that lie in the folder, in or out of the cut. */
  readonly present: readonly number[];
}

/** It refuses a folder whose results are those of another shot of that name. */
export async function openRenderedShot(
  loaded: LoadedShot,
  out: string,
  asked: RenderFlags = {},
): Promise<RenderedShot> {
  const flags = { ...(await readRenderFlags(out, loaded.shot.name)), ...asked };
  const { job } = await prepareAndWarn(loaded, { ...flags, out, movie: false });
  await checkShot({ ...job, source: loaded.file });
  const layout = layoutOf(job);
  const present = (await filesIn(layout.frames)).flatMap((file) => layout.numberOf(file) ?? []);
  return { loaded, job, flags, present: present.sort((a, b) => a - b) };
}

/** The same job over other frames. */
export async function jobOver({ loaded, job, flags }: RenderedShot, frames: string, movie = false): Promise<Job> {
  if (frames === job.frames && !(movie && job.renderSpec.output.transparent)) return { ...job, movie };
  return (await prepareAndWarn(loaded, { ...flags, out: job.out, frames, movie })).job;
}

export interface Staleness {
  /** The stale tiles of each frame that has any, in all its layers. */
  readonly frames: ReadonlyMap<number, number>;
  readonly tiles: number;
  readonly reasons: readonly string[];
}

export async function measureStaleness(withArchive: WithArchive, job: Job, { signal }: Listeners): Promise<Staleness> {
  const frames = new Map<number, number>();
  const reasons = new Reasons();
  let tiles = 0;
  await surveyFrames(withArchive, job, {
    signal,
    onFrame(frame, findings) {
      for (const { tiles: stale, causes } of findings) {
        reasons.add(frame, causes);
        tiles += stale.length;
        if (stale.length > 0) frames.set(frame, (frames.get(frame) ?? 0) + stale.length);
      }
    },
  });
  return { frames, tiles, reasons: reasons.lines() };
}

/** Whether the shot's movie shows the frames that it names as they lie in the folder now. */
export async function judgeMovie(rendered: RenderedShot, { signal }: Listeners): Promise<MovieState> {
  const { movie } = layoutOf(rendered.job);
  if (!existsSync(movie)) return "missing";
  const found = await readMovieFile(movie, { verify: false });
  if (found.state !== "whole" || found.record.frames === undefined) return "stale";
  const job = await jobOver(rendered, found.record.frames, true);
  return movieStateOf({ ...job, cut: rendered.job.frames }, false, signal);
}

export const nameFrames = (frames: readonly number[]): string =>
  `${frames.length > 1 ? "frames" : "frame"} ${formatFrames(frames.toSorted((a, b) => a - b).slice(0, 1000))}`;
