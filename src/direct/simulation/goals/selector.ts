// Gives each agent the goal that its crowd's move, or a trigger's, asks for.

import { type Keys, smoothAt } from "../../../core/math/keys.ts";
import { DEGREE } from "../../../core/math/scalar.ts";
import { memo } from "../../../core/memo.ts";
import { floorUnder } from "../../../scene/ground.ts";
import { toGroundPoint } from "../../../scene/places.ts";
import { GOAL_KEYS, hasGoal, type Move } from "../../../shot/schema/moves.ts";
import { chooseTriggerClip } from "../../choices.ts";
import type { MotionCrowd, MotionTrigger } from "../../input.ts";
import { moveOf, openingMoveOf } from "../../moves.ts";
import { isRunningClip, type Pace, speedKeysOf } from "../../pace.ts";
import { NearestAgents } from "../nearest-agents.ts";
import { LAG_SECONDS } from "../steering/avoidance.ts";
import { OPEN_METRES, type Target, TICK_SECONDS, type World } from "../world.ts";
import { Destination } from "./destination.ts";
import { flee, followPath, walkStraight, withFlocking } from "./directions.ts";
import { Followers } from "./followers.ts";
import type { Goal, Walker } from "./goal.ts";
import { Press } from "./press.ts";
import { Queue } from "./queue.ts";
import { seekExit, wander } from "./seeking.ts";

interface GoalState extends Walker {
  speeds: Keys;
  comfortable: boolean;
  /** How the agent's crowd or state has it move. Someone who is to stand has no speeds. */
  own: { readonly move?: Move; readonly speeds?: Keys; readonly comfortable: boolean };
  /** The latest active trigger that has a move, and the latest whose move has a goal. */
  moveTrigger?: MotionTrigger;
  goalTrigger?: MotionTrigger;
  /** The move that `goal` serves. */
  move?: Move;
  goal?: Goal & { quit?(): void };
}

const STANDING: Keys = [[0, 0]];

/** Whether two moves differ in speed at most. */
const isSameGoal = (a: Move | undefined, b: Move | undefined): boolean =>
  a === b ||
  (a !== undefined &&
    b !== undefined &&
    [...GOAL_KEYS, "beyond", "flock"].every((key) => a[key as keyof Move] === b[key as keyof Move]));

export class GoalSelector {
  private readonly walkers: GoalState[];
  private readonly destinations = memo((place: string): Destination => {
    const spot = toGroundPoint(JSON.parse(place));
    return new Destination(this.world, { ...spot, y: floorUnder(this.world.scene.ground, spot) });
  });
  private readonly presses = memo((target: string) => new Press(this.world, JSON.parse(target)));
  private readonly queues = memo(({ move }: MotionCrowd) => {
    const spec = move?.queue as NonNullable<Move["queue"]>;
    return new Queue(this.world, this.world.scene.paths[spec.path], spec);
  });
  private readonly followers = memo((leader: string) => new Followers(this.world, this.world.resolveTarget(leader)));
  private readonly nearest = memo((pattern: string) => new NearestAgents(this.world, pattern));
  private readonly sizes = memo((crowd: MotionCrowd) => this.world.plans.filter((plan) => plan.crowd === crowd).length);

  /** When time runs backwards, `wasWalking` says who was walking at the origin. */
  constructor(
    private readonly world: World,
    private readonly wasWalking?: (agent: number) => boolean,
  ) {
    const ahead = world.direction * (LAG_SECONDS + TICK_SECONDS / 2);
    this.walkers = world.plans.map(({ crowd, route: { speeds, comfortable = true } }, agent) => ({
      world,
      agent,
      speeds: speeds ?? STANDING,
      comfortable,
      own: { move: world.plans[agent].seat ? undefined : openingMoveOf(crowd), speeds, comfortable },
      moveTrigger: undefined,
      goalTrigger: undefined,
      move: undefined,
      goal: undefined,
      speed() {
        return smoothAt(this.speeds, world.seconds + ahead) * world.slopeFactor[agent];
      },
    }));
    for (const [agent, { rises, crowd }] of world.plans.entries())
      if (rises && world.direction > 0) this.setOwnMove(agent, moveOf(crowd), undefined);
  }

  walkerOf(agent: number): Walker {
    return this.walkers[agent];
  }

  /** With a star, each follows the nearest, and takes another only if that one leaves the shot. */
  private followAgent(walker: Walker, pattern: string): Goal {
    const { world, agent } = walker;
    const size = this.sizes(world.plans[agent].crowd);
    if (!pattern.includes("*")) return this.followers(pattern).join(walker, size);
    const leaders = this.nearest(pattern);
    let leader = -1;
    let goal: Goal = () => world.rest(agent);
    return () => {
      const next = world.state[leader] ? undefined : leaders.to(agent);
      if (next !== undefined && next !== leader) {
        leader = next;
        goal = this.followers(world.plans[leader].agent.id).join(walker, Math.ceil(size / leaders.agents.length));
      }
      goal();
    };
  }

