import PQueue from "p-queue";
import { once } from "../../src/core/memo.ts";
import type { Job } from "../job/job.ts";
import { batchWriter, runIndex, runSimulation } from "./archive-tasks.ts";
import { type FrameContext, FrameWork } from "./frame-tasks.ts";
import { runMovie } from "./movie-task.ts";
import type { Task, TaskResult } from "./task.ts";

/** While one frame is drawn, the next is planned and the last is compressed. */
const FRAMES_IN_HAND = 3;

/** Runs one job's tasks, wherever they come from. It keeps what they share. */
export class TaskRunner {
  readonly frames: FrameWork;
  private readonly writer = once(() => batchWriter(this.job));
  private readonly inHand = new PQueue({ concurrency: FRAMES_IN_HAND });

  constructor(readonly job: Job) {
    this.frames = new FrameWork(job);
  }

  async run(task: Task, context: FrameContext): Promise<TaskResult> {
    await context.mayPublish?.();
    if (task.kind === "tiles") return this.frames.drawPart(task.frame, task.part, task.parts, context);
    if (task.kind === "frames") return this.updateFrames(task.frames, task.parts, context);
    if (task.kind === "simulate") await runSimulation(this.job, context.mayPublish);
    else if (task.kind === "batch") await (await this.writer())(task.batch, context.mayPublish);
    else if (task.kind === "index") await runIndex(this.job, context.mayPublish);
    else await runMovie(this.job, context.mayPublish);
    return { tiles: 0 };
  }

  /** After a failure no further frame is begun, and those in hand are waited for. */
  private async updateFrames(
    frames: readonly number[],
    parts: number | undefined,
    context: FrameContext,
  ): Promise<TaskResult> {
    const [results, failures] = [[] as TaskResult[], [] as unknown[]];
    const update = async (frame: number): Promise<void> => {
      if (failures.length > 0) return;
      try {
        const result = await this.frames.update(frame, parts, context);
        results.push(result);
        context.onFrame?.(frame, result.tiles);
      } catch (error) {
        failures.push(error);
      }
    };
    await Promise.all(frames.map((frame) => this.inHand.add(() => update(frame))));
    if (failures.length > 0) throw failures[0];
    return { tiles: results.reduce((sum, { tiles }) => sum + tiles, 0), renderer: results[0].renderer };
  }
}
