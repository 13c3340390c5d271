// Checks a shot's vehicles and crossings, once it is known who is cast as what.
import { EVERYONE } from "../../character/cast.ts";
import { crowdOf } from "../../core/id-patterns.ts";
import { Mistakes } from "../../core/mistakes.ts";
import { counted } from "../../core/text.ts";
import { secondsAt } from "../../core/time.ts";
import { STOREY_METRES } from "../../scene/ground.ts";
import { distanceToBox } from "../../scene/navigation/vehicles.ts";
import { toGroundPoint } from "../../scene/places.ts";
import { firstCrossing, signedArea } from "../../scene/regions.ts";
import { createRefuser, type Refuse } from "../../shot/checks/checker.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { isSeated } from "../../shot/schema/placing.ts";
import { listOf, weightsOf } from "../../shot/schema/values.ts";
import type { DirectedAgent } from "../agent.ts";
import type { AgentPlan } from "../agent-plan.ts";
import { secondsUntilOff } from "../behaviour/signals.ts";
import type { DirectInput } from "../input.ts";
import type { SceneContext } from "../scene.ts";
import { boxOf, gapBetween } from "./boxes.ts";
import { laneUsersOf, layOutRoads } from "./roads.ts";

const DRIVING_KEYS = ["follow", "speed", "avoid"];
const PEOPLES_KEYS = ["play", "motion", "beat", "timeline", "filters", "expression", "say"] as const;
const SMALLEST_CROSSING_SQUARE_METRES = 1;
/** Road engineers time signals for this many metres a second. */
const DESIGN_WALKING_SPEED = 1.2;

function checkDriving({ move, exits, place, states, triggers }: Crowd, paths: object, refuse: Refuse): void {
  const toLane = "Write move: { follow: PATH }.";
  if (isSeated(place)) refuse(["place"], "A vehicle cannot be seated.", "Place it without seats.");
  if (states) refuse(["states"], "Vehicles have no states.", "Stop them by a crossing's signal, or by keys of speed.");
  for (const [index, trigger] of triggers.entries())
    if (trigger.move)
      refuse(
        ["triggers", index, "move"],
        "A trigger cannot steer a vehicle.",
        "Use a crossing's signal, or keys of speed.",
      );
  if (!move) {
    if (exits.length > 0) refuse(["exits"], "Vehicles reach an exit only along a lane.", toLane);
    return;
  }
  const stray = Object.keys(move).find((key) => !DRIVING_KEYS.includes(key));
  if (stray) refuse(["move", stray], `Vehicles keep to a lane, and take no \`${stray}\`.`, toLane);
  else if (!Object.hasOwn(paths, move.follow ?? "")) refuse(["move"], "Vehicles need a path for their lane.", toLane);
  const speeds = Array.isArray(move.speed) ? move.speed.map(({ speed }) => speed) : [move.speed];
  if (speeds.some((speed) => typeof speed === "string"))
    refuse(["move", "speed"], "A vehicle has no walk, run or clip.", "Give metres a second, or leave it to cruise.");
}

function checkArea(area: readonly (readonly number[])[], refuse: Refuse): void {
  const corner = firstCrossing(area);
  if (corner >= 0)
    refuse(
      [corner],
      "The crossing's edge from this corner crosses another of its edges.",
      "List the corners in order around it.",
    );
  else if (Math.abs(signedArea(area.map(toGroundPoint))) < SMALLEST_CROSSING_SQUARE_METRES)
    refuse([], "This crossing covers less than a square metre.", "Draw it from kerb to kerb.");
}

/** Paths are made for a person or for a vehicle, so an edit cannot turn the one into the other. */
function checkRecasting({ edits, physiques }: DirectInput, agents: readonly DirectedAgent[], refuse: Refuse): void {
  const changed = agents.find(({ character, vehicle }) => !physiques[character ?? EVERYONE]?.vehicle !== !vehicle);
  if (!changed) return;
  const index = edits.findLastIndex(({ cast }) => cast !== undefined && (changed.character ?? "") in weightsOf(cast));
  refuse(
    ["edits", index, "cast"],
    `This casts the ${changed.vehicle ? "vehicle" : "person"} ${changed.id} as a ${changed.vehicle ? "person" : "vehicle"}.`,
    "Leave it out with `except`, or change its crowd's `cast`.",
  );
}

