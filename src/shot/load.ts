import { parse } from "node:path";
import type { InputError, Place } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { Mistakes } from "../core/mistakes.ts";
import { mapValues } from "../core/pick.ts";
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
import { Checker } from "./checks/checker.ts";
import { checkCoherence } from "./checks/coherence.ts";
import { checkLights } from "./checks/look.ts";
import type { KeyPath } from "./explain.ts";
import { withVariablesExpanded } from "./file-values.ts";
import { type MergedShot, readMergedShot } from "./include/merge.ts";
import { type Salvaged, salvage } from "./salvage.ts";
import { type Look, look as lookSchema } from "./schema/look.ts";
import { DEFAULT_SET_ROLES } from "./schema/set.ts";
import { SHOT_VERSION, type ShotFile, shotFile } from "./schema/shot.ts";
import { listOf } from "./schema/values.ts";
import { parseResolution, type SetFile, type Shot } from "./shot.ts";
import { parseYaml, type ReadYaml, readYaml } from "./yaml-file.ts";

/** Makes an error that points at a value of the shot. */
export type ErrorAt = (path: KeyPath, problem: string, remedy: string) => InputError;

export interface LoadedShot {
  readonly file: string;
  readonly shot: Shot;
  /** The keys as they are written, in the shot and in all that it includes. */
  readonly merged: MergedShot;
  /** The look's own file, where it has one. */
  readonly lookFile?: string;
  /** Where each file of the set is written. */
  readonly setPaths: readonly KeyPath[];
  /** The path of a file that the shot names, or that the file `within` does. A watcher follows each one asked for. */
  fileNamed(name: string, within?: string): string;
  placeOf(path: KeyPath): Place;
  /** The same for a value of the look, which may be in a file of its own. */
  placeInLook(path: KeyPath): Place;
  readonly errorAt: ErrorAt;
  /** Whether a mistake that is already known bears on that value. It never does in a shot that has loaded. */
  hasMistakeAt(path: KeyPath): boolean;
}

/** Notes the mistakes in the files that a shot names, and in the names that only those files can settle. */
export type FileCheck = (loaded: LoadedShot, mistakes: Mistakes) => Promise<unknown>;

const DEFAULT_ORIGIN = 1001;
const FALLBACKS = { fps: [24, 1], resolution: [1920, 1080] } as const;

