// Matches a start, stop, turn or pivot on a path to the piece that is most like it, and times that piece's footfalls.
import { clamp, DEGREE, lerp, wrap } from "../../core/math/scalar.ts";
import { childAddress, randomAt } from "../../core/random.ts";
import type { Footfalls } from "../clip.ts";
import { RESTING_STEP_RATE } from "../curves.ts";
import type { Transition, TransitionKind } from "../manoeuvres/manoeuvres.ts";
import type { NumberedPiece } from "../repertoire/piece.ts";
import type { Direction, KnotChain } from "./phase-warp.ts";
import type { NumberedClip, Performer } from "./play.ts";

/** A transition whose key moment is counted in the gait's own cycles, with the cadence there. */
export interface TimedTransition extends Transition {
  readonly cycles: number;
  readonly cadence: number;
}

export interface Match extends NumberedClip {
  /** When each footfall is, in the gait's own cycles. */
  readonly marks: readonly number[];
  /** The phase at the first of them. */
  readonly phase: number;
  /** The length of its steps on the path, over that in the piece. */
  readonly stretch: number;
}

/** Differences that each cost 1: in the angle that is turned, and in the logarithm of the speed. */
const TURN_TOLERANCE: Record<TransitionKind, number> = {
  start: 45 * DEGREE,
  stop: 60 * DEGREE,
  turn: 30 * DEGREE,
  pivot: 40 * DEGREE,
};
const SPEED_TOLERANCE = 0.6;
/** A piece that costs more than this would look worse than none. */
const WORST_COST = 2.2;
/** Pieces that are about as good as each other are chosen by chance, so that a crowd does not all stop alike. */
const CHANCE_COST = 0.6;
/** Walkers lengthen or shorten their steps by up to this share, to arrive on the right foot. */
const ADJUSTMENT = 0.13;
/** Cycles. Someone who stands changes feet unseen, in this long or in what room there is. */
const UNSEEN_CYCLES = 0.35;
const LEAST_ROOM_CYCLES = 0.03;
/** A stop is played this many cycles late. An early one would lunge for its last footprints, and a late one only slows. */
const LATE_STOP = 0.15;
/** Cycles between the two footfalls of someone who stands. */
const STANDING_GAP = 0.08;

/** The cycles by which a key moment may miss the path's, for a cost of 1. */
const missTolerance = (kind: TransitionKind, missed: number): number =>
  kind !== "stop" ? 0.12 : missed < 0 ? 0.04 : 0.2;

/** The footfalls' moments around the key. Those of someone who stands are kept to where the path is still. */
function layOut({ cycles, stands }: Footfalls, transition: TimedTransition, stretch: number): number[] {
  const { kind, cycles: key, restSeconds, cadence } = transition;
  const rest = restSeconds * RESTING_STEP_RATE * cadence;
  const last = cycles.length - 1;
  // A pivot takes as long as the path does over it. A start or stop at more than the performer's speed is quicker.
  const quickened = kind === "turn" ? 1 : clamp(1 / stretch, 0.72, 1.15);
  const scale = kind === "pivot" ? (2 * rest + 0.3) / (cycles[last - 1] - cycles[1]) : quickened;
  const marks = cycles.map((each) => key + each * scale + (kind === "stop" ? LATE_STOP : 0));
  if (!stands[0]) marks[0] = marks[1] - (cycles[1] - cycles[0]);
  if (!stands[1]) marks[last] = marks[last - 1] + (cycles[last] - cycles[last - 1]);
  if (stands[0]) {
    marks[1] = Math.min(marks[1], key - rest - LEAST_ROOM_CYCLES);
    marks[0] = marks[1] - STANDING_GAP;
  }
  if (stands[1]) {
    marks[last - 1] = Math.max(marks[last - 1], key + rest + LEAST_ROOM_CYCLES);
    marks[last] = marks[last - 1] + STANDING_GAP;
  }
  return marks;
}

/**
 * Times a clip so that its footfall nearest to the origin falls to the right foot. It also says by how many cycles its
 * key moment misses the path's. Returns nothing if there is no room for it.
 */