/** Warns of whoever is placed in a vehicle, once for each crowd of vehicles. */
function checkRoom({ errorAt }: LoadedShot, plans: readonly AgentPlan[], { ground }: SceneContext): string[] {
  const placed = plans
    .filter(({ agent }) => (agent.present?.[0] ?? null) === null)
    .map(({ agent: { id, start, vehicle } }) => ({ id, start, box: vehicle && boxOf(vehicle, start) }));
  const floorOf = ({ start: { x, y, z } }: (typeof placed)[number]): number => ground.heightAt(x, z, y);
  const clashes = new Map<string, string[]>();
  for (const one of placed) {
    const { box } = one;
    for (const other of box ? placed : []) {
      if (!box || (other.box && other.id <= one.id)) continue;
      const gap = other.box ? gapBetween(box, other.box) : distanceToBox(box, other.start.x, other.start.z);
      if (gap >= 0 || Math.abs(floorOf(one) - floorOf(other)) > STOREY_METRES) continue;
      const clash = `${other.id} is placed inside the vehicle ${one.id}`;
      if (!clashes.get(crowdOf(one.id))?.push(clash)) clashes.set(crowdOf(one.id), [clash]);
    }
  }
  return [...clashes].map(([crowd, [first, ...more]]) => {
    const problem = `${first}${more.length > 0 ? `, one of ${counted(more.length + 1, "such pair")}` : ""}.`;
    return errorAt(["crowds", crowd, "place"], problem, "Place them further apart.").message;
  });
}

function checkSignalLengths(
  { errorAt }: LoadedShot,
  input: DirectInput,
  plans: readonly AgentPlan[],
  scene: SceneContext,
): string[] {
  const { crossings, signals } = input;
  const roads = layOutRoads(laneUsersOf(plans), { ...scene, crossings, signals }, 1);
  return Object.entries(crossings).flatMap(([name, { signal }], index) => {
    const { spansRoad, kerbs } = roads.crossings[index];
    if (signal === undefined || !spansRoad) return [];
    const middle = kerbs[0].placeAt(kerbs[0].length / 2, 0);
    const needed = kerbs[1].depthOf(middle.x, middle.z) / DESIGN_WALKING_SPEED;
    const pulses = listOf(signals[signal]).map((pulse) => ({ ...pulse, frame: pulse.frame ?? input.origin }));
    const longest = Math.max(...pulses.map((pulse) => secondsUntilOff(pulse, input, secondsAt(input, pulse.frame))));
    if (longest >= needed) return [];
    return errorAt(
      ["crossings", name, "signal"],
      `The signal "${signal}" is on for ${+longest.toFixed(1)} s, and a walk over this crossing takes ${Math.ceil(needed)} s.`,
      "Lengthen it, or people will still be on the road when it goes off.",
    ).message;
  });
}

/** Throws one error that lists the mistakes, and otherwise returns the warnings. */
export function checkTraffic(
  loaded: LoadedShot,
  input: DirectInput,
  { plans, agents, scene }: { plans: readonly AgentPlan[]; agents: readonly DirectedAgent[]; scene: SceneContext },
): string[] {
  const mistakes = new Mistakes();
  const refuse = createRefuser(loaded, mistakes);
  const under =
    (...path: string[]): Refuse =>
    (keys, problem, remedy) =>
      refuse([...path, ...keys], problem, remedy);
  const crowdsOf = (vehicles: boolean): Set<string> =>
    new Set(plans.filter(({ agent }) => Boolean(agent.vehicle) === vehicles).map(({ agent }) => crowdOf(agent.id)));
  const driven = [...crowdsOf(true)];
  for (const name of driven) checkDriving(input.crowds[name], input.paths, under("crowds", name));
  for (const [name, { area }] of Object.entries(input.crossings)) checkArea(area, under("crossings", name, "area"));
  checkRecasting(input, agents, refuse);
  mistakes.throwIfAny();
  const peopled = crowdsOf(false);
  const idle = driven.flatMap((name) =>
    PEOPLES_KEYS.filter((key) => !peopled.has(name) && listOf<unknown>(input.crowds[name][key]).length > 0).map(
      (key) => loaded.errorAt(["crowds", name, key], `\`${key}\` does nothing to vehicles.`, "Remove it.").message,
    ),
  );
  return [
    ...idle,
    ...(driven.length > 0
      ? [...checkRoom(loaded, plans, scene), ...checkSignalLengths(loaded, input, plans, scene)]
      : []),
  ];
}
