import { gridOf } from "../src/render/plan/tiles.ts";
import { type Job, layoutOf, sequencesOf } from "./job/job.ts";
import { framesOfJob, type Task } from "./tasks/task.ts";

export interface Progress {
  readonly phase: Task["kind"] | "export";
  /** In frames for the frames phase, in agents for an export to USD, and otherwise in tasks. */
  readonly done: number;
  readonly total: number;
}

export interface Listeners {
  onProgress?(progress: Progress): void;
  onWarning?(warning: string): void;
  /** Stops the work between frames. What is finished is kept. */
  readonly signal?: AbortSignal;
}

export interface RenderResult {
  readonly shot: string;
  readonly out: string;
  /** Its file, unless none was asked for. */
  readonly movie?: string;
  readonly agents: number;
  readonly frames: number;
  /** In a dry run, `rendered` is what would be drawn. */
  readonly tiles: { readonly total: number; readonly rendered: number };
  /** `gpu`, `llvmpipe` or `swiftshader`, or `none` in a dry run that needed to ask no browser. */
  readonly renderer: string;
  readonly seconds: number;
  /** On a farm: the job's ID there. */
  readonly job?: string;
  /** In a dry run: why tiles are stale. */
  readonly reasons?: readonly string[];
}

export function resultOf(job: Job, rendered: number, renderer: string | undefined, startedAt: number): RenderResult {
  const frames = framesOfJob(job).length;
  return {
    shot: job.name,
    out: job.out,
    movie: job.movie ? layoutOf(job).movie : undefined,
    agents: job.agents,
    frames,
    tiles: { total: frames * sequencesOf(job).length * gridOf(job.staging.camera.size).count, rendered },
    renderer: renderer ?? "none",
    seconds: Math.round(performance.now() - startedAt) / 1000,
  };
}
