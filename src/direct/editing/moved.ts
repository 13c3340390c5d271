import type { Edit } from "../../shot/schema/edits.ts";
import type { DirectedAgent } from "../agent.ts";
import type { SceneContext } from "../scene.ts";
import { applyEdits } from "./apply.ts";

/** The IDs of those whom the edits copy, or give another place or path. Turning or retiming someone who stands is neither. */
export function findMoved(
  plans: readonly { readonly agent: DirectedAgent }[],
  edits: readonly Edit[],
  scene: SceneContext,
): Set<string> {
  if (edits.length === 0) return new Set();
  const before = new Map(plans.map(({ agent }) => [agent.id, agent]));
  const isMoved = ({ id, start, program, trajectory }: DirectedAgent): boolean => {
    const was = before.get(id);
    if (!was || Math.hypot(start.x - was.start.x, start.z - was.start.z) > 1e-6 || start.y !== was.start.y) return true;
    return program.pace !== undefined && trajectory !== was.trajectory;
  };
  return new Set(
    applyEdits([...before.values()], edits, scene)
      .agents.filter(isMoved)
      .map(({ id }) => id),
  );
}
