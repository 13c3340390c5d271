// Chooses how each agent makes room for those about it, from everyone's final paths.
import { type Pass, POSTURE_FIELD, POSTURE_SECONDS, type Posture } from "../animate/contact/records.ts";
import type { TrackEvent } from "../animate/tracks/track.ts";
import { DEGREE, smoothstep, upTo } from "../core/math/scalar.ts";
import type { DirectedAgent, SampleRange } from "../direct/agent.ts";
import type { Girth } from "../direct/girth.ts";
import { Bodies, STEP_SECONDS } from "./bodies.ts";
import { mayOverlap, PARTING, partTrunks } from "./parting.ts";
import { PASSING_SPEED, PassFinder } from "./passes.ts";

export interface ChosenPostures {
  /** For someone whose posture never changes. Anyone else has `changes`. */
  readonly lasting?: Posture;
  readonly changes?: readonly TrackEvent<Posture>[];
  readonly passes?: readonly TrackEvent<Pass>[];
}

/** Metres within which a neighbour can be in the way of spread arms, and of hanging ones. */
const NEAR = { gesturing: 1.25, plain: 0.62 };
/** Metres off the line of an arm at which a neighbour begins to be out of its way, and is wholly so. */
const OFF_LINE = { beside: [0.3, 0.6], ahead: [0.35, 0.6] };
/** Metres of room that no arm needs: to each side, and ahead. */
const AMPLE_METRES = [0.7, 0.7, 0.8];
const AT_EASE: Posture = upTo(POSTURE_FIELD.size).map(() => 0);

const isSame = (a: Posture, b: Posture): boolean => a.every((value, field) => value === b[field]);
const roundTo = (value: number, step: number): number => step * Math.round(value / step) + 0;

class PostureFinder {
  private readonly partings: Float64Array;
  private readonly lines: Float64Array;
  private readonly room = new Float64Array(3);
  /** Everyone's posture while no mover is near, and the partings that go with it. */
  private readonly resting: Posture[];
  private readonly restingPartings: Float64Array;
  private readonly isMover: Uint8Array;
  private readonly changes = new Map<number, TrackEvent<Posture>[]>();
  private disturbed: ReadonlySet<number> = new Set();
  /** When the first change begins. */
  private opening?: number;

  constructor(private readonly bodies: Bodies) {
    const { agents, state, movers } = bodies;
    this.partings = new Float64Array(agents.length * PARTING.size);
    this.lines = new Float64Array(agents.length * 2);
    this.isMover = new Uint8Array(agents.length);
    for (const agent of movers) this.isMover[agent] = 1;
    const standing = upTo(agents.length).filter((agent) => state[agent]);
    this.resting = agents.map(() => AT_EASE);
    for (const [index, posture] of this.solve(standing).entries()) this.resting[standing[index]] = posture;
    this.restingPartings = this.partings.slice();
  }

  private staysBy(agent: number, other: number): boolean {
    const { came, goes } = this.bodies;
    const x = came[2 * other] + goes[2 * other] - came[2 * agent] - goes[2 * agent];
    const z = came[2 * other + 1] + goes[2 * other + 1] - came[2 * agent + 1] - goes[2 * agent + 1];
    return x * x + z * z < (2 * STEP_SECONDS * PASSING_SPEED) ** 2;
  }

  private isWalking(agent: number): boolean {
    const { goes } = this.bodies;
    return goes[2 * agent] ** 2 + goes[2 * agent + 1] ** 2 > (PASSING_SPEED * STEP_SECONDS) ** 2;
  }

  /** Fills in `room`, and returns those whom the agent may overlap. Two who are side by side share the gap evenly. */
  private survey(agent: number): number[] {
    const { bodies, room } = this;
    const { x, z, heading, found } = bodies;
    const gestures = !this.isMover[agent] || bodies.mayGesture(agent);
    const close: number[] = [];
    room.set(AMPLE_METRES);
    for (let k = 0, count = bodies.gather(agent, gestures ? NEAR.gesturing : NEAR.plain); k < count; k++) {
      const other = found[k];
      if (!this.staysBy(agent, other)) continue;
      const dx = x[other] - x[agent];
      const dz = z[other] - z[agent];
      if (mayOverlap(bodies, agent, other, Math.sqrt(dx * dx + dz * dz))) close.push(other);
      if (!gestures) continue;
      const left = dx * Math.cos(heading[agent]) - dz * Math.sin(heading[agent]);
      const ahead = dx * Math.sin(heading[agent]) + dz * Math.cos(heading[agent]);
      const side = left > 0 ? 0 : 1;
      const offSide = smoothstep(OFF_LINE.beside[0], OFF_LINE.beside[1], Math.abs(ahead - 0.1));
      room[side] = Math.min(room[side], Math.abs(left) / 2 + offSide * AMPLE_METRES[side]);
      const offAhead = smoothstep(OFF_LINE.ahead[0], OFF_LINE.ahead[1], Math.abs(left));
      if (ahead > 0.2) room[2] = Math.min(room[2], ahead - 0.16 + offAhead * AMPLE_METRES[2]);
    }
    return close;
  }

