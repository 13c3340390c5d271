import { messageOf } from "../../../src/core/errors.ts";
import { releaseFolder } from "../../cleanup.ts";
import { type Lease, TaskQueue } from "../redis/task-queue.ts";
import type { JobRecord } from "../redis/ticket.ts";
import { admitJob, checkPaths, describeMismatch } from "./admission.ts";
import type { AdmittedAssignment, Assignment, WorkerContext } from "./assignment.ts";
import { queueOpeningIfDue } from "./phases.ts";

/** The jobs that a worker knows of, and its choice among them. */
export class TaskPicker {
  private readonly byRun = new Map<string, Assignment>();

  constructor(private readonly worker: WorkerContext) {}

  /**
   * Whether this worker can take the job. A refusal is checked again after a while, since storage may have been mounted
   * or a link removed.
   */
  private async admits(assignment: Assignment): Promise<boolean> {
    const { store, info, roots, leaseSeconds, log } = this.worker;
    const { record, refusal } = assignment;
    if (refusal && performance.now() < refusal.until) return false;
    let reason = describeMismatch(record, info);
    try {
      if (!reason) assignment.job ??= await admitJob(record, roots);
    } catch (error) {
      reason = messageOf(error);
    }
    if (reason !== refusal?.reason) {
      await store.passOver(record, info.name, reason);
      if (reason) log(`${record.shot} ${record.id}: Passed over. ${reason}`);
    }
    assignment.refusal = reason === undefined ? undefined : { reason, until: performance.now() + leaseSeconds * 1000 };
    if (reason === undefined) assignment.queue ??= new TaskQueue(store.redis, record.run);
    return reason === undefined;
  }

  /** Whoever ended a job may have died, or had no way to its folder, so every worker that knew the job tidies up. */
  private async forgetAllBut(live: readonly JobRecord[]): Promise<void> {
    for (const [run, { job, queue }] of this.byRun) {
      if (live.some((record) => record.run === run)) continue;
      this.byRun.delete(run);
      if (job)
        await checkPaths(job, undefined, this.worker.roots)
          .then(() => releaseFolder(job, run))
          .catch(() => undefined);
      await queue?.discard();
    }
  }

  /** Whether a job that this worker serves is still making the archive that this one will take. */
  private awaitsArchive({ archiveFrom, step }: JobRecord, live: readonly JobRecord[]): boolean {
    const maker = archiveFrom && step === 0 ? live.find(({ id }) => id === archiveFrom.job) : undefined;
    if (maker?.state !== "running" || maker.archiveFrom || this.byRun.get(maker.run)?.refusal) return false;
    return maker.phase === undefined || ["simulate", "batch", "index"].includes(maker.phase);
  }

  /** The first waiting task of the most urgent job that this worker suits. */
  async take(): Promise<{ assignment: AdmittedAssignment; lease: Lease } | undefined> {
    const { store, leaseSeconds } = this.worker;
    const live = await store.listJobs("live");
    await this.forgetAllBut(live);
    for (const record of live) {
      const known = Object.assign(this.byRun.get(record.run) ?? { failures: 0 }, { record });
      this.byRun.set(record.run, known);
      if (record.state !== "running" || !(await this.admits(known))) continue;
      if (this.awaitsArchive(record, live)) continue;
      const assignment = known as AdmittedAssignment;
      const take = (): Promise<Lease | undefined> => assignment.queue.take(leaseSeconds);
      const lease = (await take()) ?? ((await queueOpeningIfDue(assignment)) ? await take() : undefined);
      if (!lease) continue;
      // The job may have been paused, or have chosen its renderer, since the list was read.
      const now = await store.readJob(record.id);
      if (now?.run === record.run && now.state === "running" && !describeMismatch(now, this.worker.info))
        return { assignment: Object.assign(assignment, { record: now }), lease };
      await lease.giveBack();
    }
    return undefined;
  }

  async close(): Promise<void> {
    await this.forgetAllBut(await this.worker.store.listJobs("live"));
    for (const { queue } of this.byRun.values()) await queue?.close();
  }
}
