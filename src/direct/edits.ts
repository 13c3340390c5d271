import type { TimedOverride } from "../animate/timeline/program.ts";
import { idMatcher } from "../core/id-patterns.ts";
import { secondsAt } from "../core/time.ts";
import { spotOf } from "../scene/places.ts";
import type { Edit } from "../shot/schema/edits.ts";
import { listOf } from "../shot/schema/values.ts";
import type { DirectedAgent, Samples, Stage } from "./agent.ts";

function edited(agent: DirectedAgent, { offset, joints = [] }: Edit, { clock, ground }: Stage): DirectedAgent {
  const { x, y = 0, z } = spotOf(offset ?? [0, 0]);
  const { start, program } = agent;
  const overrides = joints.map(
    (joint): TimedOverride => ({
      ...joint,
      keys: joint.keys.map(({ frame, rotate, weight = 1 }) => ({ seconds: secondsAt(clock, frame), rotate, weight })),
    }),
  );
  return {
    ...agent,
    start: { ...start, x: start.x + x, z: start.z + z },
    trace(first, last) {
      const trace = agent.trace(first, last);
      const [xs, ys, zs] = trace.curves;
      for (let i = 0; offset && i < xs.length; i++) {
        xs[i] += x;
        zs[i] += z;
        ys[i] = ground.heightAt(xs[i], zs[i], y === 0 ? undefined : ys[i] + y);
      }
      return trace;
    },
    program: overrides.length > 0 ? { ...program, overrides: [...program.overrides, ...overrides] } : program,
  };
}

/** Applies the edits in order. One that names nobody is a warning, since its agent may come back. */
export function applyEdits(
  given: readonly DirectedAgent[],
  edits: readonly Edit[],
  stage: Stage,
): { agents: DirectedAgent[]; warnings: string[] } {
  const [agents, hidden, warnings] = [[...given], new Set<number>(), [] as string[]];
  const byId = new Map(agents.map(({ id }, index) => [id, index]));
  const matching = (pattern: string): number[] => {
    if (!pattern.includes("*")) return byId.has(pattern) ? [byId.get(pattern) as number] : [];
    const matches = idMatcher([pattern]);
    return agents.flatMap(({ id }, index) => (matches(id) ? [index] : []));
  };
  edits.forEach((edit, number) => {
    const patterns = listOf(edit.agents ?? []).flatMap((text) => text.split(",").map((pattern) => pattern.trim()));
    const found = patterns.map(matching);
    for (const [i, indices] of found.entries())
      if (indices.length === 0) warnings.push(`Edit ${number + 1} names ${patterns[i]}, but no agent has that ID.`);
    for (const index of new Set(found.flat())) {
      agents[index] = edited(agents[index], edit, stage);
      if (edit.hide !== undefined) hidden[edit.hide ? "add" : "delete"](index);
    }
  });
  return { agents: agents.filter((_, index) => !hidden.has(index)), warnings };
}

/** The samples of the agents' own tracks that the edits read to give these. The simulation covers them. */
export function samplesRead(_edits: readonly Edit[], _stage: Stage, wanted: Samples): Samples {
  return wanted;
}
