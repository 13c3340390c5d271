import { InputError } from "../../core/errors.ts";
import { Mistakes } from "../../core/mistakes.ts";
import type { Asset } from "../../core/storage/assets.ts";
import { suggest } from "../../core/suggest.ts";
import { clipNamesOf } from "../../direct/checks/names.ts";
import type { CrowdFiles, PlacingInputs } from "../../populate/input.ts";
import { readCsvPoints } from "../../populate/marks/points.ts";
import { stationFilesKey } from "../../populate/stations.ts";
import type { SetSource } from "../../scene/set.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Placing } from "../../shot/schema/placing.ts";
import { readNamedAsset } from "./assets.ts";
import type { ClipsAndSet } from "./inputs.ts";
import { readSceneFile } from "./scenes.ts";

/** Reads a model to look for marks in. If it is one of the set's files, the set's own reading of it is used. */
async function readModel(loaded: LoadedShot, set: readonly SetSource[], name: string, path: KeyPath): Promise<Asset> {
  const file = loaded.fileNamed(name);
  const piece = set.find(({ asset }) => asset.name === file);
  return (piece ?? (await readSceneFile(loaded, file, { concerns: [] }, loaded.placeOf(path)))).asset;
}

async function readCrowdFiles(
  loaded: LoadedShot,
  set: readonly SetSource[],
  place: Placing,
  at: KeyPath,
): Promise<CrowdFiles> {
  const read = async (key: string, name: unknown): Promise<Asset | undefined> =>
    typeof name === "string" ? readNamedAsset(loaded, name, [...at, key]) : undefined;
  const search = place.nodes ?? place.seats;
  const own = typeof search === "object" && "file" in search ? search.file : undefined;
  const model = own && (await readModel(loaded, set, own, [...at, place.seats ? "seats" : "nodes"]));
  return {
    image: await read("image", typeof place.image === "object" ? place.image.file : place.image),
    points: await read("points", place.points),
    models: search === undefined ? undefined : model ? [model] : set.map(({ asset }) => asset),
  };
}

/**
 * Reads the files that placing needs. A crowd whose files have a mistake is listed in `unread`, and the mistake is
 * noted.
 */
export async function readPlacingFiles(
  loaded: LoadedShot,
  set: readonly SetSource[],
  mistakes: Mistakes,
): Promise<{ files: PlacingInputs; unread: Set<string>; warnings: string[] }> {
  const clips = clipNamesOf(loaded);
  const entries: [string, CrowdFiles][] = [];
  const unread = new Set(Object.keys(loaded.shot.crowds));
  const warnings: string[] = [];
  const placings = [
    ...Object.entries(loaded.shot.crowds).map(([name, { place }]) => [name, place, ["crowds", name, "place"]] as const),
    ...Object.entries(loaded.shot.stations).map(
      ([name, place]) => [stationFilesKey(name), place, ["stations", name]] as const,
    ),
  ];
  for (const [crowd, place, at] of placings) {
    const namedAt = loaded.placeOf(at);
    const seen = new Set<string>();
    await mistakes.attempt(async () => {
      const files = await readCrowdFiles(loaded, set, place, at);
      if (files.points)
        await readCsvPoints(files.points, {
          warn: (warning) => warnings.push(warning),
          onName(column, name, row) {
            if (column !== "play" || seen.has(name)) return;
            seen.add(name);
            if (!clips.known.includes(name) && !clips.mayBeLost?.(name))
              mistakes.note(new InputError(row, `No clip is called "${name}".`, suggest(name, clips.known)), namedAt);
          },
        });
      if (Object.values(files).some(Boolean)) entries.push([crowd, files]);
      unread.delete(crowd);
    }, namedAt);
  }
  return { files: Object.fromEntries(entries), unread, warnings };
}

/** Reads the files that placing needs, or throws one error that lists the mistakes. */
export function loadPlacingFiles(
  loaded: LoadedShot,
  { set }: ClipsAndSet,
): Promise<{ files: PlacingInputs; warnings: string[] }> {
  return Mistakes.gather((mistakes) => readPlacingFiles(loaded, set, mistakes));
}
