import { setTimeout as sleep } from "node:timers/promises";
import { WorkError } from "../../src/core/errors.ts";
import { withDeadline } from "../../src/core/system/deadline.ts";
import { GRACE_SECONDS } from "../../src/core/system/interruption.ts";
import type { Listeners } from "../../src/pipeline/api.ts";
import type { Job } from "../../src/pipeline/job/job.ts";
import { releaseFolder } from "../cleanup.ts";
import { endJob } from "./end-job.ts";
import type { JobStore } from "./redis/job-store.ts";
import { isLive, type JobRecord, type Ticket } from "./redis/ticket.ts";
import { listWorkers } from "./redis/workers.ts";

const POLL_MILLISECONDS = 100;
/** The list of workers is long on a large farm, so it is read less often. */
const POLLS_A_WORKER_LIST = 10;
/** How long a job waits for a suitable worker to start, when all that are there have passed it over. */
const UNWANTED_SECONDS = 30;
/** Leaves time to free the folder before an interrupted command ends. */
const CANCEL_SECONDS = GRACE_SECONDS / 2;

/** Returns a function that warns of what holds a job up, once for each thing, and fails a job that nobody will take. */
function createStallMonitor(store: JobStore, job: Job, { onWarning }: Listeners): (record: JobRecord) => Promise<void> {
  const said = new Set<string>();
  const warn = (warning: string): void => {
    if (!said.has(warning)) onWarning?.(warning);
    said.add(warning);
  };
  let wantedAt = performance.now();
  return async (record) => {
    const [members, passed] = await Promise.all([listWorkers(store.redis), store.passedOver(record.id)]);
    for (const [name, reason] of Object.entries(passed)) warn(`Passed over the worker ${name}: ${reason}`);
    if (record.state === "paused") warn(`The job is paused. \`crowdfarm farm resume ${record.id}\` lets it go on.`);
    if (record.state === "running" && members.length === 0)
      warn("The farm has no workers, so the job waits. Start one with `crowdfarm worker`.");
    const unwanted = record.state === "running" && members.length > 0 && members.every(({ name }) => passed[name]);
    if (!unwanted) wantedAt = performance.now();
    else if (performance.now() - wantedAt > UNWANTED_SECONDS * 1000) {
      const reasons = [...new Set(members.map(({ name }) => passed[name]))].slice(0, 3);
      await endJob(store, record, job, "failed", `No worker will take it. ${reasons.join(" ")}`);
    }
  };
}

async function pollUntilEnded(
  store: JobStore,
  job: Job,
  ticket: Ticket,
  listeners: Listeners,
): Promise<JobRecord | undefined> {
  const look = createStallMonitor(store, job, listeners);
  let shown = "";
  const show = (phase: JobRecord["phase"], done: number, total: number): void => {
    if (phase && shown !== `${phase} ${done}`) listeners.onProgress?.({ phase, done, total });
    shown = `${phase} ${done}`;
  };
  let last: JobRecord | undefined;
  for (let polls = 0; ; polls++) {
    const record = await store.readJob(ticket.id);
    if (!record) return undefined;
    // A phase's last moments fall between two polls.
    if (last?.run === record.run && last.step < record.step) show(last.phase, last.total, last.total);
    show(record.phase, await store.countDone(record), record.total);
    if (polls % POLLS_A_WORKER_LIST === 0 || !isLive(record)) await look(record);
    if (!isLive(record)) return record;
    last = record;
    await sleep(POLL_MILLISECONDS, undefined, { signal: listeners.signal });
  }
}

/** Reports a job's progress until it is done. The signal cancels the job only if it is the caller's `own`. */
export async function followJob(
  store: JobStore,
  job: Job,
  ticket: Ticket,
  listeners: Listeners,
  own: boolean,
): Promise<JobRecord> {
  const { signal } = listeners;
  const onClose = (): void => listeners.onWarning?.("The connection to the farm was lost. Waiting for it.");
  const onReady = (): void => void store.redis.once("close", onClose);
  let onAbort = (): void => undefined;
  onReady();
  store.redis.on("ready", onReady);
  try {
    // A poll may be waiting for Redis, and Ctrl-C must not.
    const record = await new Promise<JobRecord | undefined>((resolve, reject) => {
      onAbort = () => reject(signal?.reason);
      signal?.throwIfAborted();
      signal?.addEventListener("abort", onAbort);
      pollUntilEnded(store, job, ticket, listeners).then(resolve, reject);
    });
    await releaseFolder(job, record?.run ?? ticket.run);
    if (record?.state === "done") return record;
    if (record?.state === "failed") throw new WorkError(`Job ${ticket.id} failed.`, record.error ?? "");
    throw new WorkError(
      record
        ? `Job ${ticket.id} was cancelled.`
        : `The farm has lost job ${ticket.id}: Redis was emptied, or restarted without its data.`,
      "The finished frames are kept. Run the command again to draw the rest.",
    );
  } catch (error) {
    if (signal?.aborted && own)
      // Without its lock the job can publish nothing, whether or not Redis hears of this.
      await withDeadline(endJob(store, ticket, job, "cancelled"), CANCEL_SECONDS, () => new Error()).catch(() =>
        releaseFolder(job, ticket.run),
      );
    throw error;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    store.redis.off("ready", onReady).off("close", onClose);
  }
}
