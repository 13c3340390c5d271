// An approved version is a folder, such as `versions/plaza/v003`, whose record lists every file in it.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { InputError, WorkError } from "../../core/errors.ts";
import { VERSION_RECORD } from "../../core/storage/approved.ts";
import { filesIn, readIfThere } from "../../core/storage/files.ts";
import type { Layout } from "../job/layout.ts";
import { renderFlags } from "../job/notes.ts";

export const RECORD_FORMAT = 1;
/** The shot as it was, merged with all that it included. */
export const SHOT_COPY = "shot.resolved.yaml";

/** It can lead nowhere but into the folder that it is joined to. */
const innerPath = z.string().refine((path) => path.split(/[/\\]/).every((step) => !["", ".", ".."].includes(step)));

const versionFile = z.object({
  kind: z.enum(["frame", "sidecar", "movie", "archive", "agents", "shot"]),
  path: innerPath,
  /** Of a frame, a sidecar or the movie: where it lay in the output folder. */
  work: innerPath.optional(),
  frame: z.int().optional(),
  layer: z.string().optional(),
  sha256: z.string(),
});
export type VersionFile = z.infer<typeof versionFile>;

const versionRecord = z.object({
  format: z.literal(RECORD_FORMAT),
  shot: z.string(),
  version: z.int(),
  date: z.string(),
  note: z.string(),
  /** The crowdfarm that drew the frames: its version, and the hash of its code. */
  release: z.string(),
  frames: z.string(),
  /** The tiles that did not follow from the inputs, in a version that was forced. */
  stale: z.int(),
  flags: renderFlags,
  /** What turns its EXR frames into a picture. */
  tone: z.object({ exposure: z.number(), tone: z.string() }),
  /** The SHA-256 of each file that the shot read, by its path from the shot's folder. */
  inputs: z.record(z.string(), z.string()),
  files: z.array(versionFile),
});
export type VersionRecord = z.infer<typeof versionRecord>;

export interface Version extends VersionRecord {
  readonly folder: string;
}

export const padVersion = (version: number): string => String(version).padStart(3, "0");
export const labelOfVersion = (version: number): string => `v${padVersion(version)}`;

/** As `sha256sum` prints it. Nothing if the file cannot be read. */
export async function sha256Of(file: string): Promise<string | undefined> {
  const hash = createHash("sha256");
  return pipeline(createReadStream(file), hash).then(
    () => hash.digest("hex"),
    () => undefined,
  );
}

/** In rising order. */
export async function listVersionNumbers({ versions }: Layout): Promise<number[]> {
  const names = (await filesIn(versions)).filter((name) => name === labelOfVersion(Number(name.slice(1))));
  return names
    .map((name) => Number(name.slice(1)))
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
}

export async function readVersion(layout: Layout, version: number): Promise<Version> {
  const folder = join(layout.versions, labelOfVersion(version));
  const file = join(folder, VERSION_RECORD);
  const numbers = await listVersionNumbers(layout);
  if (!numbers.includes(version))
    throw new InputError(
      { file: layout.versions },
      `There is no version ${version}.`,
      numbers.length > 0 ? `Choose from: ${numbers.join(", ")}.` : "`crowdfarm approve` makes the first.",
    );
  let data: { format?: unknown } | undefined;
  try {
    data = JSON.parse(String(await readIfThere(file)));
  } catch {
    // It is reported below.
  }
  if (Number(data?.format) > RECORD_FORMAT)
    throw new InputError({ file }, "A later crowdfarm approved this version.", "Update crowdfarm.");
  const record = versionRecord.safeParse(data).data;
  if (!record) throw new WorkError(`${file} is missing or damaged.`, "Restore it from a backup.");
  return { ...record, folder };
}

/** The highest version, which is the one that counts as approved. */
export async function readLatestVersion(layout: Layout): Promise<Version | undefined> {
  const latest = (await listVersionNumbers(layout)).at(-1);
  return latest === undefined ? undefined : readVersion(layout, latest);
}

/** The path of one of a version's files, once it is known to hold the bytes that were approved. */
export async function verifiedPath({ folder }: Version, { path, sha256 }: VersionFile): Promise<string> {
  const file = join(folder, path);
  if ((await sha256Of(file)) === sha256) return file;
  throw new WorkError(`${file} is missing, or is not as it was approved.`, "Restore it from a backup.");
}

/** The frames of the whole picture, by number. */
export function picturesOf({ files }: { readonly files: readonly VersionFile[] }): Map<number, VersionFile> {
  const pictures = files.filter(({ kind, layer }) => kind === "frame" && layer === undefined);
  return new Map(pictures.map((file) => [file.frame as number, file]));
}
