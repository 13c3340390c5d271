// One agent's stay at a station: it claims one, goes there, lines up, enters, stays, leaves and frees it.
import { type Placing, seenFrom } from "../../animate/travel.ts";
import { DEGREE, smoothstep } from "../../core/math/scalar.ts";
import { childAddress, chooseAt, randomAt } from "../../core/random.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import { weightsOf } from "../../shot/schema/values.ts";
import type { Deed } from "../behaviour/deeds.ts";
import { Engagement } from "../behaviour/engagement.ts";
import { PLAYED_THROUGH, secondsOf, type Travel, travelKey } from "../carrying.ts";
import type { Walker } from "../simulation/goals/goal.ts";
import { type Doing, STEPPING_SPEED, stepTo, turnTo, walkTo } from "../simulation/goals/lining-up.ts";
import { placingFrom, type Script, type Scripts, travelScript } from "../simulation/scripts.ts";
import { type Access, type Berth, isSeat, metresAhead } from "./berths.ts";
import type { Filer } from "./row.ts";
import type { Station, StationSet, Stations } from "./stations.ts";
import { claimStation } from "./waiting.ts";

/** What all stays share. */
export interface Hosting {
  readonly stations: Stations;
  readonly scripts: Scripts;
  /** Those who are on their way to each mouth of a row. */
  readonly bound: Map<Point, Set<Stay>>;
}

/** A clip that goes less far than this, in legs, and hardly turns, is taken to sit straight down. */
const STRAIGHT_DOWN = { legs: 0.75, radians: 25 * DEGREE };
const FADE_SECONDS = 0.3;
const REACTION_SECONDS = 0.7;
const RAIL_AHEAD_METRES = 0.36;

const totalOf = ({ placings }: Travel): number[] => seenFrom(placings[0], placings[placings.length - 1]);

export class Stay extends Engagement {
  station: Station | undefined;
  /** From beginning to sit down until having got up. */
  isSeated = false;
  private claim: Deed | undefined;
  private seatDeed: Deed | undefined;
  /** What it plays and holds while it is there. */
  private staying: Deed[] = [];
  private filer: Filer | undefined;

  /** `shunned` has the station that the agent has just left, if it should look for another. */
  constructor(
    walker: Walker,
    private readonly hosting: Hosting,
    private readonly set: StationSet | undefined,
    private readonly shunned = new Set<Berth>(),
  ) {
    super(walker);
  }

  /** A stay that began before the simulation took the agent over. `deeds` are those of it that are still going on. */
  static resume(walker: Walker, hosting: Hosting, station: Station, deeds: readonly Deed[]): Stay {
    const stay = new Stay(walker, hosting, undefined);
    stay.station = station;
    stay.claim = deeds.find(({ kind }) => kind === "claim");
    stay.seatDeed = deeds.find(({ kind }) => kind === "seat") ?? stay.beginSeat(undefined);
    stay.staying = deeds.filter(({ kind }) => kind === "play" || kind === "rail");
    stay.isInPlace = true;
    stay.isSeated = station.seat !== undefined;
    stay.leaveMesh();
    walker.world.pinned[walker.agent] = 1;
    return stay;
  }

  private readonly isOver = (): boolean => this.isLeaving;

  private travelOf(clip: string | undefined): Travel | undefined {
    return clip === undefined ? undefined : this.walker.world.scene.travels[travelKey(clip, PLAYED_THROUGH)];
  }

  /** Only for a seat that is reached along its row. */
  private get lane(): NonNullable<Access["lane"]> {
    return this.station?.access?.lane as NonNullable<Access["lane"]>;
  }

  private get legMetres(): number {
    return this.walker.world.legMetresOf(this.walker.agent);
  }

  /** The metres before the seat at which its clips begin and end, or 0 if they find their own way. */
  private get ahead(): number {
    const { seat, enter, leave, access } = this.station as Station;
    const isStraight = (travel: Travel | undefined): boolean => {
      const [x, z, turn] = travel ? totalOf(travel) : [0, 0, 0];
      return Math.hypot(x, z) < STRAIGHT_DOWN.legs && Math.abs(turn) < STRAIGHT_DOWN.radians;
    };
    return seat && (access?.lane || [enter, leave].every((clip) => isStraight(this.travelOf(clip))))
      ? metresAhead(seat)
      : 0;
  }

  private secondsOfClip(clip: string | undefined): number {
    const travel = this.travelOf(clip);
    return travel ? secondsOf(travel) : 0;
  }