function fitToChain(
  { clip }: NumberedClip,
  transition: TimedTransition,
  stretch: number,
  chain: KnotChain,
  direction: Direction,
): { marks: number[]; phase: number; missed: number } | undefined {
  const footfalls = clip.footfalls as Footfalls;
  const laid = layOut(footfalls, transition, stretch);
  const near = direction > 0 ? 0 : laid.length - 1;
  const natural = chain.phaseAt(laid[near], direction);
  const lacking = clip.rig.legs[footfalls.firstLeg].phase + near / 2 - natural;
  if (footfalls.stands[direction > 0 ? 0 : 1]) {
    if (chain.roomTo(laid[near], direction) < LEAST_ROOM_CYCLES) return undefined;
    const phase = natural + direction * wrap(direction * lacking, 1);
    return { marks: laid, phase: Math.round(2 * phase - near) / 2, missed: 0 };
  }
  const change = wrap(lacking + 0.5, 1) - 0.5;
  const lead = transition.cycles - laid[near];
  const missed = change - clamp(change, -ADJUSTMENT * Math.abs(lead), ADJUSTMENT * Math.abs(lead));
  const marks = laid.map((mark) => mark + lerp(change, missed, clamp((mark - laid[near]) / lead, 0, 1)));
  // Feet that stand may not be put down before the path has stopped.
  for (const index of direction > 0 ? [marks.length - 2, marks.length - 1] : [0, 1])
    if (footfalls.stands[direction > 0 ? 1 : 0] && direction * missed < 0) marks[index] = laid[index];
  if (chain.roomTo(marks[near], direction) < LEAST_ROOM_CYCLES) return undefined;
  return { marks, phase: Math.round(2 * (natural + change) - near) / 2, missed };
}

function bestOf(
  pieces: readonly NumberedPiece[],
  transition: TimedTransition,
  chain: KnotChain,
  direction: Direction,
  { clipTable, body, address, program }: Performer,
): Match | undefined {
  const { kind, turn, running } = transition;
  const speed = transition.speed * Math.sqrt(body.anatomy.rig.usualLegMetres / body.anatomy.leg);
  const own = childAddress(address, Math.round(4 * transition.at));
  let best: Match | undefined;
  let lowest = Number.POSITIVE_INFINITY;
  for (const piece of pieces) {
    if (piece.running !== running) continue;
    const ratio = kind === "pivot" ? 1 : speed / piece.speed;
    const stretch = Math.sqrt(ratio);
    for (const side of [1, -1]) {
      const unlike =
        ((turn - side * piece.turn) / TURN_TOLERANCE[kind]) ** 2 + (Math.log(ratio) / SPEED_TOLERANCE) ** 2;
      if (unlike > WORST_COST) continue;
      const numbered = side > 0 ? piece : clipTable.mirror(piece);
      const fitted = fitToChain(numbered, transition, stretch, chain, direction);
      if (!fitted) continue;
      const chance = CHANCE_COST * Math.min(1, program.vary) * randomAt(own, (piece.id + side) | 0);
      const cost = unlike + (fitted.missed / missTolerance(kind, fitted.missed)) ** 2 + chance;
      if (cost >= lowest) continue;
      best = { clip: numbered.clip, number: numbered.number, ...fitted, stretch };
      lowest = cost;
    }
  }
  return best;
}

/** Chooses from the crowd's captures, or else from the built-in pieces, and adds the footfalls to the chain. */
export function matchTransition(
  transition: TimedTransition,
  chain: KnotChain,
  direction: Direction,
  performer: Performer,
): Match | undefined {
  const { clipTable, program } = performer;
  const match =
    bestOf(clipTable.captured(program.motion, transition.kind), transition, chain, direction, performer) ??
    bestOf(clipTable.builtIn(transition.kind), transition, chain, direction, performer);
  if (!match) return undefined;
  const knots = match.marks.map((cycles, index) => ({ cycles, phase: match.phase + index / 2 }));
  if (direction < 0) knots.reverse();
  chain.holdUntil(knots[0].cycles, UNSEEN_CYCLES, direction);
  for (const { cycles, phase } of knots) chain.add(cycles, phase, direction);
  return match;
}
