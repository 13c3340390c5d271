import { join } from "node:path";
import { isPresent, REACH_SECONDS } from "../animate/curves.ts";
import { InputError, WorkError } from "../core/errors.ts";
import { readIfThere } from "../core/storage/files.ts";
import { hashBytes } from "../core/storage/hash.ts";
import { BatchCurves } from "./batch-curves.ts";
import { readSections } from "./container.ts";
import { type AgentTable, type ArchiveIndex, WINDOW_SAMPLES, type Windows, windowAt } from "./records.ts";
import { decodeWindow } from "./window-codec.ts";
import { INDEX_FILE } from "./write.ts";

/** The windows that posing reads between two times. The extra second is for the shutter and for smoothing filters. */
export function windowsFor(fromSeconds: number, toSeconds: number): Windows {
  return [windowAt(fromSeconds - REACH_SECONDS - 1), windowAt(toSeconds + REACH_SECONDS + 1)];
}

/** The samples that archiving those windows reads. They include the origin, from which steps are counted. */
export function samplesOf([first, last]: Windows): [first: number, last: number] {
  return [Math.min(first, 0) * WINDOW_SAMPLES, (Math.max(last, 0) + 1) * WINDOW_SAMPLES];
}

export async function readIndex(folder: string): Promise<ArchiveIndex> {
  return JSON.parse(String((await readSections(join(folder, INDEX_FILE), ["index"]))[0]));
}

/** Whether the folder holds a whole, undamaged archive with that key, over at least those windows. */
export async function holdsArchive(folder: string, key: string, [first, last]: Windows): Promise<boolean> {
  // One that is damaged is made again, but a newer crowdfarm's is not ours to replace.
  const index = await readIndex(folder).catch((error) =>
    error instanceof InputError ? Promise.reject(error) : undefined,
  );
  if (index?.key !== key || index.windows[0] > first || index.windows[1] < last) return false;
  for (const { file, checksum } of index.batches)
    if (hashBytes((await readIfThere(join(folder, file))) ?? "") !== checksum) return false;
  return true;
}

/** One batch's agents, whose curves are read a few windows at a time. */
export class Batch {
  readonly curves: BatchCurves = new BatchCurves();

  private constructor(
    private readonly file: string,
    readonly table: AgentTable,
  ) {}

  static async open(folder: string, index: ArchiveIndex, number: number): Promise<Batch> {
    const file = join(folder, index.batches[number].file);
    return new Batch(file, JSON.parse(String((await readSections(file, ["agents"]))[0])));
  }

  /** False before an agent has appeared and after it has left. Its curves can be read all the same. */
  present(agent: number, seconds: number): boolean {
    return isPresent(this.table.presences[agent], seconds);
  }

  async hold(windows: Windows, archived: Windows): Promise<void> {
    if (windows[0] < archived[0] || windows[1] > archived[1])
      throw new WorkError("The archive does not reach that frame.", "Archive the shot again with its whole cut.");
    const lacking = this.curves.lacks(windows);
    if (lacking.length === 0) return;
    const sections = await readSections(
      this.file,
      lacking.map((window) => `window ${window}`),
    );
    this.curves.hold(windows, (window) => decodeWindow(sections[lacking.indexOf(window)], this.table.ids.length));
  }
}
