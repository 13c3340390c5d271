import { join } from "node:path";
import type { CrowdSource } from "../animate/crowd/source.ts";
import type { ClipUse } from "../animate/timeline/program.ts";
import { CONTACTS, OPTIONAL_TRACKS } from "../animate/tracks/table.ts";
import type { Track } from "../animate/tracks/track.ts";
import { InputError } from "../core/errors.ts";
import { weakMemo } from "../core/memo.ts";
import { readIfThere } from "../core/storage/files.ts";
import { hashBytes } from "../core/storage/hash.ts";
import { Batch } from "./batch.ts";
import { readJsonSection } from "./container.ts";
import { type ArchiveIndex, INDEX_FILE } from "./records.ts";
import { refuseUnknownTracks } from "./tracks/manifest.ts";
import { type Windows, windowsFor } from "./windows.ts";

/** Reads the index, and refuses an archive that needs an optional track that is not `known`. */
export async function readIndex(folder: string, known: readonly Track[] = OPTIONAL_TRACKS): Promise<ArchiveIndex> {
  const file = join(folder, INDEX_FILE);
  const index = await readJsonSection<ArchiveIndex>(file, "index");
  refuseUnknownTracks(file, known, index.tracks ?? []);
  return index;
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

/** The numbers of a batch's agents that have contacts, by ID. */
const partnersIn = weakMemo(
  (batch: Batch) => new Map(batch.ids.flatMap((id, agent) => (batch.constantOf(CONTACTS, agent) ? [[id, agent]] : []))),
);

/** An open archive. It keeps in memory only the batches and the windows that it was last asked for. */
export class Archive implements CrowdSource {
  private readonly loaded = new Map<number, Batch>();

  private constructor(
    readonly folder: string,
    readonly index: ArchiveIndex,
    private readonly known: readonly Track[],
  ) {}

  static async open(folder: string, known: readonly Track[] = OPTIONAL_TRACKS): Promise<Archive> {
    return new Archive(folder, await readIndex(folder, known), known);
  }

  get seed(): number {
    return this.index.seed;
  }

  get uses(): readonly ClipUse[] {
    return this.index.uses;
  }

  /** Reads those batches for that stretch of time, with any that hold a look target or a partner, and lets go of all others. */
  async loadBatches(numbers: readonly number[], fromSeconds: number, toSeconds: number): Promise<Batch[]> {
    const withTargets = this.index.batches.flatMap(({ watched }, number) => (watched.length > 0 ? [number] : []));
    const withPartners = numbers.flatMap((number) => this.index.batches[number].partners ?? []);
    const needed = new Set([...numbers, ...withTargets, ...withPartners]);
    for (const number of this.loaded.keys()) if (!needed.has(number)) this.loaded.delete(number);
    for (const number of needed) {
      const batch = this.loaded.get(number) ?? (await Batch.open(this.folder, this.index, number, this.known));
      this.loaded.set(number, batch);
      await batch.loadWindows(windowsFor(fromSeconds, toSeconds));
    }
    return numbers.map((number) => this.loaded.get(number) as Batch);
  }

  findPartner(id: string): { batch: Batch; agent: number } | undefined {
    for (const batch of this.loaded.values()) {
      const agent = partnersIn(batch).get(id);
      if (agent !== undefined) return { batch, agent };
    }
    return undefined;
  }

  findLookTarget(id: string): { batch: Batch; agent: number } | undefined {
    const batch = this.loaded.get(this.index.batches.findIndex(({ watched }) => watched.includes(id)));
    return batch && { batch, agent: batch.ids.indexOf(id) };
  }
}
