// One agent's face at any time. It is worked out in Node and goes into the state, so the page only draws it.
import { clampFace, FACE_SHAPES, FACE_SIZE } from "../../rig/face/channels.ts";
import type { FilterScene } from "../filters/graph.ts";
import type { ClipShelf } from "../shelf.ts";
import { faceStart } from "../state.ts";
import { type Program, strengthAt, type TimedExpression } from "../timeline/program.ts";
import { blendWeights, type Weights, weightsFor } from "./mixes.ts";

const EXPRESSION_FADE_SECONDS = 0.3;

const face = new Float32Array(FACE_SIZE);

const begun = ({ start }: TimedExpression): number => start ?? -Number.MAX_VALUE;

export class Face {
  /** Each goes over those before it. */
  private readonly expressions: readonly (TimedExpression & { readonly weights: Weights })[];

  constructor(program: Program, scene: FilterScene, _shelf: ClipShelf) {
    const given = program.face?.expressions ?? [];
    this.expressions = [
      ...given.filter(({ edited }) => !edited).sort((a, b) => begun(a) - begun(b)),
      ...given.filter(({ edited }) => edited),
    ].map((cue) => ({ ...cue, weights: weightsFor(cue.expression, scene.address, cue.edited ? 0 : program.vary) }));
  }

  /** Fills in the face of a state that is otherwise whole. `gain` is the share of it that its size can show. */
  write(state: Float32Array, at: number, seconds: number, gain: number): void {
    face.fill(0);
    for (const cue of this.expressions) {
      const strength = strengthAt(cue, seconds, Math.max(cue.fade ?? EXPRESSION_FADE_SECONDS, 1e-6));
      if (strength > 0) blendWeights(face, cue.weights, strength, FACE_SHAPES.length);
    }
    clampFace(face);
    for (let channel = 0, to = faceStart(state, at); channel < FACE_SIZE; channel++) state[to++] = face[channel] * gain;
  }
}
