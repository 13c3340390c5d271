import { LIMITS } from "../../core/limits.ts";
import type { KeyPath } from "../explain.ts";
import { type Condition, partsOf } from "../schema/conditions.ts";
import type { Crowd } from "../schema/crowds.ts";
import { hasGoal } from "../schema/moves.ts";
import { isSeated } from "../schema/placing.ts";
import { playsOnce, type State, type Stations } from "../schema/states.ts";
import { type Choice, listOf, weightsOf } from "../schema/values.ts";
import type { Shot } from "../shot.ts";
import type { Checker, Refuse } from "./checker.ts";
import { checkCondition } from "./conditions.ts";
import { checkEffects, checkRange } from "./moves.ts";
import { checkPlacing } from "./placing.ts";

type States = Readonly<Record<string, State>>;

function checkState(shot: Shot, crowd: Crowd, state: State, refuse: Refuse): void {
  const { use, meet, group, move, then, transitions = [] } = state;
  const ways = [use && "use", meet && "meet", hasGoal(move) && "move"].filter((way) => typeof way === "string");
  if (ways.length > 1)
    refuse([ways[1]], `A state has ${ways[0]} or a goal of ${ways[1]}, not both.`, "Make two states.");
  if (crowd.import && (use ?? meet)) refuse([ways[0]], "Imported agents keep to their paths.", "Remove it.");
  if (meet !== undefined && !/[/*]/.test(meet))
    refuse(["meet"], "meet takes agents' IDs.", `For a whole crowd, write "${meet}/*".`);
  if (group !== undefined && meet === undefined) refuse(["group"], "group goes with meet.", "Add meet, or remove it.");
  if (state.for !== undefined && then === undefined)
    refuse(["for"], "Nothing follows when this time is up.", "Add then, or remove for.");
  if (
    playsOnce(state) &&
    (state.mask || state.add || (state.weight ?? 1) < 1 || (state.loop && !meet) || state.carry === false)
  )
    refuse(["then"], "A layer or a loop never plays through, so this would never follow.", "Give the state a for.");
  checkRange(state.for, ["for"], refuse);
  checkRange(group, ["group"], refuse);
  checkEffects(shot, crowd, state, refuse);
  for (const [index, { when, delay }] of transitions.entries()) {
    checkCondition(when, (keys, problem, remedy) => refuse(["transitions", index, ...keys], problem, remedy));
    checkRange(delay, ["transitions", index, "delay"], refuse);
  }
}

/** A way out of a state that is taken at once, whenever its `condition` holds. */
interface Shortcut {
  readonly to: string;
  readonly keys: KeyPath;
  readonly condition?: string;
}

const mostOf = (range: State["for"]): number => Math.max(0, ...listOf(range));

/** Whether the answer may change by the mere entering of another state. A frame is heeded only once. */
const dependsOnState = (when: Condition): boolean =>
  when.frame !== undefined || partsOf(when, []).some(([part]) => part.after || part.arrive || part.alone || part.has);

function shortcutsOf(state: State): Shortcut[] {
  const { use, meet, move, then, transitions = [] } = state;
  const lead = (choice: Choice, keys: KeyPath, condition?: string): Shortcut[] =>
    Object.entries(weightsOf(choice)).flatMap(([to, weight]) => (weight > 0 ? { to, keys, condition } : []));
  const waits = use || meet || move?.seek || playsOnce(state) || (state.for === undefined ? move : mostOf(state.for));
  return [
    ...(then === undefined || waits ? [] : lead(then, ["then"])),
    ...transitions.flatMap(({ when, then: next, delay, probability = 1 }, index) =>
      mostOf(delay) > 0 || probability < 1 || dependsOnState(when)
        ? []
        : lead(next, ["transitions", index], when.after === 0 ? undefined : JSON.stringify(when)),
    ),
  ];
}

/** Finds states that lead round to each other by shortcuts that need that condition, or none. */
function findRing(shortcuts: ReadonlyMap<string, Shortcut[]>, condition?: string): [string[], Shortcut] | undefined {
  const cleared = new Set<string>();
  const search = (trail: string[]): [string[], Shortcut] | undefined => {
    for (const shortcut of shortcuts.get(trail[trail.length - 1]) ?? []) {
      if (cleared.has(shortcut.to) || (shortcut.condition ?? condition) !== condition) continue;
      const back = trail.indexOf(shortcut.to);
      const ring =
        back >= 0 ? ([trail.slice(back), shortcut] as [string[], Shortcut]) : search([...trail, shortcut.to]);
      if (ring) return ring;
    }
    cleared.add(trail[trail.length - 1]);
    return undefined;
  };
  for (const name of shortcuts.keys()) {
    const ring = search([name]);
    if (ring) return ring;
  }
  return undefined;
}

function checkRings(states: States, refuse: Refuse): void {
  const shortcuts = new Map(Object.entries(states).map(([name, state]) => [name, shortcutsOf(state)]));
  for (const condition of new Set([undefined, ...[...shortcuts.values()].flat().map((each) => each.condition)])) {
    const [ring, last] = findRing(shortcuts, condition) ?? [];
    if (!ring || !last) continue;
    refuse(
      [ring[ring.length - 1], ...last.keys],
      `These states lead round in a ring that takes no time: ${[...ring, ring[0]].join(", ")}.`,
      "Give one of them a for, or its transition a delay.",
    );
    return;
  }
}

export function checkStates(shot: Shot, name: string, checker: Checker): void {
  const crowd = shot.crowds[name];
  const { states = {} } = crowd;
  const path = ["crowds", name, "states"];
  const refuseAll = checker.rulesAt(path);
  if (Object.keys(states).length > LIMITS.entries) {
    refuseAll([], `A crowd can have ${LIMITS.entries} states.`, "Split it.");
    return;
  }
  for (const [key, state] of Object.entries(states)) {
    const refuse = checker.rulesAt([...path, key]);
    checkState(shot, crowd, state, refuse);
    // JavaScript lists such keys by their value, and the first state is the opening one.
    if (/^(0|[1-9]\d*)$/.test(key))
      refuse([], "A state's name cannot be a bare number.", `Call it "state ${key}", say.`);
  }
  checkRings(states, refuseAll);
}

export function checkStations(shot: Shot, name: string, stations: Stations, checker: Checker): void {
  const path = ["stations", name];
  const refuse = checker.rulesAt(path);
  checkPlacing(shot, stations, path, checker);
  if (stations.rail !== undefined && isSeated(stations))
    refuse(["rail"], "People stand at a rail, and these are seats.", "Remove one or the other.");
  if (stations.queue !== undefined && shot.paths[stations.queue]?.closed)
    refuse(["queue"], "A closed path has no head to queue for.", "Open it.");
}
