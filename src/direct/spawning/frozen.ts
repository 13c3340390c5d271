// The file of approved paths that lies beside a shot. It is JSON with a line for each agent, so that it can be diffed.

import { crc32 } from "node:zlib";
import * as z from "zod";
import { decodeText } from "../../core/decode-text.ts";
import { InputError } from "../../core/errors.ts";
import type { Clock } from "../../core/time.ts";
import { deed } from "../behaviour/deeds.ts";
import { visit } from "../behaviour/visits.ts";
import { decodeTrajectory } from "../trajectories/codec.ts";

const FROZEN_VERSION = 1;

const time = z.number().nullable();
const frozenPath = z.object({
  /** The first and last sample of `track`, which is the path before any edit. */
  samples: z.tuple([z.int().max(0), z.int().min(0)]),
  start: z.object({ x: z.number(), y: z.number().optional(), z: z.number(), heading: z.number() }),
  pace: z.enum(["walk", "run"]).optional(),
  present: z.tuple([time, time]).optional(),
  arrived: z.number().optional(),
  /** Whether the path holds the travel of the clips that carry the agent. */
  carried: z.literal(true).optional(),
  /** The offset that mending added, which is applied after the edits. */
  mend: z.object({ first: z.int(), millimetres: z.array(z.int()) }).optional(),
  /** The states that it went through, and what it did at stations and with partners. */
  history: z.object({ visits: z.array(visit).optional(), deeds: z.array(deed).optional() }).optional(),
  track: z.string(),
  checksum: z.int(),
});
export type FrozenPath = z.infer<typeof frozenPath>;
export type FrozenPaths = ReadonlyMap<string, FrozenPath>;

const frozenFile = z.object({
  version: z.literal(FROZEN_VERSION),
  origin: z.int(),
  fps: z.tuple([z.number(), z.number()]),
  agents: z.record(z.string(), frozenPath),
});

export const trackOf = ({ track }: FrozenPath): Uint8Array => Buffer.from(track, "base64");

export function withTrack(bytes: Uint8Array): Pick<FrozenPath, "track" | "checksum"> {
  const track = Buffer.from(bytes).toString("base64");
  return { track, checksum: crc32(track) };
}

function holdsTrack(path: FrozenPath): boolean {
  try {
    return Boolean(decodeTrajectory(trackOf(path)));
  } catch {
    return false;
  }
}

/** The paths, with the origin and rate that the shot had when they were frozen. */
export function readFrozenFile(bytes: Uint8Array, file: string): { paths: FrozenPaths; clock: Clock } {
  const damaged = (how: string): InputError =>
    new InputError({ file }, `These frozen paths are damaged: ${how}.`, "Restore the file, or remove it to thaw them.");
  const text = decodeText(bytes, file);
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text);
  } catch {
    throw damaged("the file is not whole JSON");
  }
  if (typeof data?.version === "number" && data.version > FROZEN_VERSION)
    throw new InputError(
      { file },
      `These frozen paths have format ${data.version}, and this crowdfarm reads format ${FROZEN_VERSION}.`,
      "Update crowdfarm.",
    );
  const { data: frozen, error } = frozenFile.safeParse(data);
  if (!frozen) throw damaged(`${error.issues[0].path.join(".") || "the file"} is not as it was written`);
  const paths = new Map(Object.entries(frozen.agents));
  for (const [id, path] of paths)
    if (crc32(path.track) !== path.checksum || !holdsTrack(path)) throw damaged(`the path of ${id} has been altered`);
  return { paths, clock: { origin: frozen.origin, fps: frozen.fps } };
}

export const isSameClock = (one: Clock, other: Clock): boolean =>
  one.origin === other.origin && String(one.fps) === String(other.fps);

/** Reads frozen paths for a shot, and refuses them if its origin or rate has changed. */
export function readFrozen(bytes: Uint8Array, file: string, shot: Clock): FrozenPaths {
  const { paths, clock } = readFrozenFile(bytes, file);
  if (isSameClock(clock, shot)) return paths;
  throw new InputError(
    { file },
    `These paths were frozen with the origin at ${clock.origin} and ${clock.fps[0]}/${clock.fps[1]} frames a second, and the shot's have changed.`,
    "Change them back, or thaw all of the paths.",
  );
}

export function frozenText(paths: FrozenPaths, { origin, fps }: Clock): string {
  const lines = [...paths]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, path]) => `${JSON.stringify(id)}:${JSON.stringify(frozenPath.parse(path))}`);
  return `{"version":${FROZEN_VERSION},"origin":${origin},"fps":[${fps}],"agents":{\n${lines.join(",\n")}\n}}\n`;
}

/** Whether the path begins on a seat from which its agent may get up. */
export const wasSeated = ({ history }: FrozenPath): boolean =>
  history?.deeds?.some(({ kind, start }) => kind === "seat" && start === undefined) ?? false;
