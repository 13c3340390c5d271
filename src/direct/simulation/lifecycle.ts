// Decides at each step who is present and who is steered. Emitters add agents and exits remove them. A kinematic agent
// follows a track that it already has, and is steered once a frozen track runs out.

import { isPresent, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { lerp } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import type { GroundPoint } from "../../scene/places.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { exitsOf } from "../moves.ts";
import { lengthOf } from "./goals/wayfinder.ts";
import { AGENT_STATUS, STEPS_A_TICK, tickBefore, type World } from "./world.ts";

const RECESS_METRES = 0.6;
const ROOM_TO_ENTER_METRES = 0.6;

interface KinematicTrack {
  readonly agent: number;
  /** x, y, z and heading at each step. */
  readonly samples: Float32Array;
  /** The step after which the agent is steered. */
  readonly ends: number;
}

/** Samples the track that an agent already has, outwards from the origin, for as many of the steps as it lasts. */
function sampleTrack(
  { agent: { start, trajectory }, steered, frozen }: MotionPlan,
  agent: number,
  direction: 1 | -1,
  steps: number,
): KinematicTrack {
  const lasts = steered && frozen ? Math.abs(frozen.samples[direction > 0 ? 1 : 0]) : Number.POSITIVE_INFINITY;
  const ends = STEPS_A_TICK * Math.floor(lasts / STEPS_A_TICK);
  const count = Math.min(steps + 1, ends);
  const { curves } = direction > 0 ? trajectory(0, count) : trajectory(-count, 0);
  const samples = new Float32Array(4 * (count + 1));
  for (let step = 0; step <= count; step++)
    for (let k = 0; k < 4; k++)
      samples[4 * step + k] =
        curves[k][direction > 0 ? step : count - step] - (k === 0 ? start.x : k === 2 ? start.z : 0);
  return { agent, samples, ends };
}

export class Lifecycle {
  /** The seconds at which agents appeared and left. */
  readonly appeared: (number | undefined)[] = [];
  readonly left: (number | undefined)[] = [];
  private tracks: KinematicTrack[] = [];
  private waiting: number[][];
  private readonly leavers: number[];
  private readonly exits = memo(exitsOf);

  constructor(
    private readonly world: World,
    steps: number,
  ) {
    const { plans, direction, scene } = world;
    const groupsById = new Map<string, number[]>();
    for (const [agent, plan] of plans.entries()) {
      const { id, start, trajectory, present } = plan.agent;
      const { spawnSeconds, groupId = id } = plan;
      const kinematic = !plan.steered || plan.frozen;
      world.x[agent] = start.x;
      world.y[agent] =
        kinematic || plan.seat ? trajectory(0, 0).curves[1][0] : scene.ground.heightAt(start.x, start.z, start.y);
      world.z[agent] = start.z;
      world.heading[agent] = start.heading;
      if (!kinematic && spawnSeconds !== undefined)
        groupsById.set(groupId, [...(groupsById.get(groupId) ?? []), agent]);
      else world.state[agent] = kinematic ? AGENT_STATUS.kinematic : AGENT_STATUS.resting;
      if (kinematic && (plan.gait || present)) this.tracks.push(sampleTrack(plan, agent, direction, steps));
    }
    this.leavers = direction > 0 ? plans.flatMap(({ crowd }, agent) => (crowd.exits.length > 0 ? agent : [])) : [];
    this.waiting = direction > 0 ? [...groupsById.values()] : [];
  }

  /** Puts the kinematic agents where their tracks have them at this step. */
  moveKinematic(): void {
    const { world } = this;
    const { step, seconds, plans } = world;
    for (const { agent, samples, ends } of this.tracks) {
      const {
        agent: { start, present },
        frozen,
        route,
      } = plans[agent];
      const at = 4 * step;
      const next = Math.min(at + 4, samples.length - 4);
      world.x[agent] = start.x + samples[at];
      world.y[agent] = samples[at + 1];
      world.z[agent] = start.z + samples[at + 2];
      world.heading[agent] = samples[at + 3];
      world.vx[agent] = (samples[next] - (samples[next - 4] ?? samples[next])) * SAMPLES_A_SECOND;
      world.vz[agent] = (samples[next + 2] - (samples[next - 2] ?? samples[next + 2])) * SAMPLES_A_SECOND;
      world.state[agent] = !isPresent(present, seconds)
        ? AGENT_STATUS.absent
        : step < ends
          ? AGENT_STATUS.kinematic
          : AGENT_STATUS.walking;
      const stopped = route.distance !== undefined && world.distance(agent, start.x, start.z) > route.distance - 0.05;
      world.arrived[agent] = Number(frozen ? seconds >= (frozen.arrived ?? 1e9) : stopped);
      if (step < ends || world.state[agent] || world.direction < 0 || (present?.[1] ?? null) !== null) continue;
      this.waiting.push([agent]);
    }
    if (this.tracks.some(({ ends }) => step >= ends)) this.tracks = this.tracks.filter(({ ends }) => step < ends);
  }

  /** An exit may be set into a wall, as a door is, but nobody reaches one through a wall. */
  private isAt(agent: number, exit: GroundPoint & { radius: number }): boolean {
    const { world } = this;
    const { navigator } = world.scene;
    const metres = world.distance(agent, exit.x, exit.z);
    if (metres >= exit.radius || !world.onFloor(agent, exit.y)) return false;
    if (!navigator || metres < RECESS_METRES) return true;
    const here = { x: world.x[agent], y: world.y[agent], z: world.z[agent] };
    const share = 1 - RECESS_METRES / metres;
    if (
      navigator.walls.isClearBetween(
        here.x,
        here.y,
        here.z,
        lerp(here.x, exit.x, share),
        here.y,
        lerp(here.z, exit.z, share),
      )
    )
      return true;
    return lengthOf(here, navigator.findRoute(here, { ...exit, y: here.y }).corners) < exit.radius;
  }

  /** Removes the agents that are at an exit, and are not `busy` with something else. */
  despawn(busy: (agent: number) => boolean): void {
    const { plans, state, seconds } = this.world;
    for (const agent of this.leavers) {
      if (state[agent] < AGENT_STATUS.resting || busy(agent)) continue;
      if (!this.exits(plans[agent].crowd).some((exit) => this.isAt(agent, exit))) continue;
      state[agent] = AGENT_STATUS.absent;
      this.left[agent] = seconds;
    }
  }

  /** Adds the agents that are due and have room, a whole group at a time, and returns them. */
  spawn(): number[] {
    const { world } = this;
    const { plans, state, seconds, x, z } = world;
    const entered: number[] = [];
    const hasRoom = (agent: number): boolean =>
      plans[agent].crowd.move?.avoid === false ||
      (!world.grid.some(
        agent,
        ROOM_TO_ENTER_METRES + 0.3,
        (other) => world.distance(agent, x[other], z[other]) < ROOM_TO_ENTER_METRES,
      ) &&
        entered.every((other) => world.distance(agent, x[other], z[other]) >= ROOM_TO_ENTER_METRES));
    this.waiting = this.waiting.filter((members) => {
      // They set off at the tick before they are due, and are seen from that very moment.
      const { spawnSeconds = 0 } = plans[members[0]];
      if (tickBefore(spawnSeconds) > world.step || !members.every(hasRoom)) return true;
      for (const agent of members) {
        state[agent] = AGENT_STATUS.resting;
        this.appeared[agent] = Math.max(seconds, spawnSeconds);
      }
      entered.push(...members);
      return false;
    });
    return entered;
  }

  /** Lists the agents that are steered at this step. */
  steered(): number[] {
    const { count, state } = this.world;
    const agents: number[] = [];
    for (let agent = 0; agent < count; agent++) if (state[agent] >= AGENT_STATUS.resting) agents.push(agent);
    return agents;
  }
}
