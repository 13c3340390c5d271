// Renders several shots: here in turn with one browser, or on a farm all at once.

import { BrowserPool } from "../../render/browser/browser-pool.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners, RenderOptions, RenderResult } from "../api.ts";
import { sharedWindows } from "../job/shared-archive.ts";
import type { FarmGroup, RenderShot } from "./runners.ts";

export interface ShotRender {
  readonly loaded: LoadedShot;
  /** Its output folder, in full. */
  readonly out: string;
  /** In place of its cut. */
  readonly frames?: string;
}

/** A shot that did not load, whose error is reported in its turn. */
export interface UnloadedShot {
  readonly error: unknown;
}

export interface RenderObservers {
  /** Wraps each shot's render, so that the caller can give it listeners of its own. */
  aroundShot?(name: string, render: (listeners: Listeners) => Promise<RenderResult>): Promise<RenderResult>;
  onResult(result: RenderResult): void;
  onError(error: unknown): void;
}

/** It goes on after a failure. A farm is given every shot first, and they are then followed in order. */
export async function renderShots(
  renderShot: RenderShot,
  entries: readonly (ShotRender | UnloadedShot)[],
  options: RenderOptions,
  { aroundShot = (_, render) => render({}), onResult, onError }: RenderObservers,
): Promise<void> {
  const browserPool = new BrowserPool();
  const renders = entries.filter((entry) => "loaded" in entry);
  const windows = sharedWindows(
    renders.map(({ loaded: { shot }, frames }) => ({
      ...shot,
      frames: String(frames ?? options.frames ?? shot.frames),
    })),
  );
  const archives: FarmGroup["archives"] = new Map();
  const lastInFolder = new Map<string, Promise<unknown>>();
  let earlier: Promise<unknown> = Promise.resolve();
  for (const entry of entries) {
    if ("error" in entry) {
      onError(entry.error);
      continue;
    }
    const { loaded, ...own } = entry;
    // An output folder takes one job at a time.
    await lastInFolder.get(own.out);
    if (options.signal?.aborted) break;
    const turn = earlier;
    await new Promise<void>((goOn) => {
      const onSubmitted = (): Promise<unknown> => {
        goOn();
        return turn;
      };
      const group = { windows: windows[renders.indexOf(entry)], farmGroup: { archives, onSubmitted } };
      const ended = aroundShot(loaded.shot.name, (listeners) =>
        renderShot(loaded, { ...options, ...own, ...listeners, ...group }, browserPool),
      )
        .then(onResult, onError)
        .then(goOn);
      lastInFolder.set(own.out, ended);
      earlier = Promise.all([turn, ended]);
    });
  }
  await earlier;
  await browserPool.close();
  options.signal?.throwIfAborted();
}
