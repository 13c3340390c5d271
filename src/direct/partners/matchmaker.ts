// Gives each who seeks a partner the nearest who is free.
import { idMatcher } from "../../core/id-patterns.ts";
import { memo } from "../../core/memo.ts";
import type { MotionCrowd } from "../input.ts";
import { FreePlaces } from "../simulation/free-places.ts";
import { agentsMatching, type PlacedNumber, placeOf } from "../simulation/nearest-agents.ts";
import type { Scripts } from "../simulation/scripts.ts";
import type { World } from "../simulation/world.ts";
import type { Attendance } from "./attendance.ts";
import { Meeting, type Wish } from "./meeting.ts";

/** What the matchmaker needs to know of everyone. */
export interface Guests {
  attendanceOf(agent: number): Attendance | undefined;
  /** Whether someone who seeks nobody can be asked. */
  isIdle(agent: number): boolean;
  invite(agent: number): Attendance;
}

const STEPS_A_ROUND = 12;
/** Someone on their way to a partner takes up with another who comes this near, if that is nearer by half. */
const PASSING_METRES = 2.5;
const SHUNNING_SECONDS = 4;

export class Matchmaker {
  private meetings: Meeting[] = [];
  private readonly matcherOf = memo((pattern: string) => idMatcher([pattern]));
  private readonly namedBy = memo((pattern: string) => agentsMatching(this.world, pattern));
  private readonly soughtBy = memo(({ states = {} }: MotionCrowd) =>
    idMatcher(Object.values(states).flatMap(({ meet }) => meet ?? [])),
  );

  constructor(
    private readonly world: World,
    private readonly scripts: Scripts,
    private readonly guests: Guests,
  ) {}

  matches({ pattern }: Wish, agent: number): boolean {
    return this.matcherOf(pattern)(this.world.plans[agent].agent.id);
  }

  private isFree(agent: number): boolean {
    const attendance = this.guests.attendanceOf(agent);
    if (!attendance) return this.guests.isIdle(agent);
    const { meeting, isSeeking, isLeaving, isDown } = attendance;
    return !isLeaving && !isDown && (meeting ? meeting.members.length < meeting.size : isSeeking);
  }

  /** Someone whose crowd has states that meet the seeker is willing only while in one of them. */
  private isWilling(other: number, seeker: Attendance): boolean {
    const { plans, seconds } = this.world;
    const attendance = this.guests.attendanceOf(other);
    if (other === seeker.agent || !this.isFree(other) || (attendance?.meeting && attendance.meeting === seeker.meeting))
      return false;
    if (other === seeker.former && seconds - seeker.since < SHUNNING_SECONDS) return false;
    if (attendance?.wish) return this.matches(attendance.wish, seeker.agent);
    return !this.soughtBy(plans[other].crowd)(plans[seeker.agent].agent.id);
  }

  private open(host: Attendance): Meeting {
    const meeting = new Meeting(this.world, this.scripts, host.agent, (host.wish as Wish).size);
    this.meetings.push(meeting);
    meeting.add(host);
    return meeting;
  }

  /** Those who have someone nearest choose first. */
  private match(pattern: string, seekers: readonly Attendance[]): void {
    const { world, guests } = this;
    const free = this.namedBy(pattern)
      .filter((agent) => this.isFree(agent))
      .map((agent) => placeOf(world, agent));
    const places = new FreePlaces(free);
    const byAgent = new Map(free.map((place) => [place.agent, place]));
    const nearestTo = (seeker: Attendance, joins: boolean): PlacedNumber | undefined =>
      places.nearest(
        placeOf(world, seeker.agent),
        ({ agent }) => this.isWilling(agent, seeker) && (joins || !guests.attendanceOf(agent)?.meeting),
      );
    const ranked = seekers.flatMap((seeker) => {
      const nearest = nearestTo(seeker, true);
      return nearest ? { seeker, metres: world.distance(seeker.agent, nearest.x, nearest.z) } : [];
    });
    for (const { seeker } of ranked.sort((a, b) => a.metres - b.metres)) {
      const nearest = seeker.meeting ? undefined : nearestTo(seeker, true);
      if (!nearest) continue;
      const joined = guests.attendanceOf(nearest.agent)?.meeting;
      joined?.add(seeker);
      const meeting = joined ?? this.open(seeker);
      for (
        let next = joined ? undefined : nearest;
        next;
        next = meeting.members.length < meeting.size ? nearestTo(seeker, false) : undefined
      )
        meeting.add(guests.attendanceOf(next.agent) ?? guests.invite(next.agent));
      for (const agent of meeting.members.length < meeting.size ? [] : meeting.agents)
        if (byAgent.has(agent)) places.setFree(byAgent.get(agent) as PlacedNumber, false);
    }
  }

  /** Two who are each on their way to someone far off take each other instead, and so nobody runs past a partner. */
  private swapInPassing(): void {
    const { world, guests } = this;
    const metresToPartner = (attendance: Attendance | undefined): number => {
      const { meeting, agent = 0 } = attendance ?? {};
      if (meeting?.size !== 2 || meeting.site || meeting.hasSettled) return 0;
      const other = meeting.agents.find((each) => each !== agent) as number;
      return world.distance(agent, world.x[other], world.z[other]);
    };
    for (const agent of this.meetings.flatMap(({ agents }) => agents)) {
      const seeker = guests.attendanceOf(agent) as Attendance;
      const { wish } = seeker;
      if (!wish || metresToPartner(seeker) < 2 * PASSING_METRES) continue;
      const other = [...world.grid.found.subarray(0, world.grid.gather(agent, PASSING_METRES))]
        .map((each) => guests.attendanceOf(each))
        .find(
          (each) =>
            each?.wish &&
            this.matches(wish, each.agent) &&
            this.matches(each.wish, agent) &&
            metresToPartner(each) > 2 * PASSING_METRES,
        );
      if (!other) continue;
      seeker.meeting?.dissolve();
      other.meeting?.dissolve();
      this.open(seeker).add(other);
    }
  }

  /** `seekers` have a wish, and no meeting. */
  update(seekers: () => readonly Attendance[]): void {
    if (this.world.step % STEPS_A_ROUND === 0) {
      this.swapInPassing();
      const all = seekers();
      for (const pattern of new Set(all.map(({ wish }) => (wish as Wish).pattern)))
        this.match(
          pattern,
          all.filter(({ wish, meeting }) => wish?.pattern === pattern && !meeting),
        );
    }
    this.meetings = this.meetings.filter(({ members }) => members.length > 0);
    const slotsOf = (agent: number) => {
      const slot = this.guests.attendanceOf(agent)?.meeting?.site?.slots;
      return slot && [...slot.values()];
    };
    for (const meeting of this.meetings) if (meeting.members.length > 0) meeting.update(slotsOf);
  }
}
