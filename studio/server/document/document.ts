import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../../src/core/errors.ts";
import { resolveName } from "../../../src/formats/file-names.ts";
import { type Draft, type LoadedShot, loadThrough } from "../../../src/shot/load.ts";
import type { DocumentState, Fault, Patch, Side } from "../../protocol.ts";
import { faultOf, Refusal } from "../faults.ts";
import { readSource } from "./disk.ts";
import { Folder } from "./folder.ts";
import type { Sources } from "./history.ts";
import { withLookFile } from "./look-file.ts";
import { Source } from "./source.ts";
import type { Mapping } from "./splice/data.ts";
import { Versions, withSource } from "./versions.ts";

const POLL_MILLISECONDS = 200;
const EMPTY_SHOT = "version: 1\nframes: 1001-1048\nresolution: 1280x720\n";
const FILE_ENDING = /\.[a-z][a-z\d]{1,4}$/i;

/** A version that loads, with the files that it was read from. */
interface Good {
  readonly loaded: LoadedShot;
  readonly shot: Source;
  readonly look?: Source;
}

/** The shot that is being edited. Changes take their turns, and each is whole or not made at all. */
export class ShotDocument {
  /** Rises whenever `loaded` is replaced. */
  revision = 0;
  state!: DocumentState;
  private good!: Good;
  private fault: Fault | undefined;
  private readonly folder: Folder;
  private readonly listeners = { state: [] as (() => void)[], change: [] as (() => void)[] };
  private turn: Promise<unknown> = Promise.resolve();
  private poll: NodeJS.Timeout | undefined;

  private constructor(
    readonly file: string,
    private readonly versions: Versions,
  ) {
    this.folder = new Folder(file);
  }

  /** A file that does not exist is an empty shot, and so is one that is broken, until it is mended. */
  static async open(name: string): Promise<ShotDocument> {
    const file = resolve(name);
    if (!existsSync(file) && !/\.ya?ml$/i.test(file))
      throw new InputError(undefined, `The file ${file} does not exist.`, "To start a shot, end its name in .yaml.");
    const empty = new Source(file, EMPTY_SHOT);
    const document = new ShotDocument(file, new Versions(existsSync(file) ? await readSource(file) : empty));
    document.follow([file]);
    document.good = await document.load(withSource(new Map(), new Source(file, `${EMPTY_SHOT}name: untitled\n`)));
    await document.refresh();
    document.poll = setInterval(() => document.inTurn(async () => undefined), POLL_MILLISECONDS).unref();
    return document;
  }

  /** The last good shot, saved or not. Each file that is asked of it is watched. */
  get loaded(): LoadedShot {
    return this.good.loaded;
  }

  /** The same, for `loadDraft` in another thread or process. */
  get draft(): Draft {
    const { shot, look } = this.good;
    return { file: this.file, texts: { [shot.file]: shot.text, ...(look && { [look.file]: look.text }) } };
  }

  onState(listener: (state: DocumentState) => void): void {
    this.listeners.state.push(() => listener(this.state));
  }

  /** Called whenever `loaded` is replaced: the shot has changed, or a file that it names. */
  onChange(listener: (loaded: LoadedShot) => void): void {
    this.listeners.change.push(() => listener(this.loaded));
  }

  /** Watches files that another thread has read for the shot. */
  follow(paths: Iterable<string>): void {
    for (const path of paths) this.versions.stamps.follow(path);
  }

  /** The files in the shot's folder with those endings, such as `png`, as the shot would name them. */
  files(endings: readonly string[]): Promise<string[]> {
    return this.folder.list(endings);
  }

  /** The path of a file whose name the app has sent, unless that is out of bounds. */
  readable(name: string): string {
    return this.folder.readable(name);
  }

  private async load(sources: Sources): Promise<Good> {
    const read: Source[] = [];
    const loaded = await loadThrough(this.file, async (path, namedAt) => {
      read.push(await this.versions.sourceOf(path, sources, namedAt));
      return read[read.length - 1].yaml;
    });
    const fileNamed: LoadedShot["fileNamed"] = (...named) => this.versions.stamps.follow(loaded.fileNamed(...named));
    return { loaded: { ...loaded, fileNamed }, shot: read[0], look: read[1] };
  }

