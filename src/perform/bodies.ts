// Everyone's trunk from above, at each half second of their final paths.
import { CURVE, isPresent, SAMPLES_A_SECOND } from "../animate/curves.ts";
import { isOnSeatAt } from "../animate/timeline/program.ts";
import { once } from "../core/memo.ts";
import type { DirectedAgent, SampleRange } from "../direct/agent.ts";
import type { Girth } from "../direct/girth.ts";
import { Grid, type Places } from "../direct/simulation/grid.ts";

export const STEP_SECONDS = 0.5;
const STEP_SAMPLES: number = STEP_SECONDS * SAMPLES_A_SECOND;
/** Those who are further apart in height than this, as on the tiers of a stand, are out of each other's way. */
const SAME_FLOOR_METRES = 0.3;
const FIELDS = 4;

/** The clips in which arms hang. */
const PLAIN_CLIPS = ["idle", "walk", "run"];
/** Room for the arms is found this long before a gesture, and after it. */
const READY_SECONDS = 1.5;

export class Bodies implements Places {
  /** Steps are counted from the origin. These two, and all between, have a step on each side. */
  readonly first: number;
  readonly last: number;
  /** Those who may move, appear or leave. */
  readonly movers: readonly number[];
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z: Float64Array;
  readonly heading: Float64Array;
  readonly state: Uint8Array;
  /** Metres along X and Z that each has come since the step before, and goes by the next. */
  readonly came: Float64Array;
  readonly goes: Float64Array;
  seconds = 0;
  private readonly grid: Grid;
  private readonly tracks: Float32Array[];
  private readonly girths: (Girth | undefined)[];
  private readonly gestures = once(() =>
    this.agents.map(({ program }) => program.cues.filter(({ clip }) => !PLAIN_CLIPS.includes(clip))),
  );

  /** It begins with only those there who never move. */
  constructor(
    readonly agents: readonly DirectedAgent[],
    private readonly measure: (agent: DirectedAgent) => Girth,
    samples: SampleRange,
  ) {
    const floats = (each: number): Float64Array => new Float64Array(agents.length * each);
    this.first = Math.ceil(samples[0] / STEP_SAMPLES) + 1;
    this.last = Math.floor(samples[1] / STEP_SAMPLES) - 1;
    this.x = floats(1);
    this.y = floats(1);
    this.z = floats(1);
    this.heading = floats(1);
    this.came = floats(2);
    this.goes = floats(2);
    this.state = new Uint8Array(agents.length);
    this.girths = agents.map(() => undefined);
    this.movers = agents.flatMap(({ program, present }, agent) => (program.pace || present ? agent : []));
    this.tracks = this.movers.map((agent) => this.sampleTrack(agents[agent]));
    for (const [agent, { program, present, trajectory }] of agents.entries()) {
      if (program.pace || present) continue;
      const { curves } = trajectory(0, 0);
      this.x[agent] = curves[CURVE.x][0];
      this.y[agent] = curves[CURVE.y][0];
      this.z[agent] = curves[CURVE.z][0];
      this.heading[agent] = curves[CURVE.heading][0];
      this.state[agent] = 1;
    }
    this.grid = new Grid(this);
    this.grid.rebuild();
  }

  /** X and Z are measured from the agent's start, since a set may lie far from the origin. */
  private sampleTrack({ trajectory, start }: DirectedAgent): Float32Array {
    const { curves } = trajectory((this.first - 1) * STEP_SAMPLES, (this.last + 1) * STEP_SAMPLES);
    const track = new Float32Array((this.last - this.first + 3) * FIELDS);
    for (let at = 0, sample = 0; at < track.length; at += FIELDS, sample += STEP_SAMPLES) {
      track[at + CURVE.x] = curves[CURVE.x][sample] - start.x;
      track[at + CURVE.y] = curves[CURVE.y][sample];
      track[at + CURVE.z] = curves[CURVE.z][sample] - start.z;
      track[at + CURVE.heading] = curves[CURVE.heading][sample];
    }
    return track;
  }

  /** Puts the movers where they are at that step. */
  seek(step: number): void {
    const { movers, tracks, came, goes } = this;
    const at = (step - this.first + 1) * FIELDS;
    this.seconds = step * STEP_SECONDS;
    for (let mover = 0; mover < movers.length; mover++) {
      const agent = movers[mover];
      const track = tracks[mover];
      const { start, present } = this.agents[agent];
      this.x[agent] = start.x + track[at + CURVE.x];
      this.y[agent] = track[at + CURVE.y];
      this.z[agent] = start.z + track[at + CURVE.z];
      this.heading[agent] = track[at + CURVE.heading];
      this.state[agent] = Number(isPresent(present, this.seconds));
      came[2 * agent] = track[at + CURVE.x] - track[at - FIELDS + CURVE.x];
      came[2 * agent + 1] = track[at + CURVE.z] - track[at - FIELDS + CURVE.z];
      goes[2 * agent] = track[at + FIELDS + CURVE.x] - track[at + CURVE.x];
      goes[2 * agent + 1] = track[at + FIELDS + CURVE.z] - track[at + CURVE.z];
    }
    this.grid.rebuild();
  }

  /** What `gather` found. */
  get found(): Int32Array {
    return this.grid.found;
  }

  /** Lists the others on an agent's floor within that many metres, and returns how many. */
  gather(agent: number, metres: number): number {
    const { y, found } = this;
    let kept = 0;
    for (let k = 0, count = this.grid.gather(agent, metres); k < count; k++)
      if (Math.abs(y[found[k]] - y[agent]) < SAME_FLOOR_METRES) found[kept++] = found[k];
    return kept;
  }

  girthOf(agent: number): Girth {
    this.girths[agent] ??= this.measure(this.agents[agent]);
    return this.girths[agent];
  }

  isSeated(agent: number): boolean {
    return isOnSeatAt(this.agents[agent].program, this.seconds);
  }

  /** Whether it may raise or spread its arms about now. */
  mayGesture(agent: number): boolean {
    const { seconds } = this;
    return this.gestures()[agent].some(
      ({ start = seconds, end = seconds }) => start < seconds + READY_SECONDS && end > seconds - READY_SECONDS,
    );
  }
}
