import { LIMITS } from "../../core/limits.ts";
import type { KeyPath } from "../explain.ts";
import type { Crowd } from "../schema/crowds.ts";
import { GOAL_KEYS, type Move, type Trigger } from "../schema/moves.ts";
import { isSeated } from "../schema/placing.ts";
import type { State } from "../schema/states.ts";
import type { Shot } from "../shot.ts";
import type { Refuse } from "./checker.ts";
import { checkCondition } from "./conditions.ts";
import { checkRising } from "./values.ts";

export function checkMove({ paths }: Shot, move: Move, refuse: Refuse): void {
  if (GOAL_KEYS.filter((way) => move[way] !== undefined).length > 1)
    refuse(
      [],
      "A crowd moves in one way.",
      `Keep one of ${GOAL_KEYS.slice(0, -1).join(", ")} and ${GOAL_KEYS.at(-1)}.`,
    );
  if (move.beyond !== undefined && move.flee === undefined)
    refuse(["beyond"], "beyond goes with flee.", "Add flee, or remove it.");
  if (move.hands && !move.groups) refuse(["hands"], "hands goes with groups.", "Add groups, or remove it.");
  if (move.queue) {
    if (paths[move.queue.path]?.closed)
      refuse(["queue", "path"], "A closed path has no head to queue for.", "Open it.");
    if (move.groups || move.flock) refuse(["queue"], "People queue one by one.", "Remove groups and flock.");
  }
  if (Array.isArray(move.speed))
    checkRising(
      move.speed.map(({ frame }) => frame),
      ["speed"],
      refuse,
    );
}

export function checkTrigger(shot: Shot, crowd: Crowd, trigger: Trigger, refuse: Refuse): void {
  const { when, play, move, look, set, delay, mode } = trigger;
  checkCondition(when, refuse);
  if (when.has !== undefined && (when.frame !== undefined || when.wave))
    refuse(["when", "has"], "has cannot go with a frame or a wave.", "List both under all.");
  if (when.wave && !when.wave.around && (when.wave.laps || when.wave.reverse))
    refuse(
      ["when", "wave"],
      "Only a wave that runs round has laps or a direction.",
      "Add around, with the place that it circles.",
    );
  if (when.wave?.around && String(when.wave.around) === String(when.wave.from))
    refuse(["when", "wave", "from"], "The wave starts at the place that it circles.", "Start it in the stand.");
  if ([play, move, look, set, trigger.then, trigger.expression, trigger.say].every((effect) => effect === undefined))
    refuse([], "This trigger does nothing.", "Add play, move, look, set, then, expression or say.");
  checkRange(delay, ["delay"], refuse);
  if (mode === "hold" && trigger.for !== undefined)
    refuse(["for"], "A trigger that holds never returns.", "Remove for, or the mode.");
  checkEffects(shot, crowd, trigger, refuse);
}

export function checkRange(range: number | readonly number[] | undefined, keys: KeyPath, refuse: Refuse): void {
  if (typeof range === "object" && range[1] < range[0])
    refuse(keys, "The range ends before it starts.", "Write [least, most].");
}

/** Checks what a trigger or a state sets. */
export function checkEffects(shot: Shot, crowd: Crowd, effects: Trigger | State, refuse: Refuse): void {
  const { play, move, say } = effects;
  if (say && play === undefined)
    for (const key of ["loop", "offset"] as const)
      if (effects[key] !== undefined)
        refuse(
          [key],
          `Here ${key} goes with play.`,
          `For a sound, write say: { file: NAME, ${key}: ${effects[key]} }.`,
        );
  if (move && crowd.import) refuse(["move"], "Imported agents keep to their paths.", "Remove the move.");
  else if (move) checkMove(shot, move, (keys, problem, remedy) => refuse(["move", ...keys], problem, remedy));
}

export function checkSeated({ place, emit }: Crowd, refuse: Refuse): void {
  if (emit && isSeated(place))
    refuse(
      ["emit"],
      "A seated crowd cannot be emitted.",
      "Make the seats stations, and give the crowd a state that uses them.",
    );
}

/** Checks where a crowd comes from, and says whether any of it is placed. */
export function checkSpawning({ origin, fps }: Shot, crowd: Crowd, refuse: Refuse): boolean {
  const placed = Object.values(crowd.place).some((value) => value !== undefined);
  if (crowd.import && (placed || crowd.emit || crowd.move || crowd.exits.length > 0)) {
    refuse(
      ["import"],
      "An imported crowd has its places and paths from the file.",
      "Remove its place, emit, move and exits.",
    );
    return false;
  }
  if (!crowd.emit) return placed || !crowd.import;
  const { from = origin, until, count, rate } = crowd.emit;
  if (until === undefined && count === undefined)
    refuse(["emit"], "This emitter never stops.", "Give it until, or a count.");
  if (from < origin)
    refuse(
      ["emit", "from"],
      `An emitter cannot start before the origin, ${origin}.`,
      "For a stream that is already flowing, make the origin earlier.",
    );
  if (until !== undefined && until <= from)
    refuse(["emit", "until"], `It stops at frame ${until}, but starts at ${from}.`, "Make until the later frame.");
  if (count === undefined && (rate * ((until ?? from) - from) * fps[1]) / fps[0] > LIMITS.agents)
    refuse(["emit"], `This emitter passes the limit of ${LIMITS.agents} agents.`, "Lower its rate, or stop it sooner.");
  return placed;
}
