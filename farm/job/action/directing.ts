import { existsSync } from "node:fs";
import { parse } from "node:path";
import { loadClip } from "../../../src/animate/clip-store.ts";
import { REGISTERED_FILTERS } from "../../../src/animate/filters/registry.ts";
import { BUILT_IN } from "../../../src/animate/library/built-in.ts";
import { sourceOf } from "../../../src/animate/shelf.ts";
import { isLayer, useKey } from "../../../src/animate/timeline/program.ts";
import type { Casting } from "../../../src/archive/casting.ts";
import { samplesOf, windowsFor } from "../../../src/archive/read.ts";
import { physiquesOf } from "../../../src/character/cast.ts";
import { InputError } from "../../../src/core/errors.ts";
import { crowdOf } from "../../../src/core/id-patterns.ts";
import type { Asset } from "../../../src/core/storage/assets.ts";
import { hashData } from "../../../src/core/storage/hash.ts";
import { secondsAt } from "../../../src/core/time.ts";
import type { DirectedAgent } from "../../../src/direct/agent.ts";
import type { Script } from "../../../src/direct/direct.ts";
import { checkGoals } from "../../../src/direct/goals.ts";
import { cueOf } from "../../../src/direct/triggers/cues.ts";
import { isTimed } from "../../../src/direct/triggers/firings.ts";
import { firstCrossing } from "../../../src/scene/regions.ts";
import { checkChoice } from "../../../src/shot/checks/values.ts";
import type { KeyPath } from "../../../src/shot/explain.ts";
import { type ErrorAt, framesOf, type LoadedShot } from "../../../src/shot/load.ts";
import { missedCuts, unseenLooks } from "../doubts/directions.ts";
import { assetNamed, type Inputs, readAssetFile } from "../inputs/inputs.ts";
import { drivingClips } from "./clip-speed.ts";
import { placingOf } from "./placing.ts";
import { scriptKey } from "./recordings.ts";
import { withScenery } from "./scenery.ts";
import { muster, samplesToRecord } from "./simulate.ts";

function checkPolygon(
  corners: readonly (readonly number[])[] | undefined,
  kind: string,
  path: KeyPath,
  errorAt: ErrorAt,
): void {
  const crossing = corners ? firstCrossing(corners) : -1;
  if (crossing >= 0)
    throw errorAt(
      [...path, crossing],
      `The ${kind}'s edge from this corner crosses another of its edges.`,
      "List the corners in order around it.",
    );
}

function checkNames({ shot, errorAt }: LoadedShot): void {
  for (const [index, corners] of shot.obstacles.entries())
    checkPolygon(corners, "obstacle", ["set", "obstacles", index], errorAt);
  const clips = [...new Set([...BUILT_IN.keys(), ...Object.keys(shot.clips)])];
  for (const [name, crowd] of Object.entries(shot.crowds)) {
    if (crowd.play !== undefined) checkChoice(crowd.play, clips, "clip", ["crowds", name, "play"], errorAt);
    for (const list of ["timeline", "triggers"] as const)
      for (const [index, { play }] of crowd[list].entries())
        if (play !== undefined) checkChoice(play, clips, "clip", ["crowds", name, list, index, "play"], errorAt);
    for (const [index, { when }] of crowd.triggers.entries())
      checkPolygon(when.enter, "region", ["crowds", name, "triggers", index, "when", "enter"], errorAt);
    for (const [index, { use }] of crowd.filters.entries())
      if (use !== undefined && !REGISTERED_FILTERS.has(use))
        throw errorAt(
          ["crowds", name, "filters", index, "use"],
          `No filter called "${use}" is registered.`,
          "Load its module with --plugin, or call registerFilter first.",
        );
  }
}

