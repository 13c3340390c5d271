// Runs everyone's triggers and states at each tick, and keeps track of their attributes.
import { DEGREE, unwrapAngle, upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { hasGoal } from "../../shot/schema/moves.ts";
import { listOf } from "../../shot/schema/values.ts";
import { clipsOf, travelKey } from "../carrying.ts";
import { isTimed, type MotionTrigger } from "../input.ts";
import { moveOf } from "../moves.ts";
import type { Carried } from "../simulation/carried.ts";
import type { GoalSelector } from "../simulation/goals/selector.ts";
import type { Scripts } from "../simulation/scripts.ts";
import { AGENT_STATUS, type World } from "../simulation/world.ts";
import { effectsEnd, type Firing } from "../triggers/firings.ts";
import { Engagements } from "./engagements.ts";
import { compileCondition, type Minds, type Test } from "./senses.ts";
import { StateMachine, type Surroundings } from "./state-machine.ts";
import { keepWatch, type Watch, watchRows } from "./table.ts";
import type { Visit } from "./visits.ts";

const NO_TRIGGERS: readonly MotionTrigger[] = [];
const NO_FIRINGS: readonly Firing[] = [];

export class Behaviour implements Minds, Surroundings {
  /** For each agent, the firings of its triggers that are not timed. */
  readonly firings: Firing[][];
  readonly engagements: Engagements;
  private readonly watches: Watch[][];
  private readonly machines: (StateMachine | undefined)[];
  /** Each one's triggers that are in force, the latest last. */
  private readonly active: (readonly MotionTrigger[])[];
  /** Those whose frozen paths say what they do, until those paths end. */
  private readonly frozen: Set<number>;
  private readonly testOf = memo((row: MotionTrigger) => this.compile(row));

  constructor(
    readonly world: World,
    readonly goals: GoalSelector,
    private readonly carried: Carried,
    scripts: Scripts,
  ) {
    const { plans, count } = world;
    this.firings = plans.map(() => []);
    this.active = plans.map(() => NO_TRIGGERS);
    this.watches = plans.map(({ crowd, address }) => watchRows(crowd.triggers, address, (row) => !isTimed(row)));
    this.machines = plans.map(({ crowd: { states = {} } }, agent) =>
      Object.keys(states).length > 0 ? new StateMachine(this, agent) : undefined,
    );
    this.frozen = new Set(upTo(count).filter((agent) => plans[agent].frozen));
    for (const agent of this.frozen)
      world.deeds[agent] = plans[agent].frozen?.history?.deeds?.map((deed) => ({ ...deed }));
    this.engagements = new Engagements(world, goals, scripts, (agent) => this.isHeld(agent));
  }

  visitsOf(agent: number): readonly Visit[] | undefined {
    return this.machines[agent]?.visits;
  }

  stateOf(agent: number): string | undefined {
    return this.machines[agent]?.name;
  }

  has(agent: number, attribute: string): boolean {
    const machine = this.machines[agent];
    const sets = ({ set }: Pick<MotionTrigger, "set">): boolean => listOf(set).includes(attribute);
    return (
      this.active[agent]?.some(sets) || (machine !== undefined && (machine.name === attribute || sets(machine.state)))
    );
  }

  hasArrived(agent: number): boolean {
    if (!this.engagements.has(agent)) return this.world.arrived[agent] === 1;
    return this.engagements.of(agent)?.isInPlace === true;
  }

  hasPartner(agent: number): boolean {
    return this.engagements.attendanceOf(agent)?.meeting !== undefined;
  }

  secondsInState(agent: number): number {
    return this.world.seconds - (this.machines[agent]?.since ?? this.world.plans[agent].spawnSeconds ?? 0);
  }

  holds(row: MotionTrigger, agent: number): boolean {
    return this.testOf(row)(agent);
  }

  /** A clip that carries would stop a turn, so on arrival it waits until the agent has turned to the crowd's `face`. */
  private compile(row: MotionTrigger): Test {
    const { world } = this;
    const holds = compileCondition(row.when, world, this);
    if (!row.when.arrive || !clipsOf(row).some((clip) => travelKey(clip, row) in world.scene.travels)) return holds;
    const { preferredVx, preferredVz, heading } = world;
    const isTurning = (agent: number): boolean =>
      world.state[agent] === AGENT_STATUS.resting &&
      (preferredVx[agent] !== 0 || preferredVz[agent] !== 0) &&
      Math.abs(unwrapAngle(Math.atan2(preferredVx[agent], preferredVz[agent]) - heading[agent], 0)) > 3 * DEGREE;
    return (agent) => holds(agent) && !isTurning(agent);
  }

  /** Whether a trigger's goal, or a clip that carries and is no state's, has taken the agent over. */
  private isHeld(agent: number): boolean {
    const isDown = this.engagements.attendanceOf(agent)?.isDown === true;
    return isDown || this.carried.isCarriedOff(agent) || this.active[agent].some(({ move }) => hasGoal(move));
  }

  private firingsOf(agent: number): readonly Firing[] {
    const { firings } = this.world.plans[agent];
    return firings.length + this.firings[agent].length === 0 ? NO_FIRINGS : [...firings, ...this.firings[agent]];
  }

  private obeyTriggers(agent: number, firings: readonly Firing[]): void {
    const { plans, seconds } = this.world;
    const { triggers } = plans[agent].crowd;
    this.active[agent] = firings
      .filter(
        (firing) => firing.start <= seconds && seconds < (effectsEnd(triggers[firing.trigger], firing) ?? Infinity),
      )
      .sort((a, b) => a.start - b.start)
      .map(({ trigger }) => triggers[trigger]);
    this.goals.obeyTriggers(
      agent,
      this.active[agent].filter(({ move }) => move),
    );
  }

  /** Whether a frozen path still says what the agent does. It is handed over when that path ends. */
  private followsFrozenPath(agent: number): boolean {
    const { plans, state, step } = this.world;
    const { frozen, steered } = plans[agent];
    const visits = frozen?.history?.visits;
    if (steered ? state[agent] < AGENT_STATUS.resting : step <= (frozen?.samples[1] ?? 0)) {
      if (visits?.length) this.machines[agent]?.replay(visits);
      return Boolean(visits?.length);
    }
    this.frozen.delete(agent);
    if (steered) this.engagements.thaw(agent);
    this.machines[agent]?.thaw();
    return false;
  }

  /** All conditions are tested before anyone acts on one, so that nobody's turn comes before another's. */
  update(): void {
    const { world, machines, engagements } = this;
    const { count, state, seconds, plans, scene } = world;
    for (let agent = 0; agent < count; agent++) {
      if (!state[agent]) continue;
      if (this.watches[agent].length > 0)
        keepWatch(this.watches[agent], (row) => this.holds(row, agent), this.firings[agent], seconds, scene.clock);
      machines[agent]?.watch();
    }
    for (let agent = 0; agent < count; agent++) {
      const firings = this.firingsOf(agent);
      if (firings.length > 0) this.obeyTriggers(agent, firings);
      if ((this.frozen.has(agent) && this.followsFrozenPath(agent)) || !state[agent]) continue;
      const machine = machines[agent];
      const isEngaged = engagements.has(agent);
      if (!machine && !isEngaged) continue;
      const isHeld = this.isHeld(agent);
      const isSentOff =
        !machine && plans[agent].rises && (moveOf(plans[agent].crowd) || this.active[agent].some(({ move }) => move));
      if (isEngaged && (isHeld || (isSentOff && !engagements.attendanceOf(agent)))) engagements.release(agent);
      machine?.step(firings, isHeld);
    }
  }
}
