// The files that the studio edits: as they stand here, as they were last read or saved, and where those two clash.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Place } from "../../../src/core/errors.ts";
import type { Conflict, ConflictSide } from "../../protocol/document.ts";
import { HttpError } from "../faults.ts";
import type { UnsavedEdits } from "./autosave/autosave.ts";
import { keepCopy } from "./copies.ts";
import { readSource, writeSource } from "./disk.ts";
import { FileWatcher } from "./file-watcher.ts";
import { type Lineage, namesChanged } from "./frozen-paths.ts";
import { History, type Sources, type Version, withSource } from "./history.ts";
import { lookFileOf } from "./look-file.ts";
import type { Source } from "./source.ts";

/**
 * The label of a step that takes in a change on disk. It is also that step's gesture until the change is known to load,
 * so that a broken one is replaced by the next.
 */
export const FROM_DISK = "the change on disk";

export class Versions {
  readonly history: History;
  readonly watcher = new FileWatcher();
  savedLineage: Lineage = new Map();
  private readonly saved = new Map<string, Source>();
  /** What is on disk, where someone else wrote that. A save keeps a copy of it, unless the version has taken it in. */
  private readonly foreign = new Map<string, Source>();
  /** Some editors remove a file before they write it, so what it held is still taken as its last version. */
  private readonly gone = new Set<string>();
  /** What is on disk, for each file that has changed there as well as here. */
  private readonly clashes = new Map<string, { theirs: Source; both?: Source }>();
  private lastLook: string | undefined;
  /** Every file that the shot has included. An edit to one is saved even if the shot has since stopped including it. */
  private readonly included = new Set<string>();
  private inheritedLook: string | undefined;
  private readonly file: string;

  constructor(
    first: Source,
    /** Is told of each copy that is kept unasked. */
    private readonly onCopy: (path: string) => void,
  ) {
    this.file = first.file;
    this.saved.set(first.file, first);
    this.history = new History(withSource(new Map(), first));
  }

  /** A file that no step has changed is as it is on disk. */
  async sourceOf(file: string, sources: Sources, namedAt?: Place): Promise<Source> {
    const known = sources.get(file) ?? this.saved.get(file);
    if (known) return known;
    const source = await readSource(this.watcher.watch(file), namedAt);
    this.saved.set(file, source);
    return source;
  }

  savedVersionOf(file: string): Source | undefined {
    return this.saved.get(file);
  }

  /** Learns what a version that loads includes, and the look that those files name. */
  noteIncluded(files: readonly string[], look: string | undefined): void {
    for (const file of files) this.included.add(file);
    this.inheritedLook = look ?? this.inheritedLook;
  }

  /** Leaves out any look that the shot does not use, which is then never written. */
  inUse(sources: Sources): Sources {
    const named = lookFileOf(sources.get(this.file) as Source, this.inheritedLook);
    const look = named === null ? this.lastLook : named;
    return new Map([...sources].filter(([file]) => file === this.file || file === look || this.included.has(file)));
  }

  get sources(): Sources {
    const sources = this.inUse(this.history.current.sources);
    this.lastLook = [...sources.keys()].find((file) => file !== this.file && !this.included.has(file));
    return sources;
  }

  private isEdited({ file, raw }: Source): boolean {
    return raw !== this.saved.get(file)?.raw;
  }

  get edited(): Source[] {
    return [...this.sources.values()].filter((source) => this.isEdited(source));
  }

  get unsaved(): Source[] {
    return [...this.sources.values()].filter((source) => this.isEdited(source) || !existsSync(source.file));
  }

  /** What is on disk, if that holds someone's work that the current version lacks. */
  private unmergedDiskVersion(file: string): Source | undefined {
    const theirs = this.foreign.get(file);
    return theirs === this.history.current.taken.get(file) ? undefined : theirs;
  }

  get unsavedEdits(): UnsavedEdits {
    return {
      files: this.edited.map((source) => ({
        source,
        base: this.unmergedDiskVersion(source.file) ? undefined : this.saved.get(source.file),
      })),
      crowds: namesChanged(this.history.current.lineage, this.savedLineage),
    };
  }

  get conflicts(): Conflict[] {
    return [...this.clashes].map(([file, { both }]) => ({ file, mergeable: both !== undefined }));
  }

  /** Makes a step. Earlier steps learn of a file that it is the first to change, or undoing after a save would miss it. */
  add(label: string, changes: Partial<Version> & Pick<Version, "sources">, gesture?: string): void {
    for (const file of changes.sources.keys()) {
      const before = this.saved.get(file);
      if (before)
        this.history.rewrite(({ sources }) => (sources.has(file) ? {} : { sources: withSource(sources, before) }));
    }
    this.history.add(label, changes, gesture);
  }

  /** Makes a step of sources that were not made from what those files now hold, of which a save then keeps copies. */
  addInPlaceOf(label: string, changes: Pick<Version, "sources" | "lineage">, files: readonly string[]): void {
    const taken = new Map(this.history.current.taken);
    for (const file of files) {
      const onDisk = this.saved.get(file);
      if (onDisk && existsSync(file)) this.foreign.set(file, onDisk);
      taken.delete(file);
    }
    this.add(label, { ...changes, taken });
  }

