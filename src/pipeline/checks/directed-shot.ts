import type { ClipSources } from "../../animate/clip-table.ts";
import { windowsFor } from "../../archive/windows.ts";
import { secondsAt } from "../../core/time.ts";
import { isSteeredOrMended } from "../../direct/agent-plan.ts";
import { checkClipUses } from "../../direct/checks/clip-uses.ts";
import { checkForcedStates, checkImportRanges, checkLookTargets } from "../../direct/checks/directions.ts";
import { checkGoals } from "../../direct/checks/goals.ts";
import { checkHeldOverlaps, checkMarkOverlaps } from "../../direct/checks/overlaps.ts";
import { findMoved } from "../../direct/editing/moved.ts";
import type { DirectInput } from "../../direct/input.ts";
import { withSteeringScene } from "../../direct/simulation/steering-scene.ts";
import { checkTraffic } from "../../direct/traffic/checks.ts";
import { type LoadedShot, parseShotFrames } from "../../shot/load.ts";
import { directShot } from "../stages/2-direct.ts";
import { samplesToRecord } from "../stages/4-edit.ts";
import { samplesForWindows } from "../stages/5-perform.ts";

/** Directs a shot, and checks what can be known only then. It throws for a mistake, and returns the warnings. */
export async function checkDirectedShot(loaded: LoadedShot, input: DirectInput, clips: ClipSources): Promise<string[]> {
  const { shot, errorAt } = loaded;
  const directed = await directShot(input, errorAt);
  const { agents, plans } = directed;
  const frames = parseShotFrames(shot.frames, shot, (problem, remedy) => errorAt(["frames"], problem, remedy));
  const times = frames.map((frame) => secondsAt(shot, frame));
  // This refuses a simulation that would be too long.
  samplesToRecord(input, directed, samplesForWindows(windowsFor(times[0], times[times.length - 1])), errorAt);
  const traffic = checkTraffic(loaded, input, directed);
  const unreached = await withSteeringScene(input, directed, isSteeredOrMended, (scene) =>
    checkGoals(input.crowds, plans, scene, errorAt),
  );
  return [
    ...directed.warnings,
    ...checkMarkOverlaps(loaded, agents),
    ...checkHeldOverlaps(loaded, agents, findMoved(plans, input.edits, directed.scene)),
    ...checkLookTargets(loaded, agents),
    ...checkForcedStates(loaded, plans, directed.scene),
    ...checkImportRanges(loaded, directed.imported, times),
    ...traffic,
    ...unreached,
    ...(await checkClipUses(loaded, clips, plans, agents)),
  ];
}
