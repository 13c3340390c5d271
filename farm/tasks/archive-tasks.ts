import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { batchFile, encodeBatch, writeIndex } from "../../src/archive/write.ts";
import { InputError } from "../../src/core/errors.ts";
import { intoBatches } from "../../src/direct/batching.ts";
import type { DirectedAgent } from "../../src/direct/direct.ts";
import { traceRoute } from "../../src/direct/route.ts";
import { loadSet } from "../../src/scene/set.ts";
import { formatPath } from "../../src/shot/explain.ts";
import type { ErrorAt } from "../../src/shot/load.ts";
import { batchCount, type Job, layoutOf } from "../job/job.ts";
import { bakePaths, simulate } from "../job/simulate.ts";
import { type Fence, publishFenced } from "./fence.ts";

/** The shot was checked when the job was made, and its file is not at hand now. */
const errorAt: ErrorAt = (path, problem, remedy) => new InputError({ file: formatPath(path) }, problem, remedy);

export async function runSimulation(job: Job, fence?: Fence): Promise<void> {
  const { agents } = await simulate(job.script, job.staging.clips, errorAt);
  for (const [batch, members] of intoBatches(agents, job.batchSize).entries())
    await publishFenced(layoutOf(job).simulation(job.archiveKey, batch), JSON.stringify(members), fence);
}

/** Returns a function that archives one batch. What all batches share is made once. */
export async function batchWriter(job: Job): Promise<(batch: number, fence?: Fence) => Promise<void>> {
  const [layout, paths] = [layoutOf(job), bakePaths(job.script, errorAt)];
  const { ground } = await loadSet(job.staging.set.filter(({ roles }) => roles.includes("ground")));
  const watched = new Set(Object.values(job.script.crowds).flatMap(({ filters }) => filters.map(({ look }) => look)));
  return async (batch, fence) => {
    const agents: DirectedAgent[] = JSON.parse(await readFile(layout.simulation(job.archiveKey, batch), "utf8"));
    const archived = agents.map((agent) => ({
      ...agent,
      watched: watched.has(agent.id),
      trace: (first: number, last: number) => traceRoute(agent.route, paths, ground, first, last),
    }));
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
