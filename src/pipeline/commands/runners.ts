// The pipeline runs no tasks itself. A command that needs frames or an archive is given one of these functions by its
// caller.
import type { Windows } from "../../archive/windows.ts";
import type { BrowserPool } from "../../render/browser/browser-pool.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { ExportOptions, ExportResult, Listeners, RenderOptions, RenderResult } from "../api.ts";
import type { Job } from "../job/job.ts";

/** A job on the farm that is making an archive, and the folder in which it will lie. */
export interface PendingArchive {
  readonly job: string;
  readonly folder: string;
}

/** What the shots that go to a farm together share. */
export interface FarmGroup {
  /** By their keys and stretches of time. */
  readonly archives: Map<string, PendingArchive>;
  /** Called once the farm has the job, which is followed when the promise resolves. */
  onSubmitted(): Promise<unknown>;
}

export interface GroupOptions {
  /** A stretch of time that the archive must also cover, so that other shots can share it. */
  readonly windows?: Windows;
  readonly farmGroup?: FarmGroup;
}

export type RenderShot = (
  loaded: LoadedShot,
  options: RenderOptions & GroupOptions,
  browserPool?: BrowserPool,
) => Promise<RenderResult>;

export type ExportShot = (loaded: LoadedShot, file: string, options: ExportOptions) => Promise<ExportResult>;

/** Hands `use` a folder that holds the job's archive. */
export type WithArchive = <T>(job: Job, listeners: Listeners, use: (folder: string) => Promise<T>) => Promise<T>;

export interface FolderTools {
  readonly withArchive: WithArchive;
  /** Runs `work` while no job can use the output folder. `check` throws if the folder has passed to one all the same. */
  whileLocked<T>(
    job: Pick<Job, "id" | "out" | "name">,
    work: (lock: { check(): Promise<void> }) => Promise<T>,
  ): Promise<T>;
}
