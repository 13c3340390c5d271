import { posix } from "node:path";
import { padFrame } from "../job/layout.ts";
import { padVersion, type VersionFile } from "./record.ts";

/** Where a frame or the movie lies in a version, under the shot's `output.naming`. */
export function pathInVersion(file: VersionFile, pattern: string | undefined, shot: string, version: number): string {
  const { kind, path, frame, layer } = file;
  // A frame's header names its sidecar, and a frame's bytes never change.
  if (pattern === undefined || kind === "sidecar") return path;
  const values: Record<string, string | undefined> = {
    shot,
    version: padVersion(version),
    layer,
    frame: frame === undefined ? undefined : padFrame(frame),
  };
  const whole = pattern.includes("{layer}") ? pattern : pattern.replace("{frame}", "{layer}.{frame}");
  // A word that has no value takes one separator with it.
  const name = whole
    .replace(/\{(\w+)\}[._-]/g, (found, word) => (values[word] === undefined ? "" : found))
    .replace(/[._-]?\{(\w+)\}/g, (found, word) => (values[word] === undefined ? "" : found))
    .replace(/\{(\w+)\}/g, (_, word) => values[word] as string);
  return posix.join(posix.dirname(path), name + posix.extname(path));
}
