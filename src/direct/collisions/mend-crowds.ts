// Mends the collisions that are left after the simulation and the edits, in the crowds that have `mend`.

import { crowdOf, idMatcher } from "../../core/id-patterns.ts";
import { counted } from "../../core/text.ts";
import { type Clock, nearestFrame } from "../../core/time.ts";
import type { Walls } from "../../scene/navigation/walls.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { listOf } from "../../shot/schema/values.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { sortByZOrder } from "../batching.ts";
import type { SceneContext } from "../scene.ts";
import { type Collision, findCollisions } from "./collisions.ts";
import { applyMends, type Mend } from "./offsets.ts";
import { solveMends } from "./solver.ts";

const MAX_NAMED = 3;

export interface MendResult {
  readonly agents: readonly DirectedAgent[];
  readonly mends: ReadonlyMap<string, Mend>;
  /** The collisions that are left, with the worst first. */
  readonly unmended: readonly Collision[];
}

/** Agents that are locked, or that never walk, are not moved. */
export function mendCrowds(
  given: readonly DirectedAgent[],
  crowds: Readonly<Record<string, Crowd>>,
  wanted: SampleRange,
  { ground }: SceneContext,
  walls?: Walls,
): MendResult {
  const rules = new Map(
    Object.entries(crowds).flatMap(([name, { mend }]) => {
      if (!mend) return [];
      const { within, lock } = typeof mend === "number" ? { within: mend, lock: [] } : mend;
      return [[name, { within, locks: idMatcher(listOf(lock)) }] as const];
    }),
  );
  const ordered = sortByZOrder(given, (agent) => agent);
  const limits = ordered.map(({ id, locked, program }) => {
    const rule = rules.get(crowdOf(id));
    return rule && program.pace && !locked && !rule.locks(id) ? rule.within : 0;
  });
  const mends = new Map(
    solveMends(ordered, limits, wanted, walls).flatMap((mend, i) => (mend ? [[ordered[i].id, mend] as const] : [])),
  );
  const agents = applyMends(given, mends, ground);
  const unmended = findCollisions(agents, wanted).filter(({ a, b }) => rules.has(crowdOf(a)) || rules.has(crowdOf(b)));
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
