// Answers "which shots use this clip?", and the same of a model or any other file.

import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { readIndex } from "../../archive/archive.ts";
import { textsIn } from "../../core/mapping.ts";
import { listInputs } from "../../core/storage/inputs.ts";
import { listOf } from "../../shot/schema/values.ts";
import type { Listeners } from "../api.ts";
import type { WithArchive } from "../commands/runners.ts";
import type { RenderedShot } from "../job/as-rendered.ts";

/**
 * Whether the shot uses the clip or character of that name, or that file. A shared folder names many that a shot does
 * not use, so a clip counts only if an agent has it to play, and a model only if it is cast. It must run within
 * `withShotProtected`, which learns the shot's inputs.
 */
export async function usesAsset(
  withArchive: WithArchive,
  { loaded, job }: RenderedShot,
  wanted: string,
  { signal }: Listeners,
): Promise<boolean> {
  const { clips, characters, crowds, edits, ...rest } = loaded.shot;
  const path = await realpath(wanted).catch(() => undefined);
  const isWanted = async (name: string): Promise<boolean> =>
    path !== undefined && path === (await realpath(loaded.fileNamed(name)).catch(() => undefined));
  const namesOfFile = async (entries: Readonly<Record<string, { readonly file?: string }>>): Promise<string[]> => {
    const names: string[] = [];
    for (const [name, { file }] of Object.entries(entries)) if (file && (await isWanted(file))) names.push(name);
    return names;
  };
  const clipNames = await namesOfFile(clips);
  const characterNames = await namesOfFile(characters);
  const isFile = (await Promise.all(listInputs().map((file) => isWanted(resolve(file))))).includes(true);
  if (isFile && clipNames.length + characterNames.length === 0) return true;
  if (!isFile) (Object.hasOwn(characters, wanted) ? characterNames : clipNames).push(wanted);

  for (const { asset } of Object.values(job.renderSpec.motions ?? {}).flat())
    if (await isWanted(asset.name)) return true;
  for (const { file } of rest.set) if (await isWanted(file)) return true;
  if (Object.values(crowds).some(({ motion }) => listOf(motion).some((name) => clipNames.includes(name)))) return true;
  const named = textsIn([Object.values(crowds), edits]);
  if (characterNames.some((name) => named.has(name))) return true;
  if (clipNames.length === 0) return false;
  const { uses } = await withArchive(job, { signal }, (archive) => readIndex(archive));
  return uses.some(({ clip }) => clipNames.includes(clip));
}
