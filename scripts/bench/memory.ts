import { readdirSync, readFileSync } from "node:fs";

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
