// Finds where finished tracks bring people too near each other.

import { isPresent, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { isOnSeatAt } from "../../animate/timeline/program.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { Grid } from "../simulation/grid.ts";

/** Centres nearer than this mean that bodies overlap. */
export const OVERLAP_METRES = 0.4;
/** Tracks are compared at probes that lie this many samples apart, and along straight lines between the probes. */
export const PROBE_SAMPLES = 2;

/** Whether an agent goes anywhere, and does not just step aside. */
export const walks = ({ program }: DirectedAgent): boolean => program.pace !== undefined && !program.stepsAside;

/** The closest moment of an encounter in which two bodies overlap. */
export interface Collision {
  readonly a: string;
  readonly b: string;
  readonly seconds: number;
  readonly x: number;
  readonly z: number;
  /** Metres between their centres. */
  readonly distance: number;
}

/** Two agents, by number, that are near each other from one probe to another. Probes are counted from the origin. */
export interface Encounter {
  readonly a: number;
  readonly b: number;
  readonly from: number;
  to: number;
}

/** Where everyone is at each probe. */
export class PositionTable {
  readonly first: number;
  readonly last: number;
  /** For each agent, x, y and z at each probe, or only once if it never moves. x and z are measured from its start. */
  private readonly places: Float32Array[];

  constructor(
    readonly agents: readonly DirectedAgent[],
    samples: SampleRange,
  ) {
    this.first = Math.ceil(samples[0] / PROBE_SAMPLES);
    this.last = Math.floor(samples[1] / PROBE_SAMPLES);
    this.places = agents.map(({ program, start, trajectory }) => {
      const probes = program.pace ? Math.max(1, this.last - this.first + 1) : 1;
      const [xs, ys, zs] = trajectory(this.first * PROBE_SAMPLES, (this.first + probes - 1) * PROBE_SAMPLES).curves;
      const places = new Float32Array(3 * probes);
      for (let probe = 0; probe < probes; probe++) {
        places[3 * probe] = xs[probe * PROBE_SAMPLES] - start.x;
        places[3 * probe + 1] = ys[probe * PROBE_SAMPLES];
        places[3 * probe + 2] = zs[probe * PROBE_SAMPLES] - start.z;
      }
      return places;
    });
  }

  at(agent: number, probe: number, axis: number): number {
    const places = this.places[agent];
    const { start } = this.agents[agent];
    return (
      places[Math.min(3 * (probe - this.first), places.length - 3) + axis] +
      (axis === 0 ? start.x : axis === 2 ? start.z : 0)
    );
  }

  /**
   * Finds the encounters between two probes, in which a pair come within touching distance plus the `reach` of each. An
   * agent with a negative reach can be met but looks for nobody, and vehicles and seated agents are left out.
   */
  findEncounters(from: number, to: number, reach: readonly number[]): Encounter[] {
    const { agents } = this;
    const count = agents.length;
    const x = new Float64Array(count);
    const y = new Float64Array(count);
    const z = new Float64Array(count);
    const state = new Uint8Array(count);
    const grid = new Grid({ x, y, z, state });
    const furthest = reach.reduce((a, b) => Math.max(a, b), 0);
    const all: Encounter[] = [];
    const open = new Map<number, Encounter>();
    for (let probe = from; probe <= to; probe++) {
      for (let agent = 0; agent < count; agent++) {
        x[agent] = this.at(agent, probe, 0);
        y[agent] = this.at(agent, probe, 1);
        z[agent] = this.at(agent, probe, 2);
        const seconds = (probe * PROBE_SAMPLES) / SAMPLES_A_SECOND;
        state[agent] = Number(
          !agents[agent].vehicle &&
            !isOnSeatAt(agents[agent].program, seconds) &&
            isPresent(agents[agent].present, seconds),
        );
      }
      grid.rebuild();
      for (let a = 0; a < count; a++) {
        if (!state[a] || reach[a] < 0) continue;
        for (let k = grid.gather(a, OVERLAP_METRES + reach[a] + furthest) - 1; k >= 0; k--) {
          const b = grid.found[k];
          const near = OVERLAP_METRES + reach[a] + Math.max(0, reach[b]);
          if ((b < a && reach[b] >= 0) || (x[a] - x[b]) ** 2 + (z[a] - z[b]) ** 2 > near * near) continue;
          const encounter = open.get(a * count + b);
          if (encounter?.to === probe - 1) encounter.to = probe;
          else open.set(a * count + b, all[all.push({ a, b, from: probe, to: probe }) - 1]);
        }
      }
    }
    return all;
  }
}

/**
 * The gap between two agents changes in a straight line from one probe to the next. This gives how far along it, from 0
 * to 1, the gap is least.
 */
export function closestApproach(x: number, z: number, nextX: number, nextZ: number): number {
  const dx = nextX - x;
  const dz = nextZ - z;
  return Math.min(1, Math.max(0, -(x * dx + z * dz) / (dx * dx + dz * dz + 1e-12)));
}

/** Two runners can come twice this much nearer between probes than they are at either probe. */
const SLACK_METRES = 0.06;

/** Gives one collision for each encounter in which two people overlap. */
export function findCollisions(agents: readonly DirectedAgent[], samples: SampleRange): Collision[] {
  const positions = new PositionTable(agents, samples);
  return positions
    .findEncounters(
      positions.first,
      positions.last,
      agents.map(() => SLACK_METRES),
    )
    .flatMap(({ a, b, from, to }) => {
      const gap = (probe: number): [number, number] => [
        positions.at(b, probe, 0) - positions.at(a, probe, 0),
        positions.at(b, probe, 2) - positions.at(a, probe, 2),
      ];
      let worst: Collision | undefined;
      for (let probe = Math.max(positions.first, from - 1); probe <= to; probe++) {
        const [x, z] = gap(probe);
        const [nextX, nextZ] = gap(Math.min(probe + 1, positions.last));
        const share = closestApproach(x, z, nextX, nextZ);
        const distance = Math.hypot(x + (nextX - x) * share, z + (nextZ - z) * share);
        if (distance >= (worst?.distance ?? OVERLAP_METRES)) continue;
        const seconds = ((probe + share) * PROBE_SAMPLES) / SAMPLES_A_SECOND;
        worst = {
          a: agents[a].id,
          b: agents[b].id,
          seconds,
          x: positions.at(a, probe, 0) + x / 2,
          z: positions.at(a, probe, 2) + z / 2,
          distance,
        };
      }
      return worst ?? [];
    });
}
