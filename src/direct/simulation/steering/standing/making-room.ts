// People who stand step out of the way of a passer-by, nudge their own neighbours on, and drift back. They keep their
// heading, and stay at rest as far as their goals can tell. Only those who are stirred cost anything.
import { clamp, lerp, smoothstep } from "../../../../core/math/scalar.ts";
import { randomAt } from "../../../../core/random.ts";
import { KNOT_SAMPLES } from "../../../collisions/offsets.ts";
import { AGENT_STATUS, STEP_SECONDS, TICK_SECONDS, type World } from "../../world.ts";
import { type Bodies, bodiesOf, NEAREST_METRES, WIDEST_METRES } from "../bodies.ts";
import { isFirmGround } from "./footing.ts";
import { leastApart, partStanders, type Spot } from "./parting.ts";
import { makesRoom } from "./standers.ts";
import { StepLog } from "./step-log.ts";

/** The most metres that anyone goes from where they stood, unless their crowd's `mend` says. */
const FURTHEST_METRES = 0.7;
/** A passer-by is seen coming from these metres and these seconds off. One who will not swerve is seen sooner. */
const NOTICE = { metres: 0.45, seconds: 0.8, unswervingSeconds: 1.4 };
/** The room that a passer-by is given between shoulders, in metres. */
const PASSING_METRES = 0.1;
const GOOD_STEP_METRES = 0.5;
/** How much a walker slows for someone who is right in front of them. */
const SLOWING = 4;
/** Metres a second. */
const SPEEDS = { passing: 0.25, threading: 0.5, aside: 1.1, back: 0.35, still: 0.03 };
/** Someone who is bumped gives way by this speed for each metre of overlap. */
const NUDGE_RATE = 6;
const FORESIGHT_SECONDS = 0.25;
/** They wait for between these seconds before they step back. */
const LINGERING = [0.4, 1.2];
/** Those who are placed inside each other begin to part within this many seconds. */
const PARTING_SECONDS = 0.4;
const PARTED_STEPS = 48;
/** Bodies give by this many metres, and are then pushed apart by at most this many in each of so many passes. */
const CONTACT = { give: 0.003, most: 0.015, passes: 4 };
const SMOOTHING_SECONDS = 0.14;
/** Someone who is this near their place is back. */
const HOME_METRES = 0.005;
/** Someone who has been kept from their place for this many seconds stays where they are. */
const PATIENCE_SECONDS = 1.5;

interface Stirred {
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

export class MakingRoom {
  /** The steps of those who are not steered, and so have no track in the recording. */
  readonly log: StepLog;
  private readonly bodies: Bodies;
  private readonly limits: Float64Array;
  private readonly stirred = new Map<number, Stirred>();
  /** Where each stands when left alone. It is known for all who have been stirred. */
  private readonly homes = new Map<number, Spot>();

  /** `isHeld` says whom a clip is carrying. */
  constructor(
    private readonly world: World,
    private readonly isHeld: (agent: number) => boolean,
  ) {
    this.bodies = bodiesOf(world);
    this.log = new StepLog(world);
    this.limits = Float64Array.from(world.plans, (plan) => {
      const { mend } = plan.crowd;
      const within = typeof mend === "object" ? mend.within : mend;
      return makesRoom(plan) ? (!plan.steered && within) || FURTHEST_METRES : 0;
    });
  }

  private stands(agent: number): boolean {
    const { state, vx, vz } = this.world;
    return state[agent] !== AGENT_STATUS.absent && state[agent] !== AGENT_STATUS.walking && !vx[agent] && !vz[agent];
  }

  private yields(agent: number): boolean {
    return this.limits[agent] > 0 && this.stands(agent) && !this.world.pinned[agent] && !this.isHeld(agent);
  }

