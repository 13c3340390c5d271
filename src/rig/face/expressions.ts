// The expressions, as mixes of channels. They follow the action units of Ekman and Friesen's basic emotions.
import { FACE, type FaceChannel, type FaceMix } from "./channels.ts";

export const EXPRESSION_NAMES = ["smile", "laugh", "shout", "anger", "fear", "surprise", "disgust", "sadness"] as const;
export type ExpressionName = (typeof EXPRESSION_NAMES)[number];

type Paired = "browInnerUp" | "browOuterUp" | "browDown" | "blink" | "eyeWide" | "squint" | "sneer" | "smile" | "frown";

/** The same weights on the left and on the right. */
export function bothSides(weights: Partial<Record<Paired, number>>): FaceMix {
  return Object.fromEntries(
    Object.entries(weights).flatMap(([name, weight]) => [
      [`${name}Left`, weight],
      [`${name}Right`, weight],
    ]),
  );
}

/** Each at its full intensity. */
export const EXPRESSIONS: Readonly<Record<ExpressionName, FaceMix>> = {
  smile: { ...bothSides({ smile: 0.9, squint: 0.55, browOuterUp: 0.12 }), upperLipUp: 0.25, lowerLipDown: 0.4 },
  laugh: {
    ...bothSides({ smile: 1, squint: 1, browOuterUp: 0.3, browInnerUp: 0.1, blink: 0.12 }),
    upperLipUp: 0.3,
    lowerLipDown: 0.3,
    jaw: 0.42,
  },
  shout: { ...bothSides({ browDown: 0.7, squint: 0.8, sneer: 0.5 }), upperLipUp: 0.5, stretch: 0.8, jaw: 0.88 },
  anger: {
    ...bothSides({ browDown: 1, squint: 0.45, eyeWide: 0.6, sneer: 0.3, frown: 0.2 }),
    upperLipUp: 0.6,
    lowerLipDown: 0.9,
    stretch: 0.45,
  },
  fear: { ...bothSides({ browInnerUp: 1, browOuterUp: 0.2, browDown: 0.3, eyeWide: 1 }), stretch: 1, jaw: 0.3 },
  surprise: { ...bothSides({ browInnerUp: 0.8, browOuterUp: 1, eyeWide: 0.9 }), jaw: 0.55, pucker: 0.25 },
  disgust: {
    ...bothSides({ browDown: 0.55, squint: 1, frown: 0.6, blink: 0.12 }),
    sneerLeft: 1,
    sneerRight: 0.88,
    upperLipUp: 0.3,
    chinUp: 0.3,
  },
  sadness: { ...bothSides({ browInnerUp: 1, browDown: 0.3, frown: 1, blink: 0.22 }), chinUp: 0.6 },
};

/** Adds `weight` of a mix to a face. */
export function addMix(face: Float32Array, mix: FaceMix, weight: number): void {
  for (const [channel, amount] of Object.entries(mix)) face[FACE[channel as FaceChannel]] += amount * weight;
}
