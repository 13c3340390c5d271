import { extname } from "node:path";
import { type ClipSource, loadClip } from "../../src/animate/clip-store.ts";
import { REGISTERED_FILTERS } from "../../src/animate/filters/registry.ts";
import { BUILT_IN } from "../../src/animate/library/built-in.ts";
import { checkCharacters } from "../../src/character/cast.ts";
import type { Place } from "../../src/core/errors.ts";
import type { Asset } from "../../src/core/storage/assets.ts";
import { readInput } from "../../src/core/storage/files.ts";
import { hashBytes } from "../../src/core/storage/hash.ts";
import { selfContainedGltf } from "../../src/formats/gltf.ts";
import type { SetSource } from "../../src/scene/set.ts";
import { loadSetMesh } from "../../src/scene/set-mesh.ts";
import { checkChoice } from "../../src/shot/coherence.ts";
import type { LoadedShot } from "../../src/shot/load.ts";

/** The files that a shot names, each read once, so that a job sees one version of each. */
export interface Inputs {
  readonly clips: Readonly<Record<string, ClipSource>>;
  readonly set: readonly SetSource[];
  readonly warnings: readonly string[];
}

export async function readAssetFile(file: string, namedAt?: Place): Promise<Asset> {
  const read = await readInput(file, namedAt);
  const bytes = extname(file).toLowerCase() === ".gltf" ? await selfContainedGltf(read, file) : read;
  return { name: file, hash: hashBytes(bytes), content: bytes };
}

function checkNames({ shot, errorAt }: LoadedShot): void {
  const clips = [...new Set([...BUILT_IN.keys(), ...Object.keys(shot.clips)])];
  for (const [name, crowd] of Object.entries(shot.crowds)) {
    if (crowd.play !== undefined) checkChoice(crowd.play, clips, "clip", ["crowds", name, "play"], errorAt);
    for (const list of ["timeline", "triggers"] as const)
      for (const [index, { play }] of crowd[list].entries())
        checkChoice(play, clips, "clip", ["crowds", name, list, index, "play"], errorAt);
    for (const [index, { use }] of crowd.filters.entries())
      if (use !== undefined && !REGISTERED_FILTERS.has(use))
        throw errorAt(
          ["crowds", name, "filters", index, "use"],
          `No filter called "${use}" is registered.`,
          "Load its module with --plugin, or call registerFilter first.",
        );
  }
}

/** Opens and imports everything that a shot names, so that a fault in any of it is found before work begins. */
export async function readInputs(loaded: LoadedShot): Promise<Inputs> {
  const { shot, placeOf } = loaded;
  checkCharacters(loaded);
  checkNames(loaded);
  const [clips, set, warnings] = [{} as Record<string, ClipSource>, [] as SetSource[], [] as string[]];
  for (const [name, { file, ...options }] of Object.entries(shot.clips)) {
    clips[name] = { asset: await readAssetFile(file, placeOf(["clips", name])), options };
    const { findings } = await loadClip(clips[name]);
    warnings.push(...findings.doubts.map((doubt) => `The clip "${name}": ${doubt}`));
  }
  for (const { file, roles } of shot.set) {
    set.push({ asset: await readAssetFile(file, placeOf(["set"])), roles });
    await loadSetMesh(set[set.length - 1].asset);
  }
  return { clips, set, warnings };
}
