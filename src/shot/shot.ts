import { LIMITS } from "../core/limits.ts";
import type { Clock } from "../core/time.ts";
import type { Timecode } from "../core/timecode.ts";
import type { Expression } from "./schema/faces.ts";
import type { Look } from "./schema/look.ts";
import type { ImportOptions } from "./schema/motion.ts";
import type { ChoiceKeys } from "./schema/scene.ts";
import type { SetReading, SetRole } from "./schema/set.ts";
import type { ShotFile } from "./schema/shot.ts";

export type Resolution = readonly [width: number, height: number];

export interface ClipFile extends ImportOptions, ChoiceKeys {
  readonly file: string;
  readonly expression?: Expression;
  readonly partner?: string;
}

export interface SetFile extends SetReading {
  readonly file: string;
  readonly roles: readonly SetRole[];
}

type Reworked =
  "$schema" | "version" | "include" | "name" | "frames" | "timecode" | "resolution" | "look" | "set" | "clips";

/** A shot with every default filled in, and the files of its clips and set made absolute. It is plain data. */
export interface Shot extends Clock, Omit<ShotFile, Reworked | keyof Clock> {
  readonly name: string;
  /** The cut, as written, such as `1001-1096`. */
  readonly frames: string;
  /** The timecode of the origin. */
  readonly timecode: Timecode;
  readonly resolution: Resolution;
  readonly look: Look;
  readonly set: readonly SetFile[];
  readonly obstacles: readonly (readonly (readonly number[])[])[];
  readonly clips: Readonly<Record<string, ClipFile>>;
}

/** Reads `1920x1080`, or says what is wrong with it. */
export function parseResolution(text: string): Resolution | { problem: string; remedy: string } {
  const match = /^\s*(\d+)\s*[x\u00d7]\s*(\d+)\s*$/i.exec(text);
  if (!match) return { problem: `"${text}" is not a resolution.`, remedy: "Write width and height, as in 1920x1080." };
  const size = [Number(match[1]), Number(match[2])] as const;
  if (Math.min(...size) >= 16 && Math.max(...size) <= LIMITS.pixelsAcross) return size;
  return {
    problem: `The resolution ${text} is out of range.`,
    remedy: `Each side must be from 16 to ${LIMITS.pixelsAcross} pixels.`,
  };
}
