import type { Patch } from "../../protocol/document.ts";
import { HttpError } from "../faults.ts";
import type { ShotFolder } from "./folder.ts";
import type { PatchResult } from "./references/patch.ts";
import { patchMergedShot } from "./shared/patch-merged.ts";
import type { Source } from "./source.ts";
import type { ValidVersion } from "./valid-version.ts";

export interface DocumentChange extends Partial<Omit<PatchResult, "source">> {
  readonly changed: readonly Source[];
}

/** Gives each patch to the file that holds its key. */
export function applyPatches(
  { shot, look, loaded }: ValidVersion,
  patches: readonly Patch[],
  folder: ShotFolder,
): DocumentChange {
  const ofShot: Patch[] = [];
  const ofLook: Patch[] = [];
  // As JSON would carry them: with no `undefined`, and no negative zero.
  for (const patch of JSON.parse(JSON.stringify(patches)) as Patch[]) {
    // An included file may name anything, so only one that the user wrote in is read.
    if ([patch.path[0], patch.op === "rename" && patch.path.length === 1 && patch.value].includes("include"))
      throw new HttpError(403, "Change what a shot includes in a text editor.");
    const inLook = look && patch.path[0] === "look" && patch.path.length > 1;
    const path = inLook ? patch.path.slice(1) : patch.path;
    if (patch.op !== "delete") folder.check((inLook ? look : shot).file, [path, patch.value]);
    (inLook ? ofLook : ofShot).push({ ...patch, path });
  }
  const { source, ...followed } = patchMergedShot(shot, loaded.merged, ofShot);
  const sources = look ? [source, look.withPatches(ofLook)] : [source];
  return { ...followed, changed: sources.filter((each) => each !== shot && each !== look) };
}
