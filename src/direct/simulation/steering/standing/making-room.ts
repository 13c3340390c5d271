// People who stand step out of the way of a passer-by, nudge their own neighbours on, and drift back. They keep their
// heading, and stay at rest as far as their goals can tell.
import { randomAt } from "../../../../core/random.ts";
import { KNOT_SAMPLES } from "../../../collisions/offsets.ts";
import { AGENT_STATUS, TICK_SECONDS, type World } from "../../world.ts";
import { WIDEST_METRES } from "../bodies.ts";
import { clearWayFor } from "./clear-way.ts";
import { partStanders, type Spot } from "./parting.ts";
import { StepLog } from "./step-log.ts";
import { HOME_METRES, PASSING_METRES, type Stirred, Stirring } from "./stirring.ts";
import { takeSteps } from "./take-steps.ts";

/** Metres a second. Someone whom a clip carries is given room only above the last. */
const SPEEDS = { aside: 1.1, back: 0.35, still: 0.03, carried: 1 };
/** Someone who is bumped gives way by this speed for each metre of overlap. */
const NUDGE_RATE = 6;
const FORESIGHT_SECONDS = 0.25;
/** Those who are placed inside each other begin to part within this many seconds. */
const PARTING_SECONDS = 0.4;
/** Someone who has been kept from their place for this many seconds stays where they are. */
const PATIENCE_SECONDS = 1.5;

export class MakingRoom {
  /** The steps of those who are not steered, and so have no track in the recording. */
  readonly log: StepLog;
  private readonly stirring: Stirring;

  constructor(private readonly world: World) {
    this.stirring = new Stirring(world);
    this.log = new StepLog(world);
  }

  private part(): void {
    const { world, stirring } = this;
    const spots = partStanders(
      world,
      (agent) => stirring.stands(agent) && !world.plans[agent].seat && !stirring.bodies.pressing[agent],
      (agent) => (stirring.yields(agent) ? stirring.limits[agent] : 0),
    );
    for (const [agent, spot] of spots) {
      stirring.homes.set(agent, spot);
      stirring.stir(agent).lingers = PARTING_SECONDS * randomAt(world.plans[agent].address, "parting");
    }
  }

  /** Has someone who is stirred give way to those they are about to bump, and lists any of them who stand unstirred. */
  private giveWay(agent: number, stirred: Stirred, bumped: number[]): void {
    const { stirring } = this;
    const { x, z, grid, plans } = this.world;
    for (let k = grid.gather(agent, WIDEST_METRES) - 1; k >= 0; k--) {
      const other = grid.found[k];
      if (plans[other].displaced) continue;
      stirred.near.push(other);
      const theirs = stirring.stirred.get(other);
      if (!stirred.givesWay && !theirs?.givesWay && stirring.stands(other)) continue;
      const dx = x[agent] - x[other] + FORESIGHT_SECONDS * (stirred.leanX - (theirs?.leanX ?? 0));
      const dz = z[agent] - z[other] + FORESIGHT_SECONDS * (stirred.leanZ - (theirs?.leanZ ?? 0));
      const apart = Math.sqrt(dx * dx + dz * dz) + 1e-9;
      if (apart > stirring.bodies.mostTouching(agent, other) + PASSING_METRES) continue;
      const overlap = stirring.overlapOf(agent, other, dx, dz, apart);
      if (overlap <= 0) continue;
      const rate = NUDGE_RATE * (stirring.yields(other) ? 0.5 : 1);
      stirred.wantedX += (rate * overlap * dx) / apart;
      stirred.wantedZ += (rate * overlap * dz) / apart;
      if (!theirs && overlap > HOME_METRES && stirring.yields(other)) bumped.push(other);
    }
  }

  /** Adds the step back, and returns whether the agent has nothing more to do. */
  private driftBack(agent: number, stirred: Stirred): boolean {
    const { world, stirring } = this;
    stirred.lingers -= TICK_SECONDS;
    if (stirred.lingers > 0) return false;
    stirred.givesWay = false;
    const home = stirring.homes.get(agent) as Spot;
    const metres = world.distance(agent, home.x, home.z);
    const rate = Math.min(2.5, SPEEDS.back / (metres + 1e-9));
    stirred.wantedX += rate * (home.x - world.x[agent]);
    stirred.wantedZ += rate * (home.z - world.z[agent]);
    const isStill = Math.hypot(stirred.vx, stirred.vz) < SPEEDS.still;
    stirred.blocked = isStill ? stirred.blocked + TICK_SECONDS : 0;
    return isStill && (metres < HOME_METRES || stirred.blocked > PATIENCE_SECONDS);
  }

  /** Nobody makes room for someone who is coming to a stop or joining a crush, or for a vehicle, which stops for them. */
  private passes(agent: number): boolean {
    const { world, stirring } = this;
    const state = world.state[agent];
    if (state === AGENT_STATUS.absent || stirring.stands(agent) || stirring.bodies.pressing[agent]) return false;
    if (state === AGENT_STATUS.resting) return world.pinned[agent] === 1 && world.speed(agent) > SPEEDS.carried;
    return !world.plans[agent].displaced && !world.plans[agent].physique.vehicle;
  }

  /** Decides the steps until the next tick. Goals must have been pursued, and the grid must be fresh. */
  tick(): void {
    const { world, stirring } = this;
    const { stirred, limits } = stirring;
    // An offset's first knots stay at 0, so that nobody is off their mark at the origin.
    if (world.step < KNOT_SAMPLES) return;
    if (world.step === KNOT_SAMPLES && world.direction > 0) this.part();
    for (const [agent, each] of stirred) {
      each.leanX = (each.wantedX + each.vx) / 2;
      each.leanZ = (each.wantedZ + each.vz) / 2;
      each.wantedX = each.wantedZ = each.near.length = 0;
      if (!stirring.yields(agent)) stirring.settle(agent);
    }
    if (!limits.some((_, agent) => stirring.yields(agent))) return;
    for (let agent = 0; agent < world.count; agent++) if (this.passes(agent)) clearWayFor(stirring, agent);
    const bumped: number[] = [];
    for (const [agent, each] of stirred) this.giveWay(agent, each, bumped);
    const woken = [...new Set(bumped)].map((agent) => [agent, stirring.stir(agent)] as const);
    for (const [agent, each] of woken) {
      this.giveWay(agent, each, []);
      stirring.linger(agent, each);
    }
    for (const [agent, each] of stirred) {
      if (this.driftBack(agent, each)) stirring.settle(agent);
      const share = Math.min(1, SPEEDS.aside / (Math.hypot(each.wantedX, each.wantedZ) + 1e-12));
      each.wantedX *= share;
      each.wantedZ *= share;
    }
  }

  move(): void {
    takeSteps(this.stirring);
    for (const agent of this.stirring.stirred.keys()) if (!this.world.plans[agent].steered) this.log.note(agent);
  }
}
