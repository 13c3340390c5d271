// A `look` at a pattern goes to whoever of it is nearest, on the final paths.
import { CURVE, isPresent, SAMPLES_A_SECOND } from "../animate/curves.ts";
import type { TimedFilter } from "../animate/timeline/program.ts";
import { idMatcher } from "../core/id-patterns.ts";
import { upTo } from "../core/math/scalar.ts";
import { memo } from "../core/memo.ts";
import type { Point } from "../scene/navigation/navigator.ts";
import type { DirectedAgent, SampleRange } from "./agent.ts";
import { FreePlaces } from "./simulation/free-places.ts";

const isPattern = ({ look }: TimedFilter): boolean => typeof look === "string" && look.includes("*");

/** A look that is handed on fades out only once the next has faded in, so that the head does not swing home between. */
const HANDOVER_SECONDS = 0.5;

/** The choice is made afresh at each whole second from the origin, and so does not depend on the samples asked for. */
export function resolveLooks(agents: readonly DirectedAgent[], samples: SampleRange): readonly DirectedAgent[] {
  if (!agents.some(({ program }) => program.filters.some(isPattern))) return agents;
  const first = Math.ceil(samples[0] / SAMPLES_A_SECOND);
  const seconds = upTo(Math.floor(samples[1] / SAMPLES_A_SECOND) - first + 1).map((index) => first + index);
  const placesOf = memo(({ id, trajectory }: DirectedAgent): (Point & { id: string })[] => {
    const { curves } = trajectory(...samples);
    return seconds.map((second) => {
      const at = second * SAMPLES_A_SECOND - samples[0];
      return { id, x: curves[CURVE.x][at], y: curves[CURVE.y][at], z: curves[CURVE.z][at] };
    });
  });
  const treesOf = memo((pattern: string) => {
    const matches = idMatcher([pattern]);
    const named = agents.filter(({ id }) => matches(id));
    return seconds.map(
      (second, index) =>
        new FreePlaces(named.flatMap((agent) => (isPresent(agent.present, second) ? placesOf(agent)[index] : []))),
    );
  });

  const resolve = (agent: DirectedAgent, filter: TimedFilter): TimedFilter[] => {
    const {
      look: pattern,
      name,
      from,
      start = Number.NEGATIVE_INFINITY,
      end = Number.POSITIVE_INFINITY,
      ...rest
    } = filter;
    const changes: { id: string; second: number }[] = [];
    for (const [index, second] of seconds.entries()) {
      if (second + 1 <= start || second > end) continue;
      const nearest = treesOf(pattern as string)[index].nearest(placesOf(agent)[index], ({ id }) => id !== agent.id);
      if (nearest && nearest.id !== changes.at(-1)?.id) changes.push({ id: nearest.id, second });
    }
    if (changes.length === 0) return [filter];
    return changes.map(({ id, second }, index) => {
      const next = changes[index + 1];
      return {
        ...rest,
        look: id,
        from: index === 0 ? from : undefined,
        name: next ? undefined : name,
        start: index === 0 ? filter.start : second,
        end: next ? Math.min(end, next.second + HANDOVER_SECONDS) : filter.end,
      };
    });
  };
  return agents.map((agent) => {
    const { program } = agent;
    if (!program.filters.some(isPattern)) return agent;
    const filters = program.filters.flatMap((filter) => (isPattern(filter) ? resolve(agent, filter) : filter));
    return { ...agent, program: { ...program, filters } };
  });
}
