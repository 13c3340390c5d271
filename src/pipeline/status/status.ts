// What is rendered, stale and approved of each shot. It starts no browser, and changes no output folder.

import { join } from "node:path";
import { readIfThere } from "../../core/storage/files.ts";
import { sharp } from "../../core/system/sharp.ts";
import { decodeStill } from "../../editorial/review/still.ts";
import { gridOf } from "../../render/plan/tiles.ts";
import type { Quality } from "../../render/spec.ts";
import { createToneMapper } from "../../scene/look/tone.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import type { WithArchive } from "../commands/runners.ts";
import { withShotProtected } from "../guard/named-files.ts";
import { judgeMovie, measureStaleness, openRenderedShot, type RenderedShot } from "../job/as-rendered.ts";
import { framesOfJob, layoutOf, sequencesOf } from "../job/job.ts";
import { type Pace, type RenderFlags, readPace } from "../job/notes.ts";
import type { MovieState } from "../job/survey.ts";
import { picturesOf, readLatestVersion, sha256Of, type Version } from "../versions/record.ts";
import { usesAsset } from "./uses.ts";

export interface ShotStatus {
  readonly name: string;
  readonly file: string;
  readonly out: string;
  /** An `approved` shot is current, and its frames are those of its latest version. */
  readonly state: "unrendered" | "stale" | "rendered" | "approved";
  readonly quality: Quality;
  /** The frames of the cut, and how many of them lie in the folder, stale or not. */
  readonly frames: number;
  readonly rendered: number;
  readonly tiles: number;
  readonly stale: number;
  readonly reasons: readonly string[];
  readonly movie: MovieState;
  /** What drawing the stale tiles should take one machine. It is `null` until something has been drawn to go by. */
  readonly seconds: number | null;
  /** The latest version, with its date and note. */
  readonly approved: number | null;
  readonly date?: string;
  readonly note?: string;
}

/** A shot that could not be judged. */
export interface FailedStatus {
  readonly name: string;
  readonly file: string;
  readonly state: "error";
  readonly stale: null;
  readonly approved: null;
  readonly error: string;
}

export interface StatusRow {
  readonly status: ShotStatus | FailedStatus;
  readonly pace?: Pace;
  /** A JPEG. */
  readonly thumbnail?: Buffer;
}

export interface StatusOptions extends Listeners {
  /** The shot's output folder, in full. */
  readonly out: string;
  /** In place of those of its last render. */
  readonly flags?: RenderFlags;
  /** A clip, a character or a file. A shot that does not use it has no row. */
  readonly uses?: string;
  readonly thumbnail?: boolean;
}

const THUMBNAIL_WIDTH = 400;

async function drawThumbnail({ loaded, job }: RenderedShot, frames: readonly number[]): Promise<Buffer | undefined> {
  const bytes = frames.length > 0 && (await readIfThere(layoutOf(job).frame(frames[Math.floor(frames.length / 2)])));
  // A frame that cannot be shown is among the reasons.
  const still = bytes && (await decodeStill(bytes, createToneMapper(loaded.shot.look)).catch(() => undefined));
  if (!still) return undefined;
  const { width, height, pixels } = still;
  const down = Math.ceil((THUMBNAIL_WIDTH * height) / (width * job.renderSpec.camera.pixelAspect));
  return sharp(pixels, { raw: { width, height, channels: 3 } })
    .resize(THUMBNAIL_WIDTH, down, { fit: "fill" })
    .jpeg({ quality: 82 })
    .toBuffer();
}

/** Whether the folder's frames of the cut are the very ones that were approved. */
async function holdsVersion({ job }: RenderedShot, version: Version): Promise<boolean> {
  const cut = new Set(framesOfJob(job));
  const pictures = picturesOf(version);
  if ([...cut].some((frame) => !pictures.has(frame))) return false;
  for (const { kind, frame = 0, work = "", sha256 } of version.files)
    if (kind === "frame" && cut.has(frame) && (await sha256Of(join(job.out, work))) !== sha256) return false;
  return true;
}

async function judgeShot(withArchive: WithArchive, shot: RenderedShot, options: StatusOptions): Promise<StatusRow> {
  const { job, loaded } = shot;
  const { quality, camera } = job.renderSpec;
  const layout = layoutOf(job);
  const cut = new Set(framesOfJob(job));
  const present = shot.present.filter((frame) => cut.has(frame));
  const { tiles: stale, reasons } = await measureStaleness(withArchive, job, options);
  const version = await readLatestVersion(layout);
  const movie = await judgeMovie(shot, options);
  let state: ShotStatus["state"] = present.length === 0 ? "unrendered" : stale > 0 ? "stale" : "rendered";
  if (state === "rendered" && version && (await holdsVersion(shot, version))) state = "approved";
  const status: ShotStatus = {
    name: job.name,
    file: loaded.file,
    out: job.out,
    state,
    quality,
    frames: cut.size,
    rendered: present.length,
    tiles: cut.size * sequencesOf(job).length * gridOf(camera.size).count,
    stale,
    reasons,
    movie: movie === "current" && stale > 0 ? "stale" : movie,
    seconds: null,
    approved: version?.version ?? null,
    date: version?.date,
    note: version?.note,
  };
  const thumbnail = options.thumbnail ? await drawThumbnail(shot, present) : undefined;
  return { status, thumbnail, pace: await readPace(layout, quality) };
}

/** The shot is judged with the flags of its last render in that folder. */
export function readStatus(
  withArchive: WithArchive,
  loaded: LoadedShot,
  options: StatusOptions,
): Promise<StatusRow | undefined> {
  return withShotProtected(loaded, async () => {
    const shot = await openRenderedShot(loaded, options.out, options.flags);
    const isWanted = options.uses === undefined || (await usesAsset(withArchive, shot, options.uses, options));
    return isWanted ? judgeShot(withArchive, shot, options) : undefined;
  });
}

/** Fills in each row's seconds, at the shot's own pace or else at that of the other shots of its quality. */
export function withEstimates(rows: readonly StatusRow[]): StatusRow[] {
  const overall = new Map<Quality, Pace>();
  for (const { status, pace } of rows) {
    if (status.state === "error" || !pace) continue;
    const { tiles, seconds } = overall.get(status.quality) ?? { tiles: 0, seconds: 0 };
    overall.set(status.quality, { tiles: tiles + pace.tiles, seconds: seconds + pace.seconds });
  }
  return rows.map((row) => {
    const { status } = row;
    if (status.state === "error") return row;
    const pace = row.pace ?? overall.get(status.quality);
    const estimate = pace ? Math.ceil((status.stale * pace.seconds) / pace.tiles) : null;
    return { ...row, status: { ...status, seconds: status.stale === 0 ? 0 : estimate } };
  });
}
