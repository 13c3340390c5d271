// Who stands, who of them would make room, and the state of those who are doing so. Only they cost anything.
import { clamp, lerp } from "../../../../core/math/scalar.ts";
import { randomAt } from "../../../../core/random.ts";
import { AGENT_STATUS, type World } from "../../world.ts";
import { type Bodies, bodiesOf } from "../bodies.ts";
import { leastApart, type Spot } from "./parting.ts";
import { makesRoom } from "./standers.ts";

/** The most metres that anyone goes from where they stood, unless their crowd's `mend` says. */
const FURTHEST_METRES = 0.7;
/** They wait for between these seconds before they step back. */
const LINGERING = [0.4, 1.2];
/** Someone who is this near their place is back. */
export const HOME_METRES = 0.005;
/** The room that a passer-by is given between shoulders, in metres. */
export const PASSING_METRES = 0.1;

export interface Stirred {
  vx: number;
  vz: number;
  /** The velocity that they want until the next tick. */
  wantedX: number;
  wantedZ: number;
  /** What they wanted at the tick before, which is what their neighbours feel. */
  leanX: number;
  leanZ: number;
  /** Whether they are giving way, and so lean on their neighbours. Someone who steps back to their place does not. */
  givesWay: boolean;
  /** Those whom they may touch before the next tick. */
  readonly near: number[];
  /** Where they were before this step, and how far contacts push them. */
  fromX: number;
  fromZ: number;
  pushX: number;
  pushZ: number;
  /** Seconds until they step back, and for which they have been unable to. */
  lingers: number;
  blocked: number;
}

export class Stirring {
  readonly bodies: Bodies;
  /** The most metres that each will step, which is 0 for someone who never makes room. */
  readonly limits: Float64Array;
  readonly stirred: Map<number, Stirred> = new Map();
  /** Where each stands when left alone. It is known for all who are stirred. */
  readonly homes: Map<number, Spot> = new Map();

  constructor(readonly world: World) {
    this.bodies = bodiesOf(world);
    this.limits = Float64Array.from(world.plans, (plan) => {
      const { mend } = plan.crowd;
      const within = typeof mend === "object" ? mend.within : mend;
      return makesRoom(plan) ? (!plan.steered && within) || FURTHEST_METRES : 0;
    });
  }

  stands(agent: number): boolean {
    const { state, vx, vz } = this.world;
    return state[agent] !== AGENT_STATUS.absent && state[agent] !== AGENT_STATUS.walking && !vx[agent] && !vz[agent];
  }

  yields(agent: number): boolean {
    const { pinned, offMesh } = this.world;
    return this.limits[agent] > 0 && this.stands(agent) && !pinned[agent] && !offMesh[agent];
  }

  stir(agent: number): Stirred {
    const known = this.stirred.get(agent);
    if (known) return known;
    const stirred = {
      vx: 0,
      vz: 0,
      wantedX: 0,
      wantedZ: 0,
      leanX: 0,
      leanZ: 0,
      givesWay: false,
      near: [],
      fromX: 0,
      fromZ: 0,
      pushX: 0,
      pushZ: 0,
      lingers: 0,
      blocked: 0,
    };
    this.stirred.set(agent, stirred);
    if (!this.homes.has(agent)) this.homes.set(agent, { x: this.world.x[agent], z: this.world.z[agent] });
    return stirred;
  }

  /** Has someone give way now, and wait a moment before they step back. */
  linger(agent: number, stirred: Stirred): void {
    stirred.lingers = lerp(LINGERING[0], LINGERING[1], randomAt(this.world.plans[agent].address, "lingering"));
    stirred.blocked = 0;
    stirred.givesWay = true;
  }

  /** Someone who is steered may go elsewhere, so their place is forgotten. */
  settle(agent: number): void {
    this.stirred.delete(agent);
    if (this.world.plans[agent].steered) this.homes.delete(agent);
  }

  /** How far two overlap at that distance. Two who stand may come as near as their own places are. */
  overlapOf(agent: number, other: number, dx: number, dz: number, apart: number): number {
    const { x, z } = this.world;
    const touching = this.bodies.touching(agent, other, dx, dz, apart);
    if (!this.stands(other)) return touching + PASSING_METRES / 2 - apart;
    const home = this.homes.get(agent) as Spot;
    const { x: otherX, z: otherZ } = this.homes.get(other) ?? { x: x[other], z: z[other] };
    return clamp(Math.hypot(home.x - otherX, home.z - otherZ), leastApart(touching), touching) - HOME_METRES - apart;
  }
}
