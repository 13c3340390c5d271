// The simulation in one direction from the origin. A step depends only on those before it, so a longer run never
// changes a shorter one.

import { smoothAt } from "../../core/math/keys.ts";
import { unwrapAngle, upTo } from "../../core/math/scalar.ts";
import { Behaviour } from "../behaviour/behaviour.ts";
import { Companions } from "../behaviour/companions.ts";
import type { History } from "../behaviour/history.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { Traffic } from "../traffic/traffic.ts";
import { Carried } from "./carried.ts";
import { formGroups, keepTogether } from "./goals/groups.ts";
import { GoalSelector } from "./goals/selector.ts";
import { Lifecycle } from "./lifecycle.ts";
import { Scripts } from "./scripts.ts";
import { Avoidance, LAG_SECONDS } from "./steering/avoidance.ts";
import { Contacts } from "./steering/contacts.ts";
import { DensityResponse, SIGHT_METRES } from "./steering/density.ts";
import { Neighbours } from "./steering/neighbours.ts";
import { MakingRoom } from "./steering/standing/making-room.ts";
import { brakeForWalls, sampleGround } from "./steering/terrain.ts";
import { avoidVehicles } from "./steering/traffic.ts";
import { turnAgent } from "./steering/turning.ts";
import { AGENT_STATUS, STEP_SECONDS, STEPS_A_TICK, type SteeringScene, World } from "./world.ts";

/**
 * What is recorded of each steered agent at each step. x and z are measured from its start. The last two are recorded
 * only on a set, and the last is negated for someone who keeps their height.
 */
export const CHANNEL = { x: 0, z: 1, heading: 2, y: 3, slopeFactor: 4 } as const;

export class Simulator {
  readonly world: World;
  readonly lifecycle: Lifecycle;
  readonly room: MakingRoom;
  private readonly behaviour?: Behaviour;
  /** Each step has a row, with `width` channels for each of `recordedAgents`. */
  readonly rows: Float32Array[] = [];
  readonly recordedAgents: number[];
  readonly width: number;
  /** The seconds at which each agent first reached a goal. */
  readonly arrivals: (number | undefined)[] = [];
  private readonly traffic?: Traffic;
  private readonly goals: GoalSelector;
  private readonly carried: Carried;
  private readonly neighbours: Neighbours;
  private readonly densityResponse: DensityResponse;
  private readonly avoids: Uint8Array;
  private readonly avoidance: Avoidance;
  private readonly contacts: Contacts;
  private readonly scripts: Scripts;
  private readonly companions: Companions;
  private moving = new Int32Array(0);

  /** Given `future`, the forward simulator while it is still at the origin, this one runs backwards in time. */
  constructor(plans: readonly MotionPlan[], scene: SteeringScene, steps: number, future?: Simulator) {
    const world = new World(plans, scene, future ? -1 : 1);
    this.world = world;
    this.lifecycle = new Lifecycle(world, steps);
    this.lifecycle.moveKinematic();
    world.grid.rebuild();
    this.companions = new Companions(world, future?.companions.groups ?? formGroups(world));
    for (const members of this.companions.groups) for (const agent of members) world.group[agent] = members[0];
    const states = future?.world.state.slice();
    this.goals = new GoalSelector(
      world,
      states && ((agent) => states[agent] === AGENT_STATUS.walking || states[agent] === AGENT_STATUS.kinematic),
    );
    this.traffic = Traffic.of(world, this.lifecycle, future?.traffic);
    this.carried = new Carried(world);
    this.scripts = new Scripts(world);
    const behaves = plans.some(({ crowd, rises }) => rises || crowd.states || crowd.triggers.length > 0);
    this.behaviour = !future && behaves ? new Behaviour(world, this.goals, this.carried, this.scripts) : undefined;
    for (const [agent, { seat }] of plans.entries()) if (seat) world.pinned[agent] = 1;
    this.room = new MakingRoom(world);
    this.neighbours = new Neighbours(world);
    this.densityResponse = new DensityResponse(world);
    this.avoids = Uint8Array.from(plans, ({ crowd }) => Number(crowd.move?.avoid !== false));
    this.avoidance = new Avoidance(world, this.neighbours, this.densityResponse.density);
    this.contacts = new Contacts(world, this.neighbours, this.companions.together);
    this.recordedAgents = upTo(plans.length).filter((agent) => plans[agent].steered);
    this.width = scene.ground.level ? 3 : 5;
    const steered = this.lifecycle.steered();
    for (const agent of future ? steered : []) {
      const { vx, vz, heading } = (future as Simulator).world;
      world.vx[agent] = -vx[agent];
      world.vz[agent] = -vz[agent];
      world.heading[agent] = heading[agent];
    }
    this.tick(future ? [] : steered);
    this.recordStep();
  }

  historyOf(agent: number): History {
    const { behaviour, world } = this;
    return { firings: behaviour?.firings[agent], visits: behaviour?.visitsOf(agent), deeds: world.deeds[agent] };
  }

  /** Whether the agent is at a seat, where the ground under it is not its floor. */
  private keepsHeight(agent: number): boolean {
    const { offMesh, pinned, plans } = this.world;
    return (
      offMesh[agent] === 1 || this.carried.isPerched(agent) || (pinned[agent] === 1 && plans[agent].seat !== undefined)
    );
  }

  private isEngaged(agent: number): boolean {
    return this.behaviour?.engagements.has(agent) === true;
  }

