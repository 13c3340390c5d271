// Takes each shot of a cut from its latest approved version, so that nothing is drawn.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { assetsIn } from "../../../core/storage/assets.ts";
import { plateFileAt } from "../../../editorial/review/plate.ts";
import { readFrameHeader } from "../../../render/frames/frame-file.ts";
import type { LoadedShot } from "../../../shot/load.ts";
import type { Listeners } from "../../api.ts";
import { checkShot } from "../../guard/folder.ts";
import { loadPlate, resolveOutput } from "../../inputs/output.ts";
import { loadSounds } from "../../inputs/sounds.ts";
import { nameFrames } from "../../job/as-rendered.ts";
import { Layout } from "../../job/layout.ts";
import {
  labelOfVersion,
  picturesOf,
  readLatestVersion,
  type VersionFile,
  verifiedPath,
} from "../../versions/record.ts";
import { changedInputs } from "../../versions/restore.ts";
import { displayOf } from "../../versions/sides.ts";
import type { ShotInCut } from "./movie.ts";

/** `out` holds a folder for each shot, and `frames` are those that the cut shows. */
export async function openApprovedShot(
  loaded: LoadedShot,
  frames: readonly number[],
  out: string,
  { onWarning }: Listeners,
): Promise<ShotInCut> {
  const { file, shot } = loaded;
  const layout = new Layout(join(out, shot.name), shot.name);
  await checkShot({ out: layout.out, name: shot.name, source: file, force: false });
  const version = await readLatestVersion(layout);
  if (!version)
    throw new InputError({ file }, `${shot.name} has no approved version.`, "Approve it, or leave out --approved.");
  const label = `${shot.name} ${labelOfVersion(version.version)}`;
  const pictures = picturesOf(version);
  const lacking = frames.filter((frame) => !pictures.has(frame));
  if (lacking.length > 0)
    throw new InputError(
      { file },
      `The cut shows what ${label} lacks: ${nameFrames(lacking)}.`,
      "Conform without --approved to draw it, and approve the shot again.",
    );
  const headerOf = ({ path }: VersionFile) => readFrameHeader(join(version.folder, path));
  const output =
    (await headerOf(pictures.get(frames[0]) as VersionFile))?.output ?? resolveOutput(loaded, version.flags);
  const plate = output.transparent ? await loadPlate(loaded, frames) : undefined;
  const sounds = await loadSounds(loaded);
  const plateFiles = plate ? frames.map((frame) => plateFileAt(plate, frame)) : [];
  const changed = await changedInputs(version, file, [
    ...new Set([...plateFiles, ...assetsIn(sounds).map(({ name }) => name)]),
  ]);
  if (changed.length > 0)
    onWarning?.(
      `The movie has today's ${changed.slice(0, 3).join(", ")}, which is not what ${label} was approved with.`,
    );
  return {
    shot,
    output,
    plate,
    sounds,
    version: version.version,
    display: displayOf(version),
    archive: join(version.folder, "archive"),
    readFrame: async (frame) => readFile(await verifiedPath(version, pictures.get(frame) as VersionFile)),
  };
}