  private solve(agents: readonly number[]): Posture[] {
    const { bodies, partings, room } = this;
    const neighbours = new Map<number, number[]>();
    const postures = agents.map((agent) => {
      partings.fill(0, agent * PARTING.size, (agent + 1) * PARTING.size);
      if (!bodies.state[agent] || bodies.agents[agent].program.vary === 0) return AT_EASE as number[];
      const close = this.survey(agent);
      if (close.length > 0 && !bodies.isSeated(agent)) neighbours.set(agent, close);
      else if (room.every((metres, side) => metres === AMPLE_METRES[side])) return AT_EASE as number[];
      const roomAt = (side: number): number =>
        room[side] < AMPLE_METRES[side] ? Math.max(20, roundTo(100 * room[side], 5)) : 0;
      return [0, 0, 0, Number(neighbours.has(agent) && !this.isWalking(agent)), roomAt(0), roomAt(1), roomAt(2)];
    });
    partTrunks(partings, bodies, neighbours, this.lines);
    for (const [index, agent] of agents.entries()) {
      if (!neighbours.has(agent)) continue;
      const x = 100 * partings[agent * PARTING.size + PARTING.x];
      const z = 100 * partings[agent * PARTING.size + PARTING.z];
      const heading = bodies.heading[agent];
      postures[index][POSTURE_FIELD.twist] = roundTo(partings[agent * PARTING.size + PARTING.twist] / DEGREE, 5);
      postures[index][POSTURE_FIELD.left] = roundTo(x * Math.cos(heading) - z * Math.sin(heading), 2);
      postures[index][POSTURE_FIELD.ahead] = roundTo(x * Math.sin(heading) + z * Math.cos(heading), 2);
    }
    return postures;
  }

  /** The movers, and those who stand near one. */
  private listDisturbed(): Set<number> {
    const { bodies, isMover } = this;
    const disturbed = new Set(bodies.movers);
    if (disturbed.size === bodies.agents.length) return disturbed;
    for (const mover of bodies.movers)
      for (let k = bodies.state[mover] ? bodies.gather(mover, NEAR.gesturing) - 1 : -1; k >= 0; k--)
        if (!isMover[bodies.found[k]] && this.staysBy(mover, bodies.found[k])) disturbed.add(bodies.found[k]);
    return disturbed;
  }

  private note(agent: number, seconds: number, value: Posture): void {
    const resting = this.resting[agent];
    const own = this.changes.get(agent);
    if (isSame(value, own?.at(-1)?.value ?? resting)) return;
    const before = isSame(resting, AT_EASE)
      ? []
      : [{ seconds: (this.opening as number) - POSTURE_SECONDS, value: resting }];
    if (own) own.push({ seconds, value });
    else this.changes.set(agent, [...before, { seconds, value }]);
  }

  /** Notes the changes that lead to the postures for the step at which the bodies are. */
  look(): void {
    const seconds = this.bodies.seconds - POSTURE_SECONDS;
    const disturbed = this.listDisturbed();
    const agents = [...disturbed];
    this.opening ??= seconds;
    this.partings.set(this.restingPartings);
    for (const [index, posture] of this.solve(agents).entries()) this.note(agents[index], seconds, posture);
    for (const agent of this.disturbed) if (!disturbed.has(agent)) this.note(agent, seconds, this.resting[agent]);
    this.disturbed = disturbed;
  }

  posturesOf(agent: number): Pick<ChosenPostures, "lasting" | "changes"> {
    const changes = this.changes.get(agent);
    return changes ? { changes } : { lasting: isSame(this.resting[agent], AT_EASE) ? undefined : this.resting[agent] };
  }
}

/** Returns the postures of those who have any, by ID. The agents' trajectories must cover `samples`. */
export function choosePostures(
  agents: readonly DirectedAgent[],
  girthOf: (agent: DirectedAgent) => Girth,
  samples: SampleRange,
): Map<string, ChosenPostures> {
  const chosen = new Map<string, ChosenPostures>();
  if (agents.length < 2) return chosen;
  const bodies = new Bodies(agents, girthOf, samples);
  const postures = new PostureFinder(bodies);
  const passFinder = new PassFinder(bodies);
  for (let step = bodies.first; step <= bodies.last && bodies.movers.length > 0; step++) {
    bodies.seek(step);
    passFinder.look();
    if (bodies.seconds % POSTURE_SECONDS === 0) postures.look();
  }
  for (const [agent, { id, program }] of agents.entries()) {
    const { lasting, changes } = postures.posturesOf(agent);
    const passes = program.vary === 0 ? undefined : passFinder.passesOf(agent);
    if (lasting ?? changes ?? passes) chosen.set(id, { lasting, changes, passes });
  }
  return chosen;
}
