import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { STOREY_METRES } from "../../scene/ground.ts";
import type { Navigator } from "../../scene/navigation/navigator.ts";
import { distanceToBox, type UprightBox, type Vehicle } from "../../scene/navigation/vehicles.ts";
import { type GroundPoint, toGroundPoint } from "../../scene/places.ts";
import type { Deed } from "../behaviour/deeds.ts";
import type { SimulationInput } from "../input.ts";
import type { MotionPlan } from "../motion-plan.ts";
import type { LoadedScene } from "../scene.ts";
import { Grid } from "./grid.ts";

export const STEP_SECONDS: number = 1 / SAMPLES_A_SECOND;
/** Agents look about and choose their way once in this many steps, and avoid each other at every one. */
export const STEPS_A_TICK = 4;
export const TICK_SECONDS: number = STEPS_A_TICK * STEP_SECONDS;

/** The step of the last tick at or before that time. */
export const tickBefore = (seconds: number): number => STEPS_A_TICK * Math.floor(seconds / TICK_SECONDS + 1e-6);

export const OPEN_METRES = 1e3;
const USUAL_LEG_METRES = 0.85;

/** `kinematic` agents have their track already, and `resting` ones come to a stop and are never pushed from it. */
export const AGENT_STATUS = { absent: 0, kinematic: 1, resting: 2, walking: 3 } as const;

export interface SteeringScene
  extends LoadedScene,
    Pick<SimulationInput, "signals" | "stations" | "crossings" | "travels" | "legs"> {
  /** The polygons that nobody enters. */
  readonly obstacles: readonly (readonly GroundPoint[])[];
  readonly navigator?: Navigator;
  readonly vehicles: readonly Vehicle[];
}

/** A place, an agent or a vehicle, as it is now. */
export interface Target {
  readonly agent?: number;
  /** Gives nothing for an agent that is absent. */
  spot(): GroundPoint | undefined;
  distanceTo(agent: number): number;
}

/** Everyone at one step. Time may run backwards, and velocities are then reversed too. */
export class World {
  readonly count: number;
  step = 0;
  seconds = 0;
  readonly state: Uint8Array;
  /** 1 while someone is at their goal. */
  readonly arrived: Uint8Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z: Float64Array;
  readonly startX: Float64Array;
  readonly startZ: Float64Array;
  readonly vx: Float64Array;
  readonly vz: Float64Array;
  readonly heading: Float64Array;
  /** The velocity that each agent would take if it were alone. For an agent at rest, it is the direction to face. */
  readonly preferredVx: Float64Array;
  readonly preferredVz: Float64Array;
  /** 1 for someone who has been standing, until they face nearly the way that they are to go. */
  readonly pivoting: Uint8Array;
  /** 1 for someone who takes small, exact steps: they neither swerve from others nor slow for them. */
  readonly shuffling: Uint8Array;
  /** The heading that someone who shuffles keeps, or NaN if they face the way that they go. */
  readonly facing: Float64Array;
  /** 1 for someone who is where the navmesh cannot lead, such as in a row of seats. Its walls do not hold them. */
  readonly offMesh: Uint8Array;
  /** 1 for someone who is seated or held by a clip. They never make room. */
  readonly pinned: Uint8Array;
  /** Each agent's, in the order that they began. */
  readonly deeds: (Deed[] | undefined)[] = [];
  /** The place that each is finding the way to at this tick, for crossings. */
  readonly destinations: (GroundPoint | undefined)[] = [];
  /** The steps for which each has stood still. */
  readonly stillSteps: Uint16Array;
  /** Metres a second squared, for those coming to rest. */
  readonly braking: Float64Array;
  /** The factor by which the slope should slow each agent, and the same factor smoothed over time. */
  readonly slopeFactor: Float64Array;
  readonly smoothedSlopeFactor: Float64Array;
  /** For agents that follow a path, the metres to its edge on each side. */
  readonly roomLeft: Float64Array;
  readonly roomRight: Float64Array;
  /** The first member of each one's group, or -1. */
  readonly group: Int32Array;
  readonly grid: Grid;
  private numbers?: Map<string, number>;
  private readonly footprints = new Map<number, UprightBox[]>();

  constructor(
    readonly plans: readonly MotionPlan[],
    readonly scene: SteeringScene,
    readonly direction: 1 | -1,
  ) {
    this.count = plans.length;
    const floats = (): Float64Array => new Float64Array(plans.length);
    this.x = floats();
    this.y = floats();
    this.z = floats();
    this.vx = floats();
    this.vz = floats();
    this.heading = floats();
    this.preferredVx = floats();
    this.preferredVz = floats();
    this.braking = floats().fill(1.6);
    this.slopeFactor = floats().fill(1);
    this.smoothedSlopeFactor = floats().fill(1);
    this.roomLeft = floats().fill(OPEN_METRES);
    this.roomRight = floats().fill(OPEN_METRES);
    this.state = new Uint8Array(this.count);
    this.arrived = new Uint8Array(this.count);
    this.pivoting = new Uint8Array(this.count);
    this.shuffling = new Uint8Array(this.count);
    this.facing = floats();
    this.offMesh = new Uint8Array(this.count);
    this.pinned = new Uint8Array(this.count);
    this.stillSteps = new Uint16Array(this.count);
    this.group = new Int32Array(this.count).fill(-1);
    this.startX = Float64Array.from(plans, ({ agent }) => agent.start.x);
    this.startZ = Float64Array.from(plans, ({ agent }) => agent.start.z);
    this.grid = new Grid(this);
  }

