// What the server and the app say to each other about renders.
import type { JobStatus, WorkerStatus } from "../farm/queue/control.ts";
import type { Quality } from "../src/render/staging.ts";
import type { Fault } from "./protocol.ts";

export interface Choices {
  readonly quality: Quality;
  /** In place of the cut. Such a render leaves the movie as it is. */
  readonly frames?: string;
}

export interface Launch extends Choices {
  readonly onFarm: boolean;
  /** Replaces frames of another quality or resolution. */
  readonly force: boolean;
}

export interface Job
  extends Pick<JobStatus, "job" | "shot" | "state" | "submitted" | "phase" | "done" | "total" | "error"> {
  readonly onFarm: boolean;
  /** It writes this shot's frames, so it may be steered from here. */
  readonly isOwn: boolean;
  readonly secondsLeft?: number;
  /** What it achieved, once it is done. */
  readonly summary?: string;
  readonly warnings: readonly string[];
}

export const isUnfinished = ({ state }: Job): boolean =>
  state === "waiting" || state === "running" || state === "paused";

/** Pushed as `jobs`, the latest first. */
export interface Jobs {
  readonly jobs: readonly Job[];
  readonly farm?: { readonly address: string; readonly workers: readonly WorkerStatus[]; readonly error?: string };
}

/** One frame's tiles that a render would draw. */
export interface Staleness {
  readonly frame: number;
  readonly rectangles: readonly (readonly [left: number, top: number, width: number, height: number])[];
  readonly tiles: number;
  readonly causes: readonly string[];
}

/** Pushed as `survey`: what a render would draw now, as far as that has been worked out. */
export interface Survey {
  readonly isDone: boolean;
  /** Of a frame, in pixels and in tiles. */
  readonly size?: readonly number[];
  readonly tilesEach: number;
  /** Stale tiles, by frame. */
  readonly stale: Readonly<Record<number, number>>;
  readonly reasons: readonly string[];
  /** Why the render would need `force`. */
  readonly replaces?: string;
  readonly warnings: readonly string[];
  readonly fault?: Fault;
}

/** Pushed as `output`: what is in the output folder. A version changes whenever its file does. */
export interface Output {
  readonly folder: string;
  readonly versions: Readonly<Record<number, number>>;
  readonly movie?: { readonly file: string; readonly version: number };
}
