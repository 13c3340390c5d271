// One agent's part in a meeting: it waits to be matched, goes to the others, and takes its place among them.
import { DEGREE, unwrapAngle } from "../../core/math/scalar.ts";
import { headingTo } from "../../scene/places.ts";
import { Engagement } from "../behaviour/engagement.ts";
import { arrivalSpeed, type Walker } from "../simulation/goals/goal.ts";
import { type Doing, STEPPING_SPEED, stepTo, turnTo, walkTo } from "../simulation/goals/lining-up.ts";
import { Wayfinder } from "../simulation/goals/wayfinder.ts";
import { placeOf } from "../simulation/nearest-agents.ts";
import type { Meeting, Member, Site, Wish } from "./meeting.ts";
import { middleOf, ringRadius, type Slot } from "./sites.ts";

/** People brake for a partner as if there were this many times the room, so a charge keeps its speed until the last. */
const BOLDNESS = 2.6;
const PATIENCE_SECONDS = 3;
/** After this many tries at their slots, people settle for where they are, or part if that is too far from each other. */
const MOST_SETBACKS = 2;
const TOO_FAR_RADII = 2.7;
/** Someone in place turns again only when the others have moved this far round. */
const ASKEW_RADIANS = 20 * DEGREE;

export class Attendance extends Engagement implements Member {
  meeting: Meeting | undefined;
  /** Someone who has none was asked by another. */
  wish: Wish | undefined;
  /** Whether it looks for others while it has none. */
  isSeeking = false;
  /** The last partner, who is not chosen again at once. */
  former = -1;
  /** Whether its state lasts once it is in place, and has a clip of its own. */
  isStaying = true;
  hasOwnClip = false;
  /** The paired clip that its state has yet to play, and whether that is played again and again. */
  pairedClip: string | undefined;
  repeats = false;
  isDown = false;
  readonly since: number;

  constructor(walker: Walker) {
    super(walker);
    this.since = walker.world.seconds;
  }

  get agent(): number {
    return this.walker.agent;
  }

  /** Whether it was asked while it stood, and so lets the others come to it. */
  get isStander(): boolean {
    return !this.wish && this.walker.speed() === 0;
  }

  notePlayed(): void {
    if (!this.repeats) this.pairedClip = undefined;
  }

  override close(): void {
    this.meeting?.remove(this);
    super.close();
  }

  protected *run(): Doing<void> {
    const { world, agent } = this.walker;
    while (this.isDown || (!this.isLeaving && (this.meeting || this.isSeeking))) {
      const { meeting } = this;
      if (meeting?.site?.slots.has(agent)) yield* this.takeSlot(meeting, meeting.site);
      else if (meeting) yield* this.pursue(meeting);
      else {
        world.rest(agent);
        yield;
      }
    }
  }

  private *pursue(meeting: Meeting): Doing<void> {
    const { walker } = this;
    const { world, agent } = walker;
    const wayfinder = new Wayfinder(world, agent);
    while (this.meeting === meeting && !meeting.site && !this.isLeaving) {
      const { agents } = meeting;
      const other = agents[agents[0] === agent ? 1 : 0];
      const spot = placeOf(world, other);
      const metres = world.distance(agent, spot.x, spot.z);
      const isStraight = wayfinder.pursue(spot);
      // Each has only their share of the way in which to stop.
      const share = (world.speed(agent) + 0.1) / (world.speed(agent) + world.speed(other) + 0.1);
      const speed = Math.max(this.isStander ? 0 : STEPPING_SPEED * world.slopeFactor[agent], walker.speed());
      if (this.isStander || (isStraight && metres < 1.5)) {
        world.rest(agent);
        if (metres < 6) world.face(agent, headingTo(wayfinder.here, spot));
      } else if (isStraight)
        world.walk(
          agent,
          spot.x - world.x[agent],
          spot.z - world.z[agent],
          Math.min(speed, arrivalSpeed(walker, BOLDNESS * share * metres)),
        );
      else world.walk(agent, wayfinder.x, wayfinder.z, speed);
      yield;
    }
  }

  private *takeSlot(meeting: Meeting, site: Site): Doing<void> {
    const { world, agent } = this.walker;
    const slot = site.slots.get(agent) as Slot;
    const isOver = (): boolean => this.meeting !== meeting || meeting.site !== site || this.isLeaving;
    const isNearEnough =
      site.clip === undefined && world.speed(agent) === 0 && world.distance(agent, slot.x, slot.z) < 0.15;
    const isThere =
      isNearEnough ||
      ((yield* walkTo(this.walker, slot, 0.7, isOver, PATIENCE_SECONDS)) &&
        (yield* stepTo(world, agent, slot, isOver)));
    if (isOver()) return;
    if (!isThere && ++meeting.setbacks <= MOST_SETBACKS) {
      meeting.site = undefined;
      return;
    }
    if (
      !isThere &&
      meeting.agents.some(
        (other) =>
          world.distance(agent, world.x[other], world.z[other]) > TOO_FAR_RADII * ringRadius(meeting.agents.length),
      )
    ) {
      meeting.dissolve();
      return;
    }
    const inwards = (): number => headingTo(placeOf(world, agent), middleOf(world, meeting.agents));
    const facing = (): number =>
      site.clip !== undefined || (isThere && !meeting.hasSettled) ? slot.heading : inwards();
    if (yield* turnTo(world, agent, facing, isOver)) site.ready.add(agent);
    while (!isOver()) {
      const isAskew = Math.abs(unwrapAngle(facing() - world.heading[agent], 0)) > ASKEW_RADIANS;
      if (isAskew && site.clip === undefined) yield* turnTo(world, agent, facing, isOver);
      else world.rest(agent);
      yield;
    }
  }
}
