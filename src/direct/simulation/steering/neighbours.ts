import { AGENT_STATUS, type World } from "../world.ts";

export const MAX_NEIGHBOURS = 12;
/** Neighbours are ranked by how near they will be this much later, if that is nearer than now. */
const FORESIGHT_SECONDS = 0.8;
/** Someone on a frozen or imported track cannot wait for room to appear, so they are avoided this long before they do. */
const DUE_SECONDS = 1.5;
const DUE_METRES = 3;

/** The neighbours that each walker avoids until the next tick. */
export class Neighbours {
  /** `MAX_NEIGHBOURS` for each agent, the most pressing first. */
  readonly lists: Int32Array;
  readonly counts: Uint8Array;
  private readonly displaced: Uint8Array;
  /** Those who appear on a given track, and those of them who are due at the step `dueAt`. */
  private readonly latecomers: number[];
  private due: number[] = [];
  private dueAt = -1;
  private readonly ranks = new Float64Array(MAX_NEIGHBOURS);

  constructor(private readonly world: World) {
    this.lists = new Int32Array(world.count * MAX_NEIGHBOURS);
    this.displaced = Uint8Array.from(world.plans, ({ displaced }) => Number(displaced === true));
    this.counts = new Uint8Array(world.count);
    this.latecomers = world.plans.flatMap(({ steered, frozen, displaced, agent: { present } }, agent) =>
      world.direction > 0 && (!steered || frozen) && !displaced && present?.[0] ? agent : [],
    );
  }

  /** Those near the agent who are about to appear. */
  private dueNear(agent: number): readonly number[] {
    const { world } = this;
    if (this.dueAt !== world.step) {
      this.dueAt = world.step;
      this.due = this.latecomers.filter((other) => {
        const seconds = (world.plans[other].agent.present?.[0] as number) - world.seconds;
        return seconds > 0 && seconds < DUE_SECONDS;
      });
    }
    if (this.due.length === 0) return this.due;
    return this.due.filter(
      (other) =>
        world.distance(agent, world.x[other], world.z[other]) < DUE_METRES && world.onFloor(agent, world.y[other]),
    );
  }

  /** Lists the most pressing of those whom the grid has found. */
  list(agent: number, found: number): void {
    const { lists, ranks } = this;
    const { x, z, vx, vz, grid, state, offMesh, pinned } = this.world;
    const base = agent * MAX_NEIGHBOURS;
    let count = 0;
    const due = this.dueNear(agent);
    for (let k = 0; k < found + due.length; k++) {
      const other = k < found ? grid.found[k] : due[k - found];
      if (this.displaced[other] && state[other] === AGENT_STATUS.kinematic) continue;
      // The way along a row leads past the knees of those who sit in it, and the heads of those in the next.
      if (offMesh[agent] && pinned[other]) continue;
      const dx = x[other] - x[agent];
      const dz = z[other] - z[agent];
      const now = dx * dx + dz * dz;
      const soon =
        (dx + (vx[other] - vx[agent]) * FORESIGHT_SECONDS) ** 2 +
        (dz + (vz[other] - vz[agent]) * FORESIGHT_SECONDS) ** 2;
      const rank = Math.min(now, 0.8 * soon + 0.2 * now);
      if (count === MAX_NEIGHBOURS && rank >= ranks[count - 1]) continue;
      let at = count < MAX_NEIGHBOURS ? count++ : count - 1;
      for (; at > 0 && ranks[at - 1] > rank; at--) {
        ranks[at] = ranks[at - 1];
        lists[base + at] = lists[base + at - 1];
      }
      ranks[at] = rank;
      lists[base + at] = other;
    }
    this.counts[agent] = count;
  }
}
