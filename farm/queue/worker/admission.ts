// Neither Redis nor the job's file is trusted: whatever in them can reach a path is checked before it is used.

import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { REGISTERED_FILTERS } from "../../../src/animate/filters/registry.ts";
import { readIndex } from "../../../src/archive/archive.ts";
import { InputError, WorkError } from "../../../src/core/errors.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import { upTo } from "../../../src/core/math/scalar.ts";
import { assetsIn } from "../../../src/core/storage/assets.ts";
import { parseFrames } from "../../../src/core/time.ts";
import { LAYER_NAME } from "../../../src/pipeline/inputs/output.ts";
import {
  batchCount,
  framesOfJob,
  type Job,
  layoutOf,
  layoutsOf,
  readJob,
  sequencesOf,
  withJobId,
} from "../../../src/pipeline/job/job.ts";
import { plateFiles } from "../../../src/pipeline/job/open-stages.ts";
import { type Task, taskSchema } from "../../../src/pipeline/job/tasks.ts";
import { QUALITIES } from "../../../src/render/spec.ts";
import { CODECS, FORMATS } from "../../../src/shot/schema/output.ts";
import { WORK_FOLDERS } from "../../cleanup.ts";
import { lockFile } from "../../lock.ts";
import type { JobRecord } from "../redis/ticket.ts";
import type { WorkerInfo } from "../redis/workers.ts";
import type { Roots } from "./roots.ts";

const hex = z.string().regex(/^[0-9a-f]{1,64}$/);

const jobSchema = z.object({
  id: hex,
  name: z.string().regex(/^(?!\.)[^/\\\p{Cc}]+$/u),
  archiveKey: hex,
  windows: z.tuple([z.int(), z.int()]),
  agents: z.int().min(0).max(LIMITS.agents),
  batchSize: z.number().min(1),
  chunk: z.number().min(1),
  frames: z.string().refine((text) => Array.isArray(parseFrames(text))),
  cut: z
    .string()
    .refine((text) => Array.isArray(parseFrames(text)))
    .optional(),
  reuse: z.string().optional(),
  layers: z.record(z.string().regex(LAYER_NAME), z.array(z.string())),
  codec: z.enum(CODECS),
  timecode: z
    .string()
    .regex(/^[\d:;]+$/)
    .optional(),
  plate: z.object({ file: z.string(), offset: z.int() }).optional(),
  renderSpec: z.object({
    quality: z.enum(QUALITIES),
    clips: z.record(z.string(), z.object({})),
    set: z.array(z.object({})),
    output: z.object({ format: z.enum(FORMATS) }),
    // These reach ffmpeg's filters.
    resolution: z.tuple([z.int(), z.int()]),
    camera: z.object({ pixelAspect: z.number() }),
  }),
});

/** Says why a worker cannot take a job, from what Redis holds of both. */
export function describeMismatch({ product, wants, pool }: JobRecord, member: WorkerInfo): string | undefined {
  if (product !== member.product) return `It runs crowdfarm ${member.product}, and the job needs ${product}.`;
  if (wants && wants !== member.renderer.kind)
    return `It draws with ${member.renderer.kind}, and the job asks for ${wants}.`;
  if (pool?.renderer && pool.renderer !== member.renderer.identity)
    return `It draws with ${member.renderer.identity}, and the job keeps to ${pool.renderer}.`;
  return undefined;
}

function foldersOf(job: Job): string[] {
  const { out, work, shotWork: own, frames, archive } = layoutOf(job);
  const reused = layoutsOf(job)
    .slice(1)
    .map((layout) => layout.frames);
  return [out, work, own, frames, archive, ...WORK_FOLDERS.map((name) => join(own, name)), ...reused];
}

async function linksIn(folder: string): Promise<string[]> {
  const found = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return found.filter((file) => file.isSymbolicLink()).map(({ name }) => join(folder, name));
}

/** The job as this machine sees it. Throws the reason if the worker must leave it alone. */
export async function admitJob(record: JobRecord, roots: Roots): Promise<Job> {
  const file = roots.map(record.file);
  await roots.check([file]);
  const invalid = new WorkError(`${file} is not a job that crowdfarm wrote.`, "Submit the job again.");
  const stored = await readJob(file).catch((error) => {
    throw error instanceof WorkError ? error : invalid;
  });
  const { id, ...content } = stored;
  if (!jobSchema.safeParse(stored).success || layoutOf(stored).job(id) !== file || withJobId(content).id !== id)
    throw invalid;
  if (assetsIn(stored).some(({ hash }) => !hex.safeParse(hash).success)) throw invalid;
  const plate = stored.plate && { ...stored.plate, file: roots.map(stored.plate.file) };
  const job = { ...stored, plate, reuse: stored.reuse && roots.map(stored.reuse) };
  for (const { use } of Object.values(job.direct.crowds).flatMap(({ filters }) => filters))
    if (use !== undefined && !REGISTERED_FILTERS.has(use))
      throw new WorkError(`It has no filter called "${use}".`, "Start the worker with --plugin.");
  await roots.check([...foldersOf(job), ...plateFiles(job).slice(0, 1)]);
  return job;
}

/** Checks that data from the queue is a task of that job. */
export function admitTask(data: unknown, job: Job): Task {
  const task = taskSchema.safeParse(data).data;
  const frames = new Set(framesOfJob(job));
  const fits =
    (task?.kind !== "batch" || task.batch < batchCount(job)) &&
    (task?.kind !== "tiles" || (frames.has(task.frame) && task.share < task.shares)) &&
    (task?.kind !== "frames" || task.frames.every((frame) => frames.has(frame)));
  if (task && fits) return task;
  throw new InputError(
    undefined,
    "Its queue holds a task that is not one of the job's.",
    "Find what else writes to this Redis.",
  );
}

/**
 * Checks that every path that a task touches is within the roots. It runs before each task, since a link may be made at
 * any time. With no task, it covers all of the job's frames.
 */
export async function checkPaths(job: Job, task: Task | undefined, roots: Roots): Promise<void> {
  const layout = layoutOf(job);
  const folders = foldersOf(job);
  await roots.check([...folders, lockFile(job), layout.movie, layout.note(`pace-${job.renderSpec.quality}`)]);
  const drawn = task?.kind === "tiles" ? [task.frame] : task?.kind === "frames" ? task.frames : undefined;
  // A long shot has too many frames to list before each of them is drawn.
  const listed = drawn ? [layout.archive, join(layout.shotWork, "inputs")] : folders.slice(2);
  await roots.check((await Promise.all(listed.map(linksIn))).flat());
  for (const frame of drawn ?? [])
    for (const layer of sequencesOf(job)) {
      const own = layoutOf(job, layer);
      await roots.check([
        ...layoutsOf(job, layer).map((each) => each.frame(frame)),
        own.sidecar(frame),
        own.receipt(frame),
        ...upTo(task?.kind === "frames" ? (task.shares ?? 0) : 0).map((share) => own.share(frame, share)),
      ]);
    }
  if (task?.kind === "movie") await roots.check(plateFiles(job));
  const index = await readIndex(layout.archive).catch(() => undefined);
  const strays = (index?.batches ?? []).filter(({ file }) => !/^\w[\w.-]*$/.test(file));
  await roots.check(strays.map(({ file }) => join(layout.archive, file)));
}
