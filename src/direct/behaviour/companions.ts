// Companions keep together, and may hold hands, for as long as they are doing the same thing.
import type { World } from "../simulation/world.ts";
import type { Behaviour } from "./behaviour.ts";
import type { Deed } from "./deeds.ts";

/** Companions who have parted take up with each other again only when they are this near. */
const REUNITING_METRES = 2.5;

export class Companions {
  /** The members of each group who are together now. Steering reads these lists, which change in place. */
  readonly together: number[][];
  private readonly holding: Deed[][];

  constructor(
    private readonly world: World,
    readonly groups: readonly (readonly number[])[],
  ) {
    this.together = groups.map((members) => [...members]);
    this.holding = this.together.map((members) => this.joinHands(members, undefined));
  }

  private joinHands(members: readonly number[], start: number | undefined): Deed[] {
    const { world } = this;
    return members.flatMap((agent, index) => {
      const other = members[index ^ 1];
      if (other === undefined || !world.plans[agent].crowd.move?.hands) return [];
      return world.begin(agent, { kind: "hands", start, partner: world.plans[other].agent.id });
    });
  }

  update(behaviour: Behaviour): void {
    const { world } = this;
    for (const [index, group] of this.groups.entries()) {
      const together = this.together[index];
      const free = group.filter((agent) => !behaviour.engagements.has(agent));
      const [host] = free;
      const isWithHost = (agent: number): boolean =>
        behaviour.stateOf(agent) === behaviour.stateOf(host) &&
        ((together.includes(agent) && together.includes(host)) ||
          world.distance(agent, world.x[host], world.z[host]) < REUNITING_METRES);
      const members = free.filter(isWithHost);
      if (members.length === together.length && members.every((agent, k) => agent === together[k])) continue;
      together.splice(0, together.length, ...members);
      for (const deed of this.holding[index]) deed.end = world.seconds;
      this.holding[index] = this.joinHands(members, world.seconds);
    }
  }
}
