// The app sees and patches the merged shot. Only the difference is written, and only in the shot's own file.

import { basename } from "node:path";
import { stringify } from "yaml";
import { InputError } from "../../../../src/core/errors.ts";
import type { Mapping } from "../../../../src/core/mapping.ts";
import { valueAt } from "../../../../src/shot/explain.ts";
import type { MergedShot } from "../../../../src/shot/include/merge.ts";
import type { Patch } from "../../../protocol/document.ts";
import { type PatchResult, patchWithReferences } from "../references/patch.ts";
import { Source } from "../source.ts";
import { mergedBelow, overrideKeys, withOwnKeys } from "./own-keys.ts";

export function patchMergedShot(shot: Source, merged: MergedShot, patches: readonly Patch[]): PatchResult {
  const below = mergedBelow(merged, shot.file);
  if (!below) return patchWithReferences(shot, patches);
  const renames = patches.filter(({ op }) => op === "rename");
  const shared = renames.find(({ path }) => valueAt(below.data, path) !== undefined);
  if (shared) {
    const { file, folder } = below.layerOf(shared.path);
    throw new InputError(
      undefined,
      `"${shared.path.at(-1)}" comes from ${basename(folder ?? file)}, and other shots may know it by that name.`,
      "Rename it there.",
    );
  }
  const whole = new Source(shot.file, stringify(merged.data, { aliasDuplicateObjects: false }));
  const { source: patched, ...followed } = patchWithReferences(whole, patches);
  // A key is renamed where it stands, so that it keeps its comments and its place.
  const inPlace = renames.filter(({ path }) => valueAt(shot.yaml.data, path) !== undefined);
  const before = whole.withPatches(inPlace).yaml.data;
  const source = withOwnKeys(shot.withPatches(inPlace), (own) =>
    overrideKeys(own, below.data, before as Mapping, patched.yaml.data as Mapping),
  );
  return { ...followed, source };
}
