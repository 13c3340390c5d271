// Makes the frames and the movie in an output folder a numbered version.

import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { pick } from "../../core/pick.ts";
import { filesIn, renameWithRetry, withDraft } from "../../core/storage/files.ts";
import { yieldToSignals } from "../../core/system/interruption.ts";
import { counted } from "../../core/text.ts";
import { readFrame } from "../../render/frames/frame-file.ts";
import { formatResolved } from "../../shot/include/resolved.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import type { FolderTools } from "../commands/runners.ts";
import { Refusal } from "../guard/loss.ts";
import { withShotProtected } from "../guard/named-files.ts";
import { judgeMovie, nameFrames, openRenderedShot, type RenderedShot } from "../job/as-rendered.ts";
import { framesOfJob, layoutOf } from "../job/job.ts";
import { openFrameSequences } from "../job/open-stages.ts";
import { digestAgents, encodeDigests } from "./agents.ts";
import { pathInVersion } from "./naming.ts";
import {
  labelOfVersion,
  listVersionNumbers,
  picturesOf,
  RECORD_FORMAT,
  readVersion,
  SHOT_COPY,
  type Version,
  type VersionFile,
} from "./record.ts";
import { describeFile, hashInputs, readWork, refuseIfUnrendered, type Work } from "./work.ts";
import { VersionWriter } from "./writer.ts";

export interface ApproveOptions extends Listeners {
  /** The shot's output folder, in full. */
  readonly out: string;
  readonly note?: string;
  /** Approves the frames and the movie as they are, even if they are stale or retouched. */
  readonly force?: boolean;
}

/** Refuses frames that the inputs do not explain, and gives the releases that drew them. */
async function checkWork({ job, staleness, files }: Work, force: boolean): Promise<string> {
  if (staleness.tiles > 0 && !force)
    throw new Refusal(
      layoutOf(job).frames,
      `${counted(staleness.tiles, "tile is", "tiles are")} stale (${staleness.reasons.join("; ")}).`,
      "Render the shot first, or approve the frames as they are with --force.",
    );
  const releases = new Set<string>();
  for (const { path } of files.filter(({ kind }) => kind === "frame")) {
    const file = join(job.out, path);
    const found = await readFrame(file);
    if (found.state === "damaged") throw new InputError({ file }, "This frame is damaged.", "Render the shot again.");
    if (found.state === "whole") releases.add(found.header.release ?? "0.1.0");
  }
  return [...releases].sort().join(", ");
}

/** The shot's movie, if it has one that shows these frames. */
async function chooseMovie(
  rendered: RenderedShot,
  work: Work,
  earlier: readonly Version[],
  options: ApproveOptions,
): Promise<VersionFile[]> {
  const { out, movie: file } = layoutOf(work.job);
  const movie = await describeFile(out, file, { kind: "movie" });
  const hashesOf = (files: readonly VersionFile[]): string =>
    files.flatMap(({ kind, sha256 }) => (kind === "frame" || kind === "movie" ? sha256 : [])).join();
  // A movie that was restored has no receipt, but its version vouches for it.
  const isVouchedFor = earlier.some(({ files }) => hashesOf(files) === hashesOf([...work.files, ...movie]));
  if (movie.length === 0 || options.force || isVouchedFor) return movie;
  if ((await judgeMovie(rendered, options)) === "current") return movie;
  options.onWarning?.(`${file} is not known to show these frames, so the version has no movie. Render to renew it.`);
  return [];
}

/** Keeps the archive, from which a cut takes its voices, and says who is in each frame, for later comparisons. */
async function addCrowd(writer: VersionWriter, { job, staleness }: Work, archive: string, signal?: AbortSignal) {
  for (const name of (await filesIn(archive)).filter((each) => each.endsWith(".cfa")).sort())
    for (const { sha256 } of await describeFile(archive, join(archive, name), { kind: "archive" }))
      await writer.addFile(join(archive, name), { kind: "archive", path: `archive/${name}`, sha256 });
  const planner = await openFrameSequences(job, archive)[0].planner();
  for (const frame of framesOfJob(job).filter((each) => !staleness.frames.has(each))) {
    await yieldToSignals(signal);
    const digests = encodeDigests(await digestAgents(planner, frame));
    await writer.addContent(digests, { kind: "agents", path: `agents/${frame}.json.gz`, frame });
  }
}

async function writeVersion(
  { withArchive }: FolderTools,
  rendered: RenderedShot,
  options: ApproveOptions,
  checkLock: () => Promise<void>,
): Promise<Version> {
  const { file, shot, merged } = rendered.loaded;
  const { signal, onWarning, note = "", force = false } = options;
  const work = await readWork(withArchive, rendered, options);
  const { job } = work;
  const release = await checkWork(work, force);
  const pictures = picturesOf(work);
  const lacking = framesOfJob(rendered.job).filter((frame) => !pictures.has(frame));
  if (lacking.length > 0) onWarning?.(`The version lacks what is not rendered of the cut: ${nameFrames(lacking)}.`);

  const layout = layoutOf(job);
  const numbers = await listVersionNumbers(layout);
  const read = await Promise.all(numbers.map((number) => readVersion(layout, number).catch(() => [])));
  const earlier = read.flat();
  const results = [...work.files, ...(await chooseMovie(rendered, work, earlier, options))];
  const version = (numbers.at(-1) ?? 0) + 1;
  const folder = join(layout.versions, labelOfVersion(version));
  return withDraft(folder, async (draft) => {
    const writer = new VersionWriter(draft, earlier);
    for (const each of results) {
      signal?.throwIfAborted();
      const path = pathInVersion(each, shot.output.naming, shot.name, version);
      await writer.addFile(join(job.out, each.path), { ...each, path });
    }
    await withArchive(job, { signal }, (archive) => addCrowd(writer, work, archive, signal));
    await writer.addContent(formatResolved(merged, dirname(file)), { kind: "shot", path: SHOT_COPY });
    const record = await writer.finish({
      format: RECORD_FORMAT,
      shot: shot.name,
      version,
      date: new Date().toISOString(),
      note,
      release,
      frames: job.frames,
      stale: work.staleness.tiles,
      flags: rendered.flags,
      tone: pick(shot.look, ["exposure", "tone"]),
      inputs: await hashInputs(file),
    });
    await checkLock();
    await renameWithRetry(draft, folder);
    return { ...record, folder };
  });
}

export function approveShot(tools: FolderTools, loaded: LoadedShot, options: ApproveOptions): Promise<Version> {
  return withShotProtected(loaded, async () => {
    const rendered = await openRenderedShot(loaded, options.out);
    refuseIfUnrendered(rendered);
    return tools.whileLocked(rendered.job, (lock) => writeVersion(tools, rendered, options, lock.check));
  });
}
