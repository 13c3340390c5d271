import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { mkdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, WorkError } from "../src/core/errors.ts";
import { refuseIfApproved } from "../src/core/storage/approved.ts";
import { explainWriteError, publish, readIfThere } from "../src/core/storage/files.ts";
import { atExit, isRunning } from "../src/core/storage/temporary.ts";
import { type Job, layoutOf } from "../src/pipeline/job/job.ts";

export type Folder = Pick<Job, "out" | "name">;
type LockingJob = Folder & Pick<Job, "id">;

export interface LockHolder {
  readonly job: string;
  /** New each time that the lock is taken. Whoever publishes must show it. */
  readonly token: string;
  readonly host: string;
  readonly pid: number;
  /** Set once a farm has the job. The lock then outlives the process that took it. */
  readonly farm?: { readonly address: string; readonly id: string };
}

/**
 * Says whether a farm's job is over, by a connection that the caller already has. It gives nothing if that farm cannot
 * know.
 */
export type HasEnded = (holder: LockHolder) => Promise<boolean | undefined>;

export interface Lock {
  readonly token: string;
  /** Throws if the folder has passed to another job. */
  check(): Promise<void>;
  /** Leaves the lock in place after this process has gone. */
  handToFarm(farm: NonNullable<LockHolder["farm"]>): Promise<void>;
}

export const HEARTBEAT_SECONDS = 10;
/**
 * A holder that has not touched the lock for this long is taken to be dead. A process on another machine cannot be
 * asked, and here its ID may have been reused.
 */
const SILENCE_SECONDS = 120;
/** The file is empty between its making and its writing. */
const WRITING_MILLISECONDS = 500;

export const lockFile = (folder: Folder): string => join(layoutOf(folder).work, "lock");

export async function readLockHolder(folder: Folder): Promise<LockHolder | undefined> {
  try {
    return JSON.parse(String((await readIfThere(lockFile(folder))) ?? "")) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export const holdsLock = async (folder: Folder, token: string): Promise<boolean> =>
  (await readLockHolder(folder))?.token === token;

export async function checkLock(folder: Folder, token: string): Promise<void> {
  if (!(await holdsLock(folder, token)))
    throw new WorkError(
      `The job has lost its lock on ${folder.out}, so it may write there no more.`,
      "Run the command again, once no other job is using the folder.",
    );
}

export async function releaseLock(folder: Folder, token: string): Promise<void> {
  if (await holdsLock(folder, token)) await rm(lockFile(folder), { force: true });
}

/**
 * Shows that a farm's job is being worked on. It writes the file's first byte again, since only a file's owner may set
 * its time, and workers run as another user. Every lock begins with that byte, so a successor's takes no harm.
 */
export async function touchLock(folder: Folder, token: string): Promise<void> {
  if (await holdsLock(folder, token)) await writeFile(lockFile(folder), "{", { flag: "r+" });
}

async function isSilent(folder: Folder): Promise<boolean> {
  const heardAt = (await stat(lockFile(folder)).catch(() => undefined))?.mtimeMs ?? 0;
  return Date.now() - heardAt >= SILENCE_SECONDS * 1000;
}

/** Whether the process that holds the lock itself, and not through a farm, is still at work. */
export async function isHeldByProcess(folder: Folder, { farm, host, pid }: LockHolder): Promise<boolean> {
  return !farm && !(await isSilent(folder)) && (host !== hostname() || isRunning(pid));
}

async function refuseIfOnFarm(job: LockingJob, holder: LockHolder, hasEnded: HasEnded | undefined): Promise<void> {
  const { id, address } = holder.farm as NonNullable<LockHolder["farm"]>;
  const ended = await hasEnded?.(holder);
  // Loaded late, so that a local render does not wait for the Redis client.
  const askFarm = async () => (await import("./queue/liveness.ts")).checkLiveness(holder);
  const liveness = ended === undefined ? await askFarm() : ended ? "over" : "live";
  if (liveness === "over" || (liveness === "unreachable" && (await isSilent(job)))) return;
  const remedies = {
    live: `Wait for it, or run \`crowdfarm farm cancel ${id}\`.`,
    unreachable: `That farm cannot be reached. The folder is free once the job has been silent for ${SILENCE_SECONDS / 60} minutes.`,
    refused:
      "That farm will not say whether it still has the job. Put its address, with its password, in CROWDFARM_FARM.",
  };
  throw new WorkError(`Job ${id} on the farm ${address} is using ${job.out}.`, remedies[liveness]);
}

async function removeUnlessHeld(job: LockingJob, hasEnded: HasEnded | undefined): Promise<void> {
  const holder = (await readLockHolder(job)) ?? (await sleep(WRITING_MILLISECONDS).then(() => readLockHolder(job)));
  if (holder?.farm) await refuseIfOnFarm(job, holder, hasEnded);
  else if (holder && (await isHeldByProcess(job, holder)))
    throw new WorkError(
      `Job ${holder.job} (process ${holder.pid} on ${holder.host}) is using ${job.out}.`,
      "Wait for it, stop it, or choose another --out.",
    );
  // Asking a farm takes time, in which another job may have taken the lock.
  if ((await readLockHolder(job))?.token === holder?.token) await rm(lockFile(job), { force: true });
}

/**
 * If two jobs take over one dead lock at once, both succeed here. The earlier one is stopped when its token is next
 * checked.
 */
async function acquireLock(job: LockingJob, own: LockHolder, hasEnded: HasEnded | undefined): Promise<void> {
  const file = lockFile(job);
  for (;;)
    try {
      await mkdir(dirname(file), { recursive: true });
      return await writeFile(file, JSON.stringify(own), { flag: "wx" });
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (syscall === "write") await rm(file, { force: true });
      if (code !== "EEXIST" || syscall === "mkdir") throw explainWriteError(error, file);
      await removeUnlessHeld(job, hasEnded);
    }
}

/** Runs `work` while no other job can use the output folder. */
export async function whileLocked<T>(
  job: LockingJob,
  work: (lock: Lock) => Promise<T>,
  hasEnded?: HasEnded,
): Promise<T> {
  const file = lockFile(job);
  await refuseIfApproved(file);
  const token = randomBytes(5).toString("hex");
  const own: LockHolder = { job: job.id, token, host: hostname(), pid: process.pid };
  await acquireLock(job, own, hasEnded);
  const heartbeat = setInterval(
    () => utimes(file, new Date(), new Date()).catch(() => undefined),
    HEARTBEAT_SECONDS * 1000,
  ).unref();
  const unhook = atExit(() => {
    const { token: shown, farm }: LockHolder = JSON.parse(readFileSync(file, "utf8"));
    if (shown === token && !farm) rmSync(file);
  });
  let handed = false;
  try {
    return await work({
      token,
      check: () => checkLock(job, token),
      async handToFarm(farm) {
        if (await holdsLock(job, token)) await publish(file, JSON.stringify({ ...own, farm }));
        handed = true;
      },
    });
  } finally {
    clearInterval(heartbeat);
    if (!handed) await releaseLock(job, token);
    unhook();
  }
}
