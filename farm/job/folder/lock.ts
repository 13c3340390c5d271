import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { mkdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, WorkError } from "../../../src/core/errors.ts";
import { explainWriteError, publish, readIfThere } from "../../../src/core/storage/files.ts";
import { atExit, isRunning } from "../../../src/core/storage/leftovers.ts";
import { type Job, layoutOf } from "../job.ts";

export type Folder = Pick<Job, "out" | "name">;

export interface Holder {
  readonly job: string;
  /** New each time that the lock is taken. Whoever publishes must show it. */
  readonly token: string;
  readonly host: string;
  readonly pid: number;
  /** Set once a farm has the job. The lock then outlives the process that took it. */
  readonly farm?: { readonly address: string; readonly id: string };
}

/** Says whether a farm's job is over. Only someone who is connected to that farm can know. */
export type HasEnded = (holder: Holder) => Promise<boolean>;

export interface Lock {
  readonly token: string;
  /** Throws if the folder has passed to another job. */
  check(): Promise<void>;
  /** Leaves the lock in place after this process has gone. */
  handToFarm(farm: NonNullable<Holder["farm"]>): Promise<void>;
}

const HEARTBEAT_SECONDS = 10;
/** A holder who is silent for this long is dead. One on another machine cannot be asked, and here its number may be another's by now. */
const SILENCE_SECONDS = 120;
/** The file is empty between its making and its writing. */
const WRITING_MILLISECONDS = 500;

export const lockFile = (folder: Folder): string => join(layoutOf(folder).work, "lock");

export async function holderOf(folder: Folder): Promise<Holder | undefined> {
  try {
    return JSON.parse(String((await readIfThere(lockFile(folder))) ?? "")) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export const holdsLock = async (folder: Folder, token: string): Promise<boolean> =>
  (await holderOf(folder))?.token === token;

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

async function refuseIfHeld(job: Job, hasEnded: HasEnded | undefined): Promise<void> {
  const holder = (await holderOf(job)) ?? (await sleep(WRITING_MILLISECONDS).then(() => holderOf(job)));
  if (!holder) return;
  if (holder.farm) {
    if (await hasEnded?.(holder)) return;
    throw new WorkError(
      `Job ${holder.farm.id} on the farm ${holder.farm.address} is using ${job.out}.`,
      `Wait for it, or run \`crowdfarm farm cancel ${holder.farm.id}\`. If that farm has lost it, delete ${lockFile(job)}.`,
    );
  }
  const heardAt = (await stat(lockFile(job)).catch(() => undefined))?.mtimeMs ?? 0;
  if (Date.now() - heardAt < SILENCE_SECONDS * 1000 && (holder.host !== hostname() || isRunning(holder.pid)))
    throw new WorkError(
      `Job ${holder.job} (process ${holder.pid} on ${holder.host}) is using ${job.out}.`,
      "Wait for it, stop it, or choose another --out.",
    );
}

/** If two take over one dead lock at once, both succeed here, and the earlier is stopped when it first shows its token. */
async function take(job: Job, own: Holder, hasEnded: HasEnded | undefined): Promise<void> {
  const file = lockFile(job);
  for (;;)
    try {
      await mkdir(dirname(file), { recursive: true });
      return await writeFile(file, JSON.stringify(own), { flag: "wx" });
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (syscall === "write") await rm(file, { force: true });
      if (code !== "EEXIST" || syscall === "mkdir") throw explainWriteError(error, file);
      await refuseIfHeld(job, hasEnded);
      await rm(file, { force: true });
    }
}

/** Runs `work` while no other job can use the output folder. */
export async function whileLocked<T>(job: Job, work: (lock: Lock) => Promise<T>, hasEnded?: HasEnded): Promise<T> {
  const [file, token] = [lockFile(job), randomBytes(5).toString("hex")];
  const own: Holder = { job: job.id, token, host: hostname(), pid: process.pid };
  await take(job, own, hasEnded);
  const heartbeat = setInterval(
    () => utimes(file, new Date(), new Date()).catch(() => undefined),
    HEARTBEAT_SECONDS * 1000,
  ).unref();
  const unhook = atExit(() => {
    const { token: shown, farm }: Holder = JSON.parse(readFileSync(file, "utf8"));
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
