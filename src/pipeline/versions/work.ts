// The results that lie in an output folder now, described as a version's are, to be approved or compared.

import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import { listInputs } from "../../core/storage/inputs.ts";
import { formatFrames } from "../../core/time.ts";
import type { Listeners } from "../api.ts";
import type { WithArchive } from "../commands/runners.ts";
import { jobOver, measureStaleness, nameFrames, type RenderedShot, type Staleness } from "../job/as-rendered.ts";
import { framesOfJob, type Job, layoutOf, sequencesOf } from "../job/job.ts";
import { sha256Of, type VersionFile } from "./record.ts";

export interface Work {
  /** The job of the frames that count. */
  readonly job: Job;
  readonly staleness: Staleness;
  /** Its frames and their sidecars. Each `path` is from the output folder. */
  readonly files: readonly VersionFile[];
}

/** How a version's record names a file that the shot reads. */
export const inputName = (shot: string, file: string): string =>
  relative(dirname(resolve(shot)), resolve(file)).replaceAll(sep, "/");

/** The hash of each file that the work in hand has read, or that its shot names. */
export async function hashInputs(shot: string): Promise<Record<string, string>> {
  const hashes: [string, string][] = [];
  for (const file of listInputs()) {
    const sha256 = (await stat(file).catch(() => undefined))?.isFile() && (await sha256Of(file));
    if (sha256) hashes.push([inputName(shot, file), sha256]);
  }
  return Object.fromEntries(hashes.sort());
}

/** Nothing if there is no such file. */
export async function describeFile(
  out: string,
  file: string,
  facts: Pick<VersionFile, "kind" | "frame" | "layer">,
): Promise<VersionFile[]> {
  const sha256 = existsSync(file) && (await sha256Of(file));
  const path = relative(out, file).replaceAll(sep, "/");
  return sha256 ? [{ ...facts, path, work: path, sha256 }] : [];
}

export function refuseIfUnrendered({ job, present }: RenderedShot): void {
  if (present.length === 0)
    throw new InputError(
      { file: job.out },
      `This folder holds no frames of ${job.name}.`,
      "Render the shot first, or name its output folder with --out.",
    );
}

/** Frames beyond the cut count if they are current, as handles are. Stale ones were left by an earlier cut. */
export async function readWork(withArchive: WithArchive, rendered: RenderedShot, listeners: Listeners): Promise<Work> {
  refuseIfUnrendered(rendered);
  const { present } = rendered;
  const cut = new Set(framesOfJob(rendered.job));
  let job = await jobOver(rendered, formatFrames([...present]));
  let staleness = await measureStaleness(withArchive, job, listeners);
  const isLeftOver = (frame: number): boolean => !cut.has(frame) && staleness.frames.has(frame);
  if (present.some(isLeftOver) && !present.every(isLeftOver)) {
    listeners.onWarning?.(`Left out, as stale and beyond the cut: ${nameFrames(present.filter(isLeftOver))}.`);
    job = await jobOver(rendered, formatFrames(present.filter((frame) => !isLeftOver(frame))));
    staleness = await measureStaleness(withArchive, job, listeners);
  }
  const files: VersionFile[] = [];
  for (const layer of sequencesOf(job))
    for (const frame of framesOfJob(job)) {
      listeners.signal?.throwIfAborted();
      const layout = layoutOf(job, layer);
      files.push(...(await describeFile(job.out, layout.frame(frame), { kind: "frame", frame, layer })));
      files.push(...(await describeFile(job.out, layout.sidecar(frame), { kind: "sidecar", frame, layer })));
    }
  return { job, staleness, files };
}
