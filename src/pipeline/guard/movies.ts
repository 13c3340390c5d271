import { type PublishFence, publishFenced } from "../../core/storage/fence.ts";
import { refuseIfInput } from "../../core/storage/inputs.ts";
import { formatFrames, parseFrames } from "../../core/time.ts";
import { type MovieFacts, type MovieFile, readMovieFile, recordMovie } from "../../editorial/movie-file.ts";
import { type Job, layoutOf } from "../job/job.ts";
import { describeLoss, Refusal, refuseIfUnknown } from "./loss.ts";

/** A movie that is about to be written. */
export interface PlannedMovie {
  readonly file: string;
  readonly facts: MovieFacts;
  /** For a shot's movie, the frames of the shot's whole cut. */
  readonly cut?: string;
  readonly force: boolean;
}

const framesIn = (list: string | undefined): Set<number> => new Set(list ? (parseFrames(list) as number[]) : []);

export function plannedMovieOf(job: Job): PlannedMovie {
  const { frames, codec, cut = frames, force } = job;
  const { quality, resolution, proxy, output } = job.renderSpec;
  const inCut = framesIn(cut);
  const handles = formatFrames([...framesIn(frames)].filter((frame) => !inCut.has(frame)));
  const facts: MovieFacts = {
    subject: "shot",
    quality,
    resolution,
    proxy,
    transparent: output.transparent,
    codec,
    frames,
    handles,
  };
  return { file: layoutOf(job).movie, facts, cut, force };
}

/** The frames of the old movie that the new one lacks, but for those that have since been trimmed from the cut. */
function framesLost(old: MovieFacts, { facts, cut }: PlannedMovie): number[] {
  const shown = framesIn(facts.frames);
  const wanted = new Set([...framesIn(cut), ...framesIn(old.handles)]);
  return [...framesIn(old.frames)].filter((frame) => wanted.has(frame) && !shown.has(frame));
}

/**
 * Whether the job's movie must leave the shot's own as it is, and take another name. Even `force` does not shorten a
 * movie.
 */
export async function isPartial(job: Job): Promise<boolean> {
  const planned = plannedMovieOf(job);
  const found: MovieFile = await readMovieFile(planned.file, { verify: false });
  if (found.state === "whole") return framesLost(found.record, planned).length > 0;
  // The frames of a movie that another program wrote are not known, so it is taken to hold the whole cut.
  const wholeCut = { ...planned.facts, frames: planned.cut };
  return found.state !== "missing" && found.state !== "damaged" && framesLost(wholeCut, planned).length > 0;
}

function describeConflict(old: MovieFacts, planned: PlannedMovie): string | undefined {
  const { facts } = planned;
  if (old.subject !== facts.subject) return `This is the movie of a ${old.subject} that has the same name.`;
  // A comparison is made again in moments, from versions that never change.
  if (facts.subject === "comparison") return undefined;
  const lost = framesLost(old, planned);
  if (lost.length > 0) return `This movie has frames that the render lacks: ${formatFrames(lost.slice(0, 100))}.`;
  if (old.codec === "prores4444" && facts.codec !== old.codec)
    return `This movie is ${old.codec}, and the render is ${facts.codec}.`;
  return describeLoss("movie", old, facts);
}

export async function checkMovie(planned: PlannedMovie): Promise<void> {
  const { file, force } = planned;
  await refuseIfInput(file);
  if (force) return;
  const found = await readMovieFile(file, { verify: false });
  refuseIfUnknown(file, "movie", found.state);
  const conflict = found.state === "whole" && describeConflict(found.record, planned);
  if (conflict) throw new Refusal(file, conflict);
}

/** Encoding is slow, so what lies at the movie's name is judged again just before it is replaced. */
export function publishMovie(
  planned: PlannedMovie,
  encode: (draft: string) => Promise<void>,
  fence?: PublishFence,
): Promise<void> {
  const write = async (draft: string): Promise<void> => {
    await encode(draft);
    await recordMovie(draft, planned.facts);
    await checkMovie(planned);
  };
  return publishFenced(planned.file, write, fence);
}
