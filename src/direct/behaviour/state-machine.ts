// Takes one agent from state to state.
import { crowdOf } from "../../core/id-patterns.ts";
import { LIMITS } from "../../core/limits.ts";
import { lerp } from "../../core/math/scalar.ts";
import { type Address, childAddress, chooseAt, randomAt } from "../../core/random.ts";
import { playsOnce } from "../../shot/schema/states.ts";
import { type Choice, listOf, weightsOf } from "../../shot/schema/values.ts";
import { carriedSeconds, playbackOf, travelKey } from "../carrying.ts";
import { chooseTriggerClip } from "../choices.ts";
import type { MotionState, MotionTrigger } from "../input.ts";
import { moveIn } from "../moves.ts";
import { Attendance } from "../partners/attendance.ts";
import type { GoalSelector } from "../simulation/goals/selector.ts";
import { AGENT_STATUS, type World } from "../simulation/world.ts";
import type { Firing } from "../triggers/firings.ts";
import type { Engagements } from "./engagements.ts";
import type { ForcedState } from "./forced.ts";
import { keepWatch, type Watch, watchRows } from "./table.ts";
import { type Cause, type Visit, visitAddress } from "./visits.ts";

export interface Surroundings {
  readonly world: World;
  readonly goals: GoalSelector;
  readonly engagements: Engagements;
  holds(row: MotionTrigger, agent: number): boolean;
}

const MOST_AT_ONCE = 16;

function drawFrom(range: number | readonly number[], address: Address, purpose: string): number {
  const [least, most = least] = listOf(range);
  return lerp(least, most, randomAt(address, purpose));
}

