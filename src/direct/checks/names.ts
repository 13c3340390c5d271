// Checks the clips, filters and polygons that a shot's directions name or draw.

import { REGISTERED_FILTERS } from "../../animate/filters/registry.ts";
import { BUILT_IN } from "../../animate/library/built-in.ts";
import { firstCrossing } from "../../scene/regions.ts";
import type { Refuse } from "../../shot/checks/checker.ts";
import { choicesIn } from "../../shot/checks/placing.ts";
import { checkChoice, type Names } from "../../shot/checks/values.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { actionsOf, conditionsOf } from "../../shot/schema/crowds.ts";
import type { Choice } from "../../shot/schema/values.ts";

export function clipNamesOf({ shot, hasMistakeAt }: LoadedShot): Names {
  const known = [...new Set([...BUILT_IN.keys(), ...Object.keys(shot.clips)])];
  return { kind: "clip", known, mayBeLost: (name) => hasMistakeAt(["clips", name]) };
}

export function checkNames(loaded: LoadedShot, refuse: Refuse): void {
  const { obstacles, crowds, edits, stations } = loaded.shot;
  const clips = clipNamesOf(loaded);
  const checkClips = (play: Choice | undefined, path: KeyPath): void => {
    if (play !== undefined) checkChoice(play, clips, path, refuse);
  };
  const checkPolygon = (corners: readonly (readonly number[])[], kind: string, path: KeyPath): void => {
    const crossing = firstCrossing(corners);
    if (crossing >= 0)
      refuse(
        [...path, crossing],
        `The ${kind}'s edge from this corner crosses another of its edges.`,
        "List the corners in order around it.",
      );
  };
  for (const [index, corners] of obstacles.entries()) checkPolygon(corners, "obstacle", ["set", "obstacles", index]);
  for (const [index, { play, region }] of edits.entries()) {
    checkClips(play, ["edits", index, "play"]);
    const crossing = Array.isArray(region) ? firstCrossing(region) : -1;
    if (crossing >= 0)
      refuse(
        ["edits", index, "region", crossing],
        `The region of edit ${index + 1} crosses itself: the edge from this corner crosses another.`,
        "List the corners in order around it.",
      );
  }
  for (const [name, spec] of Object.entries(stations)) {
    for (const key of ["play", "enter", "leave"] as const) checkClips(spec[key], ["stations", name, key]);
    for (const [play, keys] of choicesIn(spec, "play")) checkClips(play, ["stations", name, ...keys]);
  }
  for (const [name, crowd] of Object.entries(crowds)) {
    const at = ["crowds", name];
    checkClips(crowd.play, [...at, "play"]);
    for (const [play, keys] of choicesIn(crowd.place, "play")) checkClips(play, [...at, "place", ...keys]);
    for (const [index, { play }] of crowd.timeline.entries()) checkClips(play, [...at, "timeline", index, "play"]);
    for (const [{ play }, keys] of actionsOf(crowd)) checkClips(play, [...at, ...keys, "play"]);
    for (const [{ enter = [] }, keys] of conditionsOf(crowd)) checkPolygon(enter, "region", [...at, ...keys, "enter"]);
    for (const [index, { use }] of crowd.filters.entries())
      if (use !== undefined && !REGISTERED_FILTERS.has(use))
        refuse(
          [...at, "filters", index, "use"],
          `No filter called "${use}" is registered.`,
          "Load its module with --plugin, or call registerFilter first.",
        );
  }
}
