// The studio's document: the one shot that it edits, with undo, autosave and the handling of changes on disk.

import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { InputError, messageOf } from "../../../src/core/errors.ts";
import { resolveName } from "../../../src/formats/file-names.ts";
import { frozenFileOf } from "../../../src/pipeline/inputs/direct-files.ts";
import type { KeyPath } from "../../../src/shot/explain.ts";
import { withVariablesExpanded } from "../../../src/shot/file-values.ts";
import { includedFilesOf, sourcesOf } from "../../../src/shot/include/merge.ts";
import { type LoadedShot, loadShotWith, type UnsavedShot } from "../../../src/shot/load.ts";
import { shotFile } from "../../../src/shot/schema/shot.ts";
import type { ConflictSide, DocumentState, Fault, Override, Patch } from "../../protocol/document.ts";
import { faultOf, HttpError } from "../faults.ts";
import { applyPatches, type DocumentChange } from "./apply-patches.ts";
import { Autosave, UNSAVED } from "./autosave/autosave.ts";
import { findRecoverable, type RecoverableEdits, removeRecoverable } from "./autosave/recoverable.ts";
import { restoreEdits } from "./autosave/restore.ts";
import { keepCopy } from "./copies.ts";
import { readSource } from "./disk.ts";
import { ShotFolder } from "./folder.ts";
import { FrozenPaths, lineageAfter } from "./frozen-paths.ts";
import { type Sources, withSource } from "./history.ts";
import { withLookFile } from "./look-file.ts";
import { absentCrowdsIn } from "./references/patch.ts";
import { checkOtherShots } from "./shared/other-shots.ts";
import { newOverrides, withOverridesShared, withoutOverrides } from "./shared/overrides.ts";
import { Source } from "./source.ts";
import { type ChangeCheck, unsavedShotOf, type ValidVersion } from "./valid-version.ts";
import { FROM_DISK, Versions } from "./versions.ts";

const POLL_MILLISECONDS = 200;
const EMPTY_SHOT = "version: 1\nframes: 1001-1048\nresolution: 1280x720\n";
const FILE_ENDING = /\.[a-z][a-z\d]{1,4}$/i;

/**
 * The shot that is being edited. Changes are queued, and each is either autosaved whole before it is shown, or not made
 * at all.
 */
export class ShotDocument {
  /** Rises whenever `loaded` is replaced. */
  revision = 0;
  state!: DocumentState;
  private lastGood!: ValidVersion;
  private fault: Fault | undefined;
  private readonly folder: ShotFolder;
  private readonly versions: Versions;
  private readonly autosave: Autosave;
  private frozen!: FrozenPaths;
  private recoverable: RecoverableEdits[] = [];
  private reserved: string[] = [];
  private question: Override[] = [];
  /** The notices that the next state will carry. */
  private notices: string[] = [];
  private readonly listeners = { state: [] as (() => void)[], change: [] as (() => void)[] };
  private queue: Promise<unknown> = Promise.resolve();
  private poll: NodeJS.Timeout | undefined;

  private constructor(
    readonly file: string,
    first: Source,
    private readonly check: ChangeCheck,
  ) {
    this.folder = new ShotFolder(file);
    this.versions = new Versions(first, this.noteCopy);
    this.autosave = new Autosave(file);
  }

  /** A file that does not exist is an empty shot, and so is one that is broken, until it is mended. */
  static async open(name: string, check: ChangeCheck = async () => undefined): Promise<ShotDocument> {
    const file = resolve(name);
    if (!existsSync(file) && !/\.ya?ml$/i.test(file))
      throw new InputError(undefined, `The file ${file} does not exist.`, "To start a shot, end its name in .yaml.");
    const first = existsSync(file) ? await readSource(file) : new Source(file, EMPTY_SHOT);
    const document = new ShotDocument(file, first, check);
    document.watch([file]);
    document.lastGood = await document.load(withSource(new Map(), new Source(file, `${EMPTY_SHOT}name: untitled\n`)));
    document.frozen = new FrozenPaths(frozenFileOf(document.loaded));
    await document.refresh();
    await document.refreshRecoverable();
    const poll = (): unknown => document.enqueue(async () => undefined).catch(() => undefined);
    document.poll = setInterval(poll, POLL_MILLISECONDS).unref();
    return document;
  }

