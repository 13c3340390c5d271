import PQueue from "p-queue";
import { clamp } from "../src/core/math/scalar.ts";
import { once } from "../src/core/memo.ts";
import { type Job, layoutOf } from "../src/pipeline/job/job.ts";
import { writePace } from "../src/pipeline/job/notes.ts";
import {
  movieFilesOf,
  openArchiveWriter,
  openFrameSequences,
  readMovieInput,
} from "../src/pipeline/job/open-stages.ts";
import type { Task, TaskResult } from "../src/pipeline/job/tasks.ts";
import type { FrameContext, FrameSequence } from "../src/pipeline/stages/7-frames.ts";
import { writeMovie } from "../src/pipeline/stages/8-movie.ts";

/**
 * The most memory for frames that are being drawn at once. Each holds about 100 bytes for a float pixel, and 2,000 for
 * an agent.
 */
const MAX_BYTES_IN_FLIGHT = 1e9;

const sumResults = (results: readonly TaskResult[]): TaskResult => ({
  ...results[0],
  tiles: results.reduce((sum, { tiles }) => sum + tiles, 0),
});

/** Runs one job's tasks, wherever they come from. It keeps what they share. */
export class TaskRunner {
  readonly sequences: readonly FrameSequence[];
  private readonly archive = once(() => openArchiveWriter(this.job));
  private readonly framesInFlight = new PQueue();
  private readonly pace = { tiles: 0, seconds: 0 };
  /** Tasks overlap, so each is charged only for the time since the last one ended. */
  private lastEndedAt = 0;

  constructor(readonly job: Job) {
    this.sequences = openFrameSequences(job);
  }

  /** Runs a task, and notes how fast this machine draws the job's tiles. */
  async run(task: Task, context: FrameContext): Promise<TaskResult> {
    const startedAt = performance.now();
    const result = await this.runTask(task, context);
    const seconds = (performance.now() - Math.max(startedAt, this.lastEndedAt)) / 1000;
    this.lastEndedAt = performance.now();
    if (result.tiles === 0) return result;
    this.pace.tiles += result.tiles;
    this.pace.seconds += seconds;
    await writePace(layoutOf(this.job), this.job.renderSpec.quality, this.pace);
    return result;
  }

  private async runTask(task: Task, context: FrameContext): Promise<TaskResult> {
    await context.mayPublish?.();
    if (task.kind === "tiles")
      return this.forEachSequence((sequence) => sequence.drawShare(task.frame, task.share, task.shares, context));
    if (task.kind === "frames") return this.updateFrames(task.frames, task.shares, context);
    if (task.kind === "simulate") await this.archive().simulateAndBatch(context.mayPublish);
    else if (task.kind === "batch") await this.archive().writeBatch(task.batch, context.mayPublish);
    else if (task.kind === "index") await this.archive().writeIndex(context.mayPublish);
    else await this.updateMovie(context);
    return { tiles: 0 };
  }

  private async updateMovie({ mayPublish, signal }: FrameContext): Promise<void> {
    await writeMovie(await readMovieInput(this.job, signal), movieFilesOf(this.job), mayPublish, signal);
  }

  private async forEachSequence(step: (sequence: FrameSequence) => Promise<TaskResult>): Promise<TaskResult> {
    const results: TaskResult[] = [];
    for (const sequence of this.sequences) results.push(await step(sequence));
    return sumResults(results);
  }

  /** After a failure no new frame is started, and those that have started are waited for. */
  private async updateFrames(
    frames: readonly number[],
    shares: number | undefined,
    context: FrameContext,
  ): Promise<TaskResult> {
    const results: TaskResult[] = [];
    const failures: unknown[] = [];
    const { output, camera } = this.job.renderSpec;
    const bytes = (output.format === "exr" ? 100 : 10) * camera.size[0] * camera.size[1] + 2000 * this.job.agents;
    this.framesInFlight.concurrency = clamp(
      Math.floor(MAX_BYTES_IN_FLIGHT / bytes),
      1,
      context.browserPool.framesAtOnce,
    );
    const update = async (frame: number): Promise<void> => {
      if (failures.length > 0) return;
      try {
        const result = await this.forEachSequence((sequence) => sequence.update(frame, shares, context));
        results.push(result);
        context.onFrame?.(frame, result.tiles);
      } catch (error) {
        failures.push(error);
      }
    };
    await Promise.all(frames.map((frame) => this.framesInFlight.add(() => update(frame))));
    if (failures.length > 0) throw failures[0];
    return sumResults(results);
  }
}
