import { mkdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { codeOf, WorkError } from "../../src/core/errors.ts";
import { explainWriteError } from "../../src/core/files.ts";
import { type Job, layoutOf } from "./job.ts";

interface Holder {
  readonly job: string;
  readonly host: string;
  readonly pid: number;
}

const HEARTBEAT_SECONDS = 10;
/** A holder on another machine cannot be asked whether it lives, so its silence for this long says that it does not. */
const SILENCE_SECONDS = 120;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

async function liveHolder(file: string): Promise<Holder | undefined> {
  try {
    const [holder, { mtimeMs }] = [JSON.parse(await readFile(file, "utf8")) as Holder, await stat(file)];
    return (holder.host === hostname() ? isRunning(holder.pid) : Date.now() - mtimeMs < SILENCE_SECONDS * 1000)
      ? holder
      : undefined;
  } catch {
    return undefined;
  }
}

/** Runs `work` while no other job can use the output folder. */
export async function whileLocked<T>(job: Job, work: () => Promise<T>): Promise<T> {
  const file = join(layoutOf(job).work, "lock");
  const own: Holder = { job: job.id, host: hostname(), pid: process.pid };
  for (;;)
    try {
      await mkdir(layoutOf(job).work, { recursive: true });
      await writeFile(file, JSON.stringify(own), { flag: "wx" });
      break;
    } catch (error) {
      if (codeOf(error) !== "EEXIST" || (error as NodeJS.ErrnoException).syscall === "mkdir")
        throw explainWriteError(error, file);
      const holder = await liveHolder(file);
      if (holder)
        throw new WorkError(
          `Job ${holder.job} (process ${holder.pid} on ${holder.host}) is using ${job.out}.`,
          "Wait for it, stop it, or choose another --out.",
        );
      await rm(file, { force: true });
    }
  const heartbeat = setInterval(
    () => utimes(file, new Date(), new Date()).catch(() => undefined),
    HEARTBEAT_SECONDS * 1000,
  ).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(file, { force: true });
  }
}
