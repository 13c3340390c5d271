import { basename } from "node:path";
import { type ClipSource, clipHash, loadClip } from "../../animate/clip-store.ts";
import { Mistakes } from "../../core/mistakes.ts";
import type { Asset } from "../../core/storage/assets.ts";
import { buildStands } from "../../populate/seats/stands.ts";
import type { SetSource } from "../../scene/set.ts";
import { canBePlaced } from "../../shot/checks/references.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { withAssetCache } from "./assets.ts";
import { tiePairs } from "./pairs.ts";
import { readingOf, readSceneFile } from "./scenes.ts";
import { createSetFileOpener } from "./set-files.ts";

/** The clips and set that a shot names, each read once, so that a job sees one version of each. */
export interface ClipsAndSet {
  readonly clips: Readonly<Record<string, ClipSource>>;
  readonly set: readonly SetSource[];
  readonly warnings: readonly string[];
}

/** Reads a file that no shot names, with the files that its motion needs. */
export const readAssetFile = async (file: string): Promise<Asset> =>
  (await readSceneFile(undefined, file, { concerns: [] })).asset;

/** Imports the shot's clips. One that has a mistake is left out, and the mistake is noted. */
export async function readClips(
  loaded: LoadedShot,
  mistakes: Mistakes,
): Promise<Pick<ClipsAndSet, "clips"> & { warnings: string[] }> {
  const sources: Record<string, ClipSource> = {};
  const clips: Record<string, ClipSource> = {};
  const warnings: string[] = [];
  const omissions = new Map<string, readonly string[]>();
  for (const [name, { file, expression, partner, nodes, variants, ...options }] of Object.entries(loaded.shot.clips)) {
    const namedAt = loaded.placeOf(["clips", name]);
    await mistakes.attempt(async () => {
      const use = { reading: readingOf({ nodes, variants }), concerns: ["motion"] } as const;
      const { asset, warnings: omitted } = await readSceneFile(loaded, file, use, namedAt);
      omissions.set(name, omitted);
      // The option that holds a mistake may be the one that the import needs.
      if (!loaded.hasMistakeAt(["clips", name])) sources[name] = { asset, options, expression };
    }, namedAt);
  }
  await tiePairs(loaded, sources, mistakes, warnings);
  const warningsByHash = new Map<string, readonly string[]>();
  for (const [name, source] of Object.entries(sources))
    await mistakes.attempt(
      async () => {
        const hash = clipHash(source);
        const fileWarnings = warningsByHash.get(hash) ?? (await loadClip(source)).findings.doubts;
        warningsByHash.set(hash, fileWarnings);
        const omitted = omissions.get(name) ?? [];
        warnings.push(...[...fileWarnings, ...omitted].map((warning) => `The clip "${name}": ${warning}`));
        clips[name] = source;
      },
      loaded.placeOf(["clips", name]),
    );
  return { clips, warnings };
}

export const setFileWarning = (file: string, warning: string): string => `The set ${basename(file)}: ${warning}`;

/**
 * Reads the set and builds its stands, adding to `warnings`. If any of it has a mistake, that is noted and nothing is
 * returned.
 */
export async function readSet(
  loaded: LoadedShot,
  mistakes: Mistakes,
  warnings: string[] = [],
): Promise<SetSource[] | undefined> {
  const set: SetSource[] = [];
  const openSetFile = createSetFileOpener(loaded);
  for (const [index, keys] of loaded.shot.set.entries()) {
    const namedAt = loaded.placeOf(loaded.setPaths[index]);
    await mistakes.attempt(async () => {
      const { asset, warnings: fileWarnings } = await openSetFile(keys, namedAt);
      warnings.push(...fileWarnings.map((warning) => setFileWarning(asset.name, warning)));
      set.push({ asset, roles: keys.roles });
    }, namedAt);
  }
  const crowds = Object.entries(loaded.shot.crowds).filter(([name]) => canBePlaced(loaded, name));
  const stands = await mistakes.attempt(() =>
    buildStands({ ...loaded, shot: { ...loaded.shot, crowds: Object.fromEntries(crowds) } }),
  );
  const whole = stands && set.length === loaded.shot.set.length && !loaded.hasMistakeAt(["set"]);
  return whole ? [...set, ...stands] : undefined;
}

/** Opens and imports a shot's clips and set, so that a fault in any of them is found before work begins. */
export function loadClipsAndSet(given: LoadedShot): Promise<ClipsAndSet> {
  const loaded = withAssetCache(given);
  return Mistakes.gather(async (mistakes) => {
    const { clips, warnings } = await readClips(loaded, mistakes);
    return { clips, set: (await readSet(loaded, mistakes, warnings)) ?? [], warnings };
  });
}
