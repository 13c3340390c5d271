import { idMatcher } from "../../core/id-patterns.ts";
import { upTo } from "../../core/math/scalar.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import { FreePlaces } from "./free-places.ts";
import type { Target, World } from "./world.ts";

export interface PlacedNumber extends Point {
  readonly agent: number;
}

export const placeOf = ({ x, y, z }: World, agent: number): PlacedNumber => ({
  agent,
  x: x[agent],
  y: y[agent],
  z: z[agent],
});

export function agentsMatching({ plans, count }: World, pattern: string): number[] {
  const matches = idMatcher([pattern]);
  return upTo(count).filter((agent) => matches(plans[agent].agent.id));
}

const STEPS_A_SURVEY = 12;

/** Finds the nearest of the agents that a pattern names, by where they were at most half a second ago. */
export class NearestAgents {
  readonly agents: readonly number[];
  private places = new FreePlaces<PlacedNumber>([]);
  private survey = -1;

  constructor(
    private readonly world: World,
    pattern: string,
  ) {
    this.agents = agentsMatching(world, pattern);
  }

  to(agent: number): number | undefined {
    const { world } = this;
    const survey = Math.floor(world.step / STEPS_A_SURVEY);
    if (survey !== this.survey)
      this.places = new FreePlaces(this.agents.flatMap((other) => (world.state[other] ? placeOf(world, other) : [])));
    this.survey = survey;
    return this.places.nearest(placeOf(world, agent), (other) => other.agent !== agent)?.agent;
  }

  /** Whoever is nearest to that agent from moment to moment. */
  targetFor(agent: number): Pick<Target, "spot"> {
    return {
      spot: () => {
        const other = this.to(agent);
        return other === undefined ? undefined : placeOf(this.world, other);
      },
    };
  }
}
