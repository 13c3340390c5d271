// Renders what a cut uses of its shots, and assembles its movie.

import { join, parse, resolve } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { LIMITS } from "../../../core/limits.ts";
import { Mistakes } from "../../../core/mistakes.ts";
import { FFMPEG, requireProgram } from "../../../core/system/requirements.ts";
import { formatFrames, parseRate, type Rate } from "../../../core/time.ts";
import { formatRate } from "../../../core/timecode.ts";
import { recordTimecode, sourceTimecode } from "../../../editorial/assemble.ts";
import { findNamedShot, frameAt, labelOf, type ShotTiming } from "../../../editorial/match.ts";
import { movieEnding } from "../../../editorial/movie.ts";
import { readCut } from "../../../editorial/read-cut.ts";
import { framesNeeded, layOut, type MatchedEvent, type Sequence } from "../../../editorial/sequence.ts";
import type { CutList } from "../../../formats/cuts/cut-list.ts";
import { createToneMapper } from "../../../scene/look/tone.ts";
import { type LoadedShot, parseShotFrames } from "../../../shot/load.ts";
import { CODECS } from "../../../shot/schema/output.ts";
import { parseResolution, type Resolution } from "../../../shot/shot.ts";
import type { RenderOptions, RenderResult } from "../../api.ts";
import { checkOneOf, loadPlate, resolveOutput } from "../../inputs/output.ts";
import { loadSounds } from "../../inputs/sounds.ts";
import { Layout } from "../../job/layout.ts";
import { readFrameForMovie } from "../../stages/8-movie.ts";
import { type RenderObservers, renderShots, type ShotRender } from "../render-shots.ts";
import type { RenderShot } from "../runners.ts";
import { openApprovedShot } from "./approved.ts";
import { checkCutMovie, writeGuardedCutMovie } from "./guard.ts";
import type { ShotInCut } from "./movie.ts";
import { findShots } from "./shots.ts";

export interface ConformOptions
  extends Omit<RenderOptions, "out" | "frames" | "movie" | "reuse" | "detach" | "onProgress">,
    Pick<RenderObservers, "aroundShot"> {
  /** Holds the movie, and a folder for each shot. By default `out`. */
  readonly out?: string;
  readonly fps?: string;
  /** Frames to render past both ends of each event. */
  readonly handles?: number;
  readonly burnIn?: boolean;
  /** Takes each shot's latest approved version, and draws nothing. */
  readonly approved?: boolean;
}

export interface ConformedEvent {
  readonly name: string;
  /** The timecodes of its first frame, in the cut and in the source. */
  readonly record: string;
  readonly source: string;
  /** In frames of the cut, with those under dissolves. */
  readonly length: number;
  readonly speed: number;
  readonly shot?: string;
  /** The approved version that it shows. */
  readonly version?: number;
  /** The shot's frames at the event's start and end. */
  readonly first?: number;
  readonly last?: number;
  /** The reason why no shot matches the event. */
  readonly unmatched?: string;
}

export interface ConformResult {
  readonly movie: string;
  readonly fps: number;
  readonly frames: number;
  readonly events: readonly ConformedEvent[];
  readonly shots: readonly RenderResult[];
}

const DEFAULT_HANDLES = 8;
const SLATES_ONLY: Resolution = [1920, 1080];

function sharedRate(file: string, shots: readonly LoadedShot[]): Rate {
  const rates = new Map(shots.map(({ shot }) => [formatRate(shot.fps), shot.fps]));
  if (rates.size === 1) return shots[0].shot.fps;
  const cause = rates.size === 0 ? "no shots were found" : `the shots run at ${[...rates.keys()].join(" and ")}`;
  throw new InputError(
    { file },
    `An EDL does not state its rate, and ${cause}.`,
    "List its shots after it, or give the rate with --fps.",
  );
}

async function loadSequence(
  file: string,
  places: readonly string[],
  fps: string | undefined,
): Promise<{ sequence: Sequence; loaded: readonly LoadedShot[] }> {
  const rate = fps === undefined ? undefined : parseRate(fps);
  if (fps !== undefined && !rate)
    throw new InputError(undefined, `--fps is "${fps}".`, "Write it as in 24, 23.976 or 24000/1001.");
  const { loaded, faulty } = await findShots(file, places);
  const cut = await readCut(file, rate, () => {
    if (loaded.length === 0 && faulty.length > 0) throw faulty[0].error;
    return sharedRate(file, loaded);
  });
  const shots = loaded.map(({ shot }) => shot);
  for (const event of cut.events) {
    const named = findNamedShot(event, [...shots, ...faulty]);
    if (named && "error" in named) throw named.error;
  }
  return { sequence: layOut(cut, shots), loaded };
}

function describeEvent(cut: CutList, entry: MatchedEvent, sources: readonly ShotInCut[]): ConformedEvent {
  const { event, shot, unmatched } = entry;
  const first = shot && frameAt(event, event.start, cut.rate, shot);
  const last = shot && frameAt(event, event.end - 1, cut.rate, shot);
  const version = sources.find((source) => source.shot === shot)?.version;
  return {
    name: labelOf(event),
    record: recordTimecode(cut, event.start),
    source: sourceTimecode(cut, entry, event.start),
    length: event.end - event.start,
    speed: event.speed,
    ...(shot ? { shot: shot.name, version, first, last } : { unmatched }),
  };
}

