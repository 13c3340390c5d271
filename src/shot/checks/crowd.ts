import { LIMITS } from "../../core/limits.ts";
import type { KeyPath } from "../explain.ts";
import type { Crowd } from "../schema/crowds.ts";
import type { FilterSpec, Playback } from "../schema/motion.ts";
import type { Shot } from "../shot.ts";
import type { Checker, Refuse } from "./checker.ts";
import { checkMove, checkSeated, checkSpawning, checkTrigger } from "./moves.ts";
import { checkPlacing } from "./placing.ts";
import { checkStates } from "./states.ts";
import { checkChoice, checkRising } from "./values.ts";

function checkFilters(filters: readonly FilterSpec[], path: KeyPath, checker: Checker): void {
  const KINDS = ["smooth", "exaggerate", "noise", "clamp", "look", "mix", "use"] as const;
  const namesLost = checker.hasMistakeAt(path);
  const oneTooMany = filters.filter(({ smooth }) => smooth !== undefined)[LIMITS.smoothingFilters];
  filters.forEach((filter, index) => {
    const refuse = checker.rulesAt([...path, index]);
    if (KINDS.filter((kind) => filter[kind] !== undefined).length !== 1)
      refuse([], "A filter does one thing.", `Give it exactly one of: ${KINDS.join(", ")}.`);
    if (filter === oneTooMany)
      refuse([], `A crowd can have ${LIMITS.smoothingFilters} smoothing filters.`, "Use a longer one instead.");
    const known = ["clips", ...filters.slice(0, index).flatMap(({ name }) => name ?? [])];
    for (const key of ["from", "mix"] as const)
      if (filter[key] !== undefined)
        checkChoice(filter[key], { kind: "earlier filter", known, mayBeLost: () => namesLost }, [key], refuse);
  });
}

/** A layer shows until it has faded out. Any other entry adds to the mix only while it fades in. */
function checkOverlap({ fps }: Shot, { timeline, triggers }: Crowd, refuse: Refuse): void {
  const spans = [
    ...timeline.filter(({ play }) => play),
    ...triggers.filter(({ play }) => play).map((trigger) => ({ ...trigger, frame: trigger.when.frame })),
  ].map(({ frame = -Number.MAX_VALUE, until = Number.MAX_VALUE, fade = 0.5, mask, add, weight = 1 }) => [
    frame,
    (mask || add || weight < 1 ? until : frame) + (fade * fps[0]) / fps[1],
  ]);
  if (spans.some(([start]) => spans.filter(([from, to]) => from <= start && start < to).length > LIMITS.entriesAtOnce))
    refuse(
      [],
      `More than ${LIMITS.entriesAtOnce} of this crowd's layers and cross-fades show at once.`,
      "End some with `until`, or shorten their fades.",
    );
}

function checkEntry(entry: Crowd["timeline"][number], refuse: Refuse): void {
  if (entry.play !== undefined) return;
  const { frame, until, fade, expression, say, ...playback } = entry;
  if ((expression ?? say) === undefined) refuse([], "This entry does nothing.", "Add play, expression or say.");
  else
    for (const key of Object.keys(playback))
      refuse(
        [key],
        `Here ${key} goes with play.`,
        say ? "A sound has keys of its own, as in say: { file: NAME, loop: true }." : "Remove it.",
      );
}

function checkPlayback({ warp = [], until }: Playback, start: number | undefined, refuse: Refuse): void {
  checkRising(
    warp.map(([seconds]) => seconds),
    ["warp"],
    refuse,
  );
  if (until !== undefined && start !== undefined && until <= start)
    refuse(["until"], `It ends at frame ${until}, but starts at ${start}.`, "Make until the later frame.");
}

export function checkCrowd(shot: Shot, name: string, checker: Checker): void {
  const crowd = shot.crowds[name];
  const path = ["crowds", name];
  const at = (...keys: KeyPath): KeyPath => [...path, ...keys];
  // These are all made first, so that a mistake that one group of rules finds does not silence another.
  const refuseEntrance = checker.rulesAt(path, [at("emit"), at("import"), ["origin"]]);
  const refuseMove = checker.rulesAt(at("move"));
  const refuseArrival = checker.rulesAt(path, [at("move"), at("triggers")]);
  const refuseOverlap = checker.rulesAt(path, [at("timeline"), at("triggers")]);
  const refuseTrigger = crowd.triggers.map((_, index) => checker.rulesAt(at("triggers", index)));
  const refuseEntry = crowd.timeline.map((_, index) => checker.rulesAt(at("timeline", index)));
  const entranceLost = Object.keys(crowd.place).length === 0 && [at("emit"), at("import")].some(checker.hasMistakeAt);

  checkFilters(crowd.filters, at("filters"), checker);
  if (checkSpawning(shot, crowd, refuseEntrance) && !entranceLost)
    checkPlacing(shot, crowd.place, at("place"), checker);
  checkSeated(crowd, checker.rulesAt(path, []));
  if (crowd.move) checkMove(shot, crowd.move, refuseMove);
  const moves = crowd.move || crowd.states || crowd.triggers.some(({ move }) => move);
  for (const [index, trigger] of crowd.triggers.entries()) {
    checkTrigger(shot, crowd, trigger, refuseTrigger[index]);
    checkPlayback(trigger, trigger.when.frame, refuseTrigger[index]);
    if (trigger.when.arrive && !moves)
      refuseArrival(["triggers", index, "when", "arrive"], "This crowd has no goal to arrive at.", "Give it a move.");
  }
  for (const [index, entry] of crowd.timeline.entries()) {
    checkEntry(entry, refuseEntry[index]);
    checkPlayback(entry, entry.frame, refuseEntry[index]);
  }
  for (const [key, state] of Object.entries(crowd.states ?? {}))
    checkPlayback(state, undefined, checker.rulesAt(at("states", key)));
  checkStates(shot, name, checker);
  checkOverlap(shot, crowd, refuseOverlap);
  // JavaScript lists such keys by their value, and the order of crowds decides who owns a site.
  if (/^(0|[1-9]\d*)$/.test(name))
    checker.refuse(path, `A crowd's name cannot be a bare number.`, `Call it "crowd ${name}", say.`);
}
