import { basename, dirname } from "node:path";
import { InputError } from "../../../../src/core/errors.ts";
import { listFolder } from "../../../../src/shot/folder.ts";
import { includedFilesOf } from "../../../../src/shot/include/merge.ts";
import { loadUnsavedShot, type UnsavedShot } from "../../../../src/shot/load.ts";
import type { ChangeCheck } from "../valid-version.ts";

/** Refuses a change to shared files that would break another shot of the folder, as naming this shot's own clip would. */
export async function checkOtherShots(before: UnsavedShot, after: UnsavedShot, check: ChangeCheck): Promise<void> {
  const changed = Object.keys(after.texts).filter((file) => after.texts[file] !== before.texts[file]);
  const { shots } = await listFolder(dirname(before.file)).catch(() => ({ shots: [] }));
  for (const file of shots.filter((each) => each !== before.file)) {
    const other = await loadUnsavedShot({ ...before, file }).catch(() => undefined);
    if (!other || !includedFilesOf(other.merged).some((each) => changed.includes(each))) continue;
    try {
      await loadUnsavedShot({ ...after, file });
      await check({ ...before, file }, { ...after, file });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const problem = `That would break ${basename(file)}. ${error.problem}`;
      throw new InputError(undefined, problem, "Keep it in this shot, or share what it needs first.");
    }
  }
}