  private stir(agent: number): Stirred {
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

  private settle(agent: number): void {
    this.stirred.delete(agent);
    if (this.world.plans[agent].steered) this.homes.delete(agent);
  }

  private part(): void {
    const { world } = this;
    const spots = partStanders(
      world,
      (agent) => this.stands(agent) && !world.plans[agent].seat && !this.bodies.pressing[agent],
      (agent) => (this.yields(agent) ? this.limits[agent] : 0),
    );
    for (const [agent, spot] of spots) {
      this.homes.set(agent, spot);
      this.stir(agent).lingers = PARTING_SECONDS * randomAt(world.plans[agent].address, "parting");
    }
  }

  /** Has those who stand in the agent's way step to the side of it that they are on, and slows a walker for them. */
  private clearWayFor(passer: number): void {
    const { world } = this;
    const { x, z, vx, vz, preferredVx, preferredVz, grid, plans, group } = world;
    const { widths } = this.bodies;
    const walks = world.state[passer] === AGENT_STATUS.walking;
    // A walker who is held up still shows which way they want to go.
    const wayX = walks ? lerp(vx[passer], preferredVx[passer], 0.4) : vx[passer];
    const wayZ = walks ? lerp(vz[passer], preferredVz[passer], 0.4) : vz[passer];
    const speed = Math.sqrt(wayX * wayX + wayZ * wayZ);
    if (speed < (walks ? SPEEDS.still : SPEEDS.passing)) return;
    const swerves = walks && plans[passer].crowd.move?.avoid !== false;
    const seconds = world.shuffling[passer] ? 0 : swerves ? NOTICE.seconds : NOTICE.unswervingSeconds;
    const sight = NOTICE.metres + speed * seconds;
    let hindrance = 0;
    for (let k = grid.gather(passer, Math.max(sight, WIDEST_METRES)) - 1; k >= 0; k--) {
      const agent = grid.found[k];
      if (!this.yields(agent) || (group[agent] >= 0 && group[agent] === group[passer])) continue;
      const ahead = ((x[agent] - x[passer]) * wayX + (z[agent] - z[passer]) * wayZ) / speed;
      const left = ((x[agent] - x[passer]) * wayZ - (z[agent] - z[passer]) * wayX) / speed;
      const lacking = Math.max(NEAREST_METRES, (widths[agent] + widths[passer]) / 2) + PASSING_METRES - Math.abs(left);
      if (ahead < -0.3 || ahead > sight || lacking < (this.stirred.has(agent) ? -0.2 : PASSING_METRES / 2)) continue;
      const stirred = this.stir(agent);
      const within = Math.max(0.3, (0.5 * (ahead - NEAREST_METRES)) / speed);
      const home = this.homes.get(agent) as Spot;
      // Someone who can swerve is left to do so once a good step has been taken for them.
      const willing = swerves
        ? smoothstep(GOOD_STEP_METRES, GOOD_STEP_METRES / 2, world.distance(agent, home.x, home.z))
        : 1;
      const aside = ((left < 0 ? -1 : 1) * willing * Math.max(0, lacking)) / within / speed;
      if (ahead > 0 && lacking > 0) hindrance += Math.min(1, lacking / NEAREST_METRES) * (1 - ahead / sight);
      stirred.wantedX += aside * wayZ;
      stirred.wantedZ -= aside * wayX;
      this.linger(agent, stirred);
    }
    if (!swerves || world.shuffling[passer] || hindrance === 0) return;
    const wanted = Math.hypot(preferredVx[passer], preferredVz[passer]);
    const share = clamp(1 / (1 + SLOWING * hindrance), Math.min(1, SPEEDS.threading / wanted), 1);
    preferredVx[passer] *= share;
    preferredVz[passer] *= share;
  }

  private linger(agent: number, stirred: Stirred): void {
    stirred.lingers = lerp(LINGERING[0], LINGERING[1], randomAt(this.world.plans[agent].address, "lingering"));
    stirred.blocked = 0;
    stirred.givesWay = true;
  }

  /** How far two overlap at that distance. Two who stand may come as near as their own places are. */
  private overlapOf(agent: number, other: number, dx: number, dz: number, apart: number): number {
    const { x, z } = this.world;
    const touching = this.bodies.touching(agent, other, dx, dz, apart);
    if (!this.stands(other)) return touching + PASSING_METRES / 2 - apart;
    const home = this.homes.get(agent) as Spot;
    const { x: otherX, z: otherZ } = this.homes.get(other) ?? { x: x[other], z: z[other] };
    return clamp(Math.hypot(home.x - otherX, home.z - otherZ), leastApart(touching), touching) - HOME_METRES - apart;
  }

  /** Has someone who is stirred give way to those they are about to bump, and lists any of them who stand unstirred. */
  private giveWay(agent: number, stirred: Stirred, bumped: number[]): void {
    const { x, z, grid, plans } = this.world;
    for (let k = grid.gather(agent, WIDEST_METRES) - 1; k >= 0; k--) {
      const other = grid.found[k];
      if (plans[other].displaced) continue;
      stirred.near.push(other);
      const theirs = this.stirred.get(other);
      if (!stirred.givesWay && !theirs?.givesWay && this.stands(other)) continue;
      const dx = x[agent] - x[other] + FORESIGHT_SECONDS * (stirred.leanX - (theirs?.leanX ?? 0));
      const dz = z[agent] - z[other] + FORESIGHT_SECONDS * (stirred.leanZ - (theirs?.leanZ ?? 0));
      const apart = Math.sqrt(dx * dx + dz * dz) + 1e-9;
      if (apart > this.bodies.mostTouching(agent, other) + PASSING_METRES) continue;
      const overlap = this.overlapOf(agent, other, dx, dz, apart);
      if (overlap <= 0) continue;
      const rate = NUDGE_RATE * (this.yields(other) ? 0.5 : 1);
      stirred.wantedX += (rate * overlap * dx) / apart;
      stirred.wantedZ += (rate * overlap * dz) / apart;
      if (!theirs && overlap > HOME_METRES && this.yields(other)) bumped.push(other);
    }
  }

  /** Adds the step back, and returns whether the agent has nothing more to do. */
  private driftBack(agent: number, stirred: Stirred): boolean {
    const { world } = this;
    stirred.lingers -= TICK_SECONDS;
    if (stirred.lingers > 0) return false;
    stirred.givesWay = false;
    const home = this.homes.get(agent) as Spot;
    const metres = world.distance(agent, home.x, home.z);
    const rate = Math.min(2.5, SPEEDS.back / (metres + 1e-9));
    stirred.wantedX += rate * (home.x - world.x[agent]);
    stirred.wantedZ += rate * (home.z - world.z[agent]);
    const isStill = Math.hypot(stirred.vx, stirred.vz) < SPEEDS.still;
    stirred.blocked = isStill ? stirred.blocked + TICK_SECONDS : 0;
    return isStill && (metres < HOME_METRES || stirred.blocked > PATIENCE_SECONDS);
  }

  /** Decides the steps until the next tick. Goals must have been pursued, and the grid must be fresh. */
  tick(): void {
    const { world, stirred, limits } = this;
    // An offset's first knots stay at 0, so that nobody is off their mark at the origin.
    if (world.step < KNOT_SAMPLES) return;
    if (world.step === KNOT_SAMPLES && world.direction > 0) this.part();
    for (const [agent, each] of stirred) {
      each.leanX = (each.wantedX + each.vx) / 2;
      each.leanZ = (each.wantedZ + each.vz) / 2;
      each.wantedX = each.wantedZ = each.near.length = 0;
      if (!this.yields(agent)) this.settle(agent);
    }
    if (!limits.some((_, agent) => this.yields(agent))) return;
    for (let agent = 0; agent < world.count; agent++) {
      const halts = world.state[agent] === AGENT_STATUS.resting && !this.isHeld(agent);
      const passes = world.state[agent] !== AGENT_STATUS.absent && !halts && !this.stands(agent);
      if (passes && !this.bodies.pressing[agent] && !world.plans[agent].displaced) this.clearWayFor(agent);
    }
    const bumped: number[] = [];
    for (const [agent, each] of stirred) this.giveWay(agent, each, bumped);
    const woken = [...new Set(bumped)].map((agent) => [agent, this.stir(agent)] as const);
    for (const [agent, each] of woken) {
      this.giveWay(agent, each, []);
      this.linger(agent, each);
    }
    for (const [agent, each] of stirred) {
      if (this.driftBack(agent, each)) this.settle(agent);
      const share = Math.min(1, SPEEDS.aside / (Math.hypot(each.wantedX, each.wantedZ) + 1e-12));
      each.wantedX *= share;
      each.wantedZ *= share;
    }
  }

  private findPush(agent: number, stirred: Stirred): void {
    const { x, z } = this.world;
    stirred.pushX = stirred.pushZ = 0;
    for (const other of stirred.near) {
      const dx = x[agent] - x[other];
      const dz = z[agent] - z[other];
      const apart = Math.sqrt(dx * dx + dz * dz) + 1e-9;
      if (apart > this.bodies.mostTouching(agent, other)) continue;
      // Those who part from an overlap only keep it from growing.
      const theirs = this.stirred.get(other);
      const wasX = stirred.fromX - (theirs?.fromX ?? x[other]);
      const wasZ = stirred.fromZ - (theirs?.fromZ ?? z[other]);
      const parting = this.world.step < PARTED_STEPS ? Math.hypot(wasX, wasZ) - apart : Number.POSITIVE_INFINITY;
      const overlap = Math.min(parting, this.overlapOf(agent, other, dx, dz, apart) - CONTACT.give);
      const push = clamp(overlap * (theirs ? 0.5 : 1), 0, CONTACT.most) / apart;
      stirred.pushX += push * dx;
      stirred.pushZ += push * dz;
    }
  }

  /** Keeps as much of a step as stays within the agent's limit, on firm ground and behind any barrier. */
  private finishStep(agent: number, stirred: Stirred): void {
    const { world } = this;
    const { x, z } = world;
    const { steered, agent: placed } = world.plans[agent];
    const centre = steered ? (this.homes.get(agent) as Spot) : placed.start;
    const kept = Math.min(1, this.limits[agent] / (world.distance(agent, centre.x, centre.z) + 1e-12));
    const toX = lerp(centre.x, x[agent], kept);
    const toZ = lerp(centre.z, z[agent], kept);
    x[agent] = stirred.fromX;
    z[agent] = stirred.fromZ;
    if (isFirmGround(world, agent, toX, toZ)) {
      x[agent] = toX;
      z[agent] = toZ;
      this.bodies.keepBehindBarrier(agent, stirred.fromX, stirred.fromZ);
    }
    stirred.vx = (x[agent] - stirred.fromX) / STEP_SECONDS;
    stirred.vz = (z[agent] - stirred.fromZ) / STEP_SECONDS;
    if (!steered) this.log.note(agent);
  }

  /** Takes one step for each who is stirred. */
  move(): void {
    const { x, z } = this.world;
    for (const [agent, each] of this.stirred) {
      each.fromX = x[agent];
      each.fromZ = z[agent];
      x[agent] += lerp(each.vx, each.wantedX, STEP_SECONDS / SMOOTHING_SECONDS) * STEP_SECONDS;
      z[agent] += lerp(each.vz, each.wantedZ, STEP_SECONDS / SMOOTHING_SECONDS) * STEP_SECONDS;
    }
    for (let pass = 0; pass < CONTACT.passes; pass++) {
      for (const [agent, each] of this.stirred) this.findPush(agent, each);
      for (const [agent, { pushX, pushZ }] of this.stirred) {
        x[agent] += pushX;
        z[agent] += pushZ;
      }
    }
    for (const [agent, each] of this.stirred) this.finishStep(agent, each);
  }
}
