// From a face's channels to the weights of its morph targets, which simply add. Shapes that would clash are settled here.
import { lerp } from "../../core/math/scalar.ts";
import { EYE_REACH, FACE, FACE_SHAPES } from "../../rig/face/channels.ts";

const LIDS = [
  [FACE.blinkLeft, FACE.eyeWideLeft, FACE.squintLeft],
  [FACE.blinkRight, FACE.eyeWideRight, FACE.squintRight],
];
const PARTING = [FACE.jaw, FACE.open, FACE.affricate, FACE.upperLipUp, FACE.lowerLipDown];
const WIDENING = [FACE.smileLeft, FACE.smileRight, FACE.stretch, FACE.wide];

/** The share of the gap between the lids that a full squint takes. */
const SQUINT_CLOSES = 0.4;

/** The data's lids droop over the pupils, so they rest this far towards wide open. */
const AWAKE = 0.27;

/** Nor do its lips quite meet. */
const SEALED = 0.4;

const BARING = [...PARTING, ...WIDENING, FACE.pucker, FACE.sneerLeft, FACE.sneerRight];

/** Whether the lips hide all that is behind them. */
export const isShut = (weights: Float32Array): boolean => BARING.every((shape) => weights[shape] < 0.02);

/** A weight for each of `FACE_SHAPES`. */
export function targetWeights(face: Float32Array): Float32Array {
  const weights = face.slice(0, FACE_SHAPES.length);
  const pitch = face[FACE.eyePitch];
  for (const [blink, wide, squint] of LIDS) {
    // The upper lid rests on the iris, and goes up and down with it.
    const shut = 1 - (1 - face[blink]) * (1 - (0.5 * Math.max(0, -pitch)) / EYE_REACH.down);
    const raised = Math.min(1, face[wide] + (0.7 * Math.max(0, pitch)) / EYE_REACH.up);
    weights[wide] = lerp(AWAKE, 1, raised) * (1 - shut);
    weights[blink] = shut * (1 - SQUINT_CLOSES * face[squint]);
  }
  for (const shape of PARTING) weights[shape] *= 1 - face[FACE.closed];
  const parted = PARTING.reduce((sum, shape) => sum + weights[shape], face[FACE.pucker] + face[FACE.wide]);
  weights[FACE.closed] = lerp(SEALED * Math.max(0, 1 - 4 * parted), 1, face[FACE.closed]);
  for (const shape of WIDENING) weights[shape] *= 1 - 0.6 * face[FACE.pucker];
  // A corner of the mouth goes only so far back, whatever pulls it.
  const smile = Math.max(weights[FACE.smileLeft], weights[FACE.smileRight]);
  weights[FACE.stretch] *= 1 - 0.8 * smile;
  weights[FACE.wide] *= 1 - Math.min(1, smile + weights[FACE.stretch]);
  return weights;
}
