import type { Cue, Program } from "../../animate/timeline/program.ts";
import { pick } from "../../core/pick.ts";
import type { Address } from "../../core/random.ts";
import type { Clock } from "../../core/time.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { type Playback, playback } from "../../shot/schema/motion.ts";
import type { Trigger } from "../../shot/schema/moves.ts";
import { chooseTimelineClip, chooseTriggerClip } from "../choices.ts";
import { gazeOf, spanOf, withFace } from "../faces.ts";
import { effectsEnd, type Firing } from "./firings.ts";

/** The clips that an agent plays from its crowd's timeline. */
export function timelineCuesOf({ timeline }: Crowd, clock: Clock, address: Address): Cue[] {
  return timeline.flatMap((entry) => {
    const { play } = entry;
    return play === undefined
      ? []
      : { ...playedKeysOf(entry), clip: chooseTimelineClip(play, address), ...spanOf(entry, clock) };
  });
}

const PLAYED_KEYS = Object.keys(playback.shape).filter((key) => key !== "until") as Exclude<keyof Playback, "until">[];

/** The keys of a trigger or a state that say how its clip is played. */
export const playedKeysOf = (action: Omit<Playback, "until">): Omit<Playback, "until"> => pick(action, PLAYED_KEYS);

/** The clip that a trigger has an agent play, without its times. */
export function cueOf(trigger: Trigger, address: Address): Cue | undefined {
  const clip = chooseTriggerClip(trigger, address);
  return clip === undefined
    ? undefined
    : { ...playedKeysOf(trigger), clip, once: trigger.mode === "once" || undefined };
}

/** A program with the clips, gazes and faces of those firings added. */
export function withFirings(
  program: Program,
  triggers: readonly Trigger[],
  firings: readonly Firing[],
  address: Address,
): Program {
  if (firings.length === 0) return program;
  const cues = [...program.cues];
  const filters = [...program.filters];
  let faced = program;
  for (const firing of firings) {
    const trigger = triggers[firing.trigger];
    const { start, end } = firing;
    const cue = cueOf(trigger, address);
    if (cue) cues.push({ ...cue, start, end });
    if (trigger.look) filters.push({ ...gazeOf(trigger), start, end: effectsEnd(trigger, firing) });
    const { expression, fade, say } = trigger;
    faced = withFace(faced, { expression, fade }, { start, end: effectsEnd(trigger, firing) });
    // Like a clip, a sound that plays once ends when it has played through.
    faced = withFace(faced, { say }, { start, end });
  }
  return { ...faced, cues, filters };
}
