// The floor that each body takes, as an ellipse that turns with its heading, and the barrier that holds it back.
import { weakMemo } from "../../../core/memo.ts";
import { girthOf, reachOf } from "../../girth.ts";
import type { MotionPlan } from "../../motion-plan.ts";
import type { World } from "../world.ts";

/** No two centres come nearer than this, however slight the bodies are. */
export const NEAREST_METRES = 0.425;
/** Feet and hands reach this much beyond the depth of the trunk, in front and behind together. */
const LIMBS_METRES = 0.1;
/** Steering looks only so far round each agent, so a giant takes no more than this. */
export const WIDEST_METRES = 1;

const sizesOf = weakMemo((plans: readonly MotionPlan[]) => {
  const girths = plans.map(girthOf);
  const widths = Float64Array.from(girths, ({ width }) => Math.min(WIDEST_METRES, width));
  const depths = Float64Array.from(girths, ({ depth }) => Math.min(WIDEST_METRES - LIMBS_METRES, depth));
  const radii = widths.map((width, agent) => Math.max(NEAREST_METRES, width, depths[agent] + LIMBS_METRES) / 2);
  return { widths, depths, radii };
});

/** A line that an agent's centre stays behind: the places whose product with the unit normal is `least` or more. */
export interface Barrier {
  normalX: number;
  normalZ: number;
  least: number;
}

/** Who is where, and facing which way. */
type Standing = Pick<World, "plans" | "count" | "x" | "z" | "heading">;

export class Bodies {
  readonly widths: Float64Array;
  readonly depths: Float64Array;
  /** 1 for someone who is packed into a crush. */
  readonly pressing: Uint8Array;
  readonly barriers: (Barrier | undefined)[];
  /** Of the circle that holds each body, however it turns. */
  private readonly radii: Float64Array;
  /** The sine and cosine of each heading, and the heading that they were taken of. */
  private readonly sines: Float64Array;
  private readonly cosines: Float64Array;
  private readonly headings: Float64Array;

  constructor(private readonly world: Standing) {
    ({ widths: this.widths, depths: this.depths, radii: this.radii } = sizesOf(world.plans));
    this.pressing = new Uint8Array(world.count);
    this.barriers = Array.from(world.plans, () => undefined);
    this.sines = new Float64Array(world.count);
    this.cosines = new Float64Array(world.count);
    this.headings = new Float64Array(world.count).fill(Number.NaN);
  }

  private reachAlong(agent: number, unitX: number, unitZ: number): number {
    const heading = this.world.heading[agent];
    if (heading !== this.headings[agent]) {
      this.headings[agent] = heading;
      this.sines[agent] = Math.sin(heading);
      this.cosines[agent] = Math.cos(heading);
    }
    const cosine = unitX * this.sines[agent] + unitZ * this.cosines[agent];
    return reachOf(this.widths[agent], this.depths[agent] + LIMBS_METRES, cosine);
  }

  /** The metres between centres at which two touch, when one is (dx, dz) from the other. That is `apart` long. */
  touching(agent: number, other: number, dx: number, dz: number, apart: number): number {
    const unitX = dx / (apart + 1e-12);
    const unitZ = dz / (apart + 1e-12);
    return Math.max(NEAREST_METRES, this.reachAlong(agent, unitX, unitZ) + this.reachAlong(other, unitX, unitZ));
  }

  /** The most that `touching` can be for those two. */
  mostTouching(agent: number, other: number): number {
    return this.radii[agent] + this.radii[other];
  }

  /** Slides a step from that place along the agent's barrier. Someone who was already too near goes no nearer. */
  keepBehindBarrier(agent: number, fromX: number, fromZ: number): void {
    const barrier = this.barriers[agent];
    if (!barrier) return;
    const { x, z } = this.world;
    const { normalX, normalZ, least } = barrier;
    const depth = Math.min(least, fromX * normalX + fromZ * normalZ) - x[agent] * normalX - z[agent] * normalZ;
    if (depth <= 0) return;
    x[agent] += depth * normalX;
    z[agent] += depth * normalZ;
  }
}

export const bodiesOf: (world: World) => Bodies = weakMemo((world: World) => new Bodies(world));
