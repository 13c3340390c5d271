// Tells which hands a gesture has taken, so that they let go of a rail or a companion.
import { Quaternion } from "three";
import { turned, X } from "../../core/math/frames.ts";
import { lerp, upTo } from "../../core/math/scalar.ts";
import { weakMemo } from "../../core/memo.ts";
import { type Clip, channelCount } from "../clip.ts";
import { LAYER, layerCovers, layersEnd, layersStart, MODE, nextLayer } from "../state.ts";
import type { AnimationInstance } from "../timeline/instance.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** These clips' hands have nothing better to do. */
const RESTING_CLIPS = ["idle", "lean"];
/** A gesture uses an arm if the forearm's downward part is less than the first for that share of its length. */
const RAISED = { drop: 0.6, share: 0.2 };
const SURVEYED_FRAMES = 24;

/** For each arm: 1 if the clip uses it, and 0 if it leaves it hanging. */
const armsUsedBy = weakMemo(({ rig, rows, frames }: Clip): number[] =>
  rig.arms.map(({ lowerArm, sign }) => {
    const raised = upTo(SURVEYED_FRAMES).filter((sample) => {
      const row = Math.floor((sample * frames) / SURVEYED_FRAMES) * channelCount(rig);
      const forearm = new Quaternion();
      for (let joint = lowerArm; joint >= 0; joint = rig.parents[joint])
        forearm.premultiply(new Quaternion().fromArray(rows, row + joint * 4));
      return -sign * turned(X, forearm).y < RAISED.drop;
    });
    return Number(raised.length > RAISED.share * SURVEYED_FRAMES);
  }),
);

/** The numbers of the clips that an agent is asked to play, apart from walks and rests. */
const gesturesIn = weakMemo(
  ({ segments, overlays }: Timeline) =>
    new Set(
      [...segments.map(({ stand }) => stand), ...overlays]
        .filter(({ clip, cue }) => !clip.gait && !RESTING_CLIPS.includes(cue.clip))
        .map(({ number }) => number),
    ),
);

/** From 0 to 1: how free one arm is of the state's gestures. `ignored` is the number of a clip that is not one. */
export function freedomOfArm(
  state: Float32Array,
  at: number,
  { timeline, body }: AnimationInstance,
  clips: readonly Clip[],
  arm: number,
  ignored = -1,
): number {
  const gestures = gesturesIn(timeline);
  let taken = 0;
  for (let layer = layersStart(state, at); layer < layersEnd(state, at); layer = nextLayer(state, layer)) {
    const number = state[layer + LAYER.clip];
    const weight = state[layer + LAYER.weight];
    const uses = number !== ignored && gestures.has(number) ? armsUsedBy(clips[number])[arm] : 0;
    if (state[layer + LAYER.mode] === MODE.base) taken += weight * uses;
    else if (uses && layerCovers(state, layer, body.anatomy.rig.arms[arm].lowerArm)) taken = lerp(taken, 1, weight);
  }
  return Math.max(0, 1 - taken);
}
