import { CURVE } from "../../animate/curves.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";

/** Two who are mended towards each other by the most that is allowed still start within a cell of each other. */
const CELL_METRES = 8;
const STRIDE_SAMPLES = 2;

const keyOf = (column: number, row: number): number => (column & 0x7fff) | ((row & 0x7fff) << 15);

/** The cells that an agent passes through. */
function cellsOf({ program, start, trajectory }: DirectedAgent, samples: SampleRange): Set<number> {
  const keyAt = (x: number, z: number): number => keyOf(Math.floor(x / CELL_METRES), Math.floor(z / CELL_METRES));
  if (!program.pace) return new Set([keyAt(start.x, start.z)]);
  const { curves } = trajectory(...samples);
  const cells = new Set<number>();
  for (let i = 0; i < curves[CURVE.x].length; i += STRIDE_SAMPLES)
    cells.add(keyAt(curves[CURVE.x][i], curves[CURVE.z][i]));
  return cells;
}

/** Leaves out agents who never come near any that are `wanted`, so that one edit in a large crowd costs little. */
export function keepNearby(
  agents: readonly DirectedAgent[],
  wanted: (agent: DirectedAgent) => boolean,
  samples: SampleRange,
): readonly DirectedAgent[] {
  const few = agents.filter(wanted);
  if (few.length > agents.length / 4) return agents;
  const near = new Set<number>();
  for (const agent of few)
    for (const cell of cellsOf(agent, samples))
      for (let k = 0; k < 9; k++) near.add(keyOf(cell + (k % 3) - 1, (cell >> 15) + Math.floor(k / 3) - 1));
  return agents.filter((agent) => [...cellsOf(agent, samples)].some((cell) => near.has(cell)));
}
