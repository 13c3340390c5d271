// The options and results of the public API. They are promised to users, so they name no other type of ours.

export interface Progress {
  readonly phase: "simulate" | "batch" | "index" | "tiles" | "frames" | "movie" | "export";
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

/** Each takes the place of the same key in the shot's `output`. */
export interface OutputOptions {
  readonly format?: "png" | "exr";
  readonly transparent?: boolean;
  readonly colorSpace?: "rec709" | "acescg";
  readonly channels?: readonly ("normal" | "position" | "motion" | "albedo" | "shadow" | "occlusion")[];
  readonly codec?: "h264" | "prores422" | "prores4444";
}

export interface JobOptions extends OutputOptions {
  /** By default `out/NAME`. */
  readonly out?: string;
  /** In place of the shot's cut, such as `1001-1100x2,1200`. */
  readonly frames?: string | number;
  /** Such as `960x540`. */
  readonly resolution?: string;
  readonly quality?: "draft" | "preview" | "final";
  /** Draws every agent as a box. */
  readonly proxy?: boolean;
  /** Agents in each batch of the archive. */
  readonly batchSize?: number;
  /** Frames in each task. */
  readonly chunk?: number;
  readonly movie?: boolean;
  /** Redraws everything, and replaces results that are better, or are not this shot's. It never replaces an input. */
  readonly force?: boolean;
  /** An earlier output folder whose good tiles are taken, or a folder of them such as `out`. It is left as it is. */
  readonly reuse?: string;
}

export interface FarmOptions {
  /**
   * Such as `redis://HOST:PORT`. By default `CROWDFARM_FARM`; with neither, or an empty string, the work is done here.
   */
  readonly farm?: string;
  /** Returns once the farm has the job. */
  readonly detach?: boolean;
  /** From 0 to 100, and 50 by default. Workers serve the highest first, and the oldest among equals. */
  readonly priority?: number;
  /** The seconds after which a task is stopped and counted as a failure. An hour by default. */
  readonly taskTimeout?: number;
}

export interface RenderOptions extends JobOptions, FarmOptions, Listeners {
  /** Draws nothing, and says what would be drawn and why. */
  readonly dryRun?: boolean;
}

export interface RenderResult {
  readonly shot: string;
  readonly out: string;
  /** Its file, unless none was asked for. It is named after its frames if the shot's movie has others too. */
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

export type ArchiveOptions = Pick<JobOptions, "out" | "frames" | "batchSize"> & Listeners;

export interface ArchiveResult {
  readonly shot: string;
  readonly folder: string;
  readonly agents: number;
  readonly batches: number;
  readonly bytes: number;
  readonly seconds: number;
}

export interface ExportChoices {
  /** IDs, in which a star matches anything. By default everyone. */
  readonly agents?: readonly string[];
  /** The meshes' detail level, from 0 (full) to 4. By default 0 for up to 20 agents, and 2 for more. */
  readonly level?: number;
  /** With `source`, a user's own rig keeps its joints. By default everyone has the `humanoid` skeleton. */
  readonly skeleton?: "humanoid" | "source";
}

export type ExportOptions = Pick<JobOptions, "out" | "frames" | "batchSize"> & ExportChoices & Listeners;

export interface ExportResult {
  readonly file: string;
  /** All who were chosen, with those who come only before or after these frames. */
  readonly agents: number;
  readonly frames: number;
}

/** Where an agent stands at the origin, on the ground plan, after edits. */
export interface Placement {
  readonly id: string;
  readonly x: number;
  readonly z: number;
  /** Degrees: 0 faces +Z, and 90 faces +X. */
  readonly heading: number;
}
