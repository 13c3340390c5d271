// Two or more who come together, stand facing each other, and talk or play a paired clip.
import { mean } from "../../core/math/scalar.ts";
import { type Address, childAddress } from "../../core/random.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import type { Deed } from "../behaviour/deeds.ts";
import { secondsOf } from "../carrying.ts";
import { Progress } from "../simulation/goals/lining-up.ts";
import { type Scripts, travelScript } from "../simulation/scripts.ts";
import type { World } from "../simulation/world.ts";
import { Conversation } from "./conversation.ts";
import { findSite, layOutPair, layOutRing, middleOf, ringRadius, type Slot } from "./sites.ts";

/** Whom a state asks to meet, and in a ring of how many. */
export interface Wish {
  readonly pattern: string;
  readonly size: number;
}

/** What a meeting reads and sets of each who is in it. `Attendance` explains these. */
export interface Member {
  readonly agent: number;
  readonly wish: Wish | undefined;
  readonly isStander: boolean;
  readonly isStaying: boolean;
  readonly hasOwnClip: boolean;
  readonly pairedClip: string | undefined;
  meeting: Meeting | undefined;
  former: number;
  isInPlace: boolean;
  isDown: boolean;
  notePlayed(): void;
}

export interface Site {
  readonly slots: ReadonlyMap<number, Slot>;
  /** Those who stand on theirs. */
  readonly ready: Set<number>;
  /** The paired clip that it is laid out for, with the one who plays it first among the slots. */
  readonly clip?: string;
}

/** Those who get no nearer for this long give each other up. */
const PATIENCE_SECONDS = 20;
/** The seconds over which partners who did not line up exactly come onto their clips' paths. */
const EASING_SECONDS = 0.8;
const FADE_SECONDS = 0.3;

export class Meeting {
  members: Member[] = [];
  site: Site | undefined;
  /** How many times someone could not get to their slot. */
  setbacks = 0;
  hasSettled = false;
  readonly address: Address;
  private readonly conversation: Conversation;
  private readonly progress = new Progress();
  private company: Deed[] = [];
  private performance:
    | { readonly end: number; readonly clips: readonly string[]; readonly deeds: readonly Deed[] }
    | undefined;

  /** `size` is the most members that it takes. */
  constructor(
    private readonly world: World,
    private readonly scripts: Scripts,
    host: number,
    readonly size: number,
  ) {
    this.address = childAddress(childAddress(world.plans[host].address, "meeting"), world.step);
    this.conversation = new Conversation(world, this.address);
  }

  get agents(): number[] {
    return this.members.map(({ agent }) => agent);
  }

  add(member: Member): void {
    this.members.push(member);
    member.meeting = this;
    this.site = undefined;
  }

  remove(member: Member): void {
    this.endPerformance(false);
    this.endCompany();
    this.conversation.drop(member.agent);
    this.members = this.members.filter((each) => each !== member);
    member.meeting = undefined;
    member.isInPlace = false;
    member.former = this.members[0]?.agent ?? member.former;
    for (const other of this.members) other.former = member.agent;
    if (this.members.length < 2 || this.members.every(({ wish }) => !wish)) this.dissolve();
  }

  dissolve(): void {
    if (this.members.length > 0) this.remove(this.members[0]);
    if (this.members.length > 0) this.dissolve();
  }

  private endCompany(): void {
    for (const deed of this.company) deed.end = this.world.seconds;
    this.company = [];
  }

  private legMetres(): number {
    return Math.round(1000 * mean(this.agents.map((agent) => this.world.legMetresOf(agent)))) / 1000;
  }

  private areTogether(middle: Point): boolean {
    const { world, agents } = this;
    const walls = world.scene.navigator?.walls;
    return agents.every(
      (agent) =>
        world.onFloor(agent, middle.y) &&
        world.distance(agent, middle.x, middle.z) < ringRadius(agents.length) + 1 + 0.7 * world.speed(agent) &&
        walls?.isClearBetween(world.x[agent], world.y[agent], world.z[agent], middle.x, middle.y, middle.z) !== false,
    );
  }