  /** Shows the current step, or if that is broken its fault. */
  private async refresh(): Promise<void> {
    const { sources } = this.versions.history;
    try {
      [this.good, this.fault] = [await this.load(sources), undefined];
    } catch (error) {
      const fault = faultOf(error);
      const { file = "", line = 0 } = fault.place ?? {};
      const source = await this.versions.sourceOf(file, sources).catch(() => undefined);
      this.fault = { ...fault, excerpt: source?.text.split("\n")[line - 1]?.slice(0, 400) };
      return this.announce();
    }
    for (const { file, yaml } of [this.good.shot, this.good.look ?? []].flat())
      this.follow(
        this.folder.note(file, yaml.data).flatMap((text) => (FILE_ENDING.test(text) ? resolveName(file, text) : [])),
      );
    this.revision++;
    this.announce();
    for (const listener of this.listeners.change) listener();
  }

  private announce(): void {
    const { file, revision, fault, versions, good } = this;
    const { shot, lookFile } = good.loaded;
    this.state = {
      ...{ serial: (this.state?.serial ?? 0) + 1, revision, file, lookFile, shot, fault },
      written: { ...(good.shot.yaml.data as Mapping), ...(good.look && { look: good.look.yaml.data }) },
      unsaved: versions.unsaved.length > 0,
      conflicts: versions.conflicts,
      ...versions.history.labels,
    };
    for (const listener of this.listeners.state) listener();
  }

  /** The disk is looked at first, so that nothing acts on a version that is out of date. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(async () => {
      if (await this.versions.catchUp()) await this.refresh();
      return work();
    });
    this.turn = result.catch(() => undefined);
    return result;
  }

  private patched(patches: readonly Patch[]): Source[] {
    const { shot, look } = this.good;
    const shares = new Map<Source, Patch[]>();
    // As JSON would carry them: with no `undefined`, and no negative zero.
    for (const patch of JSON.parse(JSON.stringify(patches)) as Patch[]) {
      const inLook = look && patch.path[0] === "look" && patch.path.length > 1;
      const [source, path] = inLook ? [look, patch.path.slice(1)] : [shot, patch.path];
      if (patch.op !== "delete") this.folder.check(source.file, [path, patch.value]);
      shares.set(source, [...(shares.get(source) ?? []), { ...patch, path }]);
    }
    return [...shares].map(([source, share]) => source.patched(share));
  }

  /** The shot as it would be after the patches. Nothing changes. */
  async preview(patches: readonly Patch[]): Promise<LoadedShot> {
    return (await this.load(this.patched(patches).reduce(withSource, this.versions.history.sources))).loaded;
  }

  private commit(label: string, change: () => Source[], gesture?: string): Promise<void> {
    return this.inTurn(async () => {
      this.versions.refuseInConflict();
      if (this.fault) throw new Refusal(409, "The shot is broken on disk. Mend it there, or undo that change.");
      const changed = change().filter((source) => source !== this.good.shot && source !== this.good.look);
      if (changed.length === 0) return;
      const sources = changed.reduce(withSource, this.versions.history.sources);
      await this.load(sources);
      this.follow(sources.keys());
      this.versions.add(label, sources, gesture);
      await this.refresh();
    });
  }

  /** One step to undo, which later edits of the same gesture join. Patches that would break the shot are refused. */
  edit(label: string, patches: readonly Patch[], gesture?: string): Promise<void> {
    return this.commit(label, () => this.patched(patches), gesture);
  }

  /** Gives the look a new file of its own, beside the shot. */
  moveLook(name: string): Promise<void> {
    return this.commit("Save the look", () => withLookFile(this.good.shot, this.good.look, name));
  }

  /** Undoes a step, or redoes one. */
  step(by: 1 | -1): Promise<void> {
    return this.inTurn(async () => {
      this.versions.refuseInConflict();
      if (this.versions.history.move(by)) await this.refresh();
    });
  }

  save(): Promise<void> {
    return this.inTurn(() => this.versions.save().finally(() => this.announce()));
  }

  /** Ends a conflict, and gives the path of the copy that holds the other side. */
  settle(file: string, keep: Side): Promise<string | undefined> {
    return this.inTurn(() => this.versions.settle(file, keep).finally(() => this.refresh()));
  }

  /** Gives what the user should be told. */
  async close(): Promise<string[]> {
    clearInterval(this.poll);
    const copies = await this.inTurn(() => this.versions.rescue());
    return copies.map((copy) => `What was not saved is in ${copy}.`);
  }
}
