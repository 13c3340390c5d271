// Who is engaged at a station or with partners. Someone gets out of one engagement before they take up the next.

import { once } from "../../core/memo.ts";
import { Attendance } from "../partners/attendance.ts";
import { type Guests, Matchmaker } from "../partners/matchmaker.ts";
import type { Wish } from "../partners/meeting.ts";
import type { GoalSelector } from "../simulation/goals/selector.ts";
import type { Scripts } from "../simulation/scripts.ts";
import { AGENT_STATUS, type World } from "../simulation/world.ts";
import { type Station, Stations } from "../stations/stations.ts";
import { type Hosting, Stay } from "../stations/stay.ts";
import type { Deed } from "./deeds.ts";
import type { Engagement } from "./engagement.ts";

export class Engagements implements Guests {
  private readonly current = new Map<number, Engagement>();
  private readonly next = new Map<number, Engagement>();
  private readonly hosting: () => Hosting;
  private readonly matchmaker: Matchmaker;

  /** `isHeld` says whether a trigger or a clip has an agent in its power. */
  constructor(
    private readonly world: World,
    private readonly goals: GoalSelector,
    scripts: Scripts,
    private readonly isHeld: (agent: number) => boolean,
  ) {
    this.hosting = once(() => ({ stations: new Stations(world), scripts, bound: new Map() }));
    this.matchmaker = new Matchmaker(world, scripts, this);
    const { stations = {}, seats = [] } = world.scene.furniture ?? {};
    this.hasStations = seats.length + Object.keys(stations).length > 0;
    if (this.hasStations) this.hosting();
    for (const [agent, { rises, frozen }] of world.plans.entries())
      if (rises && !frozen) this.resume(agent, this.hosting().stations.seatOf(agent), []);
  }

  private readonly hasStations: boolean;

  has(agent: number): boolean {
    return this.current.has(agent);
  }

  /** The engagement that an agent is in, or is about to be, unless it is only leaving one. */
  of(agent: number): Engagement | undefined {
    const current = this.current.get(agent);
    return current?.isLeaving ? this.next.get(agent) : current;
  }

  isSeated(agent: number): boolean {
    const current = this.current.get(agent);
    return current instanceof Stay && current.isSeated;
  }

  attendanceOf(agent: number): Attendance | undefined {
    const current = this.current.get(agent);
    return current instanceof Attendance ? current : undefined;
  }

  isIdle(agent: number): boolean {
    const { state, pinned, plans } = this.world;
    if (plans[agent].physique.vehicle) return false;
    return state[agent] >= AGENT_STATUS.resting && !pinned[agent] && !this.has(agent) && !this.isHeld(agent);
  }

  invite(agent: number): Attendance {
    const attendance = new Attendance(this.goals.walkerOf(agent));
    this.takeUp(agent, attendance);
    return attendance;
  }

  private takeUp(agent: number, engagement: Engagement): void {
    this.release(agent);
    (this.has(agent) ? this.next : this.current).set(agent, engagement);
    this.goals.forget(agent);
  }

  private resume(agent: number, station: Station, deeds: readonly Deed[]): void {
    this.current.set(agent, Stay.resume(this.goals.walkerOf(agent), this.hosting(), station, deeds));
  }

  /** Takes over from a frozen path. Someone who is at a station stays there, and all else that they were doing ends. */
  thaw(agent: number): void {
    const { world } = this;
    const open = (world.deeds[agent] ?? []).filter(({ end }) => end === undefined);
    const claim = open.find((deed) => deed.kind === "claim");
    const isPlaced = open.some(({ kind, start }) => kind === "seat" && start === undefined);
    const { stations } = this.hosting();
    const station = isPlaced ? stations.seatOf(agent) : claim && stations.find(claim.station);
    const isThere =
      station &&
      (station.seat ? open.some(({ kind }) => kind === "seat") : world.distance(agent, station.x, station.z) < 0.15);
    if (isThere) this.resume(agent, station, open);
    else if (station) stations.setFree(station.berth, true);
    for (const deed of isThere ? [] : open) deed.end = world.seconds;
  }

  /** With `anew`, the agent looks for another station even if it is at one of those. */
  use(agent: number, name: string, anew: boolean): void {
    const set = this.hosting().stations.sets.get(name);
    const present = this.of(agent);
    const berth = present instanceof Stay ? present.station?.berth : undefined;
    if (berth && set?.byBerth.has(berth) && !anew) return;
    this.takeUp(agent, new Stay(this.goals.walkerOf(agent), this.hosting(), set, new Set(berth && [berth])));
  }

  /** With `anew`, the agent looks for others even if those that it is with would do. */
  meet(agent: number, wish: Wish, anew: boolean): void {
    const present = this.of(agent);
    const others = (present instanceof Attendance && present.meeting?.agents.filter((each) => each !== agent)) || [];
    const keeps = others.length > 0 && !anew && others.every((other) => this.matchmaker.matches(wish, other));
    const attendance = keeps ? (present as Attendance) : this.invite(agent);
    attendance.wish = wish;
    attendance.isSeeking = true;
    if (!keeps) attendance.former = others[0] ?? -1;
  }

  release(agent: number): void {
    const current = this.current.get(agent);
    if (current) current.isLeaving = true;
    this.next.delete(agent);
  }

  /** Lets an engagement take its turn, and the next one if that ends it. */
  private actFor(agent: number): void {
    const { world, current, next } = this;
    for (let engagement = current.get(agent); engagement; engagement = current.get(agent)) {
      if (world.state[agent] !== AGENT_STATUS.absent && engagement.act()) return;
      engagement.close();
      this.goals.forget(agent);
      const following = next.get(agent);
      if (following) current.set(agent, following);
      else current.delete(agent);
      next.delete(agent);
    }
  }

  act(): void {
    const { current } = this;
    if (this.hasStations) this.hosting().stations.update();
    for (const [agent, { isLeaving }] of [...current]) if (isLeaving && this.attendanceOf(agent)) this.actFor(agent);
    this.matchmaker.update(() =>
      [...current.values()].filter(
        (each): each is Attendance => each instanceof Attendance && each.isSeeking && !each.meeting && !each.isDown,
      ),
    );
    for (const agent of [...current.keys()]) this.actFor(agent);
  }
}
