// A version of the shot that loads, and how it is handed to other threads.
import type { LoadedShot, UnsavedShot } from "../../../src/shot/load.ts";
import type { Source } from "./source.ts";

/** With the files that it was read from. */
export interface ValidVersion {
  readonly loaded: LoadedShot;
  readonly shot: Source;
  readonly look?: Source;
  readonly included: readonly Source[];
}

/** Throws if the change would break a shot that loads, as a junk picture would. */
export type ChangeCheck = (before: UnsavedShot, after: UnsavedShot) => Promise<void>;

export function unsavedShotOf({ shot, look, included }: ValidVersion): UnsavedShot {
  const sources = [shot, look ?? [], included].flat();
  return { file: shot.file, texts: Object.fromEntries(sources.map(({ file, text }) => [file, text])) };
}