  private beginSeat(start: number | undefined): Deed | undefined {
    const { seat, enter, leave } = this.station as Station;
    if (!seat) return undefined;
    const entering = this.secondsOfClip(enter);
    const leaving = this.secondsOfClip(leave);
    return this.walker.world.begin(this.walker.agent, {
      kind: "seat",
      start,
      seat,
      entering,
      leaving,
      ahead: this.ahead,
    });
  }

  private leaveMesh(): void {
    const { world, agent } = this.walker;
    world.offMesh[agent] = 1;
    world.y[agent] = (this.station as Station).y;
  }

  private take(station: Station | undefined): void {
    const { world, agent } = this.walker;
    if (this.claim) this.claim.end = world.seconds;
    this.station = station;
    this.claim = station && world.begin(agent, { kind: "claim", station: station.id });
  }

  private free(): void {
    const { stations, bound } = this.hosting;
    if (this.filer) this.station?.access?.lane?.row.filers.delete(this.filer);
    if (this.station?.access) bound.get(this.station.access.mouth)?.delete(this);
    if (this.station) stations.setFree(this.station.berth, true);
    this.filer = undefined;
    this.take(undefined);
    this.walker.world.offMesh[this.walker.agent] = 0;
  }

  override close(): void {
    this.free();
    this.hosting.scripts.end(this.walker.agent);
    super.close();
  }

  protected *run(): Doing<void> {
    const { world, agent } = this.walker;
    while (this.set && !this.isInPlace && !this.isLeaving) {
      this.take(yield* claimStation(this.walker, this.hosting.stations, this.set, this.shunned, this.isOver));
      if (!this.station) return;
      this.hosting.stations.setFree(this.station.berth, false);
      if (yield* this.approach()) yield* this.enter();
      else {
        this.shunned.add(this.station.berth);
        if (this.filer) yield* this.fileOut(this.filer.along);
        this.free();
        world.rest(agent);
        yield;
      }
    }
    if (!this.isInPlace) return;
    while (!this.isLeaving) yield;
    yield* this.leave();
  }

  /** Whoever reaches a row first takes the furthest seat that is claimed in it, so that nobody need pass them. */
  private *reachRow({ mouth }: Access): Doing {
    const { bound } = this.hosting;
    const others = bound.get(mouth) ?? new Set();
    bound.set(mouth, others.add(this));
    const hasReached = yield* walkTo(this.walker, mouth, 0.45, this.isOver);
    others.delete(this);
    const depthOf = ({ station }: Stay): number => {
      const { seat, mouth: along } = station?.access?.lane ?? { seat: 0, mouth: 0 };
      return Math.abs(seat - along);
    };
    const furthest = [...others].reduce((a, b) => (b.set === this.set && depthOf(b) > depthOf(a) ? b : a), this);
    if (!hasReached || furthest === this) return hasReached;
    const own = this.station;
    this.take(furthest.station);
    furthest.take(own);
    return true;
  }

  private *joinRow(filer: Filer, isOver: () => boolean): Doing {
    const { row } = this.lane;
    while (!row.admits(filer)) {
      if (isOver()) return false;
      this.walker.world.rest(this.walker.agent);
      yield;
    }
    row.filers.add(filer);
    this.filer = filer;
    return true;
  }

  /** Where the clip that leads in begins. */
  private entryOf(station: Station): Placing {
    const heading = station.heading ?? this.walker.world.heading[this.walker.agent];
    const travel = this.travelOf(station.enter);
    const end: Placing = [station.x, station.z, heading];
    if (this.ahead > 0 || !travel) return placingFrom(end, [0, this.ahead, 0], 1);
    return placingFrom(end, seenFrom(travel.placings[travel.placings.length - 1], travel.placings[0]), this.legMetres);
  }

  private *approach(): Doing {
    const { world, agent } = this.walker;
    const access = this.station?.access as Access;
    if (access.lane) {
      if (!(yield* this.reachRow(access))) return false;
      const { row, mouth, seat } = this.lane;
      if (!(yield* this.joinRow({ along: mouth, to: seat }, this.isOver))) return false;
      this.leaveMesh();
      yield* row.file(world, agent, this.filer as Filer, 0.3);
    }
    const station = this.station as Station;
    const [x, z] = this.entryOf(station);
    const isOwnWay = this.ahead === 0 && station.enter !== undefined;
    const mouth = isOwnWay ? { x, y: station.y, z } : access.mouth;
    if (!access.lane && !(yield* walkTo(this.walker, mouth, isSeat(station) ? 0.4 : 0.7, this.isOver))) return false;
    this.leaveMesh();
    if (!(yield* stepTo(world, agent, { x, z }, this.isOver))) return false;
    if (this.filer) this.filer.along = this.filer.to;
    return yield* turnTo(world, agent, () => this.entryOf(station)[2], this.isOver);
  }

