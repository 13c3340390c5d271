// The weighted choices that an agent draws from its crowd. Each depends only on the seed, the agent's ID and its
// purpose.

import { type Address, childAddress, chooseAt } from "../core/random.ts";
import { type Choice, weightsOf } from "../shot/schema/values.ts";
import { isOpeningEntry, type MotionCrowd, type MotionTrigger } from "./input.ts";
import { openingMoveOf } from "./moves.ts";
import type { Spawn } from "./spawning/spawn.ts";

export const agentAddress = (seed: number, id: string): Address => childAddress(childAddress(seed, "direct"), id);

export function chooseCharacter(spawn: Spawn, crowd: MotionCrowd, address: Address): string | null {
  const cast = spawn.cast ?? crowd.cast;
  return cast === undefined ? null : chooseAt(address, "cast", weightsOf(cast));
}

/** The clip that lies under an agent's timeline. */
export function chooseBaseClip(spawn: Spawn, crowd: MotionCrowd, address: Address): string {
  const play = spawn.play ?? crowd.play;
  if (play !== undefined) return chooseAt(address, "play", weightsOf(play));
  if (spawn.trajectory || openingMoveOf(crowd)) return "walk";
  return spawn.seat ? "sit" : "idle";
}

export const chooseTimelineClip = (play: Choice, address: Address): string =>
  chooseAt(address, "timeline", weightsOf(play));

/** The clip that an agent is playing on its whole body before any frame. */
export function chooseOpeningClip(spawn: Spawn, crowd: MotionCrowd, address: Address): string {
  const play = crowd.timeline.findLast(isOpeningEntry)?.play;
  return play === undefined ? chooseBaseClip(spawn, crowd, address) : chooseTimelineClip(play, address);
}

export function chooseTriggerClip({ play }: Pick<MotionTrigger, "play">, address: Address): string | undefined {
  return play === undefined ? undefined : chooseAt(address, "trigger", weightsOf(play));
}
