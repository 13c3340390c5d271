import type { KeyPath } from "../explain.ts";
import type { ErrorAt } from "../load.ts";
import type { Crowd } from "../schema/crowds.ts";
import type { Shot } from "../shot.ts";
import { checkChoice } from "./values.ts";

export function checkPlacing(shot: Shot, { place }: Crowd, path: KeyPath, errorAt: ErrorAt): void {
  const ways = (["area", "path", "points"] as const).filter((way) => place[way]);
  if (ways.length > 1)
    throw errorAt(
      [...path, ways[1]],
      `A crowd is placed by ${ways[0]} or by ${ways[1]}, not both.`,
      "Make two crowds.",
    );
  if (ways.length === 0 && !place.paint)
    throw errorAt(path, "This does not say where the crowd goes.", "Add area, path, points or paint.");
  if (place.points && place.paint)
    throw errorAt([...path, "paint"], "Points cannot be painted over.", "Make two crowds, or hide agents in edits.");
  const amounts = (["count", "density"] as const).filter((amount) => place[amount] !== undefined);
  if (place.area || place.path) {
    if (amounts.length !== 1)
      throw errorAt(
        path,
        `An area or path needs a count or a density${amounts.length ? ", not both" : ""}.`,
        "Give one of them.",
      );
  } else if (amounts.length > 0)
    throw errorAt(
      [...path, amounts[0]],
      `${amounts[0]} goes with an area or a path.`,
      place.paint ? "Give each stroke its density." : "Remove it.",
    );
  if (place.path) checkChoice(place.path, Object.keys(shot.paths), "path", [...path, "path"], errorAt);
}