  /** The last good shot, saved or not. Each file that is asked of it is watched. */
  get loaded(): LoadedShot {
    return this.lastGood.loaded;
  }

  /** The same, for `loadDraft` in another thread or process. */
  get draft(): UnsavedShot {
    return unsavedShotOf(this.lastGood);
  }

  onState(listener: (state: DocumentState) => void): void {
    this.listeners.state.push(() => listener(this.state));
  }

  /** Called whenever `loaded` is replaced: the shot has changed, or a file that it names. */
  onChange(listener: (loaded: LoadedShot) => void): void {
    this.listeners.change.push(() => listener(this.loaded));
  }

  /** Watches files that another thread has read for the shot. */
  watch(paths: Iterable<string>): void {
    for (const path of paths) this.versions.watcher.watch(path);
  }

  /** The files in the shot's folder with those endings, such as `png`, as the shot would name them. */
  files(endings: readonly string[]): Promise<string[]> {
    return this.folder.list(endings);
  }

  /** The path of a file whose name the app has sent, unless that is out of bounds. */
  readable(name: string): string {
    return this.folder.readable(name);
  }

  private async load(sources: Sources): Promise<ValidVersion> {
    const read: Source[] = [];
    const loaded = await loadShotWith(this.file, async (path, namedAt) => {
      read.push(await this.versions.sourceOf(path, sources, namedAt));
      return read[read.length - 1].yaml;
    });
    const fileNamed: LoadedShot["fileNamed"] = (...named) => this.versions.watcher.watch(loaded.fileNamed(...named));
    const look = loaded.lookFile === undefined ? undefined : read.pop();
    return { loaded: { ...loaded, fileNamed }, shot: read[0], look, included: read.slice(1) };
  }

  private readonly noteCopy = (path: string): void => {
    this.notices.push(`The other version is in ${basename(path)}.`);
  };

  private readonly isValid = async (sources: Sources): Promise<boolean> => {
    try {
      await this.check(this.draft, unsavedShotOf(await this.load(sources)));
      return true;
    } catch {
      return false;
    }
  };

  private async syncFrozenPaths(): Promise<void> {
    const { history, savedLineage } = this.versions;
    const crowds = Object.keys(this.loaded.shot.crowds);
    try {
      const copy = await this.frozen.sync(crowds, history.current.lineage, savedLineage);
      if (copy) this.notices.push(`The frozen paths that had that name are in ${basename(copy)}.`);
    } catch (error) {
      this.notices.push(`The frozen paths could not follow their crowds. ${messageOf(error)}`);
    }
    const named = [...absentCrowdsIn(this.loaded.merged.data), ...(await this.frozen.crowds())];
    this.reserved = [...new Set(named)].filter((name) => !crowds.includes(name));
  }

  /** Trusts and watches all that the last good version names. */
  private followLastGood(): void {
    const { loaded, look, included } = this.lastGood;
    const { merged } = loaded;
    this.versions.noteIncluded(
      included.map(({ file }) => file),
      merged.layerOf(["look"]).file === this.file ? undefined : look?.file,
    );
    this.watch(sourcesOf(merged));
    const written = new Map<string, unknown>([
      [this.file, [merged.data, withVariablesExpanded(shotFile, merged).data]],
    ]);
    if (look) written.set(look.file, [look.yaml.data, loaded.shot.look]);
    for (const [file, data] of written)
      this.watch(
        this.folder.trust(file, data).flatMap((text) => (FILE_ENDING.test(text) ? resolveName(file, text) : [])),
      );
  }