export class StateMachine {
  readonly visits: Visit[] = [];
  name = "";
  state: MotionState = {};
  /** The seconds at which the state was entered. */
  since = 0;
  private readonly states: Readonly<Record<string, MotionState>>;
  private clip: string | undefined;
  private watches: Watch[] = [];
  private fired: Firing[] = [];
  /** Transitions on a frame that have been taken. That frame does not come again. */
  private readonly spent = new Set<MotionTrigger>();
  private isHeld = false;
  /** The edit that keeps the agent in its state, and the state that it was in before. */
  private forced: (ForcedState & { readonly before: string }) | undefined;
  private lastSeconds = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly around: Surroundings,
    private readonly agent: number,
  ) {
    this.states = around.world.plans[agent].crowd.states ?? {};
  }

  private get visit(): Visit {
    return this.visits[this.visits.length - 1];
  }

  /** Companions draw alike, so that they do the same at the same time. */
  private get address(): Address {
    const { plans, group } = this.around.world;
    return visitAddress(plans[group[this.agent] < 0 ? this.agent : group[this.agent]].address, this.visits.length - 1);
  }

  private get attendance(): Attendance | undefined {
    const engagement = this.around.engagements.of(this.agent);
    return engagement instanceof Attendance ? engagement : undefined;
  }

  private get hasPairedClip(): boolean {
    return this.clip !== undefined && Object.hasOwn(this.around.world.plans[this.agent].pairs, this.clip);
  }

  /** Follows the visits of a frozen path. */
  replay(visits: readonly Visit[]): void {
    const { seconds } = this.around.world;
    if (this.visits.length === 0) this.visits.push(...visits.map((visit) => ({ ...visit })));
    const { state, start = 0 } = visits.findLast((visit) => (visit.start ?? 0) <= seconds) ?? visits[0];
    this.name = state;
    this.state = this.states[state] ?? {};
    this.since = start;
    this.lastSeconds = seconds;
  }

  /** Goes on from the end of a frozen path. */
  thaw(): void {
    if (this.visits.length === 0) return;
    const { state, start = 0 } = this.visit;
    this.name = state;
    this.since = start;
    if (Object.hasOwn(this.states, state)) this.takeUp(false);
    else this.enter(Object.keys(this.states)[0], { kind: "opening" });
  }

  private enter(name: string, cause: Cause): void {
    const { world } = this.around;
    const { seconds, plans, deeds, scene } = world;
    const { id } = plans[this.agent].agent;
    if (this.visits.length + (deeds[this.agent]?.length ?? 0) >= LIMITS.visits)
      throw scene.errorAt(
        ["crowds", crowdOf(id), "states", name],
        `${id} has changed what it does ${LIMITS.visits} times by ${Math.round(seconds)} s, which is the limit.`,
        "If two states keep leading to each other, give one of their transitions a delay.",
      );
    const isFirst = this.visits.length === 0;
    const isAgain = name === this.name && cause.kind !== "resumed";
    if (!isFirst) this.visit.end ??= seconds;
    this.visits.push({ state: name, cause, start: isFirst ? undefined : seconds });
    this.name = name;
    this.since = seconds;
    this.takeUp(isAgain);
  }

  /** Sets the agent to do what its state says. A state that only plays a clip keeps the station or the partners. */
  private takeUp(anew: boolean): void {
    const { agent, address } = this;
    const { world, goals, engagements } = this.around;
    const { crowd, address: own } = world.plans[agent];
    const state = this.states[this.name];
    const { use, meet, group = 2, transitions = [] } = state;
    const move = moveIn(crowd, state);
    this.state = state;
    this.clip = chooseTriggerClip(state, visitAddress(own, this.visits.length - 1));
    this.watches = watchRows(transitions, address, (row) => !this.spent.has(row));
    this.fired = [];
    goals.setOwnMove(agent, move, this.clip);
    if (this.isHeld || world.state[agent] < AGENT_STATUS.resting) return;
    const [fewest, most = fewest] = listOf(group);
    if (use !== undefined) engagements.use(agent, use, anew);
    else if (meet !== undefined)
      engagements.meet(agent, { pattern: meet, size: Math.floor(drawFrom([fewest, most + 1], address, "size")) }, anew);
    else if (move && (state.move || state.play === undefined)) engagements.release(agent);
    const { attendance, hasPairedClip } = this;
    if (!attendance) return;
    attendance.isSeeking = meet !== undefined;
    attendance.isStaying = state.then === undefined || (state.for ?? state.play) !== undefined;
    attendance.hasOwnClip = this.clip !== undefined && !hasPairedClip;
    attendance.pairedClip = hasPairedClip ? this.clip : undefined;
    attendance.repeats = state.loop === true;
  }

  private go(choice: Choice, cause: Cause): void {
    this.enter(chooseAt(this.address, "then", weightsOf(choice)), cause);
  }

  private noteProgress(): void {
    const { agent, visit, state, attendance } = this;
    const { world, engagements } = this.around;
    const engagement = engagements.of(agent);
    const isReady =
      (state.use ?? state.meet) === undefined ? engagement || !engagements.has(agent) : engagement?.isInPlace;
    if (!isReady) return;
    visit.playing ??= world.seconds;
    if (!state.move?.seek || world.arrived[agent]) visit.placed ??= world.seconds;
    if (attendance && state.then !== undefined) attendance.isSeeking = false;
  }

  /** Why the state's own `then` is due, if it is. */
  private dueBy(): Cause["kind"] | undefined {
    const { state, clip, attendance, agent } = this;
    const { world, engagements } = this.around;
    const { placed } = this.visit;
    if (placed === undefined) return undefined;
    const spent = world.seconds - placed + 1e-6;
    if (state.meet !== undefined && !attendance?.meeting) return "partner";
    if (state.for !== undefined) {
      // Those who are together stay for as long as each other.
      const address = attendance?.meeting ? childAddress(attendance.meeting.address, this.name) : this.address;
      return spent >= drawFrom(state.for, address, "for") ? "time" : undefined;
    }
    if (clip !== undefined && playsOnce(state)) {
      if (this.hasPairedClip) return attendance?.pairedClip === undefined || !attendance.meeting ? "clip" : undefined;
      const travel = world.scene.travels[travelKey(clip, playbackOf(state))];
      return spent >= (travel ? carriedSeconds(travel, state.fade) : 0) ? "clip" : undefined;
    }
    if (state.use ?? state.meet) return "arrival";
    if (state.move) return world.arrived[agent] && !engagements.has(agent) ? "arrival" : undefined;
    return "time";
  }

  /** Enters and ends the states that edits force, and says whether one still keeps the agent. */
  private obeyEdits(): boolean {
    const { seconds, plans } = this.around.world;
    for (const edit of plans[this.agent].forced ?? []) {
      const { state, start = 0, end } = edit;
      const isDue = Math.max(0, start) > this.lastSeconds && start <= seconds && seconds < (end ?? Infinity);
      if (!isDue || !Object.hasOwn(this.states, state)) continue;
      this.forced = end === undefined ? undefined : { ...edit, before: this.name || Object.keys(this.states)[0] };
      this.enter(state, { kind: "edit" });
    }
    if (!this.forced || seconds < (this.forced.end as number)) return this.forced !== undefined;
    const { before } = this.forced;
    this.forced = undefined;
    this.go(this.state.then ?? before, { kind: "edit" });
    return false;
  }

  /** While a trigger leads the agent elsewhere, or a clip carries it off, its state waits. It then begins again. */
  private setHeld(isHeld: boolean): void {
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    if (isHeld) this.visit.end = this.around.world.seconds;
    else this.enter(this.name, { kind: "resumed" });
  }

  /** Tests the conditions of the state's transitions. */
  watch(): void {
    const { world } = this.around;
    if (this.watches.length > 0 && !this.isHeld && !this.forced)
      keepWatch(
        this.watches,
        (row) => this.around.holds(row, this.agent),
        this.fired,
        world.seconds,
        world.scene.clock,
      );
  }

  /** `firings` are all those of the crowd's triggers. */
  step(firings: readonly Firing[], isHeld: boolean): void {
    const { seconds, plans } = this.around.world;
    const { triggers } = plans[this.agent].crowd;
    const isForced = this.obeyEdits();
    if (this.visits.length === 0) this.enter(Object.keys(this.states)[0], { kind: "opening" });
    this.setHeld(isHeld);
    for (const { trigger, start } of isForced ? [] : firings) {
      const { then } = triggers[trigger];
      if (then === undefined || start <= this.lastSeconds || start > seconds) continue;
      this.go(then, { kind: "trigger", index: triggers.slice(0, trigger).filter((each) => each.then).length });
    }
    this.lastSeconds = seconds;
    const taken = isForced || isHeld ? undefined : this.fired.find(({ start }) => start <= seconds);
    if (taken) {
      const row = (this.state.transitions as MotionTrigger[])[taken.trigger];
      if (row.when.frame !== undefined) this.spent.add(row);
      this.go(row.then as Choice, { kind: "transition", index: taken.trigger });
    }
    // States that take no time are all passed in one tick. A ring that comes about in spite of the checks is not.
    for (let passed = 0; this.visit.end === undefined; passed++) {
      this.noteProgress();
      const { then } = this.state;
      const kind = then === undefined || isForced || isHeld || passed === MOST_AT_ONCE ? undefined : this.dueBy();
      if (!kind) return;
      this.go(then as Choice, { kind });
    }
  }
}
