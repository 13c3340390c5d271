// What is checked of goals and triggers once the set and the agents are known, before anything is simulated.

import { idMatcher } from "../../core/id-patterns.ts";
import { memo } from "../../core/memo.ts";
import { Mistakes } from "../../core/mistakes.ts";
import { suggest } from "../../core/suggest.ts";
import { counted } from "../../core/text.ts";
import { floorUnder } from "../../scene/ground.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import type { GroundPoint } from "../../scene/places.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { ErrorAt } from "../../shot/load.ts";
import { type Crowd, conditionsOf } from "../../shot/schema/crowds.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { goalsOf, movesOf } from "../moves.ts";
import type { SteeringScene } from "../simulation/world.ts";
import { spotsOf } from "../spawning/emitters.ts";
import { checkStations } from "./stations.ts";

const formatSpot = ({ x, y, z }: GroundPoint): string => `[${[x, y ?? [], z].flat().join(", ")}]`;

/**
 * A goal that nobody can reach is an error. If only some cannot reach it, that is a warning, and they stop as near as
 * they can.
 */
function checkReach(
  name: string,
  crowd: Crowd,
  members: readonly MotionPlan[],
  { navigator, ground }: SteeringScene,
  errorAt: ErrorAt,
): string[] {
  if (!navigator || members.length === 0) return [];
  const standing = (spot: GroundPoint): Point => ({ x: spot.x, y: floorUnder(ground, spot), z: spot.z });
  const starts = goalsOf(crowd).length > 0 ? members.map(({ agent }) => standing(agent.start)) : [];
  const pieces = starts.map((start) => navigator.nearestPolygon(start));
  return goalsOf(crowd).flatMap(([spots, path]) => {
    const reaches = memo((piece: number) =>
      spots.some((spot) => navigator.findRoute(starts[pieces.indexOf(piece)], standing(spot)).reaches),
    );
    const stuck = members.filter((_, i) => !reaches(pieces[i]));
    const goal = `${path[0] === "exits" ? "an exit at" : "the goal"} ${spots.map(formatSpot).join(" or ")}`;
    if (stuck.length === members.length)
      throw errorAt(
        ["crowds", name, ...path],
        `Nobody in the crowd "${name}" can reach ${goal}.`,
        "Move it onto open floor, or leave a way at least 0.8 m wide with no step over 0.4 m.",
      );
    return stuck.length > 0
      ? `${counted(stuck.length, "agent")} such as ${stuck[0].agent.id} cannot reach ${goal}, and will stop as near as they can.`
      : [];
  });
}

/** An emitter's first agents are already spread over all of it, so only this many are checked. */
const SPAWNS_TRIED = 200;

/**
 * Checks that an emitter is on open floor. A place just inside a wall passes, as it does for goals, since that is where
 * doors are.
 */
function checkEmitter(
  name: string,
  { emit }: Crowd,
  members: readonly MotionPlan[],
  { navigator, ground }: SteeringScene,
  errorAt: ErrorAt,
): string[] {
  const spawns = members.filter(({ spawnSeconds }) => spawnSeconds !== undefined).slice(0, SPAWNS_TRIED);
  if (!navigator || !emit || spawns.length === 0) return [];
  const walledIn = spawns.filter(({ agent: { start } }) => {
    const place = { x: start.x, y: floorUnder(ground, start), z: start.z };
    return !navigator.findRoute(place, place).reaches;
  });
  if (walledIn.length === 0) return [];
  const all = walledIn.length === spawns.length;
  const fault = errorAt(
    ["crowds", name, "emit", "at"],
    `The emitter of the crowd "${name}", at ${spotsOf(emit).map(formatSpot).join(" to ")}, is ${all ? "inside an obstacle" : `partly inside an obstacle, where agents such as ${walledIn[0].agent.id} appear`}.`,
    `Move it onto open floor${all ? "" : ", or make it smaller"}.`,
  );
  if (all) throw fault;
  return [fault.message];
}

/** An ID that matches no agent is only a warning, since a later change to the shot may bring that agent back. */
function checkTargets(
  name: string,
  crowd: Crowd,
  plans: readonly MotionPlan[],
  { vehicles }: SteeringScene,
  errorAt: ErrorAt,
): string[] {
  const targets = [
    ...movesOf(crowd).flatMap(([move, path]): [unknown, KeyPath][] => [
      [move?.flee, [...path, "flee"]],
      [move?.follow?.includes("/") && move.follow, [...path, "follow"]],
    ]),
    ...conditionsOf(crowd).map(([{ near, see }, keys]): [unknown, KeyPath] => [
      near ?? see,
      [...keys, near ? "near" : "see"],
    ]),
    ...Object.entries(crowd.states ?? {}).map(([key, { meet }]): [unknown, KeyPath] => [meet, ["states", key, "meet"]]),
  ];
  const nodes = vehicles.flatMap(({ names }) => names);
  return targets.flatMap(([target, path]) => {
    if (typeof target !== "string" || nodes.includes(target)) return [];
    if (!/[/*]/.test(target))
      throw errorAt(
        ["crowds", name, ...path],
        `No moving node of the set is called "${target}".`,
        `${nodes.length > 0 ? suggest(target, new Set(nodes)) : "Give a place, or an agent's ID, such as guards/0."} For a whole crowd, write "${target}/*".`,
      );
    const matches = idMatcher([target]);
    return plans.some(({ agent }) => matches(agent.id))
      ? []
      : `The crowd "${name}" heeds ${target}, but no agent has that ID.`;
  });
}

export function checkGoals(
  crowds: Readonly<Record<string, Crowd>>,
  plans: readonly MotionPlan[],
  scene: SteeringScene,
  errorAt: ErrorAt,
): string[] {
  const mistakes = new Mistakes();
  const warnings = Object.entries(crowds).flatMap(([name, crowd]) => {
    const members = plans.filter((plan) => plan.crowd === crowd && plan.steered && !plan.frozen);
    return [
      mistakes.check(() => checkTargets(name, crowd, plans, scene, errorAt)),
      mistakes.check(() => checkEmitter(name, crowd, members, scene, errorAt)),
      mistakes.check(() => checkReach(name, crowd, members, scene, errorAt)),
    ].flatMap((found) => found ?? []);
  });
  const unreached = checkStations(plans, scene, mistakes);
  mistakes.throwIfAny();
  return [...warnings, ...unreached];
}