  /** Shows the current step, or if that is broken its fault. After an edit, `before` is the shot that was edited. */
  private async refresh(before?: LoadedShot): Promise<void> {
    this.question = [];
    const { sources, history } = this.versions;
    await this.versions.computeMerges(this.isValid);
    try {
      this.lastGood = await this.load(sources);
      this.fault = undefined;
    } catch (error) {
      const fault = faultOf(error);
      const { file = "", line = 0 } = fault.place ?? {};
      const source = await this.versions.sourceOf(file, sources).catch(() => undefined);
      this.fault = { ...fault, excerpt: source?.text.split("\n")[line - 1]?.slice(0, 400) };
      return this.publishState();
    }
    // Only a change on disk that is broken gives way to the next, so one undo always reaches the last good version.
    history.seal(FROM_DISK);
    this.followLastGood();
    if (before) this.question = newOverrides(before.merged, this.loaded.merged);
    await this.syncFrozenPaths();
    this.revision++;
    this.publishState();
    for (const listener of this.listeners.change) listener();
  }

  private publishState(): void {
    const { file, revision, fault, versions, lastGood, reserved, question } = this;
    const { shot, lookFile, merged } = lastGood.loaded;
    this.state = {
      serial: (this.state?.serial ?? 0) + 1,
      revision,
      file,
      lookFile,
      included: includedFilesOf(merged),
      question,
      shot,
      fault,
      reserved,
      written: { ...merged.data, ...(lastGood.look && { look: lastGood.look.yaml.data }) },
      unsaved: versions.unsaved.length > 0,
      conflicts: versions.conflicts,
      offers: this.recoverable.map(({ offer }) => offer),
      notice: this.notices.splice(0).join(" ") || undefined,
      ...versions.history.labels,
    };
    for (const listener of this.listeners.state) listener();
  }

  /** Autosaves a change that has already happened and cannot be refused, so a failure is only a notice. */
  private async writeAutosave(): Promise<void> {
    await this.autosave.write(this.versions.unsavedEdits).catch((error) => this.notices.push(messageOf(error)));
  }

  /** Queues work. Changes on disk are taken in first, so that nothing acts on a version that is out of date. */
  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      const hasChanged = await this.versions.syncFromDisk();
      if (hasChanged) await this.writeAutosave();
      else if (this.autosave.isTouchedByOthers)
        await this.autosave.write(this.versions.unsavedEdits).catch(() => undefined);
      if (hasChanged) await this.refresh();
      return work();
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Moves through the history, and moves back if the autosave cannot be written. */
  private async advance(move: () => unknown): Promise<void> {
    const rollBack = this.versions.history.checkpoint();
    try {
      await move();
      await this.autosave.write(this.versions.unsavedEdits);
    } catch (error) {
      rollBack();
      throw error;
    }
  }

  private sourcesAfter({ changed }: DocumentChange): Sources {
    return this.versions.inUse(changed.reduce(withSource, this.versions.sources));
  }

  /** The shot as it would be after the patches. Nothing changes. */
  async loadPatched(patches: readonly Patch[]): Promise<LoadedShot> {
    return (await this.load(this.sourcesAfter(applyPatches(this.lastGood, patches, this.folder)))).loaded;
  }

  private commit(label: string, make: () => DocumentChange, gesture?: string): Promise<void> {
    return this.enqueue(async () => {
      this.versions.refuseInConflict();
      if (this.fault) throw new HttpError(409, "The shot is broken on disk. Mend it there, or undo that change.");
      const change = make();
      if (change.changed.length === 0) return;
      const sources = this.sourcesAfter(change);
      const { loaded: before, included } = this.lastGood;
      const after = unsavedShotOf(await this.load(sources));
      await this.check(this.draft, after);
      if (change.changed.some(({ file }) => included.some((each) => each.file === file)))
        await checkOtherShots(this.draft, after, this.check);
      this.watch(sources.keys());
      const lineage = lineageAfter(this.versions.history.current.lineage, change.crowds ?? []);
      await this.advance(() => this.versions.add(label, { sources, lineage }, gesture));
      const missed = change.missed?.map((name) => `"${name}"`).join(" or ");
      if (missed) this.notices.push(`Whatever named ${missed} has gone with it. Undo brings that back.`);
      await this.refresh(before);
    });
  }