  speed(agent: number): number {
    return Math.sqrt(this.vx[agent] * this.vx[agent] + this.vz[agent] * this.vz[agent]);
  }

  distance(agent: number, x: number, z: number): number {
    return Math.sqrt((x - this.x[agent]) ** 2 + (z - this.z[agent]) ** 2);
  }

  onFloor(agent: number, y: number | undefined): boolean {
    return y === undefined || Math.abs(y - this.y[agent]) < STOREY_METRES;
  }

  /** Has someone walk in that direction, which need not be of unit length. */
  walk(agent: number, x: number, z: number, speed: number): void {
    const length = Math.sqrt(x * x + z * z);
    if (speed < 0.03 || length < 1e-9) this.rest(agent);
    else {
      if (this.state[agent] === AGENT_STATUS.resting) this.pivoting[agent] = Number(this.speed(agent) < 0.1);
      this.state[agent] = AGENT_STATUS.walking;
      this.shuffling[agent] = 0;
      this.preferredVx[agent] = (x * speed) / length;
      this.preferredVz[agent] = (z * speed) / length;
    }
  }

  /** The same in small steps. Given a heading, they keep to it, and so may go sideways or backwards. */
  shuffle(agent: number, x: number, z: number, speed: number, heading: number = Number.NaN): void {
    this.walk(agent, x, z, speed);
    if (this.state[agent] !== AGENT_STATUS.walking) return;
    this.shuffling[agent] = 1;
    this.facing[agent] = heading;
    if (!Number.isNaN(heading)) this.pivoting[agent] = 0;
  }

  /** Notes that an agent begins a deed now, unless it has a start. Set the `end` of what is returned to end it. */
  begin<Kind extends Deed>(agent: number, deed: Kind): Kind & Pick<Deed, "end"> {
    const begun = { start: this.seconds, ...deed };
    this.deeds[agent] ??= [];
    this.deeds[agent].push(begun);
    return begun;
  }

  /** Brings someone to a stop, in that many metres if they can. */
  rest(agent: number, metres?: number): void {
    if (this.state[agent] === AGENT_STATUS.walking)
      this.braking[agent] =
        metres === undefined
          ? 1.6
          : Math.min(2.2, Math.max(0.2, this.speed(agent) ** 2 / (2 * Math.max(metres, 1e-3))));
    this.state[agent] = AGENT_STATUS.resting;
    this.shuffling[agent] = 0;
    this.preferredVx[agent] = 0;
    this.preferredVz[agent] = 0;
  }

  /** Turns someone at rest to a heading. */
  face(agent: number, heading: number): void {
    this.preferredVx[agent] = this.direction * Math.sin(heading);
    this.preferredVz[agent] = this.direction * Math.cos(heading);
  }

  /** Where the vehicles are, that many steps from now. */
  footprintsIn(steps: number): UprightBox[] {
    const step = this.step + steps;
    this.footprints.delete(this.step - 2);
    if (!this.footprints.has(step))
      this.footprints.set(
        step,
        this.scene.vehicles.map((each) => each.boxAt(this.direction * step * STEP_SECONDS)),
      );
    return this.footprints.get(step) as UprightBox[];
  }

  /** Legs are measured only where a clip's travel needs them. Anyone else is given an adult's. */
  legMetresOf(agent: number): number {
    return this.scene.legs[this.plans[agent].agent.id] ?? USUAL_LEG_METRES;
  }

  /** The number of the agent with that ID, or -1. */
  numberOf(id: string): number {
    this.numbers ??= new Map(this.plans.map(({ agent }, number) => [agent.id, number]).reverse() as [string, number][]);
    return this.numbers.get(id) ?? -1;
  }

  resolveTarget(given: string | readonly number[]): Target {
    const away = (agent: number, spot: GroundPoint | undefined): number =>
      spot && this.onFloor(agent, spot.y) ? this.distance(agent, spot.x, spot.z) : Number.POSITIVE_INFINITY;
    if (typeof given !== "string") {
      const spot = toGroundPoint(given);
      return { spot: () => spot, distanceTo: (agent) => away(agent, spot) };
    }
    const vehicle = this.scene.vehicles.findIndex(({ names }) => names.includes(given));
    if (vehicle >= 0) {
      const spot = (): UprightBox => this.footprintsIn(0)[vehicle];
      return { spot, distanceTo: (agent) => distanceToBox(spot(), this.x[agent], this.z[agent]) };
    }
    const other = this.numberOf(given);
    const spot = (): GroundPoint | undefined =>
      this.state[other] ? { x: this.x[other], y: this.y[other], z: this.z[other] } : undefined;
    return { agent: other, spot, distanceTo: (agent) => away(agent, agent === other ? undefined : spot()) };
  }
}
