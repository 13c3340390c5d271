// Runs a job's tasks on this machine, with no server.

import PQueue from "p-queue";
import { messageOf, WorkError } from "../src/core/errors.ts";
import { withScratch } from "../src/core/storage/scratch.ts";
import { formatFrames } from "../src/core/time.ts";
import type { Listeners, RenderResult } from "../src/pipeline/api.ts";
import { checkFolder, checkShot, claimFolder } from "../src/pipeline/guard/folder.ts";
import { checkRenderer } from "../src/pipeline/guard/frames.ts";
import { framesOfJob, type Job, layoutOf } from "../src/pipeline/job/job.ts";
import { archiveWarnings } from "../src/pipeline/job/open-stages.ts";
import { summariseRender } from "../src/pipeline/job/result.ts";
import { adoptArchive, listNeighbouringArchives } from "../src/pipeline/job/shared-archive.ts";
import { countStaleTiles, needsDrawing } from "../src/pipeline/job/staleness.ts";
import {
  archivePhases,
  type Phase,
  picturePhases,
  type Task,
  type TaskResult,
  unitsIn,
} from "../src/pipeline/job/tasks.ts";
import type { FrameContext } from "../src/pipeline/stages/7-frames.ts";
import { BrowserPool } from "../src/render/browser/browser-pool.ts";
import { removeDrafts, removeStaleWork } from "./cleanup.ts";
import { holdsLock, type Lock, whileLocked } from "./lock.ts";
import { TaskRunner } from "./task-runner.ts";

const TRIES = 3;
/** Archive tasks share one thread, so a second task only fills the first one's waits for the disk. */
const ARCHIVE_TASKS_AT_ONCE = 2;

/** What the tasks of a job are run with on this machine. */
interface LocalRun {
  readonly runner: TaskRunner;
  readonly browserPool: BrowserPool;
  /** The identity of the renderer that the job keeps to. */
  readonly renderer?: string;
  readonly listeners: Listeners;
  readonly lock?: Lock;
}

/** Runs a task, and tries what is left of it again after a failure that a new browser may cure. */
async function runWithRetries(
  { runner, browserPool, renderer, listeners, lock }: LocalRun,
  task: Task,
  onFrame: (frame: number, tiles: number) => void,
): Promise<TaskResult> {
  const { signal } = listeners;
  const finished = new Set<number>();
  const context: FrameContext = {
    browserPool,
    renderer,
    signal,
    onFrame(frame, tiles) {
      finished.add(frame);
      onFrame(frame, tiles);
    },
    mayPublish() {
      signal?.throwIfAborted();
      return lock?.check();
    },
  };
  for (let tries = 1; ; tries++) {
    const left =
      task.kind === "frames" ? { ...task, frames: task.frames.filter((frame) => !finished.has(frame)) } : task;
    try {
      return await runner.run(left, context);
    } catch (error) {
      if (signal?.aborted || !(error instanceof WorkError && error.curable)) throw error;
      if (tries === TRIES)
        throw new WorkError(
          error.message,
          left.kind === "frames" ? `To try those frames alone, add --frames ${formatFrames(left.frames)}.` : "",
        );
      listeners.onWarning?.(`${messageOf(error)} Trying again with a new one.`);
    }
  }
}

/** Runs phases in order, and reports their progress. After a failure no new task is started. */
async function runPhases(run: LocalRun, phases: readonly Phase[]): Promise<{ tiles: number; kind?: string }> {
  const totals = { tiles: 0, kind: undefined as string | undefined };
  for (const { name, tasks } of phases) {
    const total = unitsIn(tasks);
    const failures: unknown[] = [];
    let done = 0;
    const countUnit = (tiles: number): void => {
      totals.tiles += tiles;
      done++;
      run.listeners.onProgress?.({ phase: name, done, total });
    };
    const runTask = async (task: Task): Promise<void> => {
      if (failures.length > 0) return;
      const result = await runWithRetries(run, task, (_, tiles) => countUnit(tiles));
      if (task.kind !== "frames") countUnit(result.tiles);
      totals.kind ??= result.renderer;
    };
    run.listeners.onProgress?.({ phase: name, done, total });
    const queue = new PQueue({ concurrency: name === "frames" ? run.browserPool.framesAtOnce : ARCHIVE_TASKS_AT_ONCE });
    await queue.addAll(tasks.map((task) => () => runTask(task).catch((error) => failures.push(error))));
    if (failures.length > 0) throw failures[0];
  }
  return totals;
}

