import { parse } from "node:path";
import { InputError, type Place } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import {
  type Clock,
  formatFrames,
  LOWEST_FRAME_WITHOUT_ORIGIN,
  parseFrames,
  parseRate,
  secondsAt,
} from "../core/time.ts";
import { parseTimecode } from "../core/timecode.ts";
import { resolveName } from "../formats/file-names.ts";
import { checkCoherence } from "./checks/coherence.ts";
import type { KeyPath } from "./explain.ts";
import { look as lookSchema } from "./schema/look.ts";
import { USUAL_ROLES } from "./schema/set.ts";
import { SHOT_VERSION, type ShotFile, shotFile } from "./schema/shot.ts";
import { listOf } from "./schema/values.ts";
import { parseResolution, type Shot } from "./shot.ts";
import { parseYaml, readYaml, type YamlFile } from "./yaml-file.ts";

/** Makes an error that points at a value of the shot. */
export type ErrorAt = (path: KeyPath, problem: string, remedy: string) => InputError;

export interface LoadedShot {
  readonly file: string;
  readonly shot: Shot;
  /** The look's own file, where it has one. */
  readonly lookFile?: string;
  /** The path of a file that the shot names, or that the file `within` does. A watcher follows each one asked for. */
  fileNamed(name: string, within?: string): string;
  placeOf(path: KeyPath): Place;
  readonly errorAt: ErrorAt;
}

const DEFAULT_ORIGIN = 1001;

function checkVersion(yaml: YamlFile): void {
  const { version } = (yaml.data ?? {}) as { version?: unknown };
  if (yaml.data === null || typeof yaml.data !== "object" || Array.isArray(yaml.data))
    throw new InputError(
      yaml.placeOf([]),
      "This is not a shot: it holds no keys.",
      "`crowdfarm init DIR` writes one to start from.",
    );
  if (typeof version === "number" && version > SHOT_VERSION)
    throw new InputError(
      yaml.placeOf(["version"]),
      `This shot has format ${version}, and this crowdfarm reads format ${SHOT_VERSION}.`,
      "Update crowdfarm.",
    );
}

/** Reads a list of frames, and refuses those too far from the origin to be reached. */
export function framesOf(
  text: string | number,
  clock: Clock,
  fail: (problem: string, remedy: string) => Error,
): number[] {
  const frames = parseFrames(text);
  if ("problem" in frames) throw fail(frames.problem, "Write frames as in 1001-1096, or 1001-1100x2,1200.");
  const far = frames.find((frame) => Math.abs(secondsAt(clock, frame)) > LIMITS.secondsFromOrigin);
  if (far === undefined) return frames;
  throw fail(
    `Frame ${far} is more than ${LIMITS.secondsFromOrigin / 3600} hours from the origin, frame ${clock.origin}.`,
    "Set `origin` to a frame near the cut.",
  );
}

function timingOf(given: ShotFile, errorAt: ErrorAt): Pick<Shot, "fps" | "origin" | "frames" | "timecode"> {
  const fps = parseRate(given.fps);
  if (!fps) throw errorAt(["fps"], `"${given.fps}" is not a frame rate.`, "Write it as in 24, 23.976 or 24000/1001.");
  const clock = { fps, origin: given.origin ?? DEFAULT_ORIGIN };
  const frames = framesOf(given.frames, clock, (problem, remedy) => errorAt(["frames"], problem, remedy));
  if (given.origin === undefined && frames[0] < LOWEST_FRAME_WITHOUT_ORIGIN)
    throw errorAt(
      ["frames"],
      `The cut starts at frame ${frames[0]}, long before the default origin of ${DEFAULT_ORIGIN}, where agents stand as placed.`,
      `Add \`origin: ${frames[0]}\`.`,
    );
  // Editing programs give a sequence of pictures its frame numbers as timecode.
  const timecode =
    given.timecode === undefined ? { count: clock.origin, drop: false } : parseTimecode(given.timecode, fps);
  if ("problem" in timecode) throw errorAt(["timecode"], timecode.problem, timecode.remedy);
  return { ...clock, timecode, frames: formatFrames(frames) };
}

/** Reads and checks a shot file, and its look. The clips and sets that it names are not opened yet. */
export const loadShot = (file: string): Promise<LoadedShot> => loadThrough(file, readYaml);

/** A shot that may differ from what is on disk. It is plain data, which another thread or process can load. */
export interface Draft {
  readonly file: string;
  /** By path, the text to read in place of the shot's file, or its look's. */
  readonly texts: Readonly<Record<string, string>>;
}

export function loadDraft({ file, texts }: Draft): Promise<LoadedShot> {
  return loadThrough(file, async (path, namedAt) =>
    Object.hasOwn(texts, path) ? parseYaml(texts[path], path) : readYaml(path, namedAt),
  );
}

export async function loadThrough(file: string, read: typeof readYaml): Promise<LoadedShot> {
  const yaml = await read(file);
  const errorAt: ErrorAt = (path, problem, remedy) => new InputError(yaml.placeOf(path), problem, remedy);
  checkVersion(yaml);
  const given = yaml.checked(shotFile);

  const name = String(given.name ?? parse(file).name);
  if (!/^(?!\.)[^/\\\p{Cc}]{1,120}$/u.test(name))
    throw errorAt(["name"], `"${name}" cannot name files.`, "Give the shot a `name` with no slash and no leading dot.");
  const resolution = parseResolution(given.resolution);
  if ("problem" in resolution) throw errorAt(["resolution"], resolution.problem, resolution.remedy);
  const lookFile = typeof given.look === "string" ? resolveName(file, given.look) : undefined;
  const withFile = <T extends { file: string }>(entry: string | T, otherwise: Omit<T, "file">): T =>
    (typeof entry === "string"
      ? { ...otherwise, file: resolveName(file, entry) }
      : { ...entry, file: resolveName(file, entry.file) }) as T;

  const { $schema: _, version: __, ...keys } = given;
  const shot: Shot = {
    ...keys,
    name,
    resolution,
    obstacles: given.set.obstacles ?? [],
    ...timingOf(given, errorAt),
    look:
      typeof given.look === "string"
        ? (await read(lookFile as string, yaml.placeOf(["look"]))).checked(lookSchema)
        : given.look,
    set: [...listOf(given.set.file), ...listOf(given.set.files)].map((entry) =>
      withFile(entry, { roles: [...USUAL_ROLES] }),
    ),
    clips: Object.fromEntries(Object.entries(given.clips).map(([clip, entry]) => [clip, withFile(entry, {})])),
  };
  checkCoherence(shot, errorAt);
  const fileNamed = (named: string, within = file): string => resolveName(within, named);
  return { file, shot, lookFile, fileNamed, placeOf: yaml.placeOf, errorAt };
}
