// Finds where two people pass so closely that they turn their shoulders, each to face the other a little.
import { PASSING_SECONDS, type Pass } from "../animate/contact/records.ts";
import type { TrackEvent } from "../animate/tracks/track.ts";
import { clamp, smoothstep } from "../core/math/scalar.ts";
import { reachOf } from "../direct/girth.ts";
import { type Bodies, STEP_SECONDS } from "./bodies.ts";

/** Metres a second between two people. Any less and they are neighbours. */
export const PASSING_SPEED = 0.5;
/** Metres between centres within which a pass is heeded at all. */
const WIDEST_GAP = 0.9;
/** Metres between trunks at which the shoulders begin to turn, and at which they have turned fully. */
const CLEARANCE = { ample: 0.17, least: -0.06 };
const FULL_TWIST_DEGREES = 55;
/** Someone who is overtaken sees it late. */
const UNSEEN_SHARE = 0.5;

interface FoundPass extends TrackEvent<Pass> {
  readonly clearance: number;
}

export class PassFinder {
  private readonly found = new Map<number, FoundPass[]>();

  constructor(private readonly bodies: Bodies) {}

  /** Notes the passes that are closest at about the step at which the bodies are. */
  look(): void {
    const { bodies } = this;
    const { x, z, came, goes, found, state } = bodies;
    const strideOf = (agent: number): number =>
      Math.max(came[2 * agent] ** 2 + came[2 * agent + 1] ** 2, goes[2 * agent] ** 2 + goes[2 * agent + 1] ** 2);
    for (const a of bodies.movers) {
      const stride = strideOf(a);
      if (!state[a] || stride < (0.5 * PASSING_SPEED * STEP_SECONDS) ** 2) continue;
      // The faster of two looks for both, and they are at most half of both their strides from being abreast.
      for (let k = bodies.gather(a, Math.sqrt(WIDEST_GAP ** 2 + stride)) - 1; k >= 0; k--) {
        const b = found[k];
        const dx = x[b] - x[a];
        const dz = z[b] - z[a];
        const cameX = came[2 * b] - came[2 * a];
        const cameZ = came[2 * b + 1] - came[2 * a + 1];
        const goesX = goes[2 * b] - goes[2 * a];
        const goesZ = goes[2 * b + 1] - goes[2 * a + 1];
        const now = dx * dx + dz * dz;
        if (now >= (dx - cameX) ** 2 + (dz - cameZ) ** 2 || now > (dx + goesX) ** 2 + (dz + goesZ) ** 2) continue;
        if (strideOf(b) > stride || (strideOf(b) === stride && b < a)) continue;
        const isToCome = dx * goesX + dz * goesZ < 0;
        this.notePass(a, b, isToCome ? goesX : cameX, isToCome ? goesZ : cameZ);
      }
    }
  }

  /** The second moves by that much in a step, as seen from the first. */
  private notePass(a: number, b: number, moveX: number, moveZ: number): void {
    const { bodies } = this;
    const { x, z, heading } = bodies;
    const moved = moveX * moveX + moveZ * moveZ;
    if (moved < (PASSING_SPEED * STEP_SECONDS) ** 2) return;
    const steps = clamp(-((x[b] - x[a]) * moveX + (z[b] - z[a]) * moveZ) / moved, -1, 1);
    const dx = x[b] - x[a] + steps * moveX;
    const dz = z[b] - z[a] + steps * moveZ;
    const gap = Math.sqrt(dx * dx + dz * dz) + 1e-6;
    if (gap > WIDEST_GAP) return;
    const extentOf = (agent: number): number => {
      const { width, depth } = bodies.girthOf(agent);
      return reachOf(width, depth, (dx * Math.sin(heading[agent]) + dz * Math.cos(heading[agent])) / gap);
    };
    const clearance = gap - extentOf(a) - extentOf(b);
    const seconds = Math.round(20 * (bodies.seconds + steps * STEP_SECONDS - PASSING_SECONDS)) / 20;
    for (const agent of [a, b]) {
      const sign = agent === a ? 1 : -1;
      const sine = Math.sin(heading[agent]);
      const cosine = Math.cos(heading[agent]);
      const left = (sign * (dx * cosine - dz * sine)) / gap;
      // Turning gains nothing where the other goes by in front or behind.
      if (Math.abs(left) < 0.6 || bodies.isSeated(agent)) continue;
      const seen = sign * (moveX * sine + moveZ * cosine) < 0 ? 1 : UNSEEN_SHARE;
      const share = seen * left * Math.abs(left) * smoothstep(CLEARANCE.ample, CLEARANCE.least, clearance);
      const twist = 5 * Math.round((share * FULL_TWIST_DEGREES) / 5) + 0;
      if (twist === 0 && !bodies.mayGesture(agent)) continue;
      const room = Math.sign(left) * 5 * Math.max(4, Math.round(10 * gap));
      if (!this.found.has(agent)) this.found.set(agent, []);
      this.found.get(agent)?.push({ seconds, value: [twist, room], clearance });
    }
  }

  /** Of an agent's passes that come together, only the tightest is kept. */
  passesOf(agent: number): TrackEvent<Pass>[] | undefined {
    const all = this.found.get(agent)?.sort((a, b) => a.seconds - b.seconds);
    const isOutdone = (pass: FoundPass, index: number, way: number): boolean => {
      for (let k = index + way; all?.[k] && Math.abs(all[k].seconds - pass.seconds) < PASSING_SECONDS; k += way)
        if (all[k].clearance < pass.clearance || (way < 0 && all[k].clearance === pass.clearance)) return true;
      return false;
    };
    return all
      ?.filter((pass, index) => !isOutdone(pass, index, -1) && !isOutdone(pass, index, 1))
      .map(({ seconds, value }) => ({ seconds, value }));
  }
}
