import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const INTERVAL_MILLISECONDS = 100;

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/**
 * The bytes that a process and all its descendants hold, with shared pages counted once (the proportional set size).
 * Only Linux can say; elsewhere it is NaN.
 */
export function treeMemory(root: number): number {
  if (process.platform !== "linux") return Number.NaN;
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [Number(pid), Number(/\) . (\d+)/.exec(read(`/proc/${pid}/stat`))?.[1])]);
  const sum = (pid: number): number =>
    parents.reduce(
      (total, [child, parent]) => total + (parent === pid ? sum(child) : 0),
      1024 * Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0),
    );
  return sum(root);
}

export interface Cost {
  readonly seconds: number;
  readonly peakBytes: number;
}

/** Runs the built command, and counts its browser's memory with its own. */
export async function costOfCommand(words: readonly string[], env: object = {}): Promise<Cost> {
  const startedAt = performance.now();
  const child = spawn(process.execPath, ["bin/crowdfarm.js", ...words], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, ...env },
  });
  let peakBytes = 0;
  const watch = setInterval(() => {
    peakBytes = Math.max(peakBytes, treeMemory(child.pid as number));
  }, INTERVAL_MILLISECONDS);
  const [[status], printed] = await Promise.all([once(child, "close"), text(child.stderr)]);
  clearInterval(watch);
  if (status !== 0) throw new Error(`crowdfarm ${words.join(" ")} failed:\n${printed}`);
  return { seconds: (performance.now() - startedAt) / 1000, peakBytes };
}
