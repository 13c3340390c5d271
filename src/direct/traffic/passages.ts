// Takes walkers over crossings. It changes only the velocity that their goals prefer, so it serves any goal.
import { clamp, lerp } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { randomAt } from "../../core/random.ts";
import type { GroundPoint } from "../../scene/places.ts";
import { inBox } from "../../scene/regions.ts";
import { LAG_SECONDS } from "../simulation/steering/avoidance.ts";
import { AGENT_STATUS, TICK_SECONDS, type World } from "../simulation/world.ts";
import type { Crossing, Kerb } from "./crossing.ts";
import type { Roads } from "./roads.ts";
import { costOfWaiting, FRONT_ROW_METRES, type Spot, spotsAt, standAtKerb, takeSpot } from "./waiting.ts";

/** People see a kerb coming from this far. */
const NOTICING_METRES = 9;
/** Those who are bound for the other side go this far along the road to use a crossing. */
const DETOUR_METRES = 15;
/** A goal that is less than this beyond the kerb, such as a parked car, is not on the other side. */
const FAR_SIDE_METRES = 3;
const REACTION_SECONDS = [0.2, 1.1];
/** Where a signal is too short for someone, they go if they can set off within this time of it, and hurry. */
const FIRST_AWAY_SECONDS = 4;
/** People reckon on these shares of their free speed: on an empty crossing, and with someone on each square metre. */
const CROWDED_PACE = 0.85;
const THRONGED_PACE = 0.72;
const HURRYING = 1.45;
/** Without a signal, vehicles give way to someone who is this near the kerb. */
const CLAIMING_METRES = 3.5;

/** Metres a second squared, and metres a second: how people slow for the kerb, and the speed of their last steps. */
const SLOWING = 1;
const LAST_STEPS_SPEED = 0.6;
/** Someone who is held up for this long on the way to their spot waits where they are. */
const PATIENCE_SECONDS = 1.5;
const MOVING_UP_METRES = 0.8;

const stoppingMetres = (speed: number): number => speed * TICK_SECONDS + speed ** 2 / 3.2;

/** One walker's way over one crossing. */
interface Passage {
  readonly crossing: Crossing;
  /** None for someone who was first seen on the crossing. */
  readonly kerb?: Kerb;
  /** Whether they have gone out of their way to use it. */
  readonly isDetour?: boolean;
  stage: "approaching" | "stopping" | "waiting" | "crossing";
  spot?: Spot;
  /** The seconds for which they have been held up while stopping, or have been free to go while waiting. */
  seconds: number;
}

export class Passages {
  private readonly passages = new Map<number, Passage>();
  /** How many were on each crossing at the last tick. */
  private readonly headcounts = new Map<Crossing, number>();
  private readonly spots = memo((crossing: Crossing) =>
    memo((kerb: Kerb) => spotsAt(kerb, crossing, this.roads, this.world)),
  );

  constructor(
    private readonly world: World,
    private readonly roads: Roads,
  ) {}

  /** Whether someone is stopping or standing at a kerb. */
  readonly isHeld = (agent: number): boolean => {
    const stage = this.passages.get(agent)?.stage;
    return stage === "stopping" || stage === "waiting";
  };

  /** How far beyond a kerb someone's goal is, which is negative short of it. It is NaN for someone with no such goal. */
  private depthOfGoal(agent: number, kerb: Kerb): number {
    const { destinations, plans } = this.world;
    const goal = destinations[agent];
    if (goal) return kerb.depthOf(goal.x, goal.z);
    return plans[agent].crowd.move?.heading === undefined ? Number.NaN : Number.POSITIVE_INFINITY;
  }

  private findPassage(agent: number, heading: number): Passage | undefined {
    const { world } = this;
    const x = world.x[agent];
    const z = world.z[agent];
    let best: Passage | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (const crossing of this.roads.crossings) {
      if (!inBox(crossing.region.box, x, z, NOTICING_METRES + DETOUR_METRES) || !world.onFloor(agent, crossing.floor))
        continue;
      if (crossing.region.holds(x, z)) return { crossing, stage: "crossing", seconds: 0 };
      for (const kerb of crossing.kerbs) {
        const back = -kerb.depthOf(x, z);
        if (back < 0 || back > NOTICING_METRES || kerb.inwardnessOf(heading) < 0.15) continue;
        const { along, metres } = kerb.meet(x, z, heading);
        const missed = Math.max(0, -along, along - kerb.length);
        const cost = metres + 100 * missed;
        if (cost >= least || metres > 2 * NOTICING_METRES || missed > DETOUR_METRES) continue;
        const beyond = this.depthOfGoal(agent, kerb);
        if (beyond < 0 || (missed > 0.5 && !(crossing.spansRoad && beyond > FAR_SIDE_METRES))) continue;
        if (!this.isInReach(agent, kerb.placeAt(clamp(along, 0.3, kerb.length - 0.3), -FRONT_ROW_METRES))) continue;
        least = cost;
        best = { crossing, kerb, isDetour: missed > 0, stage: "approaching", seconds: 0 };
      }
    }
    return best;
  }

