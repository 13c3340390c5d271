// Those who stand together take turns to talk, and the rest listen and look at the speaker.
import { lerp } from "../../core/math/scalar.ts";
import { type Address, childAddress, randomAt } from "../../core/random.ts";
import type { Deed } from "../behaviour/deeds.ts";
import type { World } from "../simulation/world.ts";

const TURN_SECONDS = [2.5, 7];
const PAUSE_SECONDS = [0.1, 0.9];
/** Each begins this far into a clip at most, so that no two move alike. */
const OFFSET_SECONDS = 8;

export class Conversation {
  private readonly listening = new Map<number, Deed>();
  private readonly looks = new Map<number, Deed & { kind: "look" }>();
  private talking: Deed | undefined;
  private speaker = -1;
  private turn = 0;
  private due = 0;

  constructor(
    private readonly world: World,
    private readonly address: Address,
  ) {}

  private play(agent: number, clip: string): Deed {
    const offset =
      Math.round(100 * OFFSET_SECONDS * randomAt(this.address, this.turn + 1000 * this.listening.size)) / 100;
    return this.world.begin(agent, { kind: "play", clip, offset });
  }

  private look(agent: number, other: number): void {
    const at = this.world.plans[other].agent.id;
    const before = this.looks.get(agent);
    if (before?.at === at) return;
    if (before) before.end = this.world.seconds;
    this.looks.set(agent, this.world.begin(agent, { kind: "look", at }));
  }

  private hush(): void {
    if (this.talking) this.talking.end = this.world.seconds;
    this.talking = undefined;
  }

  /** Someone who has a clip of their own has the floor, and the others only listen. */
  update(members: readonly number[], hasOwnClip: (agent: number) => boolean): void {
    const { world, listening } = this;
    const performer = members.find(hasOwnClip);
    for (const agent of members)
      if (hasOwnClip(agent)) this.stopListening(agent);
      else if (!listening.has(agent)) listening.set(agent, this.play(agent, "listen"));
    const own = childAddress(this.address, this.turn);
    if (performer !== undefined) {
      this.hush();
      this.speaker = performer;
    } else if (world.seconds >= this.due && this.talking) {
      this.hush();
      this.due = world.seconds + lerp(PAUSE_SECONDS[0], PAUSE_SECONDS[1], randomAt(own, "pause"));
    } else if (world.seconds >= this.due || !members.includes(this.speaker)) {
      const others = members.filter((agent) => agent !== this.speaker);
      this.turn++;
      this.speaker = others[Math.floor(randomAt(own, "speaker") * others.length)];
      this.talking = this.play(this.speaker, "talk");
      this.due = world.seconds + lerp(TURN_SECONDS[0], TURN_SECONDS[1], randomAt(own, "length") ** 2);
    }
    const hearers = members.filter((agent) => agent !== this.speaker);
    for (const agent of hearers) this.look(agent, this.speaker);
    this.look(this.speaker, hearers[this.turn % hearers.length]);
  }

  private stopListening(agent: number): void {
    const deed = this.listening.get(agent);
    if (deed) deed.end = this.world.seconds;
    this.listening.delete(agent);
  }

  drop(agent: number): void {
    const look = this.looks.get(agent);
    if (look) look.end = this.world.seconds;
    this.looks.delete(agent);
    this.stopListening(agent);
    if (agent === this.speaker) this.hush();
  }
}