  /**
   * One step to undo, which later edits of the same gesture join. Whatever names a thing that the patches rename or
   * delete follows it, and patches that would break the shot are refused.
   */
  edit(label: string, patches: readonly Patch[], gesture?: string): Promise<void> {
    return this.commit(label, () => applyPatches(this.lastGood, patches, this.folder), gesture);
  }

  /** Gives the look a new file of its own, beside the shot. */
  moveLook(name: string): Promise<void> {
    return this.commit("Save the look", () => ({
      changed: withLookFile(this.lastGood.shot, this.lastGood.look, name, this.loaded.merged.data),
    }));
  }

  /** Moves values that the shot sets itself into the files that it includes. */
  share(paths: readonly KeyPath[]): Promise<void> {
    return this.commit("Share with other shots", () => {
      const { shot, included, loaded } = this.lastGood;
      return {
        changed: [...withOverridesShared(included, loaded.merged, paths), withoutOverrides(shot, loaded.merged, paths)],
      };
    });
  }

  /** Drops values that the shot sets itself, so that those of the files that it includes show. */
  revert(paths: readonly KeyPath[]): Promise<void> {
    return this.commit("Use the shared value", () => ({
      changed: [withoutOverrides(this.lastGood.shot, this.loaded.merged, paths)],
    }));
  }

  /** Undoes a step, or redoes one. */
  step(by: 1 | -1): Promise<void> {
    return this.enqueue(async () => {
      this.versions.refuseInConflict();
      if (this.versions.history.labels[by > 0 ? "redo" : "undo"] === undefined) return;
      await this.advance(() => this.versions.history.move(by));
      await this.refresh();
    });
  }

  save(): Promise<void> {
    return this.enqueue(async () => {
      this.versions.refuseInConflict();
      if (this.fault && this.versions.unsaved.length > 0)
        throw new HttpError(409, "The shot is broken, so it was not saved. Mend it, or undo what broke it.");
      try {
        await this.versions.save();
      } finally {
        await this.writeAutosave();
        await this.syncFrozenPaths();
        this.publishState();
      }
    });
  }

  /** Ends a conflict, and gives the path of the copy that holds the other side. */
  resolveConflict(file: string, keep: ConflictSide): Promise<string | undefined> {
    return this.enqueue(async () => {
      const copy = await this.versions.resolveConflict(file, keep);
      await this.writeAutosave();
      await this.refresh();
      return copy;
    });
  }

  private async refreshRecoverable(): Promise<void> {
    this.recoverable = await findRecoverable(this.file, this.loaded.lookFile, this.autosave.path);
    this.publishState();
  }

  /** Takes up the edits that an earlier studio left unsaved, or throws them away. Either way, their files go. */
  answerOffer(id: string, restore: boolean): Promise<void> {
    return this.enqueue(async () => {
      await this.refreshRecoverable();
      const found = this.recoverable.find(({ offer }) => offer.id === id);
      if (!found) throw new HttpError(409, "Those edits have changed or gone since they were offered.");
      if (restore) {
        this.versions.refuseInConflict();
        const crowdsIn = async (sources: Sources) => Object.keys((await this.load(sources)).loaded.shot.crowds);
        const hooks = { crowdsIn, isValid: this.isValid, onCopy: this.noteCopy };
        await this.advance(() => restoreEdits(this.versions, found, hooks));
        this.watch(this.versions.sources.keys());
      }
      await removeRecoverable(found).catch((error) => this.notices.push(messageOf(error)));
      this.recoverable = await findRecoverable(this.file, this.loaded.lookFile, this.autosave.path);
      await this.refresh();
    });
  }

  /**
   * Stops watching, and also writes what is unsaved as YAML, which any program reads. Gives what the user should be
   * told.
   */
  close(): Promise<string[]> {
    clearInterval(this.poll);
    return this.enqueue(async () => {
      const copies = await Promise.allSettled(this.versions.edited.map((source) => keepCopy(source, UNSAVED)));
      await this.frozen.close(this.versions.savedLineage);
      const paths = copies.map((copy) => (copy.status === "fulfilled" ? copy.value : this.autosave.path));
      return paths.map((path) => `What was not saved is in ${path}. The next studio offers it back.`);
    });
  }
}
