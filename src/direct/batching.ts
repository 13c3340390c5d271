import type { DirectedAgent } from "./agent.ts";

const CELL_METRES = 2;
const HALF_GRID = 2 ** 15;

/** The place's position along a Z-order curve, which keeps most neighbours together. */
function zOrder(x: number, z: number): number {
  const [column, row] = [x, z].map((metres) => Math.floor(metres / CELL_METRES) + HALF_GRID);
  let order = 0;
  for (let bit = 15; bit >= 0; bit--) order = order * 4 + ((column >> bit) & 1) * 2 + ((row >> bit) & 1);
  return order;
}

/** Cuts the agents into runs of neighbours. */
export function intoBatches(agents: readonly DirectedAgent[], size: number): DirectedAgent[][] {
  const ordered = agents
    .map((agent) => ({ agent, order: zOrder(agent.start.x, agent.start.z) }))
    .sort((a, b) => a.order - b.order || (a.agent.id < b.agent.id ? -1 : 1))
    .map(({ agent }) => agent);
  return Array.from({ length: Math.ceil(ordered.length / size) }, (_, batch) =>
    ordered.slice(batch * size, (batch + 1) * size),
  );
}
