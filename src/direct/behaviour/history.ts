// Turns what the simulation found of an agent into what it plays, looks at and sits on.
import { type Cue, isLayer, type Program, type TimedFilter } from "../../animate/timeline/program.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { playbackOf, travelKey, withCarrying } from "../carrying.ts";
import { chooseTriggerClip } from "../choices.ts";
import { gazeOf, withFace } from "../faces.ts";
import type { MotionPlan } from "../motion-plan.ts";
import { playedKeysOf, withFirings } from "../triggers/cues.ts";
import type { Firing } from "../triggers/firings.ts";
import type { Deed } from "./deeds.ts";
import { type Visit, visitAddress } from "./visits.ts";

export interface History {
  /** Of the triggers that are not timed. */
  readonly firings?: readonly Firing[];
  readonly visits?: readonly Visit[];
  readonly deeds?: readonly Deed[];
}

/** Leaves out all that happened after those seconds, so that a longer simulation gives the same history. */
export function historyUntil({ firings, visits, deeds }: History, seconds: number): History {
  const by = (moment: number | undefined): number | undefined =>
    moment !== undefined && moment <= seconds ? moment : undefined;
  const cut = <Span extends { start?: number; end?: number }>(spans?: readonly Span[]): Span[] | undefined =>
    spans?.filter(({ start = seconds }) => start <= seconds).map((span) => ({ ...span, end: by(span.end) }));
  return {
    firings: cut(firings),
    visits: cut(visits)?.map((visit) => ({ ...visit, playing: by(visit.playing), placed: by(visit.placed) })),
    deeds: cut(deeds),
  };
}

const CARRYING_FADE_SECONDS = 0.3;
const TURN_OF_HEAD_SECONDS = 0.7;

function cueOfDeed({ clip, start, end, offset, carries, legMetres, partner }: Deed & { kind: "play" }): Cue {
  if (!carries) return { clip, start, end, offset };
  // A paired clip is imported to play once already.
  const loop = partner === undefined ? false : undefined;
  return { clip, start, end, carries, loop, legMetres, speed: 1, mirror: false, fade: CARRYING_FADE_SECONDS };
}

/** Someone who was placed on a seat plays what they were given only until they get up. */
function untilRisen(cues: readonly Cue[], seconds: number | undefined): Cue[] {
  const isOpen = (cue: Cue): boolean =>
    seconds !== undefined && !isLayer(cue) && (cue.start ?? seconds) <= seconds && (cue.end ?? seconds) >= seconds;
  return [{ clip: "idle" }, ...cues.map((cue) => (isOpen(cue) ? { ...cue, end: seconds } : cue))];
}

function withDeeds(program: Program, deeds: readonly Deed[], { rises }: MotionPlan): Program {
  const seats = deeds.filter((deed) => deed.kind === "seat");
  const looks = deeds.flatMap((deed): TimedFilter[] =>
    deed.kind === "look" ? [{ look: deed.at, start: deed.start, end: deed.end, fade: TURN_OF_HEAD_SECONDS }] : [],
  );
  return {
    ...program,
    cues: [
      ...(rises ? untilRisen(program.cues, seats[0]?.end) : program.cues),
      ...deeds.flatMap((deed) => (deed.kind === "play" ? cueOfDeed(deed) : [])),
    ],
    filters: [...looks, ...program.filters],
    sittings: seats.length > 0 ? seats.map(({ kind, ...sitting }) => sitting) : undefined,
  };
}

function withVisits(program: Program, visits: readonly Visit[], plan: MotionPlan, { states = {} }: Crowd): Program {
  const cues = [...program.cues];
  const filters = [...program.filters];
  let faced = program;
  for (const [number, { state: name, start, end, playing }] of visits.entries()) {
    // A frozen path may remember a state that the crowd has since lost.
    if (!Object.hasOwn(states, name)) continue;
    const state = playbackOf(states[name]);
    const { expression, fade, say, look } = state;
    const clip = chooseTriggerClip(state, visitAddress(plan.address, number));
    if (look) filters.push({ ...gazeOf(state), start, end });
    faced = withFace(faced, { expression, fade }, { start, end });
    if (playing === undefined) continue;
    const hasAlwaysPlayed =
      start === undefined && playing === 0 && !(clip && plan.carrier?.travels[travelKey(clip, state)]);
    if (clip !== undefined && !Object.hasOwn(plan.pairs, clip))
      cues.push({ ...playedKeysOf(state), clip, start: hasAlwaysPlayed ? undefined : playing, end });
    faced = withFace(faced, { say }, { start: playing, end });
  }
  return { ...faced, cues, filters };
}

/** `program` has only what the shot alone decides. */
export function withHistory(program: Program, history: History, plan: MotionPlan, crowd: Crowd): Program {
  const { firings = [], visits = [], deeds = [] } = history;
  const fired = withFirings(program, crowd.triggers, firings, plan.address);
  const done = deeds.length > 0 || plan.rises ? withDeeds(fired, deeds, plan) : fired;
  return withCarrying(visits.length > 0 ? withVisits(done, visits, plan, crowd) : done, plan.carrier);
}
