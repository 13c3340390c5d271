// How a crowd moves, and what changes its mind.

import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { target, triggerCondition } from "./conditions.ts";
import { faceKeys } from "./faces.ts";
import { gaze, playback } from "./motion.ts";
import { between, choice, degrees, keyFrame, name, oneOrMore, place, seconds, section } from "./values.ts";

const pace = z.union([between(0, 12), z.enum(["walk", "run"])]).describe("Metres a second, or each body's own pace.");
const reach = between(0.1, 1000);

const goalKeys = {
  heading: degrees.describe("Walks straight on, with this heading."),
  follow: z.string().describe("A path, along which each keeps a lane, or IDs of which each goes with the nearest."),
  seek: place.describe("Finds the way there, and stops."),
  flee: target.describe("Gets away from a place, a moving node of the set, or the nearest of these IDs."),
  wander: reach.describe("Strolls about within this many metres, and pauses."),
  press: target.describe("Packs as near as it can to a place, or to a path that is a barrier."),
};
export const GOAL_KEYS = [...(Object.keys(goalKeys) as (keyof typeof goalKeys)[]), "queue"] as const;

const goalOptions = {
  beyond: reach.describe("With flee: the metres away at which they stop. By default never."),
  flock: z.boolean().describe("Keeps close to neighbours in the crowd, and goes their way."),
};

const groupSize = z.int().min(2).max(4);

export const move = section({
  ...goalKeys,
  ...goalOptions,
  queue: section({
    path: name.describe("The line to stand in. Its end is the head."),
    every: between(0.1, 3600).optional().describe("Seconds for which each stands at the head. By default for ever."),
    gap: between(0.5, 10).optional().describe("Metres from one to the next. By default 0.75."),
    next: place.optional().describe("Where they go afterwards. By default to an exit, or else straight on."),
  }).describe("Stands in line along a path."),
  groups: z
    .union([z.boolean(), groupSize, z.tuple([groupSize, groupSize])])
    .describe("Neighbours go together, in groups of this size or range. True is two to four."),
  hands: z.boolean().describe("With groups: companions hold hands while they are side by side."),
  speed: z
    .union([
      between(0, 12),
      z.enum(["walk", "run", "clip"]),
      z
        .array(section({ frame: keyFrame, speed: pace }))
        .min(1)
        .max(LIMITS.entries),
    ])
    .describe("Metres a second, a pace, the clip's own travel, or keys. By default each body's own walking pace."),
  avoid: z.boolean().describe("Whether they make way for others. By default true."),
}).partial();
export type Move = z.infer<typeof move>;

export const hasGoal = (given: Move | undefined): boolean =>
  given !== undefined && (given.flock === true || GOAL_KEYS.some((way) => given[way] !== undefined));

export const delay = z.union([seconds, z.tuple([seconds, seconds])]);

/** What a trigger or a state can set. */
export const effects = section({
  play: choice.optional().describe("The clip."),
  move: section({ ...goalKeys, ...goalOptions, speed: pace })
    .partial()
    .optional()
    .describe("A new goal or speed."),
  look: gaze.optional(),
  set: oneOrMore(name).optional().describe("Attributes, which conditions can ask for with has."),
  ...faceKeys,
  ...playback.shape,
});

export const trigger = section({
  when: triggerCondition.describe("The condition that fires it."),
  probability: between(0, 1).optional().describe("The share of the crowd that reacts. By default all."),
  delay: delay
    .optional()
    .describe("Seconds before reacting, or a range from which each draws their own. By default 0."),
  mode: z
    .enum(["hold", "once", "return"])
    .optional()
    .describe("Whether it lasts, plays through once, or ends with its condition. By default hold."),
  for: between(0.1, LIMITS.secondsFromOrigin).optional().describe("Seconds after which it returns."),
  then: choice.optional().describe("A state to go to, from any other."),
  ...effects.shape,
});
export type Trigger = z.infer<typeof trigger>;
