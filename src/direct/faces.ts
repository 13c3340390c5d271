// What crowds, triggers and edits ask of faces. None of it reaches the simulation.

import type { FaceProgram, Program, TimedFilter } from "../animate/timeline/program.ts";
import { type Clock, secondsAt } from "../core/time.ts";
import type { Crowd } from "../shot/schema/crowds.ts";
import { speechOf } from "../shot/schema/faces.ts";
import type { Trigger } from "../shot/schema/moves.ts";

type FaceKeys = Pick<Trigger, "expression" | "say" | "fade">;

interface Span {
  readonly start?: number;
  readonly end?: number;
  readonly edited?: boolean;
}

export function spanOf({ frame, until }: { frame?: number; until?: number }, clock: Clock): Span {
  return {
    start: frame === undefined ? undefined : secondsAt(clock, frame),
    end: until === undefined ? undefined : secondsAt(clock, until),
  };
}

/**
 * The gaze of a trigger or an edit. It takes the `fade` only if no clip or expression does, or if the fade is a cut.
 */
export function gazeOf({
  look,
  fade,
  play,
  expression,
}: Pick<Trigger, "look" | "fade" | "play" | "expression">): TimedFilter {
  return { look, fade: fade === 0 || (play ?? expression) === undefined ? fade : undefined };
}

function addFaceCues(
  given: FaceProgram | undefined,
  { expression, say, fade }: FaceKeys,
  span: Span,
): FaceProgram | undefined {
  let face = given;
  if (expression !== undefined)
    face = { ...face, expressions: [...(face?.expressions ?? []), { expression, fade, ...span }] };
  if (say === undefined) return face;
  const { start, end, edited } = span;
  const saying = { ...speechOf(say), start: start ?? 0, end, edited, swaps: edited && start === undefined };
  return { ...face, sayings: [...(face?.sayings ?? []), saying] };
}

export function withFace(program: Program, direction: FaceKeys, span: Span): Program {
  const face = addFaceCues(program.face, direction, span);
  return face === program.face ? program : { ...program, face };
}

const shared = new WeakMap<Crowd, FaceProgram | undefined>();

/** What a crowd and its timeline ask of all its faces. */
export function faceOf(crowd: Crowd, clock: Clock): FaceProgram | undefined {
  if (!shared.has(crowd)) {
    let face = addFaceCues(crowd.life === false ? { life: false } : undefined, crowd, {});
    for (const entry of crowd.timeline) face = addFaceCues(face, entry, spanOf(entry, clock));
    shared.set(crowd, face);
  }
  return shared.get(crowd);
}
