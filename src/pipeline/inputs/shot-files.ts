// Opens every file that a shot names. A mistake in one does not keep the others from being checked.

import type { SoundBeats } from "../../animate/beat.ts";
import type { MotionSources } from "../../animate/repertoire/store.ts";
import type { Sounds } from "../../animate/speech/sounds.ts";
import type { Casting } from "../../character/casting/agent-features.ts";
import type { Mistakes } from "../../core/mistakes.ts";
import { parseFrames } from "../../core/time.ts";
import { checkNames } from "../../direct/checks/names.ts";
import { FRAME_MARK, type Plate } from "../../editorial/review/plate.ts";
import { loadScenery } from "../../scene/scenery/scenery.ts";
import type { SetSource } from "../../scene/set.ts";
import { loadSetMesh } from "../../scene/set-mesh.ts";
import { createRefuser } from "../../shot/checks/checker.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { listOf } from "../../shot/schema/values.ts";
import type { Resolution } from "../../shot/shot.ts";
import { checkEachCrowd } from "../checks/each-crowd.ts";
import { readNamedAsset, withAssetCache } from "./assets.ts";
import { readBeats } from "./beats.ts";
import { loadCamera } from "./camera.ts";
import { readCasting } from "./casting.ts";
import { type DirectFiles, readDirectFiles } from "./direct-files.ts";
import { type ClipsAndSet, readClips, readSet, setFileWarning } from "./inputs.ts";
import { type LookPictures, readLookPictures } from "./look.ts";
import { readMotions } from "./motions.ts";
import { loadPlate, resolveLayers } from "./output.ts";
import { withSharedFrozen } from "./shared-frozen.ts";
import { loadSounds } from "./sounds.ts";

/** The options of a command that affect how a shot's files are read. */
export interface ReadOptions {
  readonly resolution: Resolution;
  /** Whether the format of the frames can hold overscan. */
  readonly overscan: boolean;
  /** The frames for which the plate must have a picture. Without them, the plate is not opened. */
  readonly plateFrames?: readonly number[];
}

export interface ShotFiles {
  readonly clipsAndSet: ClipsAndSet;
  readonly casting: Casting;
  readonly loadedCamera: Awaited<ReturnType<typeof loadCamera>>;
  readonly pictures: LookPictures;
  readonly motions: MotionSources;
  readonly beats: SoundBeats;
  readonly sounds: Sounds;
  readonly layers: ReturnType<typeof resolveLayers>;
  readonly plate?: Plate;
  readonly directFiles: DirectFiles;
}

async function readCamera(loaded: LoadedShot, options: ReadOptions): Promise<ShotFiles["loadedCamera"] | undefined> {
  if (!loaded.hasMistakeAt(["camera"])) return loadCamera(loaded, options.resolution, options.overscan);
  const { file } = loaded.shot.camera;
  if (file !== undefined) await readNamedAsset(loaded, file, ["camera", "file"]);
  return undefined;
}

function readLayers(loaded: LoadedShot): ShotFiles["layers"] | undefined {
  const { crowds, output } = loaded.shot;
  const members = typeof output.layers === "object" ? Object.values(output.layers).flatMap((each) => listOf(each)) : [];
  const lost = members.some((name) => !Object.hasOwn(crowds, name) && loaded.hasMistakeAt(["crowds", name]));
  return lost ? undefined : resolveLayers(loaded);
}

/** Bakes each of the set's files for drawing, and returns the warnings. */
async function checkScenery(loaded: LoadedShot, set: readonly SetSource[], mistakes: Mistakes): Promise<string[]> {
  const warnings: string[] = [];
  for (const asset of new Map(set.map(({ asset }) => [asset.hash, asset])).values()) {
    const baked = await mistakes.attempt(
      async () => loadScenery(asset, await loadSetMesh(asset)),
      loaded.placeOf(["set"]),
    );
    warnings.push(...(baked?.scenery.doubts ?? []).map((warning) => setFileWarning(asset.name, warning)));
  }
  return warnings;
}

/**
 * Opens and checks every file that the shot names. If a mistake has been noted, it checks each crowd too and returns
 * nothing.
 */
export async function openShotFiles(
  given: LoadedShot,
  options: ReadOptions,
  mistakes: Mistakes,
): Promise<ShotFiles | undefined> {
  const loaded = withAssetCache(given);
  const { placeOf } = loaded;
  const { plateFrames } = options;
  checkNames(loaded, createRefuser(loaded, mistakes));
  const layers = mistakes.check(() => readLayers(loaded));
  const plate =
    plateFrames && (await mistakes.attempt(() => loadPlate(loaded, plateFrames), placeOf(["output", "plate"])));
  const casting = await readCasting(loaded, mistakes);
  const { clips, warnings } = await readClips(loaded, mistakes);
  const motions = await readMotions(loaded, clips, mistakes, warnings);
  const set = await readSet(loaded, mistakes, warnings);
  warnings.push(...(await checkScenery(loaded, set ?? [], mistakes)));
  const loadedCamera = await mistakes.attempt(() => readCamera(loaded, options), placeOf(["camera", "file"]));
  const pictures = await readLookPictures(loaded, mistakes);
  const sounds = await mistakes.attempt(() => loadSounds(loaded));
  const beats = await readBeats(loaded, mistakes);
  const ownFiles = await readDirectFiles(loaded, set ?? [], mistakes);
  const frozen = await mistakes.attempt(() => withSharedFrozen(loaded, ownFiles.input.frozen));
  const directFiles = { ...ownFiles, input: { ...ownFiles.input, frozen } };
  if (mistakes.count === 0 && layers && casting && set && loadedCamera && pictures && sounds)
    return {
      clipsAndSet: { clips, set, warnings },
      casting,
      loadedCamera,
      pictures,
      motions,
      beats,
      sounds,
      layers,
      plate,
      directFiles,
    };
  await checkEachCrowd(loaded, directFiles, { clips, hasSet: set !== undefined }, mistakes);
  return undefined;
}

/**
 * The frames to check a plate for. If the cut or the plate's keys have a mistake, a single file is only opened, and a
 * sequence is skipped.
 */
function plateFramesOf({ shot: { output, frames }, hasMistakeAt }: LoadedShot): number[] | undefined {
  if (output.transparent === false) return undefined;
  if (!hasMistakeAt(["frames"]) && !hasMistakeAt(["output", "plate"])) return parseFrames(frames) as number[];
  const file = typeof output.plate === "object" ? output.plate.file : output.plate;
  return FRAME_MARK.test(file ?? "") ? undefined : [];
}

/** Notes what else is wrong with a shot that has been refused, as if it were rendered with no options. */
export async function checkShotFiles(loaded: LoadedShot, mistakes: Mistakes): Promise<void> {
  const { resolution, output } = loaded.shot;
  await openShotFiles(
    loaded,
    { resolution, overscan: output.format === "exr", plateFrames: plateFramesOf(loaded) },
    mistakes,
  );
}
