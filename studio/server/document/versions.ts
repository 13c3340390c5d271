// The files that the studio edits: as they stand here, as they were last read or saved, and where those two clash.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Place } from "../../../src/core/errors.ts";
import type { Conflict, Side } from "../../protocol.ts";
import { Refusal } from "../faults.ts";
import { keepCopy, readSource, Stamps, writeSource } from "./disk.ts";
import { History, type Sources } from "./history.ts";
import type { Source } from "./source.ts";
import { CLASH, merged } from "./splice/data.ts";

const FROM_DISK = "the change on disk";

export const withSource = (sources: Sources, source: Source): Sources => new Map(sources).set(source.file, source);

export class Versions {
  readonly history: History;
  readonly stamps = new Stamps();
  private readonly saved = new Map<string, Source>();
  /** Some editors remove a file before they write it, so what it held is still taken as its last version. */
  private readonly gone = new Set<string>();
  /** What is on disk, for each file that has changed there as well as here. */
  private readonly clashes = new Map<string, { theirs: Source; both?: Source }>();

  constructor(first: Source) {
    this.saved.set(first.file, first);
    this.history = new History(withSource(new Map(), first));
  }

  /** A file that no step has changed is as it is on disk. */
  async sourceOf(file: string, sources: Sources, namedAt?: Place): Promise<Source> {
    const known = sources.get(file) ?? this.saved.get(file);
    if (known) return known;
    const source = await readSource(this.stamps.follow(file), namedAt);
    this.saved.set(file, source);
    return source;
  }

  private isEdited({ file, raw }: Source): boolean {
    return raw !== this.saved.get(file)?.raw;
  }

  get unsaved(): Source[] {
    return [...this.history.sources.values()].filter((source) => this.isEdited(source) || !existsSync(source.file));
  }

  get conflicts(): Conflict[] {
    return [...this.clashes].map(([file, { both }]) => ({ file, mergeable: both !== undefined }));
  }

  /** Makes a step. Earlier steps learn of a file that it is the first to change, or undoing after a save would miss it. */
  add(label: string, sources: Sources, gesture?: string): void {
    for (const file of sources.keys()) {
      const before = this.saved.get(file);
      if (before) this.history.backfill(before);
    }
    this.history.add(label, sources, gesture);
  }

  private merge(mine: Source, theirs: Source): Source | undefined {
    try {
      const data = merged(this.saved.get(mine.file)?.yaml.data, mine.yaml.data, theirs.yaml.data);
      return data === CLASH ? undefined : theirs.holding(data);
    } catch {
      // One side is not YAML at all.
      return undefined;
    }
  }

  /** Takes in what has changed on disk. True if that is anything but our own saves. */
  async catchUp(): Promise<boolean> {
    let isNews = false;
    for (const file of this.stamps.changed()) {
      const [mine, saved] = [this.history.sources.get(file), this.saved.get(file)];
      const theirs = mine || saved ? await readSource(file).catch(() => undefined) : undefined;
      const hadClashed = this.clashes.delete(file);
      const isBack = theirs !== undefined && this.gone.delete(file);
      if (theirs && theirs.raw === saved?.raw && !hadClashed && !isBack) continue;
      isNews = true;
      if (!theirs) this.gone.add(file);
      if (!theirs && !mine) this.saved.delete(file);
      if (!theirs || theirs.raw === saved?.raw) continue;
      if (mine && this.isEdited(mine) && mine.raw !== theirs.raw)
        this.clashes.set(file, { theirs, both: this.merge(mine, theirs) });
      else {
        if (mine?.raw !== theirs.raw) this.add(FROM_DISK, withSource(this.history.sources, theirs), FROM_DISK);
        this.saved.set(file, theirs);
      }
    }
    return isNews;
  }

  refuseInConflict(): void {
    const [file] = this.clashes.keys();
    if (file) throw new Refusal(409, `${basename(file)} has changed on disk too. Choose which to keep first.`);
  }

  /** The side that is not kept goes into a file of its own, whose path is returned. */
  async settle(file: string, keep: Side): Promise<string | undefined> {
    const [clash, mine] = [this.clashes.get(file), this.history.sources.get(file)];
    const kept = { mine, disk: clash?.theirs, both: clash?.both }[keep];
    if (!clash || !mine || !kept) throw new Refusal(409, "The file has changed again. Choose once more.");
    const copy =
      keep === "both" ? undefined : await (keep === "mine" ? keepCopy(clash.theirs, "disk") : keepCopy(mine, "studio"));
    if (kept !== mine) this.add(FROM_DISK, withSource(this.history.sources, kept));
    this.saved.set(file, clash.theirs);
    this.clashes.delete(file);
    return copy;
  }

  /** A file that has not changed is not written. A new look is written before the shot that names it. */
  async save(): Promise<void> {
    this.refuseInConflict();
    for (const source of this.unsaved.reverse()) {
      await writeSource(source);
      this.saved.set(source.file, source);
    }
  }

  /** Puts edits that were never saved beside their files, and gives those paths. */
  rescue(): Promise<string[]> {
    return Promise.all(this.unsaved.filter((each) => this.isEdited(each)).map((each) => keepCopy(each, "unsaved")));
  }
}