/** Reads a list of frames, and refuses those too far from the origin to be reached. */
export function parseShotFrames(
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

type Timing = Pick<Shot, "fps" | "origin" | "frames" | "timecode">;

/** A value with a mistake gets a stand-in, so that the rest of the shot can be checked. */
function resolveTiming(given: ShotFile, checker: Checker): Timing {
  const fps = parseRate(given.fps) ?? FALLBACKS.fps;
  if (fps === FALLBACKS.fps)
    checker.refuse(["fps"], `"${given.fps}" is not a frame rate.`, "Write it as in 24, 23.976 or 24000/1001.");
  const clock = { fps, origin: given.origin ?? DEFAULT_ORIGIN };
  const listed = parseFrames(given.frames);
  // Without its true origin and rate, a cut can only be checked for its spelling.
  const unsure = !("problem" in listed) && ["origin", "fps", "frames"].some((key) => checker.hasMistakeAt([key]));
  const frames = unsure
    ? listed
    : (checker.attempt(["frames"], () =>
        parseShotFrames(given.frames, clock, (problem, remedy) => checker.errorAt(["frames"], problem, remedy)),
      ) ?? [clock.origin]);
  if (given.origin === undefined && frames[0] < LOWEST_FRAME_WITHOUT_ORIGIN && !unsure)
    checker.refuse(
      ["frames"],
      `The cut starts at frame ${frames[0]}, long before the default origin of ${DEFAULT_ORIGIN}, where agents stand as placed.`,
      `Add \`origin: ${frames[0]}\`.`,
    );
  // Editing programs give a sequence of pictures its frame numbers as timecode.
  const usual = { count: clock.origin, drop: false };
  const timecode = given.timecode === undefined ? usual : parseTimecode(given.timecode, fps);
  if ("problem" in timecode && !checker.hasMistakeAt(["fps"]))
    checker.refuse(["timecode"], timecode.problem, timecode.remedy);
  return { ...clock, timecode: "problem" in timecode ? usual : timecode, frames: formatFrames(frames) };
}

let defaultFileCheck: FileCheck | undefined;

/** Makes `loadShot` add what `check` finds to the mistakes of any shot that it refuses. */
export function checkFilesOfRefusedShots(check: FileCheck): void {
  defaultFileCheck = check;
}

/** Reads and checks a shot file, and its look. The clips and sets that it names are not opened yet. */
export const loadShot = (file: string): Promise<LoadedShot> => loadShotWith(file, readYaml, defaultFileCheck);

/** A shot that may differ from what is on disk. It is plain data, which another thread or process can load. */
export interface UnsavedShot {
  readonly file: string;
  /** By path, the text to read in place of the shot's file, its look's, or one that it includes. */
  readonly texts: Readonly<Record<string, string>>;
}

export function loadUnsavedShot({ file, texts }: UnsavedShot): Promise<LoadedShot> {
  return loadShotWith(file, async (path, namedAt) =>
    Object.hasOwn(texts, path) ? parseYaml(texts[path], path) : readYaml(path, namedAt),
  );
}

/** Reads a look from a file of its own, keeping as much of it as is valid. */
async function readLook(
  file: string,
  namedAt: Place,
  read: ReadYaml,
  mistakes: Mistakes,
): Promise<Salvaged<Look> | undefined> {
  const look = await mistakes.attempt(
    async () => salvage(withVariablesExpanded(lookSchema, await read(file, namedAt)), lookSchema),
    namedAt,
  );
  if (look?.error) mistakes.note(look.error, namedAt);
  return look;
}

/** An entry that may be written as only a file's name, as keys with that name made absolute. */
function withAbsoluteFile<T extends { file: string }>(file: string, entry: string | T, defaults: Omit<T, "file">): T {
  const keys = typeof entry === "string" ? { ...defaults, file: entry } : entry;
  return { ...keys, file: resolveName(file, keys.file) } as T;
}

/** Makes one list of the set's `file` and `files`. */
function resolveSetFiles(file: string, set: ShotFile["set"], checker: Checker): SetFile[] {
  const { file: single, files, obstacles, ...reading } = set;
  // Nodes and variants belong to one file, but units, axes and an offset may be shared.
  const { nodes, hide, variants, ...sharedReading } = reading;
  for (const [key, value] of Object.entries({ nodes, hide, variants }))
    if (value !== undefined && single === undefined && !checker.hasMistakeAt(["set", "file"]))
      checker.refuse(["set", key], `\`${key}\` is for the set's \`file\`.`, "Put it beside the `file` that it is for.");
  const roles = [...DEFAULT_SET_ROLES];
  return [
    ...listOf(single).map((entry) => withAbsoluteFile<SetFile>(file, entry, { ...reading, roles })),
    ...listOf(files).map((entry) => ({ ...sharedReading, ...withAbsoluteFile<SetFile>(file, entry, { roles }) })),
  ];
}

/** Turns the keys as they are written into a `Shot`, and notes the mistakes that it meets on the way. */
function resolveShot(file: string, given: ShotFile, look: Look, checker: Checker): Shot {
  const name = String(given.name ?? parse(file).name);
  if (!/^(?!\.)[^/\\\p{Cc}]{1,120}$/u.test(name))
    checker.refuse(
      ["name"],
      `"${name}" cannot name files.`,
      "Give the shot a `name` with no slash and no leading dot.",
    );
  const resolution = parseResolution(given.resolution);
  if ("problem" in resolution) checker.refuse(["resolution"], resolution.problem, resolution.remedy);
  const set = resolveSetFiles(file, given.set, checker);
  const { $schema: _, version: __, include: ___, ...keys } = given;
  return {
    ...keys,
    name,
    resolution: "problem" in resolution ? FALLBACKS.resolution : resolution,
    obstacles: given.set.obstacles ?? [],
    ...resolveTiming(given, checker),
    look,
    set,
    clips: mapValues(given.clips, (entry) => withAbsoluteFile(file, entry, {})),
  };
}

/** Throws all of the shot's mistakes as one error. If it has any, those that `checkFiles` finds are among them. */
export async function loadShotWith(file: string, read: ReadYaml, checkFiles?: FileCheck): Promise<LoadedShot> {
  const merged = await readMergedShot(file, read);
  const mistakes = new Mistakes();
  const salvaged = salvage(withVariablesExpanded(shotFile, merged), shotFile, { version: SHOT_VERSION });
  if (salvaged.error) mistakes.note(salvaged.error);
  const { value: given, placeOf } = salvaged;
  const checker = new Checker(salvaged, mistakes);

  const lookFile = typeof given.look === "string" ? resolveName(file, given.look) : undefined;
  const ownLook = lookFile === undefined ? undefined : await readLook(lookFile, placeOf(["look"]), read, mistakes);
  const look = typeof given.look === "string" ? (ownLook?.value ?? lookSchema.parse({})) : given.look;
  const shot = resolveShot(file, given, look, checker);
  checkCoherence(shot, checker);
  if (ownLook) checkLights(shot.look, [], new Checker(ownLook, mistakes, placeOf(["look"])));
  else checkLights(shot.look, ["look"], checker);

  const loaded: LoadedShot = {
    file,
    shot,
    merged,
    lookFile,
    setPaths: [
      ...listOf(given.set.file).map(() => ["set", "file"]),
      ...listOf(given.set.files).map((_, index) => ["set", "files", index]),
    ],
    fileNamed: (named, within = file) => resolveName(within, named),
    placeOf,
    placeInLook: (path) => (ownLook ? ownLook.placeOf(path) : placeOf(["look", ...path])),
    errorAt: checker.errorAt,
    hasMistakeAt: checker.hasMistakeAt,
  };
  if (mistakes.count > 0) await checkFiles?.(loaded, mistakes);
  mistakes.throwIfAny();
  return loaded;
}
