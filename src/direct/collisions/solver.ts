import type { Walls } from "../../scene/navigation/walls.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { closestApproach, type Encounter, OVERLAP_METRES, PositionTable, PROBE_SAMPLES, walks } from "./collisions.ts";
import { bSplineWeight, KNOT_SAMPLES, type Mend, offsetAt } from "./offsets.ts";

/**
 * These three are in knots: the length of a block, how far past it collisions are looked for, and how far past it the
 * result is final.
 */
const BLOCK = 16;
const LOOKAHEAD = 10;
const OVERHANG = 3;
const PROBES_A_KNOT = KNOT_SAMPLES / PROBE_SAMPLES;
/** Half the width of a bump, in knots, in each round. Narrower ones are for what the wider could not mend. */
const ROUNDS: readonly number[] = [...Array(24).fill(7), ...Array(24).fill(5), ...Array(16).fill(3.5)];
const SEPARATED_METRES = OVERLAP_METRES + 0.06;
const GOOD_ENOUGH_METRES = OVERLAP_METRES + 0.02;

const blocksOf = ([first, last]: SampleRange): number[] =>
  [-first, last].map((sample) => Math.max(1, Math.ceil(sample / (BLOCK * KNOT_SAMPLES))));

/** The samples of the unmended tracks that are read in order to mend the `wanted` ones. */
export function samplesToMend(wanted: SampleRange): SampleRange {
  const [back, on] = blocksOf(wanted);
  return [-(back * BLOCK + LOOKAHEAD) * KNOT_SAMPLES, (on * BLOCK + LOOKAHEAD) * KNOT_SAMPLES];
}

/** How one agent may be mended. */
export interface Leeway {
  /** The most metres by which it is moved. */
  readonly metres: number;
  /** Whether its crowd asks for mending. If not, it keeps its place at the origin, and is moved only for an overlap. */
  readonly asked: boolean;
}

class Mender {
  /** The knots of each agent's offset, in metres. An agent has none until it is moved. */
  readonly knots: (Float64Array | undefined)[] = [];
  readonly first: number;
  private readonly count: number;
  private readonly movedAt: Int32Array;
  private readonly limits: readonly number[];
  private pushes = 0;

  constructor(
    private readonly positions: PositionTable,
    private readonly leeways: readonly Leeway[],
    private readonly walls: Walls | undefined,
  ) {
    this.first = positions.first / PROBES_A_KNOT;
    this.count = positions.last / PROBES_A_KNOT - this.first + 1;
    this.limits = leeways.map(({ metres }) => metres);
    this.movedAt = new Int32Array(leeways.length);
  }

  private at(agent: number, probe: number, axis: number): number {
    const knots = this.knots[agent];
    return (
      this.positions.at(agent, probe, 2 * axis) +
      (knots ? offsetAt(knots, probe / PROBES_A_KNOT - this.first, axis) : 0)
    );
  }

  /**
   * Adds a bump that shifts the agent by (x, z) at that place among the knots, using only those from `low` to `high`.
   */
  private push(agent: number, place: number, x: number, z: number, width: number, low: number, high: number): void {
    const { positions, walls } = this;
    const bump = (knot: number): number => 1 + Math.cos((Math.PI * (knot - place)) / width);
    const from = Math.max(low, Math.ceil(place - width));
    const to = Math.min(high, Math.floor(place + width));
    let gain = 0;
    let whole = 0;
    for (let knot = Math.floor(place) - 1; knot < place + 2; knot++) {
      whole += bump(knot) * bSplineWeight(place - knot);
      if (knot >= from && knot <= to) gain += bump(knot) * bSplineWeight(place - knot);
    }
    if (gain < 0.3 * whole) return;
    this.knots[agent] ??= new Float64Array(2 * this.count);
    const knots = this.knots[agent];
    for (let knot = from; knot <= to; knot++) {
      // A bump that would begin among knots that are final is eased in after them, and leaves no kink.
      const free = this.leeways[agent].asked ? 1 : Math.max(0, Math.abs(knot) - 1) / 3;
      const eased = bump(knot) * Math.min(1, free, (knot - low + 1) / 3, (high - knot + 1) / 3);
      const at = 2 * (knot - this.first);
      const newX = knots[at] + (x * eased) / whole;
      const newZ = knots[at + 1] + (z * eased) / whole;
      const scale = Math.min(1, (this.limits[agent] - 0.004) / Math.hypot(newX, newZ));
      if (walls) {
        const probe = knot * PROBES_A_KNOT;
        const ownX = positions.at(agent, probe, 0);
        const y = positions.at(agent, probe, 1);
        const ownZ = positions.at(agent, probe, 2);
        if (!walls.isClearBetween(ownX, y, ownZ, ownX + newX * scale, y, ownZ + newZ * scale)) continue;
      }
      knots[at] = newX * scale;
      knots[at + 1] = newZ * scale;
    }
    this.movedAt[agent] = ++this.pushes;
  }

