import { clipHash, loadClip } from "../../src/animate/clip-store.ts";
import { REGISTERED_FILTERS } from "../../src/animate/filters/registry.ts";
import { BUILT_IN } from "../../src/animate/library/built-in.ts";
import { sourceOf } from "../../src/animate/shelf.ts";
import { isLayer, useKey } from "../../src/animate/timeline/program.ts";
import type { Casting } from "../../src/archive/casting.ts";
import { physiquesOf } from "../../src/character/cast.ts";
import { InputError } from "../../src/core/errors.ts";
import { byContent } from "../../src/core/storage/assets.ts";
import { hashData } from "../../src/core/storage/hash.ts";
import { codeHash } from "../../src/core/system/product.ts";
import type { DirectedAgent } from "../../src/direct/agent.ts";
import type { Script } from "../../src/direct/direct.ts";
import { checkChoice } from "../../src/shot/checks/values.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { drivingClips } from "./clip-speed.ts";
import type { Inputs } from "./inputs.ts";
import { placingOf } from "./placing.ts";
import { muster } from "./simulate.ts";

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

/** Hashes what decides who goes where and plays what by name. Clothes, clips' contents and the camera are not in it. */
function archiveKeyOf(script: Script, { clips }: Inputs, batchSize: number): string {
  const driving = drivingClips(script).map((use) => clipHash(sourceOf(clips, use)));
  return hashData([
    codeHash("paths"),
    byContent({ ...script, crowds: Object.entries(script.crowds) }),
    driving,
    batchSize,
  ]);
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
      const crowd = id.slice(0, id.indexOf("/"));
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
    placing: await placingOf(loaded, inputs),
  };
  const { agents, warnings } = await muster(script, inputs.clips, loaded.errorAt);
  const unavoided = Object.keys(crowds)
    .filter((crowd) => crowds[crowd].move?.avoid)
    .map(
      (crowd) =>
        `The crowd "${crowd}" asks to avoid others, but agents keep to their lines and may pass through each other.`,
    );
  return {
    script,
    agents,
    archiveKey: archiveKeyOf(script, inputs, batchSize),
    warnings: [...warnings, ...(await checkUses(loaded, inputs, agents)), ...unavoided],
  };
}
