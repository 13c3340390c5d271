// Files are polled, since change events are lost on shared storage, behind links, and when an editor saves by rename.

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { stampOf } from "../../core/storage/stamp.ts";
import { sourcesOf } from "../../shot/include/merge.ts";
import { type LoadedShot, loadShot } from "../../shot/load.ts";
import { companionsOf } from "../inputs/companions.ts";

export interface Watcher {
  /** The signal also aborts when the shot is saved again, which makes this render useless. */
  render(loaded: LoadedShot, signal: AbortSignal): Promise<void>;
  onError(error: unknown): void;
  /** All shots have been brought as far as they can be. */
  onIdle(): void;
  readonly signal: AbortSignal;
}

const POLL_MILLISECONDS = 250;

/** One shot's files, as they were when it was last read. */
class WatchedShot {
  private stamps = new Map<string, string>();
  /**
   * Why the shot does not load. The fix may come in a file that is not watched yet, such as a missing look, so the shot
   * is loaded again at each poll.
   */
  private fault: string | undefined;

  constructor(private readonly file: string) {}

  /** Each file is stamped before it is read, so that a save in between is seen as a change. */
  async load(): Promise<LoadedShot> {
    const before = new Map<string, string>();
    for (const file of [this.file, ...this.stamps.keys()]) before.set(file, stampOf(file));
    this.stamps = before;
    this.fault = undefined;
    const loaded = await loadShot(this.file).catch((error) => {
      this.fault = messageOf(error);
      throw error;
    });
    const assets = [...Object.values(loaded.shot.clips), ...loaded.shot.set].map(({ file }) => file);
    this.stamps = new Map();
    const follow = (file: string): string => {
      for (const each of [file, ...companionsOf(file)])
        if (!this.stamps.has(each)) this.stamps.set(each, before.get(each) ?? stampOf(each));
      return file;
    };
    for (const file of [this.file, loaded.lookFile ?? this.file, ...sourcesOf(loaded.merged), ...assets]) follow(file);
    return { ...loaded, fileNamed: (name, within) => follow(loaded.fileNamed(name, within)) };
  }

  async hasChanged(): Promise<boolean> {
    for (const [file, stamp] of this.stamps) if (stampOf(file) !== stamp) return true;
    if (this.fault !== undefined) return (await loadShot(this.file).then(() => undefined, messageOf)) !== this.fault;
    return this.stamps.size === 0;
  }
}

async function renderUntilChanged(shot: WatchedShot, { render, onError, signal }: Watcher): Promise<void> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  let poll: NodeJS.Timeout | undefined;
  signal.addEventListener("abort", abort);
  try {
    const loaded = await shot.load();
    poll = setInterval(async () => (await shot.hasChanged()) && abort(), POLL_MILLISECONDS);
    await render(loaded, stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) onError(error);
  } finally {
    clearInterval(poll);
    signal.removeEventListener("abort", abort);
  }
}

/** Renders each shot, and again whenever it or a file that it names is saved, until the signal aborts. */
export async function watchShots(files: readonly string[], watcher: Watcher): Promise<void> {
  const shots = files.map((file) => new WatchedShot(file));
  for (let wasBusy = false; !watcher.signal.aborted; ) {
    let busy = false;
    for (const shot of shots)
      if ((await shot.hasChanged()) && !watcher.signal.aborted) {
        busy = true;
        await renderUntilChanged(shot, watcher);
      }
    if (wasBusy && !busy) watcher.onIdle();
    wasBusy = busy;
    await sleep(POLL_MILLISECONDS, undefined, { signal: watcher.signal }).catch(() => undefined);
  }
}
