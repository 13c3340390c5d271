import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { batchFile, encodeBatch, writeIndex } from "../../src/archive/write.ts";
import { InputError } from "../../src/core/errors.ts";
import type { DirectedAgent } from "../../src/direct/agent.ts";
import { intoBatches } from "../../src/direct/batching.ts";
import { formatPath } from "../../src/shot/explain.ts";
import type { ErrorAt } from "../../src/shot/load.ts";
import { batchCount, type Job, layoutOf } from "../job/job.ts";
import { muster } from "../job/simulate.ts";
import { type Fence, publishFenced } from "./fence.ts";

/** The shot was checked when the job was made, and its file is not at hand now. */
const errorAt: ErrorAt = (path, problem, remedy) => new InputError({ file: formatPath(path) }, problem, remedy);

export async function runSimulation(job: Job, fence?: Fence): Promise<void> {
  const { agents } = await muster(job.script, job.staging.clips, errorAt);
  for (const [batch, members] of intoBatches(agents, job.batchSize).entries())
    await publishFenced(
      layoutOf(job).simulation(job.archiveKey, batch),
      JSON.stringify(members.map(({ id }) => id)),
      fence,
    );
}

/** Returns a function that archives one batch. What all batches share is made once. */
export async function batchWriter(job: Job): Promise<(batch: number, fence?: Fence) => Promise<void>> {
  const layout = layoutOf(job);
  const { agents } = await muster(job.script, job.staging.clips, errorAt);
  const byId = new Map(agents.map((agent) => [agent.id, agent]));
  const watched = new Set(agents.flatMap(({ program }) => program.filters.map(({ look }) => look)));
  return async (batch, fence) => {
    const ids: string[] = JSON.parse(await readFile(layout.simulation(job.archiveKey, batch), "utf8"));
    const archived = ids.map((id) => ({ ...(byId.get(id) as DirectedAgent), watched: watched.has(id) }));
    await publishFenced(
      join(layout.archive, batchFile(batch, job.archiveKey, job.windows)),
      encodeBatch(archived, job.windows),
      fence,
    );
  };
}

export function runIndex(job: Job, fence?: Fence): Promise<void> {
  return writeIndex(
    layoutOf(job).archive,
    { key: job.archiveKey, seed: job.script.seed, windows: job.windows },
    batchCount(job),
    (file, content) => publishFenced(file, content, fence),
  );
}
