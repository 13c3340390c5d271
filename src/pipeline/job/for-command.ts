// Turns a loaded shot into a job for a command, and passes on its warnings.

import { tmpdir } from "node:os";
import type { Windows } from "../../archive/windows.ts";
import { DEGREE, wrap } from "../../core/math/scalar.ts";
import { removeAbandoned } from "../../core/storage/temporary.ts";
import { withDefaultSignals } from "../../core/system/interruption.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { JobOptions, Listeners, Placement } from "../api.ts";
import { fitToFolder } from "../guard/folder.ts";
import { findResults, holdsOutputFolders } from "./folders.ts";
import { type Job, layoutOf } from "./job.ts";
import { renderFlagsIn } from "./notes.ts";
import { type PreparedJob, prepareJob } from "./prepare.ts";

export async function prepareAndWarn(loaded: LoadedShot, options: JobOptions & Listeners): Promise<PreparedJob> {
  // Even a run that needs no temporary folder of its own tidies up after one that was killed.
  await removeAbandoned(tmpdir());
  const result = await withDefaultSignals(() => prepareJob(loaded, options));
  for (const warning of result.warnings) options.onWarning?.(warning);
  return result;
}

/** `--reuse` names the shot's earlier output folder, or one that holds such a folder for each shot. */
async function findReused({ name, reuse }: Job, { onWarning }: Listeners): Promise<string | undefined> {
  if (reuse === undefined) return undefined;
  const found = await findResults(reuse, name);
  if (found || !(await holdsOutputFolders(reuse))) return found ?? reuse;
  onWarning?.(`${reuse} holds no frames of ${name}, so none of its tiles are reused.`);
  return undefined;
}

/** The job for a command that writes in the shot's output folder. Its archive also covers `options.windows`. */
export async function prepareFolderJob(
  loaded: LoadedShot,
  options: JobOptions & Listeners & { readonly windows?: Windows },
): Promise<Job> {
  const { job: own } = await prepareAndWarn(loaded, options);
  const job = await fitToFolder({ ...own, reuse: await findReused(own, options) }, loaded, options.windows);
  const { movie } = layoutOf({ ...job, partial: false });
  if (job.partial) options.onWarning?.(`${movie} has frames that this render lacks, so it is left as it was.`);
  return { ...job, flags: renderFlagsIn(options) };
}

export async function listPlacements(loaded: LoadedShot, listeners: Listeners): Promise<Placement[]> {
  const { agents } = await prepareAndWarn(loaded, { ...listeners, movie: false });
  return agents.map(({ id, start: { x, z, heading } }) => ({
    id,
    x,
    z,
    heading: wrap(heading / DEGREE, 360),
  }));
}
