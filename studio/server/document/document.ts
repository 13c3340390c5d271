import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parse, parseDocument } from "yaml";
import { publish, readInput } from "../../../src/core/storage/files.ts";
import { decodeText } from "../../../src/core/text.ts";
import { type Draft, type LoadedShot, loadDraft } from "../../../src/shot/load.ts";
import type { DocumentState, Patch } from "../../protocol.ts";

type Texts = Draft["texts"];

/** The shot that is being edited. */
export class ShotDocument {
  /** The last good shot, saved or not. */
  loaded!: LoadedShot;
  /** The same, for `loadDraft` in another thread or process. */
  draft!: Draft;
  revision = 0;
  private saved: Texts = {};
  private readonly steps: { label: string; gesture?: string; texts: Texts }[] = [];
  private at = 0;
  private readonly listeners: ((state: DocumentState) => void)[] = [];

  private constructor(readonly file: string) {}

  static async open(name: string): Promise<ShotDocument> {
    const document = new ShotDocument(resolve(name));
    const { file } = document;
    const texts = { [file]: existsSync(file) ? decodeText(await readInput(file)) : "version: 1\n" };
    const { lookFile } = await loadDraft({ file, texts });
    if (lookFile) texts[lookFile] = decodeText(await readInput(lookFile));
    document.saved = texts;
    document.steps.push({ label: "", texts });
    await document.show();
    return document;
  }

  get state(): DocumentState {
    const { file, revision, loaded, draft, steps, at } = this;
    const { shot, lookFile } = loaded;
    const written = { ...parse(draft.texts[file]), ...(lookFile && { look: parse(draft.texts[lookFile]) }) };
    const [undo, redo] = [steps[at].label || undefined, steps[at + 1]?.label];
    return {
      serial: revision,
      revision,
      file,
      lookFile,
      shot,
      written,
      unsaved: draft.texts !== this.saved,
      conflicts: [],
      undo,
      redo,
    };
  }

  onState(listener: (state: DocumentState) => void): void {
    this.listeners.push(listener);
  }

  /** Called whenever `loaded` is replaced: the shot has changed, or a file that it names. */
  onChange(listener: (loaded: LoadedShot) => void): void {
    this.listeners.push(() => listener(this.loaded));
  }

  private async show(): Promise<void> {
    this.draft = { file: this.file, texts: this.steps[this.at].texts };
    this.loaded = await loadDraft(this.draft);
    this.revision++;
    for (const listener of this.listeners) listener(this.state);
  }

  private patched(patches: readonly Patch[]): Draft {
    const texts = { ...this.draft.texts };
    for (const patch of patches) {
      const own = patch.path[0] === "look" ? this.loaded.lookFile : undefined;
      const [file, path] = own ? [own, patch.path.slice(1)] : [this.file, patch.path];
      const yaml = parseDocument(texts[file]);
      if (patch.op === "delete") yaml.hasIn(path) && yaml.deleteIn(path);
      else if (patch.op === "set") yaml.setIn(path, patch.value);
      else if (yaml.hasIn(path)) yaml.addIn(path, patch.value);
      else yaml.setIn(path, [patch.value]);
      texts[file] = String(yaml);
    }
    return { file: this.file, texts };
  }

  /** The shot as it would be after the patches. Nothing changes. */
  async preview(patches: readonly Patch[]): Promise<LoadedShot> {
    return loadDraft(this.patched(patches));
  }

  /** One step to undo, which later edits of the same gesture join. Patches that would break the shot are refused. */
  async edit(label: string, patches: readonly Patch[], gesture?: string): Promise<void> {
    const draft = this.patched(patches);
    await loadDraft(draft);
    if (gesture === undefined || this.steps[this.at].gesture !== gesture) this.at++;
    this.steps.splice(this.at, Infinity, { label, gesture, texts: draft.texts });
    await this.show();
  }

  undo(): Promise<void> {
    this.at = Math.max(0, this.at - 1);
    return this.show();
  }

  redo(): Promise<void> {
    this.at = Math.min(this.steps.length - 1, this.at + 1);
    return this.show();
  }

  async save(): Promise<void> {
    const { texts } = this.draft;
    for (const [file, text] of Object.entries(texts)) await publish(file, text);
    this.saved = texts;
    await this.show();
  }

  async close(): Promise<string[]> {
    return [];
  }
}
