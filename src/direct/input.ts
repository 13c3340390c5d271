// What directing and the simulation read of a shot. Each list of keys below makes both a type and the copy that has
// that type, so the simulation can read a key only if it is listed, and a key that is listed is in the simulation's
// cache key.

import { isLayer } from "../animate/timeline/program.ts";
import type { Physiques } from "../character/cast.ts";
import { mapValues, pick } from "../core/pick.ts";
import type { Asset } from "../core/storage/assets.ts";
import type { Clock } from "../core/time.ts";
import { PLACING_KEYS, type PopulateInput, populateInputOf } from "../populate/input.ts";
import type { Crowd } from "../shot/schema/crowds.ts";
import type { Edit } from "../shot/schema/edits.ts";
import type { Playback } from "../shot/schema/motion.ts";
import type { Trigger } from "../shot/schema/moves.ts";
import type { State } from "../shot/schema/states.ts";
import type { Shot } from "../shot/shot.ts";
import { CARRYING_KEYS, hasCarriers, type Travels } from "./carrying.ts";
import type { Pairs } from "./pairs.ts";

const CROWD_KEYS = [...PLACING_KEYS, "emit", "exits", "cast", "move"] as const;
/**
 * Of a timeline, only the clip that agents open with matters, since it can set their pace. The other keys tell it from
 * a layer.
 */
const TIMELINE_KEYS = ["frame", "play", "mask", "add", "weight"] as const;
/** `play` can set a pace. `look` tells a trigger from one for faces alone, whose random draws are counted apart. */
const TRIGGER_KEYS = [
  "when",
  "probability",
  "delay",
  "mode",
  "for",
  "until",
  "then",
  "move",
  "set",
  "play",
  "look",
] as const;
const STATE_KEYS = ["use", "meet", "group", "for", "then", "transitions", "move", "set", "play"] as const;
/** An edit with one of these changes where someone is, or whether they are there. */
const MOVING_EDIT_KEYS = [
  "duplicate",
  "hide",
  "turn",
  "face",
  "offset",
  "bend",
  "path",
  "speed",
  "shift",
  "warp",
] as const;
const EDIT_KEYS = [...MOVING_EDIT_KEYS, "agents", "region", "except", "about", "state", "frame", "until"] as const;

export type MotionEntry = Pick<Crowd["timeline"][number], (typeof TIMELINE_KEYS)[number]> & Playback;
export type MotionTrigger = Pick<Trigger, (typeof TRIGGER_KEYS)[number]> & Playback;
export type MotionState = Pick<State, (typeof STATE_KEYS)[number]> & Omit<Playback, "until">;
export type MotionEdit = Pick<Edit, (typeof EDIT_KEYS)[number]>;

/** The keys of a crowd that can move anyone. */
export interface MotionCrowd extends Pick<Crowd, (typeof CROWD_KEYS)[number] | "mend"> {
  readonly timeline: readonly MotionEntry[];
  readonly triggers: readonly MotionTrigger[];
  readonly states?: Readonly<Record<string, MotionState>>;
}

/** Everything that the simulation reads, as plain data. It has no camera and no cut, so neither can move anyone. */
export interface SimulationInput extends PopulateInput, Clock, Pick<Shot, "signals" | "stations" | "crossings"> {
  readonly crowds: Readonly<Record<string, MotionCrowd>>;
  readonly physiques: Physiques;
  /** For `speed: clip`: metres a second, by agent ID. An agent that is not listed keeps its own pace. */
  readonly clipSpeeds: Readonly<Record<string, number>>;
  readonly travels: Travels;
  readonly pairs: Pairs;
  /** Metres of leg, by the ID of each agent whose crowd plays a clip that has a travel, or may be a partner in one. */
  readonly legs: Readonly<Record<string, number>>;
  /** Crowds, each with its CSV of paths. */
  readonly imports: readonly (readonly [string, Asset])[];
  readonly frozen?: Asset;
  /** Those that force a state, and those that move frozen agents, whom the others avoid where they have been put. */
  readonly edits: readonly MotionEdit[];
}

/** Everything that decides who goes where and what they play, by name. It has no clothes, and of a clip only its travel. */
export interface DirectInput extends SimulationInput {
  readonly crowds: Readonly<Record<string, Crowd>>;
  readonly edits: readonly Edit[];
}

/** Whether the shot alone says when a trigger fires. Any other trigger waits on the simulation. */
export const isTimed = ({ when }: MotionTrigger): boolean => when.frame !== undefined || when.wave !== undefined;

/** Whether any of what a crowd plays waits on the simulation. */
export const senses = ({ triggers, states }: MotionCrowd): boolean => states !== undefined || !triggers.every(isTimed);

/** Whether a trigger changes nothing but faces. */
export const isFacial = ({ play, move, look, set, then }: MotionTrigger): boolean =>
  (play ?? move ?? look ?? set ?? then) === undefined;

/** Whether a timeline entry has always been playing on the whole body, in place of the crowd's own clip. */
export function isOpeningEntry({ frame, play, mask, add, weight }: MotionEntry): boolean {
  return play !== undefined && frame === undefined && !isLayer({ clip: "", mask, add, weight });
}

/** Where any clip carries, every entry matters, since any may take over from it. */
function motionCrowdOf(crowd: Crowd, travels: Travels): MotionCrowd {
  const carries = hasCarriers(crowd, travels);
  const playback = carries ? ([...CARRYING_KEYS, "until", "fade"] as const) : [];
  const triggers = crowd.triggers.filter((trigger) => !(isTimed(trigger) && isFacial(trigger)));
  return {
    ...pick(crowd, CROWD_KEYS),
    // It says whether people who stand make room. A mover's distance matters only after the edits.
    mend: crowd.move && crowd.mend ? undefined : crowd.mend,
    timeline: crowd.timeline
      .filter((entry) => isOpeningEntry(entry) || (carries && entry.play !== undefined))
      .map((entry) => pick(entry, [...TIMELINE_KEYS, ...playback])),
    triggers: triggers.map((trigger) => pick(trigger, [...TRIGGER_KEYS, ...playback])),
    ...(crowd.states && {
      states: mapValues(crowd.states, (state) => pick(state, [...STATE_KEYS, ...CARRYING_KEYS, "fade"])),
    }),
  };
}

const movesAgents = (edit: Edit): boolean => MOVING_EDIT_KEYS.some((key) => edit[key] !== undefined);

/** Copies what the simulation reads out of the input of directing, and nothing else. */
export function simulationInputOf(input: DirectInput): SimulationInput {
  return {
    ...populateInputOf(input),
    ...pick(input, [
      "origin",
      "fps",
      "physiques",
      "clipSpeeds",
      "travels",
      "legs",
      "imports",
      "frozen",
      "pairs",
      "stations",
      "signals",
      "crossings",
    ]),
    crowds: mapValues(input.crowds, (crowd) => motionCrowdOf(crowd, input.travels)),
    edits: input.edits
      .filter((edit) => edit.state !== undefined || (input.frozen && movesAgents(edit)))
      .map((edit) => pick(edit, EDIT_KEYS)),
  };
}
