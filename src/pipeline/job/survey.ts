// Finds the stale tiles of each frame, with no browser, and with no archive where the frames' receipts suffice.

import { existsSync } from "node:fs";
import { upTo } from "../../core/math/scalar.ts";
import { yieldToSignals } from "../../core/system/interruption.ts";
import { type Causes, causesOf } from "../../render/frames/reasons.ts";
import { gridOf } from "../../render/plan/tiles.ts";
import type { Listeners } from "../api.ts";
import type { WithArchive } from "../commands/runners.ts";
import type { FrameSequence } from "../stages/7-frames.ts";
import { framesOfJob, type Job, layoutOf, sequencesOf } from "./job.ts";
import { openFrameSequences } from "./open-stages.ts";
import { isMovieCurrent } from "./staleness.ts";
import { archivePhases } from "./tasks.ts";

/** What is stale in one frame of the whole picture, or of a layer. */
export interface Finding {
  readonly tiles: readonly number[];
  readonly causes: Causes;
}

export interface SurveyListeners extends Listeners {
  /** Gets a finding for each of the job's sequences. Frames that need no archive come first. */
  onFrame(frame: number, findings: readonly Finding[]): unknown;
  /** Called before the slow part, in which the archive is read or made. */
  onPause?(): unknown;
}

/** Decides a frame that is missing, or whose receipt shows it to be current. Any other needs the archive. */
async function checkWithoutArchive(
  job: Job,
  layer: string | undefined,
  sequence: FrameSequence,
  frame: number,
): Promise<Finding | undefined> {
  const cause = layer === undefined ? "not rendered yet" : `layer ${layer} not rendered yet`;
  if (sequence.needsFullRedraw(frame))
    return { tiles: upTo(gridOf(job.renderSpec.camera.size).count), causes: new Map([[cause, new Set<string>()]]) };
  return (await sequence.checkReceipt(frame)) && { tiles: [], causes: new Map() };
}

async function checkWithArchive(sequence: FrameSequence, frame: number): Promise<Finding> {
  const diff = await sequence.diffFrame(frame, undefined);
  return { tiles: diff.stale, causes: causesOf(diff, await sequence.planner(), undefined) };
}

export async function surveyFrames(withArchive: WithArchive, job: Job, listeners: SurveyListeners): Promise<void> {
  const layers = sequencesOf(job);
  const unarchived = openFrameSequences(job);
  const undecided = new Map<number, (Finding | undefined)[]>();
  for (const frame of framesOfJob(job)) {
    const findings = await Promise.all(
      layers.map((layer, index) => checkWithoutArchive(job, layer, unarchived[index], frame)),
    );
    if (findings.every((each) => each !== undefined)) await listeners.onFrame(frame, findings);
    else undecided.set(frame, findings);
  }
  await listeners.onPause?.();
  if (undecided.size === 0) return;
  await withArchive(job, listeners, async (archive) => {
    const sequences = openFrameSequences(job, archive);
    for (const [frame, known] of undecided) {
      await yieldToSignals(listeners.signal);
      const findings = sequences.map((sequence, index) => known[index] ?? checkWithArchive(sequence, frame));
      await listeners.onFrame(frame, await Promise.all(findings));
    }
  });
}

export type MovieState = "missing" | "stale" | "current";

export async function movieStateOf(job: Job, hasStaleTiles: boolean, signal?: AbortSignal): Promise<MovieState> {
  if (!existsSync(layoutOf(job).movie)) return "missing";
  // Who speaks when is read from the archive.
  const hasSounds = Object.keys(job.renderSpec.sounds ?? {}).length > 0;
  if (hasStaleTiles || (hasSounds && (await archivePhases(job)).length > 0)) return "stale";
  return (await isMovieCurrent(job, signal)) ? "current" : "stale";
}
