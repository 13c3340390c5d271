import type { KeyPath } from "../explain.ts";
import { densityOf, MARK_KEYS, type Placing } from "../schema/placing.ts";
import type { Choice } from "../schema/values.ts";
import type { Shot } from "../shot.ts";
import type { Checker, Refuse } from "./checker.ts";

/** Each `cast` or `play` that a placing's strokes and points give, with its path from there. */
export function choicesIn({ paint = [], points }: Placing, key: "cast" | "play"): [Choice, KeyPath][] {
  const lists = { paint, points: Array.isArray(points) ? points : [] };
  return Object.entries(lists).flatMap(([list, entries]) =>
    entries.flatMap((entry, index): [Choice, KeyPath][] =>
      Array.isArray(entry) || entry[key] === undefined ? [] : [[entry[key], [list, index, key]]],
    ),
  );
}

function checkMarked(place: Placing, way: string, refuse: Refuse): void {
  for (const key of ["density", "image"] as const)
    if (place[key] !== undefined)
      refuse([key], `${key} goes with an area or a path.`, "Give an occupancy, or remove it.");
  if (place.count !== undefined && place.occupancy !== undefined)
    refuse(["count"], "A crowd has a count or an occupancy, not both.", "Give one of them.");
  const adding = (place.paint ?? []).findIndex(densityOf);
  if (adding >= 0)
    refuse(["paint", adding], `A stroke cannot add people to ${way}.`, "Let it erase, or paint cast, play or face.");
  const seated = place.seats ?? place.tiers;
  if (seated && place.seat !== undefined) refuse(["seat"], "These seats have their own heights.", "Remove it.");
}

function checkScattered(place: Placing, refuse: Refuse): void {
  for (const key of ["occupancy", "seat"] as const)
    if (place[key] !== undefined) refuse([key], `${key} goes with one of: ${MARK_KEYS.join(", ")}.`, "Remove it.");
  const bounded = place.area ?? place.path ?? (typeof place.image === "object" ? place.image : undefined);
  const unbounded = (["image", "holes"] as const).find((key) => place[key] && !bounded);
  const amounts = (["count", "density"] as const).filter((amount) => place[amount] !== undefined);
  if (unbounded) refuse([unbounded], `${unbounded} goes with an area or a path.`, "Add one.");
  else if (!bounded && !place.paint)
    refuse([], "This does not say where the crowd goes.", `Add one of: area, path, paint, ${MARK_KEYS.join(", ")}.`);
  else if (bounded && amounts.length !== 1)
    refuse([], `An area or path needs a count or a density${amounts.length ? ", not both" : ""}.`, "Give one of them.");
  else if (!bounded && amounts.length > 0)
    refuse([amounts[0]], `${amounts[0]} goes with an area or a path.`, "Give each stroke its density.");
}

export function checkPlacing(shot: Shot, place: Placing, path: KeyPath, checker: Checker): void {
  const refuse = checker.rulesAt(path);
  const marked = MARK_KEYS.filter((way) => place[way] !== undefined);
  const ways = [...(place.area && marked.length === 0 ? ["area"] : []), ...(place.path ? ["path"] : []), ...marked];
  if (ways.length > 1)
    refuse([ways[1]], `A crowd is placed by ${ways[0]} or by ${ways[1]}, not both.`, "Make two crowds.");
  for (const [index, stroke] of (place.paint ?? []).entries())
    for (const key of ["cast", "play", "face"] as const)
      if (stroke.erase && stroke[key] !== undefined)
        refuse(["paint", index, key], `A stroke that erases has no ${key}.`, "Make two strokes.");
  // Which other keys belong depends on the way, so they are checked only where that is clear.
  if (ways.length > 1) return;
  if (marked.length > 0) checkMarked(place, marked[0], refuse);
  else checkScattered(place, refuse);
  for (const key of ["nodes", "seats"] as const) {
    const given = place[key];
    if (
      given !== undefined &&
      shot.set.length === 0 &&
      !checker.hasMistakeAt(["set"]) &&
      !(typeof given === "object" && "file" in given)
    )
      refuse([key], `The shot has no set to find ${key} in.`, "Give `set` a file.");
  }
}
