// A word for each agent in a frame, which changes with who they are, where they stand or what they play.

import { gunzipSync, gzipSync } from "node:zlib";
import { LAYER, layersEnd, layersStart, nextLayer, stateEnd } from "../../animate/state.ts";
import { Digest, wordsOf } from "../../core/storage/digest.ts";
import { recipeHash } from "../../render/plan/keys.ts";
import type { Planner } from "../../render/plan/planner.ts";

export type AgentDigests = ReadonlyMap<string, number>;

/** For everyone who can touch the frame. */
export async function digestAgents(planner: Planner, frame: number): Promise<AgentDigests> {
  const { agents, states } = await planner.plan(frame);
  const clipWords = planner.evaluator.clipTable.hashes.map(wordsOf);
  const digest = new Digest();
  const digests = new Map<string, number>();
  for (const { animated, instances, impostorRecord = [] } of agents) {
    digest.start().addAll(recipeHash(animated).words);
    for (const word of impostorRecord) digest.add(word);
    for (const { state } of instances.slice(0, 1)) {
      const words = new Uint32Array(states.slice(state, stateEnd(states, state)).buffer);
      // A clip's number depends on which others the shot has, so its content stands for it.
      for (let layer = layersStart(states, state); layer < layersEnd(states, state); layer = nextLayer(states, layer))
        words[layer - state + LAYER.clip] = clipWords[states[layer + LAYER.clip]][0];
      digest.addAll(words);
    }
    digests.set(animated.id, digest.finish()[0]);
  }
  return digests;
}

export const encodeDigests = (digests: AgentDigests): Buffer => gzipSync(JSON.stringify([...digests]));
export const decodeDigests = (bytes: Uint8Array): AgentDigests => new Map(JSON.parse(String(gunzipSync(bytes))));
