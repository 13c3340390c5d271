// Keeps the steps of people who have no track of their own, as offsets from their marks.
import { KNOT_SAMPLES, type Mend } from "../../../collisions/offsets.ts";
import type { World } from "../../world.ts";

export class StepLog {
  /** For each who has stepped, x and z in millimetres at each knot from the origin outwards. The last holds for ever. */
  readonly knots: Map<number, number[]> = new Map();

  constructor(private readonly world: World) {}

  /** Notes where the agent is after the step that is being taken. A later step before the same knot replaces it. */
  note(agent: number): void {
    const { x, z, startX, startZ, step } = this.world;
    const knots = this.knots.get(agent) ?? [0, 0];
    this.knots.set(agent, knots);
    const at = 2 * Math.ceil((step + 1) / KNOT_SAMPLES);
    while (knots.length < at) knots.push(knots[knots.length - 2]);
    knots[at] = Math.round(1000 * (x[agent] - startX[agent])) + 0;
    knots[at + 1] = Math.round(1000 * (z[agent] - startZ[agent])) + 0;
  }

  /** Joins this log of the time after the origin to one of the time before it. */
  joinedTo(past: StepLog): [id: string, steps: Mend][] {
    return [...new Set([...this.knots.keys(), ...past.knots.keys()])].map((agent) => {
      const before = past.knots.get(agent) ?? [0, 0];
      const millimetres: number[] = [];
      for (let at = before.length - 2; at > 0; at -= 2) millimetres.push(before[at], before[at + 1]);
      const steps = { first: 1 - before.length / 2, millimetres: millimetres.concat(this.knots.get(agent) ?? [0, 0]) };
      return [this.world.plans[agent].agent.id, steps];
    });
  }
}
