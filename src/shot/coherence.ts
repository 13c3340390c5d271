// Checks that the schema cannot make, because they relate one value of a shot to another.
import { LIMITS } from "../core/limits.ts";
import { suggest } from "../core/suggest.ts";
import type { KeyPath } from "./explain.ts";
import type { ErrorAt } from "./load.ts";
import type { Crowd } from "./schema/crowds.ts";
import type { FilterSpec } from "./schema/motion.ts";
import { type Choice, weightsOf } from "./schema/values.ts";
import type { Shot } from "./shot.ts";

/** Refuses a choice that names something outside `known`, or that gives nothing a chance. */
export function checkChoice(
  choice: Choice,
  known: readonly string[],
  kind: string,
  path: KeyPath,
  errorAt: ErrorAt,
): void {
  const weights = weightsOf(choice);
  for (const name of Object.keys(weights))
    if (!known.includes(name))
      throw errorAt(
        [...path, Array.isArray(choice) ? choice.indexOf(name) : name],
        `No ${kind} is called "${name}".`,
        suggest(name, known),
      );
  if (!Object.values(weights).some((weight) => weight > 0))
    throw errorAt(path, `No ${kind} here has a weight above 0.`, "Give one a weight.");
}

function checkRising(values: readonly number[], path: KeyPath, errorAt: ErrorAt): void {
  const fallen = values.findIndex((value, i) => i > 0 && value <= values[i - 1]);
  if (fallen >= 0)
    throw errorAt([...path, fallen], "This key is not later than the one before it.", "Put the keys in order of time.");
}

function checkPlacing(shot: Shot, { place }: Crowd, path: KeyPath, errorAt: ErrorAt): void {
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

function checkFilters(filters: readonly FilterSpec[], path: KeyPath, errorAt: ErrorAt): void {
  const KINDS = ["smooth", "exaggerate", "noise", "clamp", "look", "mix", "use"] as const;
  filters.forEach((filter, index) => {
    if (KINDS.filter((kind) => filter[kind] !== undefined).length !== 1)
      throw errorAt([...path, index], "A filter does one thing.", `Give it exactly one of: ${KINDS.join(", ")}.`);
    if (filters.slice(0, index + 1).filter(({ smooth }) => smooth !== undefined).length > LIMITS.smoothingFilters)
      throw errorAt(
        [...path, index],
        `A crowd can have ${LIMITS.smoothingFilters} smoothing filters.`,
        "Use a longer one instead.",
      );
    const earlier = ["clips", ...filters.slice(0, index).flatMap(({ name }) => name ?? [])];
    for (const key of ["from", "mix"] as const)
      if (filter[key] !== undefined)
        checkChoice(filter[key], earlier, "earlier filter", [...path, index, key], errorAt);
  });
}

/** A layer shows until it has faded out. Any other entry adds to the mix only while it fades in. */
function checkOverlap({ fps }: Shot, { timeline, triggers }: Crowd, path: KeyPath, errorAt: ErrorAt): void {
  const spans = [...timeline, ...triggers.map((trigger) => ({ ...trigger, frame: trigger.when.frame }))].map(
    ({ frame = -Number.MAX_VALUE, until = Number.MAX_VALUE, fade = 0.5, mask, add, weight = 1 }) => [
      frame,
      (mask || add || weight < 1 ? until : frame) + (fade * fps[0]) / fps[1],
    ],
  );
  if (spans.some(([start]) => spans.filter(([from, to]) => from <= start && start < to).length > LIMITS.entriesAtOnce))
    throw errorAt(
      path,
      `More than ${LIMITS.entriesAtOnce} of this crowd's layers and cross-fades show at once.`,
      "End some with `until`, or shorten their fades.",
    );
}

function checkCrowd(shot: Shot, name: string, errorAt: ErrorAt): void {
  const [crowd, path] = [shot.crowds[name], ["crowds", name]];
  // JavaScript lists such keys by their value, and the order of crowds decides who owns a site.
  if (/^(0|[1-9]\d*)$/.test(name))
    throw errorAt(path, `A crowd's name cannot be a bare number.`, `Call it "crowd ${name}", say.`);
  checkPlacing(shot, crowd, [...path, "place"], errorAt);
  if (crowd.cast) checkChoice(crowd.cast, Object.keys(shot.characters), "character", [...path, "cast"], errorAt);
  const { move } = crowd;
  if (move) {
    if ([move.heading, move.follow, move.seek].filter((way) => way !== undefined).length > 1)
      throw errorAt([...path, "move"], "A crowd moves in one way.", "Keep one of heading, follow and seek.");
    if (move.follow) checkChoice(move.follow, Object.keys(shot.paths), "path", [...path, "move", "follow"], errorAt);
    if (Array.isArray(move.speed))
      checkRising(
        move.speed.map(({ frame }) => frame),
        [...path, "move", "speed"],
        errorAt,
      );
  }
  for (const list of ["timeline", "triggers"] as const)
    crowd[list].forEach((entry, index) => {
      const start = "when" in entry ? entry.when.frame : entry.frame;
      if (entry.warp)
        checkRising(
          entry.warp.map(([seconds]) => seconds),
          [...path, list, index, "warp"],
          errorAt,
        );
      if (entry.until !== undefined && start !== undefined && entry.until <= start)
        throw errorAt(
          [...path, list, index, "until"],
          `It ends at frame ${entry.until}, but starts at ${start}.`,
          "Make until the later frame.",
        );
    });
  checkOverlap(shot, crowd, path, errorAt);
  checkFilters(crowd.filters, [...path, "filters"], errorAt);
}

export function checkCoherence(shot: Shot, errorAt: ErrorAt): void {
  const { position, target } = shot.camera;
  if (position.every((value, axis) => Math.abs(value - target[axis]) < 1e-6))
    throw errorAt(["camera"], "The camera stands at its own target.", "Move one of them.");
  for (const name of Object.keys(shot.crowds)) checkCrowd(shot, name, errorAt);
  shot.edits.forEach((edit, e) => {
    for (const [j, { keys }] of (edit.joints ?? []).entries())
      checkRising(
        keys.map(({ frame }) => frame),
        ["edits", e, "joints", j, "keys"],
        errorAt,
      );
  });
}