  /**
   * Chooses everyone's preferred velocity and neighbours for the next few steps. The `fresh` agents were already on
   * their way, so they start at full speed.
   */
  private tick(fresh: number[]): void {
    const { world, behaviour, lifecycle } = this;
    lifecycle.despawn(
      (agent) => (world.step === 0 && behaviour?.stateOf(agent) !== undefined) || this.isEngaged(agent),
    );
    const starting = [...fresh, ...lifecycle.spawn()];
    this.traffic?.prepare();
    world.grid.rebuild();
    behaviour?.update();
    this.carried.update(
      (agent) => this.historyOf(agent),
      (agent) => behaviour?.engagements.isSeated(agent) === true,
    );
    behaviour?.engagements.act();
    if (behaviour) this.companions.update(behaviour);
    const steered = lifecycle.steered().filter((agent) => !this.carried.has(agent) && !world.pinned[agent]);
    this.pursueGoals(steered);
    this.listMoving(steered);
    this.respondToNeighbours();
    for (const agent of starting) this.startAtSpeed(agent);
    this.room.tick();
  }

  /** Sets each agent's preferred velocity from its goal, the ground, its group and the traffic. */
  private pursueGoals(steered: readonly number[]): void {
    const { world, goals, densityResponse } = this;
    const { scene } = world;
    for (const agent of steered) if (!this.isEngaged(agent)) goals.ensureGoal(agent);
    for (const agent of steered) {
      if (!scene.ground.level && !this.keepsHeight(agent) && (world.step === 0 || world.speed(agent) > 0))
        sampleGround(world, agent, goals.isComfortable(agent));
      if (!this.isEngaged(agent)) goals.act(agent);
      if (scene.navigator && !world.shuffling[agent]) brakeForWalls(world, agent);
      if (world.arrived[agent]) this.arrivals[agent] ??= world.seconds;
    }
    for (const members of this.companions.together) keepTogether(world, members, densityResponse.density);
    this.traffic?.guide(steered);
    for (const agent of scene.vehicles.length > 0 ? steered : []) avoidVehicles(world, agent);
  }

  private listMoving(steered: readonly number[]): void {
    const { world } = this;
    const { state } = world;
    this.moving = new Int32Array(
      steered.filter((agent) => state[agent] === AGENT_STATUS.walking || world.speed(agent) > 0),
    );
  }

  /** Slows or turns each moving agent for the crowd ahead of it. The neighbours that it finds are kept for avoidance. */
  private respondToNeighbours(): void {
    const { world, neighbours, densityResponse } = this;
    const { state } = world;
    densityResponse.begin();
    for (const agent of this.moving) {
      if (!this.avoids[agent]) continue;
      const found = world.grid.gather(agent, Math.max(SIGHT_METRES, 1.6 * world.speed(agent)));
      neighbours.list(agent, found);
      if (state[agent] === AGENT_STATUS.walking && !world.shuffling[agent])
        densityResponse.adjustPreferredVelocity(agent, found);
    }
  }

  private startAtSpeed(agent: number): void {
    const { world } = this;
    const { speeds, follow } = world.plans[agent].route;
    if (world.state[agent] !== AGENT_STATUS.walking || world.shuffling[agent] || !speeds) return;
    world.pivoting[agent] = 0;
    const x = world.preferredVx[agent];
    const z = world.preferredVz[agent];
    const share = speeds.length > 1 ? smoothAt(speeds, world.seconds) / Math.hypot(x, z) : 1;
    world.vx[agent] = x * share;
    world.vz[agent] = z * share;
    if (!follow) world.heading[agent] = unwrapAngle(Math.atan2(x, z), world.heading[agent]);
  }

  private recordStep(): void {
    const { world, recordedAgents, width } = this;
    const { x, y, z, heading, smoothedSlopeFactor, startX, startZ } = world;
    const row = new Float32Array(recordedAgents.length * width);
    for (let k = 0, at = 0; k < recordedAgents.length; k++, at += width) {
      const agent = recordedAgents[k];
      row[at + CHANNEL.x] = x[agent] - startX[agent];
      row[at + CHANNEL.z] = z[agent] - startZ[agent];
      row[at + CHANNEL.heading] = heading[agent];
      if (width <= CHANNEL.y) continue;
      row[at + CHANNEL.y] = y[agent];
      row[at + CHANNEL.slopeFactor] = (this.keepsHeight(agent) ? -1 : 1) * smoothedSlopeFactor[agent];
    }
    this.rows.push(row);
  }

  advance(): void {
    const { world, avoidance, moving, recordedAgents } = this;
    const { state, direction } = world;
    for (let k = 0; k < moving.length; k++)
      if (state[moving[k]] === AGENT_STATUS.walking && !world.shuffling[moving[k]]) avoidance.steer(moving[k]);
    for (let k = 0; k < moving.length; k++) avoidance.accelerate(moving[k]);
    this.room.move();
    this.contacts.move(moving);
    this.traffic?.move();
    this.carried.move();
    this.scripts.move();
    for (let k = 0; k < recordedAgents.length; k++) {
      const agent = recordedAgents[k];
      if (state[agent] < AGENT_STATUS.resting) continue;
      world.smoothedSlopeFactor[agent] +=
        ((world.slopeFactor[agent] - world.smoothedSlopeFactor[agent]) * STEP_SECONDS) / LAG_SECONDS;
      if (!this.carried.has(agent) && !world.pinned[agent]) turnAgent(world, agent);
    }
    world.step++;
    world.seconds = direction * world.step * STEP_SECONDS;
    this.lifecycle.moveKinematic();
    if (world.step % STEPS_A_TICK === 0) this.tick([]);
    this.recordStep();
  }
}
