import { LIMITS } from "../../core/limits.ts";
import type { KeyPath } from "../explain.ts";
import type { ErrorAt } from "../load.ts";
import type { Crowd } from "../schema/crowds.ts";
import { type Move, type Trigger, WAYS } from "../schema/moves.ts";
import { isSeated } from "../schema/placing.ts";
import { listOf } from "../schema/values.ts";
import type { Shot } from "../shot.ts";
import { checkChoice, checkRising } from "./values.ts";

export function checkMove({ paths }: Shot, move: Move, path: KeyPath, errorAt: ErrorAt): void {
  if (WAYS.filter((way) => move[way] !== undefined).length > 1)
    throw errorAt(path, "A crowd moves in one way.", `Keep one of ${WAYS.slice(0, -1).join(", ")} and ${WAYS.at(-1)}.`);
  if (move.follow !== undefined && !move.follow.includes("/"))
    checkChoice(move.follow, Object.keys(paths), "path", [...path, "follow"], errorAt);
  if (move.beyond !== undefined && move.flee === undefined)
    throw errorAt([...path, "beyond"], "beyond goes with flee.", "Add flee, or remove it.");
  if (move.queue) {
    checkChoice(move.queue.path, Object.keys(paths), "path", [...path, "queue", "path"], errorAt);
    if (paths[move.queue.path].closed)
      throw errorAt([...path, "queue", "path"], "A closed path has no head to queue for.", "Open it.");
    if (move.groups || move.flock)
      throw errorAt([...path, "queue"], "People queue one by one.", "Remove groups and flock.");
  }
  if (Array.isArray(move.speed))
    checkRising(
      move.speed.map(({ frame }) => frame),
      [...path, "speed"],
      errorAt,
    );
}

export function checkTrigger(shot: Shot, crowd: Crowd, trigger: Trigger, path: KeyPath, errorAt: ErrorAt): void {
  const { when, play, move, look, set, delay, mode } = trigger;
  const KINDS = ["frame", "enter", "near", "arrive", "wave"] as const;
  const kinds = KINDS.filter((kind) => when[kind] !== undefined);
  const refuse = (keys: KeyPath, problem: string, remedy: string): Error =>
    errorAt([...path, ...keys], problem, remedy);
  if (kinds.length > 1 || (kinds.length === 0 && !when.has))
    throw refuse(["when"], "A trigger has one condition.", `Give it one of: ${KINDS.join(", ")}, has.`);
  if (when.within !== undefined && !when.near)
    throw refuse(["when", "within"], "within goes with near.", "Add near, or remove it.");
  if (when.has !== undefined) {
    if (when.frame !== undefined || when.wave)
      throw refuse(
        ["when", "has"],
        "has cannot go with a frame or a wave.",
        "Use it alone, or with enter, near or arrive.",
      );
    const attributes = Object.values(shot.crowds).flatMap(({ triggers }) =>
      triggers.flatMap((each) => listOf(each.set)),
    );
    checkChoice(when.has, attributes, "attribute that a trigger sets", [...path, "when", "has"], errorAt);
  }
  if (when.wave && !when.wave.around && (when.wave.laps || when.wave.reverse))
    throw refuse(
      ["when", "wave"],
      "Only a wave that runs round has laps or a direction.",
      "Add around, with the place that it circles.",
    );
  if (when.wave?.around && String(when.wave.around) === String(when.wave.from))
    throw refuse(["when", "wave", "from"], "The wave starts at the place that it circles.", "Start it in the stand.");
  if (when.arrive && !crowd.move && !crowd.triggers.some((each) => each.move))
    throw refuse(["when", "arrive"], "This crowd has no goal to arrive at.", "Give it a move.");
  if ([play, move, look, set, trigger.expression, trigger.say].every((effect) => effect === undefined))
    throw refuse([], "This trigger does nothing.", "Add play, move, look, set, expression or say.");
  if (trigger.say && play === undefined)
    for (const key of ["loop", "offset"] as const)
      if (trigger[key] !== undefined)
        throw refuse(
          [key],
          `Here ${key} goes with play.`,
          `For a sound, write say: { file: NAME, ${key}: ${trigger[key]} }.`,
        );
  if (Array.isArray(delay) && delay[1] < delay[0])
    throw refuse(["delay"], "The range ends before it starts.", "Write [least, most] in seconds.");
  if (mode === "hold" && trigger.for !== undefined)
    throw refuse(["for"], "A trigger that holds never returns.", "Remove for, or the mode.");
  if (move && crowd.import) throw refuse(["move"], "Imported agents keep to their paths.", "Remove the move.");
  if (move) checkMove(shot, move, [...path, "move"], errorAt);
}

export function checkSeated({ place, move, emit, exits, triggers }: Crowd, path: KeyPath, errorAt: ErrorAt): void {
  const moving = triggers.findIndex((trigger) => trigger.move);
  const ways = [
    move && ["move"],
    emit && ["emit"],
    exits.length > 0 && ["exits"],
    moving >= 0 && ["triggers", moving, "move"],
  ];
  const way = ways.find(Array.isArray);
  if (way && isSeated(place))
    throw errorAt(
      [...path, ...way],
      "A seated crowd cannot move.",
      `Remove the \`${way.at(-1)}\`, and make another crowd, with no seats, for those who walk.`,
    );
}

/** Checks where a crowd comes from, and says whether any of it is placed. */
export function checkEntrances({ origin, fps }: Shot, crowd: Crowd, path: KeyPath, errorAt: ErrorAt): boolean {
  const placed = Object.values(crowd.place).some((value) => value !== undefined);
  if (crowd.import && (placed || crowd.emit || crowd.move || crowd.exits.length > 0))
    throw errorAt(
      [...path, "import"],
      "An imported crowd has its places and paths from the file.",
      "Remove its place, emit, move and exits.",
    );
  if (!crowd.emit) return placed || !crowd.import;
  const { from = origin, until, count, rate } = crowd.emit;
  const at = [...path, "emit"];
  if (until === undefined && count === undefined)
    throw errorAt(at, "This emitter never stops.", "Give it until, or a count.");
  if (from < origin)
    throw errorAt(
      [...at, "from"],
      `An emitter cannot start before the origin, ${origin}.`,
      "For a stream that is already flowing, make the origin earlier.",
    );
  if (until !== undefined && until <= from)
    throw errorAt(
      [...at, "until"],
      `It stops at frame ${until}, but starts at ${from}.`,
      "Make until the later frame.",
    );
  if (count === undefined && (rate * ((until ?? from) - from) * fps[1]) / fps[0] > LIMITS.agents)
    throw errorAt(
      at,
      `This emitter passes the limit of ${LIMITS.agents} agents.`,
      "Lower its rate, or stop it sooner.",
    );
  return placed;
}