  /** Whether no wall and no other crossing lies on the straight way there. */
  private isInReach(agent: number, to: GroundPoint): boolean {
    const { x, y, z, scene } = this.world;
    const isOnCrossing = (share: number): boolean =>
      this.roads.crossings.some(({ region }) => region.holds(lerp(x[agent], to.x, share), lerp(z[agent], to.z, share)));
    if ([0.25, 0.5, 0.75].some(isOnCrossing)) return false;
    return scene.navigator?.walls.isClearBetween(x[agent], y[agent], z[agent], to.x, y[agent], to.z) ?? true;
  }

  /** Where on a kerb someone makes for: the place that their way leads to, but within its ends by a margin of their own. */
  private aimAlong(agent: number, kerb: Kerb, heading: number): { along: number; isOwnWay: boolean } {
    const { x, z, plans } = this.world;
    const isSquare = Math.abs(kerb.inwardnessOf(heading)) > 0.1;
    const own = isSquare ? kerb.meet(x[agent], z[agent], heading).along : kerb.alongOf(x[agent], z[agent]);
    const margin = Math.min(0.3, kerb.length / 2) + 0.3 * kerb.length * randomAt(plans[agent].address, "kerb") ** 2;
    const along = clamp(own, Math.min(margin, kerb.length / 2), Math.max(kerb.length - margin, kerb.length / 2));
    return { along, isOwnWay: along === own };
  }

  private walkTo(agent: number, { x, z }: GroundPoint, speed: number): void {
    this.world.walk(agent, x - this.world.x[agent], z - this.world.z[agent], speed);
  }

  private mayGo(agent: number, { crossing, kerb }: Passage, heading: number, speed: number): boolean {
    const { x, z, group } = this.world;
    const entry = (kerb as Kerb).placeAt(this.aimAlong(agent, kerb as Kerb, heading).along, 0);
    const toKerb = Math.hypot(entry.x - x[agent], entry.z - z[agent]);
    if (crossing.isBusy && toKerb < CLAIMING_METRES) return false;
    // Companions do as the first of them does.
    const lead = group[agent] === agent ? undefined : this.passages.get(group[agent]);
    if (lead?.crossing === crossing) return lead.stage === "approaching" || lead.stage === "crossing";
    if (!crossing.isOn) return false;
    const over = crossing.exitOf(entry.x, entry.z, heading, kerb)?.metres ?? 0;
    const density = (this.headcounts.get(crossing) ?? 0) / crossing.region.area;
    const pace = speed * lerp(CROWDED_PACE, THRONGED_PACE, Math.min(1, density));
    const isTooShort = crossing.since + crossing.until < over / pace + FIRST_AWAY_SECONDS;
    return (
      (toKerb + over) / pace < crossing.until || (isTooShort && crossing.since + toKerb / speed < FIRST_AWAY_SECONDS)
    );
  }

  private leaveSpot(passage: Passage): void {
    if (passage.spot) passage.spot.isTaken = false;
    passage.spot = undefined;
  }

  /** Someone who is too far off to get over in time takes a place that others have left, and so goes the next time. */
  private moveUp(agent: number, passage: Passage, back: number): void {
    const kerb = passage.kerb as Kerb;
    const along = kerb.alongOf(this.world.x[agent], this.world.z[agent]);
    const aim = clamp(along, 0, kerb.length);
    const most = costOfWaiting({ along, back }, kerb, aim) - MOVING_UP_METRES;
    const nearer = takeSpot(this.spots(passage.crossing)(kerb), kerb, aim, back + 0.5, most);
    if (!nearer) return;
    this.leaveSpot(passage);
    passage.spot = nearer;
    passage.stage = "stopping";
  }

  private stopAtKerb(agent: number, passage: Passage, heading: number, speed: number): void {
    const { world } = this;
    const kerb = passage.kerb as Kerb;
    const back = -kerb.depthOf(world.x[agent], world.z[agent]);
    if (passage.stage === "approaching") {
      const host = this.passages.get(world.group[agent]);
      const aim = (host?.kerb === kerb ? host.spot?.along : undefined) ?? this.aimAlong(agent, kerb, heading).along;
      passage.spot = takeSpot(this.spots(passage.crossing)(kerb), kerb, aim, Math.max(back, FRONT_ROW_METRES));
      passage.stage = "stopping";
      passage.seconds = 0;
    }
    if (passage.stage === "waiting" && passage.crossing.isOn) this.moveUp(agent, passage, back);
    if (passage.stage === "stopping") {
      const { spot } = passage;
      const going = world.speed(agent);
      const left = spot ? world.distance(agent, spot.x, spot.z) : 0;
      const inwards = Math.max(0, world.vx[agent] * kerb.inwardX + world.vz[agent] * kerb.inwardZ);
      passage.seconds = going < 0.3 ? passage.seconds + TICK_SECONDS : 0;
      const isThere =
        back < 0.2 || left < 0.15 + stoppingMetres(going) || (left < 1.5 && back < 0.3 + stoppingMetres(inwards));
      if (spot && !isThere && passage.seconds < PATIENCE_SECONDS) {
        const arriving = Math.sqrt(2 * SLOWING * Math.max(0, left - LAG_SECONDS * going));
        this.walkTo(agent, spot, Math.min(speed, Math.max(LAST_STEPS_SPEED, arriving)));
        return;
      }
      passage.stage = "waiting";
    }
    passage.seconds = 0;
    standAtKerb(world, agent, kerb, heading);
  }

