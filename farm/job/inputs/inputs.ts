import { type ClipSource, loadClip } from "../../../src/animate/clip-store.ts";
import type { Place } from "../../../src/core/errors.ts";
import type { Asset } from "../../../src/core/storage/assets.ts";
import { readInput } from "../../../src/core/storage/files.ts";
import { hashBytes } from "../../../src/core/storage/hash.ts";
import { isGltfName, selfContainedGltf } from "../../../src/formats/gltf/container.ts";
import type { SetSource } from "../../../src/scene/set.ts";
import { loadSetMesh } from "../../../src/scene/set-mesh.ts";
import type { KeyPath } from "../../../src/shot/explain.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import { standsOf } from "../action/stands.ts";

/** The clips and set that a shot names, each read once, so that a job sees one version of each. */
export interface Inputs {
  readonly clips: Readonly<Record<string, ClipSource>>;
  readonly set: readonly SetSource[];
  readonly warnings: readonly string[];
}

export async function readAssetFile(file: string, namedAt?: Place): Promise<Asset> {
  const read = await readInput(file, namedAt);
  const bytes = isGltfName(file) ? await selfContainedGltf(read, file) : read;
  return { name: file, hash: hashBytes(bytes), content: bytes };
}

/** Reads the file that a shot names at `path`. Anywhere in a job, the result is snapshotted and hashed by content. */
export function assetNamed(loaded: LoadedShot, name: string, path: KeyPath): Promise<Asset> {
  return readAssetFile(loaded.fileNamed(name), loaded.placeOf(path));
}

/** Opens and imports a shot's clips and set, so that a fault in any of them is found before work begins. */
export async function readInputs(loaded: LoadedShot): Promise<Inputs> {
  const { shot, placeOf } = loaded;

  const [clips, set, warnings] = [{} as Record<string, ClipSource>, [] as SetSource[], [] as string[]];
  for (const [name, { file, expression, ...options }] of Object.entries(shot.clips)) {
    clips[name] = { asset: await readAssetFile(file, placeOf(["clips", name])), options, expression };
    const { findings } = await loadClip(clips[name]);
    warnings.push(...findings.doubts.map((doubt) => `The clip "${name}": ${doubt}`));
  }
  for (const { file, roles } of shot.set) {
    set.push({ asset: await readAssetFile(file, placeOf(["set"])), roles });
    await loadSetMesh(set[set.length - 1].asset);
  }
  set.push(...(await standsOf(loaded)));
  return { clips, set, warnings };
}
