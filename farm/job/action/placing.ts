import { BUILT_IN } from "../../../src/animate/library/built-in.ts";
import { InputError } from "../../../src/core/errors.ts";
import type { Asset } from "../../../src/core/storage/assets.ts";
import { suggest } from "../../../src/core/suggest.ts";
import type { Stage } from "../../../src/direct/agent.ts";
import type { Script } from "../../../src/direct/direct.ts";
import type { CrowdFiles, PlacingInputs } from "../../../src/populate/inputs.ts";
import { pointsInCsv } from "../../../src/populate/marks/points.ts";
import { type Population, populate } from "../../../src/populate/populate.ts";
import { loadSet } from "../../../src/scene/set.ts";
import { choicesIn } from "../../../src/shot/checks/placing.ts";
import { checkChoice } from "../../../src/shot/checks/values.ts";
import type { ErrorAt, LoadedShot } from "../../../src/shot/load.ts";
import { assetNamed, type Inputs } from "../inputs/inputs.ts";

async function filesOf(loaded: LoadedShot, { set }: Inputs, crowd: string): Promise<CrowdFiles> {
  const { place } = loaded.shot.crowds[crowd];
  const read = async (key: string, name: unknown): Promise<Asset | undefined> =>
    typeof name === "string" ? assetNamed(loaded, name, ["crowds", crowd, "place", key]) : undefined;
  const search = place.nodes ?? place.seats;
  const model = await read(
    place.seats ? "seats" : "nodes",
    typeof search === "object" && "file" in search && search.file,
  );
  return {
    image: await read("image", typeof place.image === "object" ? place.image.file : place.image),
    points: await read("points", place.points),
    models: search === undefined ? undefined : model ? [model] : set.map(({ asset }) => asset),
  };
}

/** The files that placing reads, as plain data. The clips that it and the edits name are checked. */
export async function placingOf(
  loaded: LoadedShot,
  inputs: Inputs,
): Promise<{ files: PlacingInputs; warnings: string[] }> {
  const { shot, errorAt } = loaded;
  const [clips, warnings] = [[...BUILT_IN.keys(), ...Object.keys(shot.clips)], [] as string[]];
  for (const [index, { play }] of shot.edits.entries())
    if (play !== undefined) checkChoice(play, clips, "clip", ["edits", index, "play"], errorAt);
  const entries: [string, CrowdFiles][] = [];
  for (const [crowd, { place }] of Object.entries(shot.crowds)) {
    for (const [choice, keys] of choicesIn(place, "play"))
      checkChoice(choice, clips, "clip", ["crowds", crowd, "place", ...keys], errorAt);
    const files = await filesOf(loaded, inputs, crowd);
    if (files.points)
      await pointsInCsv(files.points, {
        warn: (warning) => warnings.push(warning),
        onName(column, name, row) {
          if (column === "play" && !clips.includes(name))
            throw new InputError(row, `No clip is called "${name}".`, suggest(name, clips));
        },
      });
    if (Object.values(files).some(Boolean)) entries.push([crowd, files]);
  }
  return { files: Object.fromEntries(entries), warnings };
}

/** Says who stands where at the origin. */
export async function placeAgents(script: Script, { paths }: Stage, errorAt: ErrorAt): Promise<Population> {
  return populate(script, { paths, set: await loadSet(script.set) }, errorAt);
}