  /** Makes a step of what someone else has written, alone or merged into `kept`. */
  private async acceptFromDisk(theirs: Source, kept: Source, gesture?: string): Promise<void> {
    const { taken, lineage } = this.history.current;
    const sources = withSource(this.sources, kept);
    const stillUsed = this.inUse(sources);
    for (const source of this.edited) if (!stillUsed.has(source.file)) this.onCopy(await keepCopy(source, "studio"));
    const isTheirShot = kept === theirs && theirs.file === this.file;
    this.add(
      FROM_DISK,
      { sources, taken: withSource(taken, theirs), lineage: isTheirShot ? this.savedLineage : lineage },
      gesture,
    );
    this.foreign.set(theirs.file, theirs);
  }

  /** A look that is not in use changes in every step that had left it as it was, so that no undo brings the old one back. */
  private acceptUnusedLook(theirs: Source): void {
    this.history.rewrite(({ sources, taken }) => {
      const own = sources.get(theirs.file);
      if (own && this.isEdited(own)) return {};
      return { sources: withSource(sources, theirs), taken: withSource(taken, theirs) };
    });
    this.foreign.set(theirs.file, theirs);
  }

  /** Takes in what has changed on disk. True if that is anything but our own saves. */
  async syncFromDisk(): Promise<boolean> {
    let hasChanged = false;
    for (const file of this.watcher.changed()) {
      const mine = this.sources.get(file);
      const saved = this.saved.get(file);
      const theirs = mine || saved ? await readSource(file).catch(() => undefined) : undefined;
      const hadClashed = this.clashes.delete(file);
      const isBack = theirs !== undefined && this.gone.delete(file);
      if (theirs && theirs.raw === saved?.raw && !hadClashed && !isBack) continue;
      hasChanged = true;
      if (!theirs) this.gone.add(file);
      if (!theirs && !mine) this.saved.delete(file);
      if (!theirs || theirs.raw === saved?.raw) continue;
      if (mine && this.isEdited(mine) && mine.raw !== theirs.raw) {
        this.clashes.set(file, { theirs });
        continue;
      }
      if (!this.inUse(withSource(this.sources, theirs)).has(file)) this.acceptUnusedLook(theirs);
      else if (mine?.raw !== theirs.raw) await this.acceptFromDisk(theirs, theirs, FROM_DISK);
      else this.foreign.delete(file);
      this.saved.set(file, theirs);
    }
    return hasChanged;
  }

  /** Works out which conflicts can end with both sides kept. A merge that `isSound` rejects is not offered. */
  async computeMerges(isValid: (sources: Sources) => Promise<boolean>): Promise<void> {
    for (const [file, clash] of this.clashes) {
      const mine = this.history.current.sources.get(file) as Source;
      const both = clash.theirs.mergedWith(mine, this.saved.get(file));
      clash.both = both && (await isValid(withSource(this.sources, both))) ? both : undefined;
    }
  }

  refuseInConflict(): void {
    const [file] = this.clashes.keys();
    if (file) throw new HttpError(409, `${basename(file)} has changed on disk too. Choose which to keep first.`);
  }

  /** The side that is not kept goes into a file of its own, whose path is returned. */
  async resolveConflict(file: string, keep: ConflictSide): Promise<string | undefined> {
    const clash = this.clashes.get(file);
    const mine = this.history.current.sources.get(file);
    const kept = { mine, disk: clash?.theirs, both: clash?.both }[keep];
    if (!clash || !mine || !kept) throw new HttpError(409, "The file has changed again. Choose once more.");
    const copy =
      keep === "both" ? undefined : await (keep === "mine" ? keepCopy(clash.theirs, "disk") : keepCopy(mine, "studio"));
    if (keep === "mine") this.foreign.delete(file);
    else await this.acceptFromDisk(clash.theirs, kept, FROM_DISK);
    this.saved.set(file, clash.theirs);
    this.clashes.delete(file);
    return copy;
  }

  /** A file that has not changed is not written. A new look is written before the shot that names it. */
  async save(): Promise<void> {
    this.refuseInConflict();
    for (const source of this.unsaved.sort((a, b) => Number(a.file === this.file) - Number(b.file === this.file))) {
      const { file } = source;
      // A change on disk that could not be read, or that came a moment ago, has not been checked for conflicts.
      if (existsSync(file) && (await readSource(file)).raw !== this.saved.get(file)?.raw)
        throw new HttpError(409, `${basename(file)} has just changed on disk. Try again.`);
      const theirs = this.unmergedDiskVersion(file);
      if (theirs) this.onCopy(await keepCopy(theirs, "disk"));
      await writeSource(source);
      this.saved.set(file, source);
      this.foreign.delete(file);
    }
    this.savedLineage = this.history.current.lineage;
  }
}