/** Imports each clip as the agents use it, and says where a clip and a crowd do not suit each other. */
async function checkUses(
  { shot, errorAt }: LoadedShot,
  { clips }: Inputs,
  agents: readonly DirectedAgent[],
): Promise<string[]> {
  const [seen, warnings] = [new Set<string>(), [] as string[]];
  for (const { id, program } of agents)
    for (const cue of program.cues) {
      const crowd = crowdOf(id);
      if (seen.has(`${crowd}/${useKey(cue)}`)) continue;
      seen.add(`${crowd}/${useKey(cue)}`);
      const {
        clip: { gait },
      } = await loadClip(sourceOf(clips, cue)).catch((error) => {
        throw error instanceof InputError
          ? errorAt(["crowds", crowd], `The clip "${cue.clip}", as this crowd plays it: ${error.problem}`, error.remedy)
          : error;
      });
      if (gait && !program.pace && !isLayer(cue))
        warnings.push(`The crowd "${crowd}" plays "${cue.clip}" but has no \`move\`, so it steps on the spot.`);
      if (!gait && shot.crowds[crowd].move?.speed === "clip" && cue.start === undefined && !isLayer(cue))
        throw errorAt(
          ["crowds", crowd, "move", "speed"],
          `The clip "${cue.clip}" does not travel, so it has no speed.`,
          "Give a speed, or set `travel: true` on the clip.",
        );
    }
  for (const name of ["walk", "run"])
    if (
      Object.hasOwn(clips, name) &&
      agents.some(({ program }) => program.pace) &&
      !(await loadClip(clips[name])).clip.gait
    )
      throw errorAt(
        ["clips", name],
        `Movers fall back on the clip "${name}", but no strides were found in it.`,
        "Rename it, or set `travel: true` on it.",
      );
  return warnings;
}

/** Where a shot's frozen paths lie, if it has any: `plaza.frozen.json` for `plaza.yaml`. */
export const frozenFileOf = ({ file, fileNamed }: LoadedShot): string => fileNamed(`${parse(file).name}.frozen.json`);

export interface Directing {
  readonly script: Script;
  readonly archiveKey: string;
  readonly agents: readonly DirectedAgent[];
  readonly warnings: readonly string[];
}

/** The part of a job that says who goes where, checked. */
export async function directingOf(
  loaded: LoadedShot,
  inputs: Inputs,
  casting: Casting,
  batchSize: number,
): Promise<Directing> {
  checkNames(loaded);
  const { seed, origin, fps, paths, crowds, edits, obstacles } = loaded.shot;
  const set = inputs.set
    .map(({ asset, roles }) => ({ asset, roles: roles.filter((role) => role === "ground" || role === "obstacle") }))
    .filter(({ roles }) => roles.length > 0);
  const [imports, frozen] = [[] as [string, Asset][], frozenFileOf(loaded)];
  for (const [name, crowd] of Object.entries(crowds))
    if (crowd.import) imports.push([name, await assetNamed(loaded, crowd.import, ["crowds", name, "import"])]);
  const placed = await placingOf(loaded, inputs);
  const script: Script = {
    seed,
    origin,
    fps,
    physiques: physiquesOf(casting),
    casting: drivingClips({ crowds }).length > 0 ? casting : undefined,
    paths,
    crowds,
    edits,
    obstacles,
    set,
    placing: placed.files,
    imports,
    frozen: existsSync(frozen) ? await readAssetFile(frozen) : undefined,
  };
  const mustered = await muster(script, inputs.clips, loaded.errorAt);
  const { agents, parts } = mustered;
  const times = framesOf(loaded.shot.frames, loaded.shot, (problem, remedy) =>
    loaded.errorAt(["frames"], problem, remedy),
  ).map((frame) => secondsAt(script, frame));
  samplesToRecord(script, mustered, samplesOf(windowsFor(times[0], times[times.length - 1])), loaded.errorAt);
  const unreached = await withScenery(script, mustered, (scenery) =>
    checkGoals(crowds, parts, scenery, loaded.errorAt),
  );
  // What a trigger will play is checked now, though only the simulation can say whether it fires.
  const sensing = parts.flatMap(({ agent, crowd, address }) => {
    const cues = crowd.triggers.flatMap((trigger) => (isTimed(trigger) ? [] : (cueOf(trigger, address) ?? [])));
    return cues.length > 0
      ? { ...agent, program: { ...agent.program, cues: cues.map((cue) => ({ ...cue, start: 0 })) } }
      : [];
  });
  return {
    script,
    agents,
    archiveKey: hashData([scriptKey(script, parts), batchSize]),
    warnings: [
      ...placed.warnings,
      ...mustered.warnings,
      ...unseenLooks(loaded, agents),
      ...missedCuts(loaded, mustered.imported, times),
      ...unreached,
      ...(await checkUses(loaded, inputs, [...agents, ...sensing])),
    ],
  };
}
