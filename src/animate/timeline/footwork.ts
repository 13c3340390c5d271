// Fits one body's gait to its manoeuvres: a foot to each tread, a piece to each transition, and a way of stepping to
// each stretch. Moments here are counted in the gait's own cycles.
import { childAddress } from "../../core/random.ts";
import type { Footfalls } from "../clip.ts";
import type { Manoeuvres, Stretch } from "../manoeuvres/manoeuvres.ts";
import { drawPiece } from "../repertoire/piece.ts";
import { type Match, matchTransition } from "./match-transition.ts";
import { type Direction, type Knot, KnotChain } from "./phase-warp.ts";
import { type Performer, type Play, playOf } from "./play.ts";

/** The moments at which something begins to fade in, is whole, begins to fade out, and is gone. */
export type Envelope = readonly [number, number, number, number];

/** A clip that goes over the steady gait for a while. */
export interface Insert {
  readonly play: Play;
  readonly shown: Envelope;
  /** When its own footprints are used. Someone who stands keeps those of their standing clip. */
  readonly trodden: Envelope;
  /** For a stretch: whether it goes to one side. */
  readonly sideways: boolean;
}

export interface Footwork {
  /** The knots of the warp from the gait's own cycles to its phase. */
  readonly cycles: readonly number[];
  readonly phases: readonly number[];
  /** Each in order. A transition's `tempo` is the factor on the length of its steps. */
  readonly transitions: readonly Insert[];
  readonly stretches: readonly Insert[];
}

export const NO_FOOTWORK: Footwork = { cycles: [], phases: [], transitions: [], stretches: [] };

/** What is read here of a timeline's segments. */
interface Paced {
  readonly steps: number;
  readonly cycles: number;
  readonly cadence: number;
  readonly running: boolean;
  readonly gait?: Play;
  readonly strides: readonly Play[];
}

/** Cycles over which a transition fades from standing, and into it. */
const LEAVING_REST = 0.25;
const SETTLING = 0.4;
/** Cycles over which a stretch fades. */
const CHANGE_OF_STEP = 0.7;
/** The last steps before a flight are lengthened or shortened to meet it. */
const APPROACH_CYCLES = 1.5;
/** A tread that would take less than this much of a cycle is passed over. Only very long legs make a walker do so. */
const QUICKEST_TREAD = 0.2;
/** A runner would rather take two treads than one this quickly, but takes three only if they must. */
const QUICKEST_SINGLE_TREAD = 0.36;

/** Side steps are short and quick, since the feet may not cross. This is a factor on their cadence. */
export const SIDESTEP_RATE = 1.5;

const isSideways = ({ kind }: Stretch): boolean => kind === "left" || kind === "right";

/** The parts of the side steps that lead away from the origin, each from its nearer end. */
function sideStepsOf(stretches: readonly Stretch[]): { kind: "side"; at: number; until: number }[] {
  return stretches
    .filter(isSideways)
    .flatMap(({ from, to }) => [
      ...(to > 0 ? [{ kind: "side" as const, at: Math.max(from, 0), until: to }] : []),
      ...(from < 0 ? [{ kind: "side" as const, at: Math.min(to, -1e-6), until: from }] : []),
    ]);
}

function quicken(chain: KnotChain, from: number, until: number, direction: Direction): void {
  chain.holdUntil(from, 0, direction);
  const { cycles, phase } = chain.end(direction) as Knot;
  if (chain.roomTo(until, direction) > 0) chain.add(until, phase + SIDESTEP_RATE * (until - cycles), direction);
}

/**
 * Returns whether the tread takes a foot. `origin` is the cycles there. Someone who is on the stairs by then has no
 * approach to make.
 */
function addTread(chain: KnotChain, cycles: number, origin: number, quickest: number): boolean {
  const direction = cycles < origin ? -1 : 1;
  const room = chain.roomTo(cycles, direction);
  if (room < quickest) return false;
  // People shorten their steps to meet a flight more readily than they lengthen them.
  const nearest = Math.round(2 * chain.phaseAt(cycles, direction) + 0.35 * direction) / 2;
  const end = chain.end(direction);
  // A slow climber still takes one step to a tread, until there is time for well over two.
  const phase = end && room < 1.15 ? Math.round(2 * end.phase + direction) / 2 : nearest;
  if (Math.abs(cycles - origin) > APPROACH_CYCLES) chain.holdUntil(cycles, APPROACH_CYCLES, direction);
  chain.add(cycles, phase, direction);
  return true;
}

