import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Windows } from "../../archive/windows.ts";
import { WorkError } from "../../core/errors.ts";
import { assetsIn, byContent, withAssets } from "../../core/storage/assets.ts";
import { publish, readIfThere } from "../../core/storage/files.ts";
import { hashBytes, hashData } from "../../core/storage/hash.ts";
import { productIdentity } from "../../core/system/product.ts";
import { parseFrames } from "../../core/time.ts";
import type { Timecode } from "../../core/timecode.ts";
import type { Plate } from "../../editorial/review/plate.ts";
import type { RenderSpec } from "../../render/spec.ts";
import type { Codec } from "../../shot/schema/output.ts";
import type { ArchiveInput } from "../stages/6-archive.ts";
import { Layout } from "./layout.ts";
import type { RenderFlags } from "./notes.ts";

/**
 * Everything that a job's tasks read. It is plain data, and is stored in the output folder beside copies of the inputs.
 */
export interface Job extends ArchiveInput {
  /** The hash of all the rest but `out`, `source` and `flags`. */
  readonly id: string;
  readonly product: string;
  readonly name: string;
  readonly out: string;
  /** The shot's file. Only the command that makes the job knows it, and claims the folder for it. */
  readonly source?: string;
  /** What that command was asked for, which it notes in the folder. */
  readonly flags?: RenderFlags;

  /** What the renderer reads. */
  readonly renderSpec: RenderSpec;
  /** The same for every job that would make the same archive, whatever its frames. */
  readonly archiveKey: string;
  readonly windows: Windows;
  readonly agents: number;

  /** Such as `1001-1100x2,1200`. */
  readonly frames: string;
  /** The most frames in one task. */
  readonly chunk: number;
  /** Further sequences, with the crowds that each shows. */
  readonly layers: Readonly<Record<string, readonly string[]>>;
  readonly originTimecode: Timecode;
  readonly movie: boolean;
  /** The shot's own frames, whichever were asked for. */
  readonly cut?: string;
  /** The shot's movie has frames that this job lacks, so the job's movie is named after its frames. */
  readonly partial?: boolean;
  readonly codec: Codec;
  readonly plate?: Plate;
  /** The source timecode of the first frame, for the movie. */
  readonly timecode?: string;
  readonly force: boolean;
  /** Another output folder to take good tiles from. */
  readonly reuse?: string;
}

/**
 * Where the files of the whole picture, or of one layer, lie. Given only a folder and a name, it assumes PNG frames and
 * an MP4.
 */
export function layoutOf(job: Pick<Job, "out" | "name"> & Partial<Job>, layer?: string): Layout {
  const partialFrames = job.partial ? job.frames : undefined;
  return new Layout(job.out, job.name, {
    format: job.renderSpec?.output.format,
    codec: job.codec,
    layer,
    partialFrames,
  });
}

/** Lists a job's sequences of frames: `undefined` for the whole picture, and then the name of each layer. */
export const sequencesOf = ({ layers }: Job): (string | undefined)[] => [undefined, ...Object.keys(layers)];

/** The sequence's own layout, and that of the folder whose tiles it may take. */
export function layoutsOf(job: Job, layer?: string): Layout[] {
  return [job.out, ...(job.reuse ? [job.reuse] : [])].map((out) => layoutOf({ ...job, out }, layer));
}

export function renderSpecOfLayer({ renderSpec, layers }: Job, layer: string | undefined): RenderSpec {
  if (layer === undefined) return renderSpec;
  return { ...renderSpec, output: { ...renderSpec.output, transparent: true, crowds: layers[layer] } };
}

export const batchCount = ({ agents, batchSize }: Job): number => Math.ceil(agents / batchSize);

export function withJobId(job: Omit<Job, "id">): Job {
  return {
    ...job,
    id: hashData([
      byContent({ ...job, id: undefined, out: "", source: undefined, flags: undefined }),
      Object.keys(job.direct.crowds),
    ]).slice(0, 16),
  };
}

/** Stores the job and its inputs in its output folder, and returns the job's file. */
export async function writeJob(job: Job): Promise<string> {
  const layout = layoutOf(job);
  for (const { hash, content } of assetsIn(job))
    if (typeof content !== "string" && hashBytes((await readIfThere(layout.snapshot(hash))) ?? "") !== hash)
      await publish(layout.snapshot(hash), content);
  const stored = withAssets({ ...job, out: undefined, source: undefined, flags: undefined }, (asset) => ({
    ...asset,
    content: "",
  }));
  await publish(layout.job(job.id), JSON.stringify(stored));
  return layout.job(job.id);
}

/** A job finds its folder from where its file lies, so machines may mount the storage at different paths. */
export async function readJob(file: string): Promise<Job> {
  const text = await readFile(file, "utf8").catch(() => {
    throw new WorkError(
      `The job ${file} is not there.`,
      "Check that this machine mounts the same storage, or submit the job again.",
    );
  });
  const job: Job = { ...JSON.parse(text), out: resolve(dirname(file), "../../../..") };
  if (job.product !== productIdentity())
    throw new WorkError(
      `The job was made by crowdfarm ${job.product}, and this is ${productIdentity()}.`,
      "Run one version on every machine.",
    );
  return withAssets(job, (asset) => ({ ...asset, content: layoutOf(job).snapshot(asset.hash) }));
}

export const framesOfJob = ({ frames }: Job): number[] => parseFrames(frames) as number[];