  private separate({ a, b, from, to }: Encounter, width: number, low: number, high: number): void {
    const { agents } = this.positions;
    // Two who stand have no moment of passing to be mended.
    if (!walks(agents[a]) && !walks(agents[b])) return;
    const enough = this.leeways[a].asked || this.leeways[b].asked ? GOOD_ENOUGH_METRES : OVERLAP_METRES;
    let least = enough;
    let probe = 0;
    let gapX = 0;
    let gapZ = 0;
    let slideX = 0;
    let slideZ = 0;
    let x = this.at(a, from, 0) - this.at(b, from, 0);
    let z = this.at(a, from, 1) - this.at(b, from, 1);
    for (let next = Math.min(from + 1, to); next <= to; next++) {
      const nextX = this.at(a, next, 0) - this.at(b, next, 0);
      const nextZ = this.at(a, next, 1) - this.at(b, next, 1);
      const share = closestApproach(x, z, nextX, nextZ);
      const distance = Math.sqrt((x + (nextX - x) * share) ** 2 + (z + (nextZ - z) * share) ** 2);
      if (distance < least) {
        least = distance;
        probe = next - 1 + share;
        gapX = x + (nextX - x) * share;
        gapZ = z + (nextZ - z) * share;
        slideX = nextX - x;
        slideZ = nextZ - z;
      }
      x = nextX;
      z = nextZ;
    }
    if (least === enough) return;
    // Two who pass right through each other both keep right.
    if (least < 1e-3) {
      const slides = slideX || slideZ;
      gapX = slides ? -slideZ : 1;
      gapZ = slides ? slideX : 0;
    }
    const movers = [a, b].filter((agent) => this.limits[agent] > 0);
    for (const agent of movers) {
      const scale = ((agent === a ? 1 : -1) * (SEPARATED_METRES - least)) / movers.length / Math.hypot(gapX, gapZ);
      this.push(agent, probe / PROBES_A_KNOT, gapX * scale, gapZ * scale, width, low, high);
    }
  }

  /** Mends the time between two knots, which are the only ones that it changes. */
  mend(low: number, high: number): void {
    const encounters = this.positions.findEncounters(
      low * PROBES_A_KNOT,
      high * PROBES_A_KNOT,
      this.limits.map((limit) => (limit > 0 ? limit + 0.03 : -1)),
    );
    const checkedAt = new Int32Array(encounters.length).fill(-1);
    for (const width of ROUNDS)
      for (let k = 0; k < encounters.length; k++) {
        if (Math.max(this.movedAt[encounters[k].a], this.movedAt[encounters[k].b]) <= checkedAt[k]) continue;
        checkedAt[k] = this.pushes;
        this.separate(encounters[k], width, low, high);
      }
  }
}

/** Each agent's mend, where it needs one. */
export function solveMends(
  agents: readonly DirectedAgent[],
  leeways: readonly Leeway[],
  wanted: SampleRange,
  walls?: Walls,
): (Mend | undefined)[] {
  const mender = new Mender(new PositionTable(agents, samplesToMend(wanted)), leeways, walls);
  const [back, on] = blocksOf(wanted);
  mender.mend(-BLOCK - LOOKAHEAD, BLOCK + LOOKAHEAD);
  for (let block = 1; block < on; block++) mender.mend(block * BLOCK + OVERHANG, (block + 1) * BLOCK + LOOKAHEAD);
  for (let block = 1; block < back; block++) mender.mend(-(block + 1) * BLOCK - LOOKAHEAD, -block * BLOCK - OVERHANG);
  return agents.map((_, agent) => {
    const knots = mender.knots[agent];
    return knots && { first: mender.first, millimetres: Array.from(knots, (metres) => Math.round(metres * 1000) + 0) };
  });
}
