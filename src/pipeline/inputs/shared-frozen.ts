// Another camera on an action must show the paths that were frozen for that action.

import { existsSync } from "node:fs";
import { crowdOf } from "../../core/id-patterns.ts";
import { type Asset, readAsset } from "../../core/storage/assets.ts";
import { hashBytes } from "../../core/storage/hash.ts";
import { frozenText, readFrozen } from "../../direct/spawning/frozen.ts";
import { includedFilesOf } from "../../shot/include/merge.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { readBareAsset } from "./assets.ts";
import { frozenFileOf } from "./direct-files.ts";

/** Where the frozen paths of each included file lie, if it has any. */
export function sharedFrozenFilesOf(loaded: LoadedShot): string[] {
  return includedFilesOf(loaded.merged).map((file) =>
    frozenFileOf({ ...loaded, file, fileNamed: (name) => loaded.fileNamed(name, file) }),
  );
}

/** The shot's `own` frozen paths, over those of the files that it includes. */
export async function withSharedFrozen(loaded: LoadedShot, own: Asset | undefined): Promise<Asset | undefined> {
  const { shot } = loaded;
  const shared = await Promise.all(
    sharedFrozenFilesOf(loaded)
      .filter((file) => existsSync(file))
      .map((file) => readBareAsset(file)),
  );
  if (shared.length === 0) return own;
  const pathsIn = async (asset: Asset) => [...readFrozen(await readAsset(asset), asset.name, shot)];
  const inherited = (await Promise.all(shared.map(pathsIn))).flat();
  const kept = inherited.filter(([id]) => Object.hasOwn(shot.crowds, crowdOf(id)));
  const content = Buffer.from(frozenText(new Map([...kept, ...(own ? await pathsIn(own) : [])]), shot));
  return { name: (own ?? shared[shared.length - 1]).name, hash: hashBytes(content), content };
}
