import { once } from "node:events";
import type { Redis } from "ioredis";
import { weakMemo } from "../../src/core/memo.ts";
import { byContent } from "../../src/core/storage/assets.ts";
import type { Listeners, RenderResult } from "../../src/pipeline/api.ts";
import type { FarmGroup, GroupOptions, PendingArchive } from "../../src/pipeline/commands/runners.ts";
import { checkFolder, claimFolder } from "../../src/pipeline/guard/folder.ts";
import { readSequenceHeaders } from "../../src/pipeline/guard/frames.ts";
import { type Job, layoutOf, layoutsOf, writeJob } from "../../src/pipeline/job/job.ts";
import { summariseRender } from "../../src/pipeline/job/result.ts";
import { archivePhases } from "../../src/pipeline/job/tasks.ts";
import { removeDrafts } from "../cleanup.ts";
import { shareArchive, warnOfArchive } from "../local.ts";
import { type HasEnded, type Lock, readLockHolder, whileLocked } from "../lock.ts";
import { followJob } from "./follow.ts";
import { checkEvictionPolicy, withRedis } from "./redis/connection.ts";
import { JobStore } from "./redis/job-store.ts";
import { isLive, type Ticket } from "./redis/ticket.ts";
import type { FarmSettings } from "./settings.ts";

/** The renderer of the frames that the job would join, or else of those whose tiles it may reuse. */
async function earlierRenderer(job: Job): Promise<string | undefined> {
  for (const { out } of job.force ? [] : layoutsOf(job))
    for await (const [, { renderer }] of readSequenceHeaders({ ...job, out })) return renderer.identity;
  return undefined;
}

/** Stores the job in its folder, and lists it on the farm. With `earlier`, it is a new run of that job. */
export function submit(
  redis: Redis,
  job: Job,
  { address, priority, taskTimeout }: Omit<FarmSettings, "detach">,
  earlier?: Ticket,
  archiveFrom?: PendingArchive,
): Promise<Ticket> {
  const store = new JobStore(redis);
  // A job that this Redis has never heard of may be alive on another.
  const hasEnded: HasEnded = async ({ farm, token }) => {
    const record = farm && (await store.readJob(farm.id));
    if (record) return !isLive(record) || record.run !== token;
    return farm?.address === address.shown ? true : undefined;
  };
  const list = async (lock: Lock): Promise<Ticket> => {
    await checkFolder(job);
    await claimFolder(job);
    await removeDrafts(job);
    await shareArchive(job, lock);
    const ticket: Ticket = {
      id: earlier?.id ?? lock.token,
      run: lock.token,
      shot: job.name,
      out: job.out,
      file: await writeJob(job),
      product: job.product,
      priority,
      taskTimeout,
      submitted: new Date().toISOString(),
      archived: (await archivePhases(job)).length === 0,
      archiveFrom,
      drawnBy: await earlierRenderer(job),
      wants: earlier ? earlier.wants : process.env.CROWDFARM_RENDERER || undefined,
    };
    await store.open(ticket, earlier ? "Submitted again." : `Submitted frames ${job.frames} of ${job.name}.`);
    await lock.handToFarm({ address: address.shown, id: ticket.id });
    return ticket;
  };
  return whileLocked(job, list, hasEnded);
}

/** Finds the ticket of this same job, if an earlier command submitted it and the farm is still running it. */
async function findRunningJob(store: JobStore, job: Job): Promise<Ticket | undefined> {
  const holder = await readLockHolder(job);
  const record = holder?.farm && holder.job === job.id ? await store.readJob(holder.farm.id) : undefined;
  return isLive(record) && record.run === holder?.token ? record : undefined;
}

/** Submits the job. If an earlier job of its group is making the same archive, it will take that one. */
async function submitInGroup(redis: Redis, job: Job, settings: FarmSettings, group?: FarmGroup): Promise<Ticket> {
  const key = `${job.archiveKey} ${job.windows}`;
  const pending = group?.archives.get(key);
  const ticket = await submit(redis, job, settings, undefined, pending);
  if (!pending && !ticket.archived) group?.archives.set(key, { job: ticket.id, folder: layoutOf(job).archive });
  return ticket;
}

/** One listener for each signal, however many jobs wait on it. */
const abortOf = weakMemo((signal: AbortSignal) => once(signal, "abort"));

export function renderOnFarm(
  job: Job,
  settings: FarmSettings,
  listeners: Listeners & GroupOptions,
  startedAt: number,
): Promise<RenderResult> {
  const { signal, farmGroup } = listeners;
  return withRedis(settings.address, async (redis) => {
    const store = new JobStore(redis);
    const warning = await checkEvictionPolicy(redis);
    if (warning) listeners.onWarning?.(warning);
    signal?.throwIfAborted();
    const found = await findRunningJob(store, job);
    if (found) listeners.onWarning?.(`The farm already has this as job ${found.id}, so it is not submitted again.`);
    const ticket = found ?? (await submitInGroup(redis, job, settings, farmGroup));
    if (settings.detach) return { ...summariseRender(job, 0, undefined, startedAt), job: ticket.id };
    // Hundreds of jobs may be waiting for their turn, and must not each hold the bytes of their inputs.
    job = byContent(job);
    const turn = farmGroup?.onSubmitted();
    if (!signal?.aborted) await Promise.race([turn, ...(signal && turn ? [abortOf(signal)] : [])]);
    const { kind } = await followJob(store, job, ticket, listeners, !found);
    await warnOfArchive(job, listeners);
    return { ...summariseRender(job, await store.tilesDrawn(ticket.id), kind, startedAt), job: ticket.id };
  });
}