  private approach(agent: number, passage: Passage, heading: number, speed: number): void {
    const { world } = this;
    const kerb = passage.kerb as Kerb;
    const x = world.x[agent];
    const z = world.z[agent];
    const back = -kerb.depthOf(x, z);
    const along = kerb.alongOf(x, z);
    const beside = Math.max(0, -along, along - kerb.length);
    if (!passage.crossing.hasSignal && back + beside < CLAIMING_METRES * Math.max(1, speed / 1.4))
      passage.crossing.isInUse = true;
    if (!this.mayGo(agent, passage, heading, speed)) {
      this.stopAtKerb(agent, passage, heading, speed);
      return;
    }
    const [quickest, slowest] = REACTION_SECONDS;
    passage.seconds += TICK_SECONDS;
    if (
      passage.stage === "waiting" &&
      passage.seconds < lerp(quickest, slowest, randomAt(world.plans[agent].address, "reaction"))
    ) {
      standAtKerb(world, agent, kerb, heading);
      return;
    }
    this.leaveSpot(passage);
    passage.stage = back < 0.2 + world.speed(agent) ** 2 / 3 && beside < 0.5 ? "crossing" : "approaching";
    const aim = this.aimAlong(agent, kerb, heading);
    // Someone who comes along the road keeps to the pavement until they are at the crossing.
    if (!aim.isOwnWay) this.walkTo(agent, kerb.placeAt(aim.along, beside > 0.5 ? -FRONT_ROW_METRES - 0.2 : 0.5), speed);
  }

  /** Keeps someone on the crossing, and hurries them if time is short. Returns whether they are still on it. */
  private cross(agent: number, passage: Passage, heading: number, speed: number): boolean {
    const { world } = this;
    const { crossing, kerb } = passage;
    const x = world.x[agent];
    const z = world.z[agent];
    const isOn = crossing.region.holds(x, z);
    const exit = crossing.exitOf(x, z, heading, kerb);
    const goesOn = exit && exit.kerb.inwardnessOf(heading) < 0;
    if (!isOn && !(goesOn && kerb && crossing.region.isNear(x, z, 2))) return false;
    crossing.isInUse = true;
    if (!goesOn) return true;
    const needed = exit.metres / Math.max(crossing.isOn ? crossing.until - 0.5 : 0, 0.01);
    const pace = clamp(needed / CROWDED_PACE, speed, Math.max(speed, Math.min(HURRYING * speed, 2)));
    const aim = this.aimAlong(agent, exit.kerb, heading);
    if (crossing.spansRoad && !aim.isOwnWay) this.walkTo(agent, exit.kerb.placeAt(aim.along, -0.6), pace);
    else world.walk(agent, Math.sin(heading), Math.cos(heading), pace);
    return true;
  }

  /** Returns whether the agent's passage goes on. */
  private guide(agent: number): boolean {
    const { world, passages } = this;
    if (world.state[agent] !== AGENT_STATUS.walking || world.shuffling[agent]) return false;
    const heading = Math.atan2(world.preferredVx[agent], world.preferredVz[agent]);
    const speed = Math.hypot(world.preferredVx[agent], world.preferredVz[agent]);
    const passage = passages.get(agent) ?? this.findPassage(agent, heading);
    if (!passage) return false;
    passages.set(agent, passage);
    const { kerb } = passage;
    if (passage.stage === "crossing" || !kerb) return this.cross(agent, passage, heading, speed);
    const back = -kerb.depthOf(world.x[agent], world.z[agent]);
    if (kerb.inwardnessOf(heading) < (passage.isDetour ? 0 : 0.1) || back < -1) return false;
    this.approach(agent, passage, heading, speed);
    return true;
  }

  /** Guides those agents, whose goals have just acted, and notes which crossings are in use. */
  update(steered: readonly number[]): void {
    for (const crossing of this.roads.crossings) crossing.isInUse = false;
    const guided = new Set(steered.filter((agent) => this.guide(agent)));
    this.headcounts.clear();
    for (const [agent, passage] of this.passages) {
      const { crossing, stage } = passage;
      if (stage === "crossing") this.headcounts.set(crossing, (this.headcounts.get(crossing) ?? 0) + 1);
      if (guided.has(agent)) continue;
      this.leaveSpot(passage);
      this.passages.delete(agent);
    }
  }
}
