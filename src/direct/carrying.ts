// A fall, a vault or a sit carries its agent: it plays on the whole body, and its travel becomes the agent's path.

import { SAMPLES_A_SECOND } from "../animate/curves.ts";
import { type Cue, DEFAULT_FADE_SECONDS, isLayer, type Program } from "../animate/timeline/program.ts";
import type { Placing } from "../animate/travel.ts";
import type { Playback } from "../shot/schema/motion.ts";
import { playsOnce } from "../shot/schema/states.ts";
import { type Choice, weightsOf } from "../shot/schema/values.ts";

/** All that steering reads of such a clip, as it is played. */
export interface Travel {
  /** At each sample from its start to its end. */
  readonly placings: readonly Placing[];
  /** Whether it leaves its performer on their feet, and so free to go on. */
  readonly endsUpright: boolean;
}

/** By `travelKey`. A clip that is not here carries nobody. */
export type Travels = Readonly<Record<string, Travel>>;

/** What carries one agent, who has a leg of that many metres. */
export interface Carrier {
  readonly travels: Travels;
  readonly legMetres: number;
  /** What it plays after a clip has left it on its feet. */
  readonly nextClip: string;
}

/** The keys that say whether an entry's clip carries, and where to. */
export const CARRYING_KEYS = [
  "trim",
  "loop",
  "offset",
  "speed",
  "warp",
  "hold",
  "mirror",
  "carry",
  "mask",
  "add",
  "weight",
] as const;

export const travelKey = (clip: string, playback: Partial<Record<(typeof CARRYING_KEYS)[number], unknown>>): string =>
  JSON.stringify([clip, ...CARRYING_KEYS.map((key) => playback[key])]);

export type Entry = Playback & { readonly play?: Choice };

/** How a clip is played that must play through, such as the one that leads into a station. */
export const PLAYED_THROUGH = { loop: false, carry: true } as const;

/** A state's clip, as it is played. */
export const playbackOf = <Stated extends Parameters<typeof playsOnce>[0]>(state: Stated): Stated =>
  playsOnce(state) ? { ...state, ...PLAYED_THROUGH } : state;

/** A crowd's entries that begin at some moment. One that has always been playing has no place to start from. */
export function timedEntriesOf(crowd: {
  readonly timeline: readonly (Entry & { frame?: number })[];
  readonly triggers: readonly Entry[];
  readonly states?: Readonly<Record<string, Entry & Parameters<typeof playsOnce>[0]>>;
}): Entry[] {
  const states = Object.values(crowd.states ?? {}).map(playbackOf);
  return [...crowd.timeline.filter(({ frame }) => frame !== undefined), ...crowd.triggers, ...states];
}

export const clipsOf = ({ play }: Entry): string[] => (play === undefined ? [] : Object.keys(weightsOf(play)));

export const hasCarriers = (crowd: Parameters<typeof timedEntriesOf>[0], travels: Travels): boolean =>
  timedEntriesOf(crowd).some((entry) => clipsOf(entry).some((clip) => travelKey(clip, entry) in travels));

/** The seconds after which a clip that leaves its agent free begins to fade out. */
export function carriedSeconds(travel: Travel, fade = DEFAULT_FADE_SECONDS): number {
  const seconds = secondsOf(travel);
  return Math.max(seconds - fade, seconds / 2);
}

/**
 * Marks the cues that carry. They are played exactly as steering read them. One that ends on its feet is followed by
 * another clip, unless something else has taken over by then.
 */
export function withCarrying(program: Program, carrier: Carrier | undefined): Program {
  if (!carrier) return program;
  const cues = program.cues.flatMap((cue): Cue[] => {
    const { start, end, fade } = cue;
    const travel = !cue.carries && carrier.travels[travelKey(cue.clip, cue)];
    if (start === undefined || !travel) return [cue];
    const carrying: Cue = { ...cue, carries: true, speed: cue.speed ?? 1, mirror: cue.mirror ?? false };
    const over = start + carriedSeconds(travel, fade);
    const isOvertaken = program.cues.some(
      (other) => !isLayer(other) && (other.start ?? start) > start && (other.start ?? start) <= over,
    );
    const goesOn = travel.endsUpright && !cue.once && !isOvertaken && (end === undefined || end > over);
    return goesOn ? [carrying, { clip: carrier.nextClip, start: over, end, fade }] : [carrying];
  });
  return { ...program, cues };
}

/** The length of a clip that carries. */
export const secondsOf = ({ placings }: Travel): number => (placings.length - 1) / SAMPLES_A_SECOND;
