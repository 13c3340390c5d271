// The operations on a shot that run tasks. The command line and the public API are both thin layers over these.

import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { checkCacheWritable } from "../src/core/storage/cache.ts";
import { refuseIfInput } from "../src/core/storage/inputs.ts";
import type {
  ArchiveOptions,
  ArchiveResult,
  ExportOptions,
  ExportResult,
  RenderOptions,
  RenderResult,
} from "../src/pipeline/api.ts";
import type { FolderTools, GroupOptions } from "../src/pipeline/commands/runners.ts";
import { exportJob } from "../src/pipeline/export/job.ts";
import { withShotProtected } from "../src/pipeline/guard/named-files.ts";
import { prepareAndWarn, prepareFolderJob } from "../src/pipeline/job/for-command.ts";
import { batchCount, layoutOf } from "../src/pipeline/job/job.ts";
import { BrowserPool } from "../src/render/browser/browser-pool.ts";
import type { LoadedShot } from "../src/shot/load.ts";
import { archiveLocally, dryRun, renderLocally, withArchive } from "./local.ts";
import { whileLocked } from "./lock.ts";
import { resolveFarmSettings } from "./queue/settings.ts";

export const FOLDER_TOOLS: FolderTools = { withArchive, whileLocked };

export async function archiveShot(loaded: LoadedShot, options: ArchiveOptions & GroupOptions): Promise<ArchiveResult> {
  const startedAt = performance.now();
  const job = await prepareFolderJob(loaded, { ...options, movie: false });
  await archiveLocally({ ...job, flags: undefined }, options);
  const folder = layoutOf(job).archive;
  const sizes = await Promise.all((await readdir(folder)).map(async (file) => (await stat(join(folder, file))).size));
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  return {
    shot: job.name,
    folder,
    agents: job.agents,
    batches: batchCount(job),
    bytes,
    seconds: Math.round(performance.now() - startedAt) / 1000,
  };
}

async function renderJob(
  loaded: LoadedShot,
  options: RenderOptions & GroupOptions,
  browserPool: BrowserPool | undefined,
): Promise<RenderResult> {
  const startedAt = performance.now();
  const settings = resolveFarmSettings(options);
  const job = await prepareFolderJob(loaded, options);
  if (settings && !options.dryRun)
    return (await import("./queue/submit.ts")).renderOnFarm(job, settings, options, startedAt);
  const warning = await checkCacheWritable();
  if (warning) options.onWarning?.(warning);
  const used = browserPool ?? new BrowserPool();
  try {
    return await (options.dryRun ? dryRun : renderLocally)(job, used, options, startedAt);
  } finally {
    if (!browserPool) await used.close();
  }
}

/** With a `browserPool`, its browser is used and left open. */
export function renderShot(
  loaded: LoadedShot,
  options: RenderOptions & GroupOptions,
  browserPool?: BrowserPool,
): Promise<RenderResult> {
  return withShotProtected(loaded, () => renderJob(loaded, options, browserPool));
}

export function exportShot(loaded: LoadedShot, file: string, options: ExportOptions): Promise<ExportResult> {
  return withShotProtected(loaded, async () => {
    const { job } = await prepareAndWarn(loaded, { ...options, movie: false, format: "png" });
    await refuseIfInput(file);
    return exportJob(withArchive, job, file, options, options);
  });
}