  private threatTo(agent: number, given: NonNullable<Move["flee"]>): Target {
    const target = this.world.resolveTarget(given);
    return typeof given === "string" && given.includes("*")
      ? { ...target, ...this.nearest(given).targetFor(agent) }
      : target;
  }

  private createGoal(walker: GoalState, move: Move): Goal {
    const { world, agent } = walker;
    const { crowd } = world.plans[agent];
    if (move.heading !== undefined) return walkStraight(walker, move.heading * DEGREE);
    if (move.follow?.includes("/")) return this.followAgent(walker, move.follow);
    if (move.follow)
      return followPath(
        walker,
        world.scene.paths[move.follow],
        move.speed === undefined && walker.moveTrigger?.move?.speed === undefined,
      );
    if (move.seek) return this.destinations(JSON.stringify(move.seek)).join(walker);
    if (move.flee) return flee(walker, this.threatTo(agent, move.flee), move.beyond ?? Number.POSITIVE_INFINITY);
    if (move.press) return this.presses(JSON.stringify(move.press)).join(walker);
    if (move.wander) return wander(walker, move.wander);
    if (move.queue) return this.queues(crowd).join(walker, () => this.createGoal(walker, { seek: move.queue?.next }));
    if (crowd.exits.length > 0) return seekExit(walker);
    return walkStraight(walker, move.flock ? undefined : world.heading[agent]);
  }

  /**
   * The goal for the time before the origin. People came to the origin along their path, or by wandering, or else in a
   * straight line.
   */
  private createPastGoal(walker: GoalState, move: Move): Goal {
    const { world, agent } = walker;
    if (move.wander || (move.follow && !move.follow.includes("/"))) return this.createGoal(walker, move);
    const moved = (this.wasWalking?.(agent) && !move.press) || Array.isArray(move.speed);
    return moved ? walkStraight(walker, world.heading[agent] + Math.PI) : () => world.rest(agent);
  }

  /** Makes sure that the agent has a goal. All do so before any acts, so that a queue knows its members. */
  ensureGoal(agent: number): void {
    const walker = this.walkers[agent];
    const { world } = this;
    if (walker.goal) return;
    walker.move ??= walker.own.move;
    const { move } = walker;
    if (!move) walker.goal = () => world.rest(agent);
    else if (world.direction < 0) walker.goal = this.createPastGoal(walker, move);
    else walker.goal = move.flock ? withFlocking(walker, this.createGoal(walker, move)) : this.createGoal(walker, move);
  }

  act(agent: number): void {
    this.walkers[agent].goal?.();
  }

  isComfortable(agent: number): boolean {
    return this.walkers[agent].comfortable;
  }

  /**
   * Makes an agent obey the latest of those triggers, or go back to its own move if there are none. A trigger that
   * gives only a speed keeps the goal.
   */
  obeyTriggers(agent: number, triggers: readonly MotionTrigger[]): void {
    const walker = this.walkers[agent];
    const trigger = triggers.at(-1);
    const goalTrigger = triggers.findLast(({ move }) => hasGoal(move));
    if (walker.moveTrigger === trigger && walker.goalTrigger === goalTrigger) return;
    walker.moveTrigger = trigger;
    walker.goalTrigger = goalTrigger;
    this.review(walker);
  }

  /** Sets how an agent moves when no trigger directs it. `clip` sets its pace if the move states none. */
  setOwnMove(agent: number, move: Move | undefined, clip: string | undefined): void {
    const walker = this.walkers[agent];
    const { pace, baseClip, clipSpeed, crowd } = this.world.plans[agent];
    const paceClip = crowd.play === undefined ? undefined : baseClip;
    const given = move?.speed === "clip" ? clipSpeed : move?.speed;
    const speeds = move && pace && speedKeysOf(this.world.scene, given, clip ?? paceClip, pace);
    walker.own = { move, speeds, comfortable: typeof given !== "number" && !Array.isArray(given) };
    this.review(walker);
  }

  /** Has an agent think afresh how to reach its goal, as it must after something else has moved it. */
  forget(agent: number): void {
    const walker = this.walkers[agent];
    walker.goal?.quit?.();
    walker.goal = undefined;
    this.world.arrived[agent] = 0;
    this.world.roomLeft[agent] = OPEN_METRES;
    this.world.roomRight[agent] = OPEN_METRES;
  }

  private review(walker: GoalState): void {
    const { own, moveTrigger: trigger, goalTrigger, agent } = walker;
    const { pace, address, steered } = this.world.plans[agent];
    if (!steered) return;
    const given = trigger?.move;
    const clip = trigger && chooseTriggerClip(trigger, address);
    const keeps = !given || (given.speed === undefined && !isRunningClip(clip) && own.speeds);
    walker.speeds = keeps ? (own.speeds ?? STANDING) : speedKeysOf(this.world.scene, given.speed, clip, pace as Pace);
    walker.comfortable = keeps ? own.comfortable : typeof given.speed !== "number";
    const move = goalTrigger?.move ?? own.move ?? given;
    const isPaced = move?.follow && this.world.scene.paths[move.follow]?.speeds;
    if (!isSameGoal(move, walker.move) || isPaced) this.forget(agent);
    walker.move = move;
  }
}
