import { withArchive } from "../../../farm/local.ts";
import { stampOf } from "../../../src/core/storage/stamp.ts";
import type { RenderOptions } from "../../../src/pipeline/api.ts";
import { prepareAndWarn } from "../../../src/pipeline/job/for-command.ts";
import { type Job, sequencesOf } from "../../../src/pipeline/job/job.ts";
import { plateFiles } from "../../../src/pipeline/job/open-stages.ts";
import { type Finding, movieStateOf, surveyFrames } from "../../../src/pipeline/job/survey.ts";
import { Reasons } from "../../../src/render/frames/reasons.ts";
import { gridOf, mergeTiles } from "../../../src/render/plan/tiles.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import type { DryRun, StaleFrame } from "../../protocol/render.ts";
import type { WorkerMessage } from "./messages.ts";
import { listOverwriteReasons } from "./overwrite.ts";

type SendMessage = (message: WorkerMessage) => Promise<unknown>;

const SEND_MILLISECONDS = 200;

const tileGridOf = (job: Job) => gridOf(job.renderSpec.camera.size);

/**
 * Prepares the job, and reports the files that it read even if that fails, since a change to one of them may fix it.
 */
async function prepareTrackedJob(loaded: LoadedShot, options: RenderOptions, send: SendMessage): Promise<Job> {
  const read: Record<string, string> = {};
  const note = (file: string): string => {
    read[file] ??= stampOf(file);
    return file;
  };
  try {
    const { job } = await prepareAndWarn(
      { ...loaded, fileNamed: (...named) => note(loaded.fileNamed(...named)) },
      options,
    );
    for (const file of plateFiles(job)) note(file);
    return job;
  } finally {
    await send({ read });
  }
}

/** Gathers each frame's stale tiles, and sends them to the server in batches. */
class StaleReporter {
  hasStaleTiles = false;
  private readonly reasons = new Reasons();
  private unsent: StaleFrame[] = [];
  private sentAt = performance.now();

  constructor(
    private readonly job: Job,
    private readonly send: SendMessage,
  ) {}

  get isDue(): boolean {
    return performance.now() - this.sentAt > SEND_MILLISECONDS;
  }

  /** `findings` has one entry for each layer. */
  add(frame: number, findings: readonly Finding[]): void {
    const stale = findings.flatMap(({ tiles }) => tiles);
    const rectangles = mergeTiles(
      tileGridOf(this.job),
      [...new Set(stale)].sort((a, b) => a - b),
    );
    const causes = new Set(findings.flatMap((each) => [...each.causes.keys()]));
    for (const each of findings) this.reasons.add(frame, each.causes);
    this.unsent.push({ frame, tiles: stale.length, rectangles, causes: [...causes] });
    this.hasStaleTiles ||= stale.length > 0;
  }

  async flush(ending?: Partial<DryRun>): Promise<void> {
    const { job } = this;
    const tilesEach = tileGridOf(job).count * sequencesOf(job).length;
    const dryRun = { size: job.renderSpec.camera.size, tilesEach, reasons: this.reasons.lines(), ...ending };
    await this.send({ frames: this.unsent, dryRun });
    this.unsent = [];
    this.sentAt = performance.now();
  }
}

/** A dry run that reports which tiles are stale, frame by frame and in every layer. It starts no browser. */
export async function dryRunShot(loaded: LoadedShot, options: RenderOptions, send: SendMessage): Promise<void> {
  const job = await prepareTrackedJob(loaded, options, send);
  await send({ objections: await listOverwriteReasons(job) });
  const reporter = new StaleReporter(job, send);
  await surveyFrames(withArchive, job, {
    ...options,
    async onFrame(frame, findings) {
      reporter.add(frame, findings);
      if (reporter.isDue) await reporter.flush();
    },
    onPause: () => reporter.flush(),
  });
  const movie = job.movie ? await movieStateOf(job, reporter.hasStaleTiles, options.signal) : undefined;
  await reporter.flush({ isDone: true, movie });
}