export async function warnOfArchive(job: Job, { onWarning }: Listeners): Promise<void> {
  for (const warning of await archiveWarnings(job, layoutOf(job).archive)) onWarning?.(warning);
}

async function makeArchive(job: Job, listeners: Listeners, lock?: Lock): Promise<void> {
  await runPhases(
    { runner: new TaskRunner(job), browserPool: new BrowserPool(), listeners, lock },
    await archivePhases(job),
  );
  await warnOfArchive(job, listeners);
}

/** Takes the archive of a shot beside this one, if that has the same action. Only the lock's holder may call it. */
export async function shareArchive(job: Job, lock: Lock): Promise<void> {
  if ((await archivePhases(job)).length > 0) await adoptArchive(job, await listNeighbouringArchives(job), lock.check);
}

export function archiveLocally(job: Job, listeners: Listeners): Promise<void> {
  return whileLocked(job, async (lock) => {
    await checkShot(job);
    await claimFolder(job);
    await removeDrafts(job);
    await shareArchive(job, lock);
    await makeArchive(job, listeners, lock);
    await lock.check();
    await removeStaleWork(job);
  });
}

/**
 * Lends `use` the job's archive. That is the output folder's if it is current, and otherwise a temporary one. The
 * output folder is not changed.
 */
export async function withArchive<T>(job: Job, listeners: Listeners, use: (folder: string) => Promise<T>): Promise<T> {
  if ((await archivePhases(job)).length === 0) {
    await warnOfArchive(job, listeners);
    return use(layoutOf(job).archive);
  }
  return withScratch(async (out) => {
    const temporary = { ...job, out };
    await makeArchive(temporary, listeners);
    return use(layoutOf(temporary).archive);
  });
}

/** Brings a job's archive, frames and movie up to date. The caller closes the browser pool. */
export function renderLocally(
  job: Job,
  browserPool: BrowserPool,
  listeners: Listeners,
  startedAt: number,
): Promise<RenderResult> {
  return whileLocked(job, async (lock) => {
    await checkFolder(job);
    await claimFolder(job);
    await removeDrafts(job);
    try {
      await shareArchive(job, lock);
      await makeArchive(job, listeners, lock);
      const runner = new TaskRunner(job);
      // Everyone is cast while the browser starts.
      const [renderer] = (await needsDrawing(job, runner.sequences))
        ? await Promise.all([browserPool.renderer(), runner.sequences[0].preloadCast(framesOfJob(job)[0])])
        : [];
      if (renderer) await checkRenderer(job, renderer.identity);
      const run = { runner, browserPool, renderer: renderer?.identity, listeners, lock };
      const { tiles, kind } = await runPhases(run, picturePhases(job, 1));
      return summariseRender(job, tiles, renderer?.kind ?? kind, startedAt);
    } finally {
      if (await holdsLock(job, lock.token)) await removeStaleWork(job);
    }
  });
}

/** Says how many tiles a render would draw, and why. It writes nothing in the output folder. */
export async function dryRun(
  job: Job,
  browserPool: BrowserPool,
  listeners: Listeners,
  startedAt: number,
): Promise<RenderResult> {
  await checkFolder(job);
  return withArchive(job, listeners, async (archive) => {
    const { tiles, renderer, reasons } = await countStaleTiles(job, archive, browserPool, listeners.signal);
    return { ...summariseRender(job, tiles, renderer, startedAt), reasons };
  });
}