  /** Chooses the site once they are near each other. Someone who only stands is left where they are. */
  private gather(lead: Member | undefined, slotsOf: (agent: number) => readonly Slot[] | undefined): void {
    const { world } = this;
    const agents = lead ? [lead.agent, ...this.agents.filter((agent) => agent !== lead.agent)] : this.agents;
    const middle = middleOf(world, agents);
    this.progress.note(mean(agents.map((agent) => world.distance(agent, middle.x, middle.z))));
    if (!this.areTogether(middle)) {
      if (this.progress.stalled > PATIENCE_SECONDS) this.dissolve();
      return;
    }
    const clip = lead?.pairedClip;
    const layout =
      clip === undefined
        ? layOutRing(world, agents)
        : layOutPair(world, agents, world.plans[agents[0]].pairs[clip].placing, this.legMetres());
    const stander = agents.findIndex((agent) => this.members.some((each) => each.agent === agent && each.isStander));
    const centre =
      stander < 0
        ? middle
        : {
            x: world.x[agents[stander]] - layout[stander][0],
            y: middle.y,
            z: world.z[agents[stander]] - layout[stander][1],
          };
    const slots = findSite(world, agents, layout, centre, slotsOf, this.setbacks);
    this.site = { slots: new Map(agents.map((agent, index) => [agent, slots[index]])), ready: new Set(), clip };
  }

  private beginPerformance({ slots }: Site, clip: string): void {
    const { world } = this;
    const sides = [...slots];
    const { pairs } = world.plans[sides[0][0]];
    const clips = [clip, pairs[clip].partner];
    const legMetres = this.legMetres();
    const deeds = sides.map(([agent, { x, z, heading }], side) => {
      this.conversation.drop(agent);
      this.scripts.begin(agent, travelScript([x, z, heading], pairs[clips[side]].travel, legMetres), EASING_SECONDS);
      const partner = world.plans[sides[1 - side][0]].agent.id;
      return world.begin(agent, { kind: "play", clip: clips[side], carries: true, legMetres, partner });
    });
    this.performance = { end: world.seconds + secondsOf(pairs[clip].travel) - FADE_SECONDS, clips, deeds };
  }

  /** Someone whom the clip leaves on the floor stays there. */
  private endPerformance(hasPlayed: boolean): void {
    const { world, performance, site } = this;
    if (!performance || !site) return;
    this.performance = undefined;
    this.site = undefined;
    const fallen: Member[] = [];
    for (const [side, agent] of [...site.slots.keys()].entries()) {
      const member = this.members.find((each) => each.agent === agent) as Member;
      if (hasPlayed) member.notePlayed();
      if (hasPlayed && !world.plans[agent].pairs[performance.clips[side]].travel.endsUpright) fallen.push(member);
      else {
        performance.deeds[side].end = world.seconds;
        this.scripts.end(agent);
      }
    }
    for (const member of fallen) {
      member.isDown = true;
      if (member.meeting) this.remove(member);
    }
  }

  update(slotsOf: (agent: number) => readonly Slot[] | undefined): void {
    const { world, members } = this;
    if (this.performance) {
      if (world.seconds >= this.performance.end) this.endPerformance(true);
      return;
    }
    const lead = members.length === 2 ? members.find(({ pairedClip }) => pairedClip !== undefined) : undefined;
    if (this.site && this.site.clip !== lead?.pairedClip) this.site = undefined;
    if (!this.site) this.gather(lead, slotsOf);
    const { site, agents } = this;
    if (!site || !agents.every((agent) => site.ready.has(agent))) return;
    this.hasSettled = true;
    for (const member of members) member.isInPlace = true;
    if (this.company.length !== agents.length) {
      this.endCompany();
      const ids = agents.map((agent) => world.plans[agent].agent.id);
      this.company = agents.map((agent, index) =>
        world.begin(agent, { kind: "meet", others: ids.toSpliced(index, 1) }),
      );
    }
    if (site.clip !== undefined) this.beginPerformance(site, site.clip);
    else if (members.every(({ isStaying }) => isStaying))
      this.conversation.update(agents, (agent) => members[agents.indexOf(agent)].hasOwnClip);
  }
}