function insertOf(match: Match, like: Play): Insert {
  const { marks, phase, stretch } = match;
  const [standsFirst, standsLast] = (match.clip.footfalls as Footfalls).stands;
  const last = marks.length - 1;
  const entry = standsFirst ? [marks[1] - LEAVING_REST, marks[1] + 0.1] : [marks[0], marks[1]];
  const exit = standsLast ? [marks[last - 1] - 0.1, marks[last - 1] + SETTLING] : [marks[last - 1], marks[last]];
  const first = standsFirst ? 1 : 0;
  const final = standsLast ? last - 1 : last;
  return {
    play: playOf(match, like.cue, { start: phase, tempo: stretch, amplitude: like.amplitude, life: like.life }),
    shown: [entry[0], entry[1], exit[0], exit[1]],
    trodden: [marks[first], marks[first + 1], marks[final - 1], marks[final]],
    sideways: false,
  };
}

function stretchOf(stretch: Stretch, from: number, to: number, like: Play, performer: Performer): Insert {
  const { clipTable, program, address, body } = performer;
  const { kind } = stretch;
  const captured = clipTable.captured(program.motion, kind);
  const piece = drawPiece(
    captured.length > 0 ? captured : clipTable.builtIn(kind),
    childAddress(address, kind),
    body.stature,
  );
  const half = CHANGE_OF_STEP / 2;
  const shown = [from - half, from + half, to - half, to + half] as const;
  return { play: playOf(piece, like.cue, like), shown, trodden: shown, sideways: isSideways(stretch) };
}

/** `manoeuvres` are counted in steps, as an archive stores them. */
export function planFootwork(
  { transitions, stretches, treads }: Manoeuvres,
  segments: readonly Paced[],
  performer: Performer,
): Footwork {
  if (transitions.length + stretches.length + treads.length === 0) return NO_FOOTWORK;
  const segmentAt = (steps: number): Paced => segments.findLast((each) => each.steps <= steps) ?? segments[0];
  const cyclesAt = (steps: number): number => {
    const segment = segmentAt(steps);
    return segment.cycles + (steps - segment.steps) * segment.cadence;
  };
  // A clip that the user has named is theirs to show, so it only takes its steps from the treads.
  const takesPieces = ({ gait, strides }: Paced): boolean =>
    gait !== strides[0] || performer.clipTable.freedomOf(strides[0].cue).builtIn;
  const onTwoLegs = performer.body.anatomy.legs.length === 2;
  const events = [
    ...transitions,
    ...sideStepsOf(stretches),
    ...(onTwoLegs ? treads : []).map((at) => ({ at, kind: "tread" as const })),
  ];
  const chain = new KnotChain();
  const played: Insert[] = [];
  /** The directions in which the last tread was passed over. */
  const skipped = new Set<Direction>();
  for (const event of events.sort((a, b) => Math.abs(a.at) - Math.abs(b.at))) {
    const direction = event.at < 0 ? -1 : 1;
    const cycles = cyclesAt(event.at);
    const segment = segmentAt(event.at);
    if (event.kind === "tread") {
      const quickest = segment.running && !skipped.has(direction) ? QUICKEST_SINGLE_TREAD : QUICKEST_TREAD;
      if (addTread(chain, cycles, cyclesAt(0), quickest)) skipped.delete(direction);
      else skipped.add(direction);
    } else if (!takesPieces(segment)) continue;
    else if (event.kind === "side") quicken(chain, cycles, cyclesAt(event.until), direction);
    else {
      const match = matchTransition({ ...event, cycles, cadence: segment.cadence }, chain, direction, performer);
      if (match) played.push(insertOf(match, segment.strides[0]));
    }
  }
  const knots = chain.inOrder();
  return {
    cycles: knots.map(({ cycles }) => cycles),
    phases: knots.map(({ phase }) => phase),
    transitions: played.sort((a, b) => a.shown[0] - b.shown[0]),
    stretches: stretches.flatMap((stretch) => {
      // The end that is nearer to the origin is the one that every cut knows.
      const segment = segmentAt(Math.min(Math.max(0, stretch.from), stretch.to));
      // A runner takes stairs in the same stride.
      if (!takesPieces(segment) || segment.running) return [];
      return stretchOf(stretch, cyclesAt(stretch.from), cyclesAt(stretch.to), segment.strides[0], performer);
    }),
  };
}
