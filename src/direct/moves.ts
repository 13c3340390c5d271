// Reads a crowd's `move` and `exits`.

import { type GroundPoint, toGroundPoint } from "../scene/places.ts";
import type { KeyPath } from "../shot/explain.ts";
import { actionsOf } from "../shot/schema/crowds.ts";
import { GOAL_KEYS, hasGoal, type Move } from "../shot/schema/moves.ts";
import { isSeated } from "../shot/schema/placing.ts";
import type { MotionCrowd, MotionState } from "./input.ts";

export function exitsOf({ exits }: MotionCrowd): (GroundPoint & { radius: number })[] {
  return exits.map((exit) =>
    Array.isArray(exit)
      ? { ...toGroundPoint(exit), radius: 1 }
      : { ...toGroundPoint(exit.at), radius: exit.radius ?? 1 },
  );
}

/**
 * How a crowd moves when nothing else directs it. One with exits makes for them, unless it has states, or sits until a
 * trigger moves it.
 */
export function moveOf({ move, exits, place, states, triggers }: MotionCrowd): Move | undefined {
  const waits = states !== undefined || (isSeated(place) && triggers.some((trigger) => trigger.move));
  return move ?? (exits.length > 0 && !waits ? {} : undefined);
}

/** How an agent moves in a state. One that does nothing at all, and has no way out, makes for the exits. */
export function moveIn(crowd: MotionCrowd, state: MotionState): Move | undefined {
  const { move, use, meet, play, then, transitions } = state;
  if (hasGoal(move) || use || meet) return { speed: crowd.move?.speed, ...move };
  if (move) return { ...crowd.move, ...move };
  return crowd.move ?? (crowd.exits.length > 0 && (play ?? then ?? transitions) === undefined ? {} : undefined);
}

export const openingStateOf = ({ states = {} }: MotionCrowd): string | undefined => Object.keys(states)[0];

/** How a crowd is moving at the origin. */
export function openingMoveOf(crowd: MotionCrowd): Move | undefined {
  const [opening] = Object.values(crowd.states ?? {});
  return opening ? moveIn(crowd, opening) : moveOf(crowd);
}

/** Whether anything in a crowd's own keys may set its agents moving. */
export function mayMove(crowd: MotionCrowd): boolean {
  const { move, exits, triggers, states = {} } = crowd;
  const actions = [...triggers, ...Object.values(states)];
  return Boolean(move || exits.length > 0 || actions.some((each) => each.move || "use" in each || "meet" in each));
}

/** The crowd's own move and those of its triggers and states, each with its keys in the crowd. */
export const movesOf = (crowd: MotionCrowd): [Move | undefined, KeyPath][] => [
  [crowd.move, ["move"]],
  ...actionsOf(crowd).map(([{ move }, keys]): [Move | undefined, KeyPath] => [move, [...keys, "move"]]),
];

/** The places that a crowd makes for. Each entry is a choice of places, of which one must be reached. */
export function goalsOf(crowd: MotionCrowd): [GroundPoint[], KeyPath][] {
  const goals = movesOf(crowd).flatMap(([move, path]): [number[] | undefined, KeyPath][] => [
    [move?.seek, [...path, "seek"]],
    [move?.queue?.next, [...path, "queue", "next"]],
  ]);
  const leaves = crowd.exits.length > 0 && !GOAL_KEYS.some((way) => way !== "queue" && crowd.move?.[way] !== undefined);
  const places = goals.flatMap(([place, path]): [GroundPoint[], KeyPath][] =>
    place ? [[[toGroundPoint(place)], path]] : [],
  );
  return leaves ? [...places, [exitsOf(crowd), ["exits"]]] : places;
}
