// No process is in charge of a job. The worker that sees a phase end queues an `open` task, and the worker that takes
// that task queues the next phase. An `open` task is like any other, so it survives its worker and may run twice.

import * as z from "zod";
import { checkRenderer } from "../../../src/pipeline/guard/frames.ts";
import { adoptArchive } from "../../../src/pipeline/job/shared-archive.ts";
import { phasesOfNewArchive, picturePhases, unitsIn } from "../../../src/pipeline/job/tasks.ts";
import { removeStaleWork } from "../../cleanup.ts";
import { checkLock, holdsLock, releaseLock } from "../../lock.ts";
import { isLive, type WorkerPool } from "../redis/ticket.ts";
import { listWorkers, type WorkerInfo } from "../redis/workers.ts";
import { describeMismatch } from "./admission.ts";
import type { AdmittedAssignment, WorkerContext } from "./assignment.ts";

export const openingSchema = z.strictObject({ kind: z.literal("open"), step: z.int().min(0) });

/** Returns whether the phase is over. */
export async function queueOpeningIfDue({ record: { step, target }, queue }: AdmittedAssignment): Promise<boolean> {
  if ((await queue.completed()) < target) return false;
  await queue.add([[`open-${step}`, { kind: "open", step }]]);
  return true;
}

/** The workers that are there, and that the job has no known reason to pass over. */
export async function suitableWorkers({ store }: WorkerContext, { record }: AdmittedAssignment): Promise<WorkerInfo[]> {
  const passed = await store.passedOver(record.id);
  return (await listWorkers(store.redis)).filter((member) => !passed[member.name] && !describeMismatch(record, member));
}

/**
 * Chooses the renderer that drew the existing frames if any worker has it, since their tiles are then kept. Otherwise
 * it chooses the commonest.
 */
async function choosePool(
  worker: WorkerContext,
  assignment: AdmittedAssignment,
  signal: AbortSignal,
): Promise<WorkerPool> {
  const { job, record } = assignment;
  const others = (await suitableWorkers(worker, assignment)).filter(({ name }) => name !== worker.info.name);
  const counts = new Map<string, number>();
  for (const { renderer } of [worker.info, ...others])
    counts.set(renderer.identity, (counts.get(renderer.identity) ?? 0) + 1);
  const [renderer, workers] =
    [...counts].find(([identity]) => identity === record.drawnBy) ?? [...counts].sort(([, a], [, b]) => b - a)[0];
  if (record.drawnBy === undefined || record.drawnBy === renderer) return { renderer, workers };
  if (!(await worker.tasks.ask({ ask: "needsDrawing" }, { context: { job, run: record.run }, signal })))
    return { workers: 1 };
  await checkRenderer(job, renderer);
  await worker.store.log(record, `No worker draws with ${record.drawnBy}, so ${renderer} draws every frame anew.`);
  return { renderer, workers };
}

/** Whether the job has its archive without making it. Before its first phase, it may take that of another job. */
async function isArchived({ store, roots }: WorkerContext, { job, record }: AdmittedAssignment): Promise<boolean> {
  if (!record.archiveFrom || record.archived || record.step > 0) return record.archived;
  const from = roots.map(record.archiveFrom.folder);
  const fence = (): Promise<void> => checkLock(job, record.run);
  if (await adoptArchive(job, [from], fence, (paths) => roots.check(paths))) await store.noteArchived(record);
  return (await store.readJob(record.id))?.archived ?? false;
}

/** Queues the phase of that number, or finishes the job if there is none. */
export async function openPhase(
  worker: WorkerContext,
  assignment: AdmittedAssignment,
  step: number,
  signal: AbortSignal,
): Promise<void> {
  const { store } = worker;
  const { job, record, queue } = assignment;
  const phases = (await isArchived(worker, assignment)) ? [] : phasesOfNewArchive(job);
  if (step >= phases.length) {
    if (!(await store.readJob(record.id))?.pool)
      await store.settlePool(record, await choosePool(worker, assignment, signal));
    const now = await store.readJob(record.id);
    if (!isLive(now) || now.run !== record.run || !now.pool) return;
    phases.push(...picturePhases(job, now.pool.workers));
  }
  if (step >= phases.length) {
    // The lock is gone already if an earlier try ended between these steps.
    if (await holdsLock(job, record.run)) await removeStaleWork(job);
    await releaseLock(job, record.run);
    await store.end(record, "done");
    return;
  }
  await checkLock(job, record.run);
  const { name, tasks } = phases[step];

  const target = phases.slice(0, step + 1).reduce((sum, phase) => sum + 1 + phase.tasks.length, 0);
  await store.openPhase(record, step, name, unitsIn(tasks), target);
  await queue.add(tasks.map((task, index) => [`${name}-${index}`, task]));
}
