// Finds the shots that a cut may use.

import { dirname, join, parse, resolve } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { isFolder, listFolder } from "../../../shot/folder.ts";
import { type LoadedShot, loadShot } from "../../../shot/load.ts";
import { readYaml } from "../../../shot/yaml-file.ts";

export interface FoundShots {
  readonly loaded: readonly LoadedShot[];
  /** Files in the folders that did not load. They matter only if the cut asks for them. */
  readonly faulty: readonly { readonly name: string; readonly error: InputError }[];
}

/** `places` are shot files, or folders of them. With none, they are the cut's folder and its `shots` folder. */
export async function findShots(cutFile: string, places: readonly string[]): Promise<FoundShots> {
  const loaded = new Map<string, LoadedShot>();
  const faulty: FoundShots["faulty"][number][] = [];
  const add = (found: LoadedShot): void => {
    const key = found.shot.name.toLowerCase();
    const other = loaded.get(key);
    if (other && resolve(other.file) !== resolve(found.file))
      throw found.errorAt(
        ["name"],
        `${other.file} is also called "${other.shot.name}".`,
        "Rename one, or list the shots to use after the cut.",
      );
    loaded.set(key, found);
  };
  for (const place of places.length > 0 ? places : [dirname(cutFile), join(dirname(cutFile), "shots")]) {
    if (!(await isFolder(place))) {
      if (places.length > 0) add(await loadShot(place));
      continue;
    }
    const { shots, strays } = await listFolder(place);
    for (const file of [...shots, ...strays]) {
      const found = await loadShot(file).catch(async (error) => {
        if (!(error instanceof InputError)) throw error;
        const keys = (await readYaml(file).catch(() => undefined))?.data as { name?: unknown } | null | undefined;
        faulty.push({ name: String(keys?.name ?? parse(file).name), error });
      });
      if (found && shots.includes(file)) add(found);
    }
  }
  return { loaded: [...loaded.values()], faulty };
}
