// What crowds, triggers and edits ask of faces. None of it reaches the simulation.
import type { FaceProgram, Program } from "../animate/timeline/program.ts";
import { type Clock, secondsAt } from "../core/time.ts";
import type { Crowd } from "../shot/schema/crowds.ts";
import type { Trigger } from "../shot/schema/moves.ts";

type Direction = Pick<Trigger, "expression" | "fade">;

interface Span {
  readonly start?: number;
  readonly end?: number;
  readonly edited?: boolean;
}

export function spanOf({ frame, until }: { frame?: number; until?: number }, clock: Clock): Span {
  const [start, end] = [frame, until].map((given) => (given === undefined ? undefined : secondsAt(clock, given)));
  return { start, end };
}

function directed(face: FaceProgram | undefined, { expression, fade }: Direction, span: Span): FaceProgram | undefined {
  if (expression === undefined) return face;
  return { ...face, expressions: [...(face?.expressions ?? []), { expression, fade, ...span }] };
}

export function withFace(program: Program, direction: Direction, span: Span): Program {
  const face = directed(program.face, direction, span);
  return face === program.face ? program : { ...program, face };
}

const shared = new WeakMap<Crowd, FaceProgram | undefined>();

/** What a crowd and its timeline ask of all its faces. */
export function faceOf(crowd: Crowd, clock: Clock): FaceProgram | undefined {
  if (!shared.has(crowd)) {
    let face = directed(crowd.life === false ? { life: false } : undefined, crowd, {});
    for (const entry of crowd.timeline) face = directed(face, entry, spanOf(entry, clock));
    shared.set(crowd, face);
  }
  return shared.get(crowd);
}

/** Whether a trigger does nothing but to faces. */
export const isFacial = ({ play, move, look, set }: Trigger): boolean => (play ?? move ?? look ?? set) === undefined;

export function withoutFace<T extends Direction>({ expression, ...rest }: T): Omit<T, "expression"> {
  return rest;
}
