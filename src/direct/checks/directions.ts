// Warns of directions that are valid but have no effect.

import { idMatcher } from "../../core/id-patterns.ts";
import { nearestFrame } from "../../core/time.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { actionsOf } from "../../shot/schema/crowds.ts";
import type { DirectedAgent } from "../agent.ts";
import { withForcedStates } from "../behaviour/forced.ts";
import type { MotionPlan } from "../motion-plan.ts";
import type { SceneContext } from "../scene.ts";
import type { ImportedCrowd } from "../spawning/imported.ts";

/** An ID that matches no agent is only a warning, since a later change to the shot may bring that agent back. */
export function checkLookTargets({ shot, errorAt }: LoadedShot, agents: readonly DirectedAgent[]): string[] {
  type Looker = [kind: string, look: unknown, path: KeyPath];
  const lookers = [
    ...shot.edits.map(({ look }, index): Looker => ["edit", look, ["edits", index]]),
    ...Object.entries(shot.crowds).flatMap(([name, crowd]) => [
      ...actionsOf(crowd).map(
        ([{ look }, keys]): Looker => [keys[0] === "states" ? "state" : "trigger", look, ["crowds", name, ...keys]],
      ),
      ...crowd.filters.map(({ look }, index): Looker => ["filter", look, ["crowds", name, "filters", index]]),
    ]),
  ];
  const ids = agents.map(({ id }) => id);
  const known = new Set(ids);
  const isKnown = (look: string): boolean => (look.includes("*") ? ids.some(idMatcher([look])) : known.has(look));
  return lookers.flatMap(([kind, look, path]) =>
    typeof look === "string" && !isKnown(look)
      ? errorAt(
          [...path, "look"],
          `This ${kind} looks at ${look}, but no agent has that ID.`,
          "`crowdfarm plan` shows the IDs.",
        ).message
      : [],
  );
}

/** Warns of edits whose state some of their agents cannot be put in. */
export function checkForcedStates(
  { shot, errorAt }: LoadedShot,
  plans: readonly MotionPlan[],
  scene: SceneContext,
): string[] {
  return shot.edits.flatMap((edit, index) => {
    const { state } = edit;
    if (state === undefined) return [];
    const chosen = withForcedStates(plans, [edit], scene).filter(({ forced }) => forced);
    const warn = (problem: string, remedy: string): string =>
      errorAt(["edits", index, "state"], problem, remedy).message;
    const stranger = chosen.find(({ crowd: { states = {} } }) => !Object.hasOwn(states, state));
    if (stranger)
      return warn(`The crowd of ${stranger.agent.id} has no state "${state}".`, "Add it, or narrow the edit.");
    const frozen = chosen.find((plan) => plan.frozen);
    return frozen ? warn(`${frozen.agent.id} is frozen, and keeps the states that it had.`, "Thaw it.") : [];
  });
}

/**
 * Warns of imported paths that miss the cut, whose frames are at `times`. A file with only one frame gives places, and
 * is never warned of.
 */
export function checkImportRanges(
  { shot, errorAt }: LoadedShot,
  imported: readonly ImportedCrowd[],
  times: readonly number[],
): string[] {
  return imported
    .filter(({ span: [from, until] }) => from < until && (until < times[0] || from > times[times.length - 1]))
    .map(({ crowd, span }) => {
      const first = nearestFrame(shot, span[0]);
      const last = nearestFrame(shot, span[1]);
      return errorAt(
        ["crowds", crowd, "import"],
        `These paths cover frames ${first} to ${last}, and miss the cut, ${shot.frames}, so people are carried straight on to it.`,
        "Renumber the file's frames, or give an edit a `shift`.",
      ).message;
    });
}

/** Warns of a `face` that a move or an import overrides. Movers use `face` only once they have arrived somewhere. */
export function checkOverruledFacing({ shot, errorAt }: LoadedShot): string[] {
  return Object.entries(shot.crowds).flatMap(([name, crowd]) => {
    const { face, move, import: file } = crowd;
    if (face === undefined || move?.queue?.next || actionsOf(crowd).some(([action]) => action.move?.seek)) return [];
    const led =
      move?.heading !== undefined || move?.queue || (move?.follow !== undefined && !move.follow.includes("/"));
    if (!led && !file) return [];
    return errorAt(
      ["crowds", name, "face"],
      `face does nothing here, since the crowd's \`${file ? "import" : "move"}\` says which way it faces.`,
      "To turn people and their paths, give an edit a `face`.",
    ).message;
  });
}
