import { LIMITS } from "../../core/limits.ts";
import type { KeyPath } from "../explain.ts";
import type { ErrorAt } from "../load.ts";
import type { Crowd } from "../schema/crowds.ts";
import type { FilterSpec } from "../schema/motion.ts";
import type { Shot } from "../shot.ts";
import { checkEntrances, checkMove, checkSeated, checkTrigger } from "./moves.ts";
import { checkPlacing } from "./placing.ts";
import { checkChoice, checkRising } from "./values.ts";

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
  const spans = [
    ...timeline.filter(({ play }) => play),
    ...triggers.filter(({ play }) => play).map((trigger) => ({ ...trigger, frame: trigger.when.frame })),
  ].map(({ frame = -Number.MAX_VALUE, until = Number.MAX_VALUE, fade = 0.5, mask, add, weight = 1 }) => [
    frame,
    (mask || add || weight < 1 ? until : frame) + (fade * fps[0]) / fps[1],
  ]);
  if (spans.some(([start]) => spans.filter(([from, to]) => from <= start && start < to).length > LIMITS.entriesAtOnce))
    throw errorAt(
      path,
      `More than ${LIMITS.entriesAtOnce} of this crowd's layers and cross-fades show at once.`,
      "End some with `until`, or shorten their fades.",
    );
}

function checkEntry(entry: Crowd["timeline"][number], path: KeyPath, errorAt: ErrorAt): void {
  if (entry.play !== undefined) return;
  const { frame, until, fade, expression, say, ...playback } = entry;
  if ((expression ?? say) === undefined)
    throw errorAt(path, "This entry does nothing.", "Add play, expression or say.");
  for (const key of Object.keys(playback))
    throw errorAt(
      [...path, key],
      `Here ${key} goes with play.`,
      say ? "A sound has keys of its own, as in say: { file: NAME, loop: true }." : "Remove it.",
    );
}

export function checkCrowd(shot: Shot, name: string, errorAt: ErrorAt): void {
  const [crowd, path] = [shot.crowds[name], ["crowds", name]];
  // JavaScript lists such keys by their value, and the order of crowds decides who owns a site.
  if (/^(0|[1-9]\d*)$/.test(name))
    throw errorAt(path, `A crowd's name cannot be a bare number.`, `Call it "crowd ${name}", say.`);
  checkSeated(crowd, path, errorAt);

  if (checkEntrances(shot, crowd, path, errorAt)) checkPlacing(shot, crowd, [...path, "place"], errorAt);
  if (crowd.move) checkMove(shot, crowd.move, [...path, "move"], errorAt);
  for (const [index, trigger] of crowd.triggers.entries())
    checkTrigger(shot, crowd, trigger, [...path, "triggers", index], errorAt);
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
  for (const [index, entry] of crowd.timeline.entries()) checkEntry(entry, [...path, "timeline", index], errorAt);
  checkOverlap(shot, crowd, path, errorAt);
  checkFilters(crowd.filters, [...path, "filters"], errorAt);
}
