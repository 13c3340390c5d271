// Someone who stands or sits drifts from one idle to another, on a clock of their own. Time is cut into turns, and all
// that happens in a turn is drawn from its number, so any moment can be found without those before it.
import { DEGREE, lerp } from "../../core/math/scalar.ts";
import { type Address, bellAt, childAddress, randomAt } from "../../core/random.ts";
import { RESTING_STEP_RATE } from "../curves.ts";
import type { Transition } from "../manoeuvres/manoeuvres.ts";
import { drawPiece, type NumberedPiece } from "../repertoire/piece.ts";
import { isPlain, type Performer, type Play, playOf } from "./play.ts";

export const CHANGE_SECONDS = 1.5;
/** The mean length of two turns. In the first the arms hang, so that no hand goes from hip to back through the body. */
const PAIR_SECONDS = 15;
/** The share of turns that begin with a shuffle of the feet. */
const SHUFFLING = 0.6;
/** The standard deviation of someone's distance from their mark, in leg lengths, and of their turn from their heading. */
const STRAY_LEGS = 0.032;
const STRAY_RADIANS = 8 * DEGREE;
/** A run of turns without a shuffle is cut off here, so that looking back over it is bounded. */
const LONGEST_STAY = 4;

/**
 * A change of stance under a start or a stop would drag a planted foot. One that falls near either is moved to where
 * the walk hides it.
 */
function clearOfTransitions(seconds: number, transitions: readonly Transition[]): number {
  for (const { kind, at, restSeconds } of transitions) {
    const key = at / RESTING_STEP_RATE;
    if (kind === "turn" || Math.abs(seconds + CHANGE_SECONDS / 2 - key) > restSeconds + 1.3) continue;
    return kind === "start" ? key + 1 : kind === "stop" ? key - 1 - CHANGE_SECONDS : key - CHANGE_SECONDS / 2;
  }
  return seconds;
}

export class Medley {
  /** The turn that `seek` last found: when it begins and ends, what is played in it, and what was played before. */
  from = Number.POSITIVE_INFINITY;
  private until = Number.NEGATIVE_INFINITY;
  turn = 0;
  current: Play;
  previous: Play;
  private readonly address: Address;
  private readonly pairSeconds: number;
  private readonly lead: number;

  constructor(
    private readonly like: Play,
    private readonly pieces: readonly NumberedPiece[],
    private readonly performer: Performer,
    private readonly transitions: readonly Transition[],
  ) {
    this.address = childAddress(performer.address, "medley");
    this.pairSeconds = PAIR_SECONDS * lerp(0.8, 1.4, randomAt(this.address, "patience"));
    this.lead = randomAt(this.address, "lead");
    this.current = this.previous = like;
  }

  private startOf(turn: number): number {
    const chance = randomAt(childAddress(this.address, turn), "when");
    const pairs = (turn >> 1) - this.lead + (turn & 1 ? lerp(0.34, 0.48, chance) : 0.2 * chance);
    return clearOfTransitions(pairs * this.pairSeconds, this.transitions);
  }

  /** The turn in which the feet were last moved. */
  private stanceTurnOf(turn: number): number {
    let last = turn;
    while (last % LONGEST_STAY !== 0 && randomAt(childAddress(this.address, last), "shuffles") > SHUFFLING) last--;
    return last;
  }

  private playIn(turn: number): Play {
    const { clipTable, body, program } = this.performer;
    const own = childAddress(this.address, turn);
    const stance = childAddress(this.address, this.stanceTurnOf(turn));
    const { laden, carries, reaches, rig } = body.anatomy;
    const holds = laden?.includes(true) || carries?.includes(true) || rig.arms.some(({ hand }) => reaches?.[hand]);
    const open = turn & 1 && !holds ? this.pieces : this.pieces.filter(({ handsBusy }) => !handsBusy);
    const piece = drawPiece(open, own, body.stature);
    const stray = program.seat || piece.kind === "sit" ? 0 : Math.min(1.5, program.vary);
    return playOf(randomAt(stance, "mirror") < 0.5 ? clipTable.mirror(piece) : piece, this.like.cue, {
      offset: randomAt(own, "offset") * piece.clip.seconds,
      tempo: Math.exp(0.1 * bellAt(own, "tempo")),
      life: program.vary,
      shift: [STRAY_LEGS, STRAY_LEGS, STRAY_RADIANS].map((size, axis) => stray * size * bellAt(stance, "xzy"[axis])),
    });
  }

  /** A mover's clock is its count of steps, in the seconds that those take at rest. The answer depends on no other call. */
  seek(seconds: number): void {
    if (seconds >= this.from && seconds < this.until) return;
    let turn = 2 * Math.floor(seconds / this.pairSeconds + this.lead) + 2;
    this.until = Math.min(this.startOf(turn + 1), this.startOf(turn + 2));
    for (this.from = this.startOf(turn); this.from > seconds; this.from = this.startOf(--turn))
      this.until = Math.min(this.until, this.from);
    this.turn = turn;
    this.current = this.playIn(turn);
    this.previous = this.playIn(turn - 1);
  }
}

/** The medley that stands for a cue of `idle` or `sit`, if the cue leaves that to us. */
export function createMedley(
  stand: Play,
  performer: Performer,
  transitions: readonly Transition[] = [],
): Medley | undefined {
  const { clipTable, program } = performer;
  const { cue } = stand;
  if ((cue.clip !== "idle" && cue.clip !== "sit") || !isPlain(cue)) return undefined;
  const captured = clipTable.captured(program.motion, cue.clip);
  if (captured.length > 0) return new Medley(stand, captured, performer, transitions);
  const varies = program.vary > 0 && clipTable.freedomOf(cue).builtIn;
  return varies ? new Medley(stand, clipTable.builtIn(cue.clip), performer, transitions) : undefined;
}