const loadedOf = (shot: ShotTiming, loaded: readonly LoadedShot[]): LoadedShot =>
  loaded.find((each) => each.shot === shot) as LoadedShot;

/** The frames of each shot that the cut needs, with their handles. */
function listRenders(
  file: string,
  sequence: Sequence,
  loaded: readonly LoadedShot[],
  handles: number,
  out: string,
): ShotRender[] {
  return [...framesNeeded(sequence, handles)].map(([shot, needed]) => {
    const fail = (problem: string, remedy: string) => new InputError({ file }, `${shot.name}: ${problem}`, remedy);
    const frames = formatFrames(parseShotFrames(formatFrames(needed), shot, fail));
    return { loaded: loadedOf(shot, loaded), frames, out: join(out, shot.name) };
  });
}

async function openCurrentShot(
  loaded: LoadedShot,
  frames: readonly number[],
  out: string,
  options: ConformOptions,
): Promise<ShotInCut> {
  const { shot } = loaded;
  const output = resolveOutput(loaded, options);
  const layout = new Layout(join(out, shot.name), shot.name, output);
  return {
    shot,
    output,
    plate: output.transparent ? await loadPlate(loaded, frames) : undefined,
    sounds: await loadSounds(loaded),
    display: createToneMapper(shot.look),
    archive: layout.archive,
    readFrame: async (frame) => (await readFrameForMovie(layout.frame(frame))).bytes,
  };
}

/** Finds the frames, the plate and the sounds of each shot that the movie shows. */
function loadShotsInCut(
  sequence: Sequence,
  loaded: readonly LoadedShot[],
  out: string,
  options: ConformOptions,
): Promise<ShotInCut[]> {
  const open = options.approved ? openApprovedShot : openCurrentShot;
  return Mistakes.gather(async (mistakes) => {
    const shots: ShotInCut[] = [];
    for (const [shot, shown] of framesNeeded(sequence, 0))
      await mistakes.attempt(async () => shots.push(await open(loadedOf(shot, loaded), shown, out, options)));
    return shots;
  });
}

/** It goes on after a failure, and throws all failures at the end. */
async function renderAll(
  renderShot: RenderShot,
  renders: readonly ShotRender[],
  options: ConformOptions,
): Promise<RenderResult[]> {
  const { fps, handles, burnIn, aroundShot, ...rendering } = options;
  const results: RenderResult[] = [];
  const failures: unknown[] = [];
  await renderShots(
    renderShot,
    renders,
    { ...rendering, movie: false },
    {
      aroundShot,
      onResult: (result) => results.push(result),
      onError: (error) => failures.push(error),
    },
  );
  if (failures.length > 0) throw failures.length === 1 ? failures[0] : new AggregateError(failures);
  return results;
}

/**
 * Conforms a cut. `places` are shot files or folders of them. If one shot fails, the others are still rendered, but no
 * movie is made.
 */
export async function conformCut(
  renderShot: RenderShot,
  file: string,
  places: readonly string[],
  options: ConformOptions,
): Promise<ConformResult> {
  const { fps, handles = DEFAULT_HANDLES, burnIn = false } = options;
  if (!Number.isInteger(handles) || handles < 0 || handles > LIMITS.handles)
    throw new InputError(undefined, `--handles is ${handles}.`, `It must be from 0 to ${LIMITS.handles} frames.`);
  const asked = options.resolution === undefined ? undefined : parseResolution(options.resolution);
  if (asked && "problem" in asked) throw new InputError(undefined, asked.problem, asked.remedy);
  const { sequence, loaded } = await loadSequence(file, places, fps);
  for (const warning of sequence.warnings) options.onWarning?.(warning);
  if (!options.dryRun) requireProgram(FFMPEG);

  const out = resolve(options.out ?? "out");
  const renders = listRenders(file, sequence, loaded, handles, out);
  const codec = checkOneOf(options.codec ?? "h264", CODECS, "a codec");
  const sources = await loadShotsInCut(sequence, loaded, out, options);
  const movie = join(out, `${parse(file).name}.${options.approved ? "approved." : ""}${movieEnding(codec)}`);
  const resolution = asked ?? renders[0]?.loaded.shot.resolution ?? SLATES_ONLY;
  const { quality = "preview", proxy = false, force = false } = options;
  const facts = { subject: "cut", quality, resolution, proxy, transparent: false, codec } as const;
  const planned = { cutFile: file, shots: loaded, out, movie: { file: movie, facts, force } };
  await checkCutMovie(planned);

  const shots = options.approved ? [] : await renderAll(renderShot, renders, options);

  const { cut } = sequence;
  if (!options.dryRun)
    await writeGuardedCutMovie(planned, sequence, sources, { resolution, burnIn, signal: options.signal });
  const events = sequence.entries.map((entry) => describeEvent(cut, entry, sources));
  return { movie, fps: Number(formatRate(cut.rate)), frames: sequence.frames.length, events, shots };
}
