import { idMatcher } from "../../core/id-patterns.ts";
import { floorUnder, type Ground, STOREY_METRES } from "../../scene/ground.ts";
import { toGroundPoint } from "../../scene/places.ts";
import { areaRegion, strokeRegion } from "../../scene/regions.ts";
import type { Edit } from "../../shot/schema/edits.ts";
import { listOf } from "../../shot/schema/values.ts";
import type { DirectedAgent } from "../agent.ts";

/** Something that an edit asks for and that has no effect. */
export interface EditWarning {
  readonly key: keyof Edit;
  readonly problem: string;
  readonly remedy: string;
}

const EMPTY_REGION: EditWarning = {
  key: "region",
  problem: "This edit finds nobody in its region.",
  remedy:
    "A region chooses by where people start, at the origin or their emitter. For others, `crowdfarm plan --ids` shows the IDs.",
};

const unknownAgent = (pattern: string): EditWarning => ({
  key: "agents",
  problem: `This edit names ${pattern}, but no agent has that ID.`,
  remedy: /[/*]/.test(pattern) ? "`crowdfarm plan --ids` shows the IDs." : `For a whole crowd, write "${pattern}/*".`,
});

/** The IDs and patterns in a text or a list, where commas part them too. */
export const patternsIn = (names: string | readonly string[] | undefined): string[] =>
  listOf(names).flatMap((text) => text.split(",").map((pattern) => pattern.trim()));

/** The agents that an edit applies to. */
export function selectAgents<Agent extends Pick<DirectedAgent, "id" | "start">>(
  { agents: names, region, except }: Edit,
  agents: ReadonlyMap<string, Agent>,
  ground: Ground,
): { chosen: Agent[]; warnings: EditWarning[] } {
  const matching = (pattern: string): Agent[] => {
    if (!pattern.includes("*")) return agents.has(pattern) ? [agents.get(pattern) as Agent] : [];
    const matches = idMatcher([pattern]);
    return [...agents.values()].filter(({ id }) => matches(id));
  };
  const patterns = patternsIn(names ?? "*");
  const found = patterns.map(matching);
  const spared = new Set(patternsIn(except).flatMap(matching));
  const named = [...new Set(found.flat())].filter((agent) => !spared.has(agent));
  const warnings = patterns.flatMap((pattern, i) => (found[i].length > 0 ? [] : unknownAgent(pattern)));
  if (!region) return { chosen: named, warnings };

  const { holds, heightAt } = Array.isArray(region)
    ? areaRegion(region)
    : strokeRegion([toGroundPoint(region.at)], region.radius);
  const chosen = named.filter(({ start }) => {
    if (!holds(start.x, start.z)) return false;
    const y = heightAt(start.x, start.z);
    return y === undefined || Math.abs(y - (start.y ?? floorUnder(ground, start))) < STOREY_METRES;
  });
  return {
    chosen,
    warnings: chosen.length === 0 && named.length > 0 ? [...warnings, EMPTY_REGION] : warnings,
  };
}
