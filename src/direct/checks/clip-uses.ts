import { loadClip } from "../../animate/clip-store.ts";
import { type ClipSources, sourceOf } from "../../animate/clip-table.ts";
import { BUILT_IN } from "../../animate/library/built-in.ts";
import { type Cue, isLayer, useKey } from "../../animate/timeline/program.ts";
import { InputError } from "../../core/errors.ts";
import { crowdOf } from "../../core/id-patterns.ts";
import { Mistakes } from "../../core/mistakes.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { DirectedAgent } from "../agent.ts";
import type { AgentPlan } from "../agent-plan.ts";
import { clipsOf, playbackOf } from "../carrying.ts";
import { isTimed } from "../input.ts";
import { cueOf, playedKeysOf } from "../triggers/cues.ts";

/** The agents as they would be if every trigger fired and every state came, since only the simulation can say which do. */
function withTriggersFired(plans: readonly AgentPlan[]): DirectedAgent[] {
  return plans.flatMap(({ agent, crowd, address }) => {
    const cues = [
      ...crowd.triggers.flatMap((trigger) => (isTimed(trigger) ? [] : (cueOf(trigger, address) ?? []))),
      ...Object.values(crowd.states ?? {}).flatMap((state) =>
        clipsOf(state).map((clip) => ({ ...playedKeysOf(playbackOf(state)), clip })),
      ),
    ];
    return cues.length > 0
      ? { ...agent, program: { ...agent.program, cues: cues.map((cue) => ({ ...cue, start: 0 })) } }
      : [];
  });
}

/** Checks one use of a clip. It throws for a mistake, and may return a warning. */
async function checkUse(
  { shot, errorAt }: LoadedShot,
  clips: ClipSources,
  { id, program }: DirectedAgent,
  cue: Cue,
): Promise<string | undefined> {
  const crowd = crowdOf(id);
  const { clip } = await loadClip(sourceOf(clips, cue)).catch((error) => {
    throw error instanceof InputError
      ? errorAt(["crowds", crowd], `The clip "${cue.clip}", as this crowd plays it: ${error.problem}`, error.remedy)
      : error;
  });
  if (isLayer(cue)) return undefined;
  if (!clip.gait && shot.crowds[crowd].move?.speed === "clip" && cue.start === undefined)
    throw errorAt(
      ["crowds", crowd, "move", "speed"],
      `The clip "${cue.clip}" does not travel, so it has no speed.`,
      "Give a speed, or set `travel: true` on the clip.",
    );
  if (!clip.gait || program.pace) return undefined;
  return `The crowd "${crowd}" plays "${cue.clip}" but has no \`move\`, so it steps on the spot.`;
}

/** Imports each clip as the agents use it, and says where a clip and a crowd do not suit each other. */
export function checkClipUses(
  loaded: LoadedShot,
  clips: ClipSources,
  plans: readonly AgentPlan[],
  agents: readonly DirectedAgent[],
): Promise<string[]> {
  // A clip that is unknown or broken has been refused where it is named.
  const isLoaded = (name: string): boolean =>
    Object.hasOwn(clips, name) ||
    (BUILT_IN.has(name) && !Object.hasOwn(loaded.shot.clips, name) && !loaded.hasMistakeAt(["clips", name]));
  return Mistakes.gather(async (mistakes) => {
    const seen = new Set<string>();
    const warnings: string[] = [];
    for (const agent of [...agents, ...withTriggersFired(plans)])
      for (const cue of agent.program.cues) {
        const use = `${crowdOf(agent.id)}/${useKey(cue)}`;
        if (seen.has(use)) continue;
        seen.add(use);
        const warning = isLoaded(cue.clip) && (await mistakes.attempt(() => checkUse(loaded, clips, agent, cue)));
        if (warning) warnings.push(warning);
      }
    const anyoneMoves = agents.some(({ program }) => program.pace);
    for (const name of anyoneMoves ? ["walk", "run"] : [])
      if (Object.hasOwn(clips, name) && !(await loadClip(clips[name])).clip.gait)
        mistakes.note(
          loaded.errorAt(
            ["clips", name],
            `Movers fall back on the clip "${name}", but no strides were found in it.`,
            "Rename it, or set `travel: true` on it.",
          ),
        );
    return warnings;
  });
}
