// Mends the collisions that are left after the simulation and the edits. Unless a crowd asks for more, only those whom an
// edit or an import has moved give way, so that an edit moves nobody else.

import { crowdOf, idMatcher } from "../../core/id-patterns.ts";
import { weakMemo } from "../../core/memo.ts";
import { counted } from "../../core/text.ts";
import { type Clock, nearestFrame } from "../../core/time.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { listOf } from "../../shot/schema/values.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { sortByZOrder } from "../batching.ts";
import { findDetours } from "../editing/detours.ts";
import { canStep } from "../simulation/steering/standing/standers.ts";
import type { SteeringScene } from "../simulation/world.ts";
import { type Collision, findCollisions, walks } from "./collisions.ts";
import { keepNearby } from "./nearby.ts";
import { addMends, applyMends, type Mend } from "./offsets.ts";
import { type Leeway, samplesToMend, solveMends } from "./solver.ts";
import { findVehicleCollisions } from "./vehicles.ts";

const MAX_NAMED = 3;
/** The most metres by which someone is moved when their crowd does not say. */
const USUAL_METRES = 0.5;
/** Where nobody asked for mending, a brush of shoulders is not warned of, but centres nearer than this are. */
const PLAIN_OVERLAP_METRES = 0.3;
const NO_LEEWAY: Leeway = { metres: 0, asked: false };

export interface MendResult {
  readonly agents: readonly DirectedAgent[];
  readonly mends: ReadonlyMap<string, Mend>;
  /** The collisions that are left, with the worst first. */
  readonly unmended: readonly Collision[];
}

export interface MendInput {
  /** The agents after the edits. */
  readonly agents: readonly DirectedAgent[];
  readonly crowds: Readonly<Record<string, Crowd>>;
  /** By ID, the steps aside that the simulation gave to those who stand. */
  readonly steps: ReadonlyMap<string, Mend>;
  /** By ID, those whom edits have moved, each as it was before them if it is no copy. */
  readonly edited: ReadonlyMap<string, DirectedAgent | undefined>;
}

const locksOf = weakMemo(({ mend }: Crowd) => idMatcher(typeof mend === "object" ? listOf(mend.lock) : []));

/** Whether nothing but an edit may move the agent. */
export const isLocked = ({ id, locked }: DirectedAgent, crowd: Crowd): boolean => Boolean(locked) || locksOf(crowd)(id);

/** Whether the agent's collisions are looked for, to be mended or else warned of. */
export function isWatched(agent: DirectedAgent, { mend, import: file }: Crowd, isEdited: boolean): boolean {
  return mend === undefined ? !agent.program.seat && (isEdited || file !== undefined) : mend !== false;
}

function leewayOf(agent: DirectedAgent, crowd: Crowd, isEdited: boolean): Leeway {
  const { mend } = crowd;
  const mayStep = walks(agent) || (isEdited && canStep(agent, crowd));
  if (!isWatched(agent, crowd, isEdited) || isLocked(agent, crowd) || !mayStep) return NO_LEEWAY;
  return {
    metres: typeof mend === "object" ? mend.within : mend || USUAL_METRES,
    asked: Boolean(mend) && walks(agent),
  };
}

/** Leads edited paths round obstacles, and then parts the people who collide. */
export function mendCrowds(
  { agents: given, crowds, steps, edited }: MendInput,
  wanted: SampleRange,
  { ground, navigator }: Pick<SteeringScene, "ground" | "navigator">,
): MendResult {
  const crowdFor = ({ id }: DirectedAgent): Crowd => crowds[crowdOf(id)];
  const watches = (agent: DirectedAgent): boolean => isWatched(agent, crowdFor(agent), edited.has(agent.id));
  const mends = new Map(steps);
  const blocked: Collision[] = [];
  for (const agent of given) {
    if (!navigator || !edited.has(agent.id) || !walks(agent) || !watches(agent)) continue;
    const detours = findDetours(agent, edited.get(agent.id), samplesToMend(wanted), navigator);
    const locked = isLocked(agent, crowdFor(agent));
    if (detours.mend && !locked) mends.set(agent.id, detours.mend);
    for (const { found, ...crossing } of detours.crossings)
      if (locked || !found) blocked.push({ a: agent.id, b: "an obstacle", ...crossing, distance: 0 });
  }
  const near = keepNearby(applyMends(given, mends, ground), watches, samplesToMend(wanted));
  const ordered = sortByZOrder(near, (agent) => agent);
  const leeways = ordered.map((agent) => leewayOf(agent, crowdFor(agent), edited.has(agent.id)));
  for (const [i, mend] of solveMends(ordered, leeways, wanted, navigator?.walls).entries())
    if (mend) mends.set(ordered[i].id, addMends(mends.get(ordered[i].id), mend));
  const agents = applyMends(given, mends, ground);
  const ids = new Set(near.map(({ id }) => id));
  const checked = new Map(agents.flatMap((agent) => (ids.has(agent.id) ? [[agent.id, agent]] : [])));
  const isWarnedOf = ({ a, b, distance }: Collision): boolean => {
    const pair = [a, b].map((id) => checked.get(id) as DirectedAgent);
    // Two who stand in each other are warned of when the shot is checked.
    if (!pair.some(walks)) return false;
    return pair.some((agent) => crowdFor(agent).mend || (watches(agent) && distance < PLAIN_OVERLAP_METRES));
  };
  const unmended = [
    ...blocked,
    ...findVehicleCollisions(agents, wanted, watches),
    ...findCollisions([...checked.values()], wanted).filter(isWarnedOf),
  ];
  return { agents, mends, unmended: unmended.sort((one, other) => one.distance - other.distance) };
}

/** Warns of the unmended collisions between two frames. They must be given with the worst first. */
export function unmendedWarnings(
  unmended: readonly Pick<Collision, "a" | "b" | "seconds">[],
  clock: Clock,
  from: number,
  to: number,
): string[] {
  const frameOf = (seconds: number): number => nearestFrame(clock, seconds);
  const left = unmended.filter(({ seconds }) => frameOf(seconds) >= from && frameOf(seconds) <= to);
  const worst = left.slice(0, MAX_NAMED).map(({ a, b, seconds }) => `${a} and ${b} at frame ${frameOf(seconds)}`);
  if (left.length === 0) return [];
  return [
    `${counted(left.length, "collision")} could not be mended, the worst being ${worst.join("; ")}. Let \`mend\` move people further, or see them all with \`crowdfarm plan\`.`,
  ];
}
