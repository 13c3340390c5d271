import { existsSync } from "node:fs";
import { parse } from "node:path";
import type { ClipSources } from "../../animate/clip-table.ts";
import { physiquesOf } from "../../character/cast.ts";
import type { Casting } from "../../character/casting/agent-features.ts";
import type { Mistakes } from "../../core/mistakes.ts";
import type { Asset } from "../../core/storage/assets.ts";
import { clipsOf, hasCarriers, timedEntriesOf } from "../../direct/carrying.ts";
import type { DirectInput } from "../../direct/input.ts";
import { doorwayEntriesOf } from "../../direct/stations/doorways.ts";
import type { SetSource } from "../../scene/set.ts";
import type { ErrorAt, LoadedShot } from "../../shot/load.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { readBareAsset, readNamedAsset } from "./assets.ts";
import { measureClipSpeeds } from "./clip-speeds.ts";
import { measureLegs } from "./legs.ts";
import { measurePairs } from "./pairs.ts";
import { readPlacingFiles } from "./placing-files.ts";
import { measureTravels } from "./travels.ts";

/** Where a shot's frozen paths lie, if it has any: `plaza.frozen.json` for `plaza.yaml`. */
export const frozenFileOf = ({ file, fileNamed }: LoadedShot): string => fileNamed(`${parse(file).name}.frozen.json`);

export interface DirectFiles {
  /** The input of directing, apart from what follows from the cast. */
  readonly input: Omit<DirectInput, "physiques" | "clipSpeeds" | "travels" | "pairs" | "legs">;
  /** The crowds whose files could not all be read, and which therefore cannot be placed. */
  readonly unread: ReadonlySet<string>;
  readonly warnings: readonly string[];
}

/** Reads the files that say where people stand and go. */
export async function readDirectFiles(
  loaded: LoadedShot,
  wholeSet: readonly SetSource[],
  mistakes: Mistakes,
): Promise<DirectFiles> {
  const { seed, origin, fps, paths, crowds, edits, obstacles, signals, stations, crossings } = loaded.shot;
  const set = wholeSet
    .map(({ asset, roles }) => ({ asset, roles: roles.filter((role) => role === "ground" || role === "obstacle") }))
    .filter(({ roles }) => roles.length > 0);
  const { files: placing, unread, warnings } = await readPlacingFiles(loaded, wholeSet, mistakes);
  const imports: [string, Asset][] = [];
  for (const [name, { import: file }] of Object.entries(crowds)) {
    const asset = file && (await mistakes.attempt(() => readNamedAsset(loaded, file, ["crowds", name, "import"])));
    if (asset) imports.push([name, asset]);
  }
  const frozenFile = frozenFileOf(loaded);
  const frozen = existsSync(frozenFile) ? await mistakes.attempt(() => readBareAsset(frozenFile)) : undefined;
  const input = {
    seed,
    origin,
    fps,
    paths,
    crowds,
    edits,
    obstacles,
    set,
    placing,
    imports,
    frozen,
    signals,
    stations,
    crossings,
  };
  return { input, unread, warnings };
}

/** Completes the input of directing with the only facts of people and clips that can move anyone. */
export async function buildDirectInput(
  { input: given }: DirectFiles,
  casting: Casting,
  clips: ClipSources,
  errorAt: ErrorAt,
): Promise<DirectInput> {
  const travels = await measureTravels(
    [...Object.values(given.crowds).flatMap(timedEntriesOf), ...doorwayEntriesOf(given)],
    clips,
  );
  const pairs = await measurePairs(clips);
  const input: DirectInput = { ...given, physiques: physiquesOf(casting), travels, pairs, clipSpeeds: {}, legs: {} };
  const playsPairs = (crowd: Crowd): boolean =>
    timedEntriesOf(crowd).some((entry) => clipsOf(entry).some((clip) => clip in pairs));
  const hasPairs = Object.values(given.crowds).some(playsPairs);
  const usesOwnClips = ({ states = {} }: Crowd): boolean =>
    Object.values(states).some(
      ({ use }) => use !== undefined && (given.stations[use].enter ?? given.stations[use].leave),
    );
  const legs = await measureLegs(
    input,
    casting,
    (crowd) => hasPairs || hasCarriers(crowd, travels) || usesOwnClips(crowd),
    errorAt,
  );
  return {
    ...input,
    clipSpeeds: await measureClipSpeeds(input, casting, clips, errorAt),
    legs: Object.fromEntries(legs.map(([{ id }, metres]) => [id, Math.round(1000 * metres) / 1000])),
  };
}
