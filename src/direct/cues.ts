import type { Cue } from "../animate/timeline/program.ts";
import { type Address, chooseAt } from "../core/random.ts";
import { type Clock, secondsAt } from "../core/time.ts";
import type { Crowd } from "../shot/schema/crowds.ts";
import type { Playback } from "../shot/schema/motion.ts";
import { type Choice, weightsOf } from "../shot/schema/values.ts";

/** An agent's clips: what it has always been playing, then its crowd's timeline and triggers. */
export function cuesOf(crowd: Crowd, usual: string, clock: Clock, address: Address): Cue[] {
  const cue = (
    purpose: string,
    frame: number | undefined,
    { play, until, ...playback }: Playback & { play: Choice },
  ): Cue => ({
    ...playback,
    clip: chooseAt(address, purpose, weightsOf(play)),
    start: frame === undefined ? undefined : secondsAt(clock, frame),
    end: until === undefined ? undefined : secondsAt(clock, until),
  });
  return [
    { clip: crowd.play === undefined ? usual : chooseAt(address, "play", weightsOf(crowd.play)) },
    ...crowd.timeline.map(({ frame, ...entry }) => cue("timeline", frame, entry)),
    ...crowd.triggers.map(({ when, ...entry }) => cue("trigger", when.frame, entry)),
  ];
}
