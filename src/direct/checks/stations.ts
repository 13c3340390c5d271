// Checks that stations can be reached, and that those who are to get up have a way out.
import { crowdOf } from "../../core/id-patterns.ts";
import type { Mistakes } from "../../core/mistakes.ts";
import { counted } from "../../core/text.ts";
import { floorUnder } from "../../scene/ground.ts";
import type { MotionPlan } from "../motion-plan.ts";
import type { SteeringScene } from "../simulation/world.ts";
import { Berths } from "../stations/berths.ts";

const REMEDY = "Leave a way at least 0.8 m wide, with no step over 0.4 m, to its front or to the end of its row.";

const listed = (ids: readonly string[]): string => `${ids.slice(0, 3).join(", ")}${ids.length > 3 ? ", ..." : ""}`;

/** It is a mistake if that is so of all of them, and otherwise a warning. */
export function checkStations(plans: readonly MotionPlan[], scene: SteeringScene, mistakes: Mistakes): string[] {
  const { furniture, navigator, ground, errorAt } = scene;
  if (!furniture) return [];
  const berths = new Berths(scene);
  const warnings: string[] = [];
  const report = (fault: Error, isTotal: boolean): void => {
    if (isTotal) mistakes.note(fault);
    else warnings.push(fault.message);
  };
  const islandOf = ({ agent: { start }, seat }: MotionPlan): number | undefined =>
    seat
      ? berths.at({ ...start, seat }).access?.island
      : (navigator?.islandOf({ ...start, y: floorUnder(ground, start) }) ?? 0);
  const movers = plans.filter(({ steered, frozen }) => steered && !frozen);

  for (const [name, stations] of Object.entries(furniture.stations)) {
    const users = movers.filter(({ crowd: { states = {} } }) => Object.values(states).some(({ use }) => use === name));
    if (users.length === 0) continue;
    const islands = users.map(islandOf);
    const inhabited = new Set(islands);
    const own = stations.map((station) => berths.at(station).access?.island ?? Number.NaN);
    const lost = stations.filter((_, index) => !inhabited.has(own[index])).map(({ id }) => id);
    const at = ["stations", name];
    if (stations.length === 0)
      report(errorAt(at, `There is no station under "${name}" to use.`, "Place some on open floor."), true);
    else if (lost.length > 0)
      report(
        errorAt(at, `Nobody can reach ${counted(lost.length, "station")} of "${name}": ${listed(lost)}.`, REMEDY),
        lost.length === stations.length,
      );
    const served = new Set<number | undefined>(own);
    const cutOff = users.filter((_, index) => !served.has(islands[index])).map(({ agent }) => agent.id);
    if (cutOff.length > 0 && lost.length < stations.length)
      report(
        errorAt(
          at,
          `${counted(cutOff.length, "agent")} can reach no station of "${name}", and will wait: ${listed(cutOff)}.`,
          REMEDY,
        ),
        false,
      );
  }

  const risers = movers.filter(({ rises }) => rises);
  const stuck = risers.filter((plan) => islandOf(plan) === undefined).map(({ agent }) => agent.id);
  for (const name of new Set(stuck.map(crowdOf))) {
    const ids = stuck.filter((id) => crowdOf(id) === name);
    report(
      errorAt(
        ["crowds", name, "place"],
        `There is no way out of ${counted(ids.length, "seat")} of the crowd "${name}": ${listed(ids)}.`,
        REMEDY,
      ),
      ids.length === risers.filter(({ agent }) => crowdOf(agent.id) === name).length,
    );
  }
  return warnings;
}