  /** Plays a clip through while a script moves the agent. It fades out `overlap` seconds after its end. */
  private *playThrough(clip: string | undefined, script: Script, overlap: number): Doing<void> {
    const { world, agent } = this.walker;
    const seconds = this.secondsOfClip(clip);
    if (clip === undefined || seconds === 0) return;
    const end = world.seconds + seconds;
    world.begin(agent, { kind: "play", clip, carries: true, end: end + overlap });
    this.hosting.scripts.begin(agent, script, seconds / 2);
    while (world.seconds < end) yield;
    this.hosting.scripts.end(agent);
  }

  private scriptOf(clip: string | undefined, from: Placing, metres: number): Script {
    const travel = this.travelOf(clip);
    if (this.ahead === 0 && travel) return travelScript(from, travel, this.legMetres);
    return (seconds) => placingFrom(from, [0, metres * smoothstep(0, this.secondsOfClip(clip), seconds), 0], 1);
  }

  private *enter(): Doing<void> {
    const { world, agent } = this.walker;
    const station = this.station as Station;
    const { play, rail, enter } = station;
    const address = childAddress(world.plans[agent].address, station.id);
    const start = world.seconds + Math.max(0, this.secondsOfClip(enter) - FADE_SECONDS);
    const entry = this.entryOf(station);
    this.isSeated = station.seat !== undefined;
    this.seatDeed = this.beginSeat(world.seconds);
    if (play !== undefined) {
      this.staying.push(world.begin(agent, { kind: "play", start, clip: chooseAt(address, "play", weightsOf(play)) }));
    }
    if (rail !== undefined)
      this.staying.push(world.begin(agent, { kind: "rail", start, height: rail, ahead: RAIL_AHEAD_METRES }));
    yield* this.playThrough(
      enter,
      this.scriptOf(enter, entry, -this.ahead),
      play === undefined ? -FADE_SECONDS : FADE_SECONDS,
    );
    if (this.filer) station.access?.lane?.row.filers.delete(this.filer);
    this.filer = undefined;
    world.pinned[agent] = 1;
    this.isInPlace = true;
  }

  private *fileOut(along: number): Doing<void> {
    const { world, agent } = this.walker;
    const { row, mouth } = this.lane;
    row.filers.delete(this.filer as Filer);
    this.filer = { along, to: mouth };
    row.filers.add(this.filer);
    yield* row.file(world, agent, this.filer, 0.25);
  }

  private *leave(): Doing<void> {
    const { world, agent } = this.walker;
    const station = this.station as Station;
    const { access, leave } = station;
    // Someone whose seat has no way out stays on it.
    while (!access) yield;
    // Neighbours who are told to go at once do not rise as one.
    const due = world.seconds + (station.seat ? REACTION_SECONDS * randomAt(world.plans[agent].address, "rising") : 0);
    while (world.seconds < due) yield;
    if (access.lane) yield* this.joinRow({ along: access.lane.seat, to: access.lane.mouth }, () => false);
    for (const deed of [...this.staying, this.seatDeed ?? []].flat()) deed.end = world.seconds;
    const from: Placing = [world.x[agent], world.z[agent], world.heading[agent]];
    yield* this.playThrough(leave, this.scriptOf(leave, from, this.ahead), -FADE_SECONDS);
    world.pinned[agent] = 0;
    this.isSeated = false;
    if (access.lane) yield* this.fileOut(access.lane.seat);
    else if (this.ahead > 0) yield* this.stepOut(access.mouth);
  }

  /** Goes back onto the open floor, unless a step will take the agent there anyway. */
  private *stepOut({ x, z }: Point): Doing<void> {
    const { world, agent } = this.walker;
    const latest = world.seconds + 3;
    while (world.distance(agent, x, z) > 0.45 && world.seconds < latest) {
      world.shuffle(agent, x - world.x[agent], z - world.z[agent], STEPPING_SPEED);
      yield;
    }
  }
}
