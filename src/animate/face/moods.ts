// The faces that go with the built-in clips. Each agent draws two of a clip's faces, and drifts between them.
import { lerp, smoothstep } from "../../core/math/scalar.ts";
import { type Address, childAddress, noiseAt, randomAt } from "../../core/random.ts";
import { FACE } from "../../rig/face/channels.ts";
import { bothSides } from "../../rig/face/expressions.ts";
import { addWeights, drawFrom, type Mix, type Weights, weightsFor } from "./mixes.ts";

interface Mood {
  readonly faces: readonly Mix[];
  /** Swings a second. */
  readonly pace: number;
  /** The least of its face that shows as it ebbs. */
  readonly ebb: number;
  /** The share of the time spent talking. */
  readonly talks?: number;
  /** Breaths a second, through the mouth. */
  readonly pants?: number;
  /** Radians by which the eyes look down. */
  readonly down?: number;
}

/** Mostly the outer brow: the inner one, over an open jaw, is fear. */
const RAISED = bothSides({ browInnerUp: 0.15, browOuterUp: 0.45 });
const PLEASED = bothSides({ smile: 0.3, squint: 0.15 });
const INTENT = bothSides({ browDown: 0.25, squint: 0.2 });

const RESTING: Mood = {
  faces: [{}, bothSides({ smile: 0.18 }), bothSides({ squint: 0.2, browDown: 0.1 }), bothSides({ browInnerUp: 0.15 })],
  pace: 0.25,
  ebb: 0.2,
};
const RUNNING: Mood = {
  faces: [INTENT, bothSides({ squint: 0.35 }), { ...INTENT, stretch: 0.25 }],
  pace: 0.5,
  ebb: 0.6,
  pants: 0.75,
};
const TALKING: Mood = { faces: [PLEASED, RAISED, { smile: 0.5 }, INTENT], pace: 0.7, ebb: 0.2, talks: 0.8 };

const TEXTING: Mood = { faces: [INTENT, PLEASED, {}], pace: 0.3, ebb: 0.3, down: 0.25 };
const ELATED: Mood = {
  faces: [{ laugh: 0.9 }, { smile: 1, jaw: 0.4 }, { laugh: 0.7, ...RAISED }],
  pace: 0.9,
  ebb: 0.7,
};

const MOODS: ReadonlyMap<string, Mood> = new Map(
  Object.entries({
    cheer: {
      faces: [
        { laugh: 1, jaw: 0.15 },
        { shout: 0.55, smile: 0.6, jaw: 0.2 },
        { laugh: 0.95, jaw: 0.35, ...RAISED },
        { smile: 1, jaw: 0.55, ...bothSides({ browOuterUp: 0.6, eyeWide: 0.3 }) },
      ],
      pace: 1.1,
      ebb: 0.7,
    },
    clap: { faces: [{ smile: 0.9 }, { smile: 0.6, ...RAISED }, { laugh: 0.6 }, PLEASED], pace: 0.5, ebb: 0.6 },
    wave: { faces: [{ smile: 0.9, ...RAISED }, { smile: 0.7 }, { laugh: 0.5, ...RAISED }], pace: 0.6, ebb: 0.65 },
    talk: TALKING,
    phone: { ...TALKING, pace: 0.4, talks: 0.5 },
    texting: TEXTING,
    run: RUNNING,
    "run-loose": RUNNING,
    "run-laboured": RUNNING,
    "run-scared": {
      ...RUNNING,
      faces: [{ fear: 0.9 }, { fear: 0.7, stretch: 0.3 }, { fear: 0.6, shout: 0.3 }],
      ebb: 0.8,
    },
    stumble: { faces: [{ surprise: 0.7 }, { fear: 0.6 }], pace: 0.8, ebb: 0.8 },
    jump: ELATED,
    dance: { ...ELATED, faces: [{ smile: 0.9 }, { laugh: 0.6 }, { smile: 0.6, ...RAISED }] },
    sign: { ...TALKING, faces: [INTENT, { shout: 0.4 }, { anger: 0.4 }], talks: 0.5 },
    point: { ...TALKING, faces: [RAISED, { surprise: 0.5 }], talks: 0.4 },
    fight: { ...RUNNING, faces: [{ anger: 0.6 }, INTENT, { anger: 0.4, stretch: 0.2 }], ebb: 0.7, pants: 0.6 },
    film: { ...RESTING, faces: [PLEASED, INTENT, { smile: 0.5 }] },
    listen: { ...RESTING, faces: [PLEASED, RAISED, INTENT] },
    "sit-texting": TEXTING,
    jog: { ...RUNNING, ebb: 0.3, pants: 0.55 },
    "walk-brisk": { ...RESTING, faces: [INTENT, {}, bothSides({ squint: 0.2 })] },
    "walk-relaxed": { ...RESTING, faces: [PLEASED, bothSides({ smile: 0.15 }), {}] },
    "walk-tired": {
      faces: [{ sadness: 0.3, ...bothSides({ blink: 0.2 }) }, bothSides({ blink: 0.3, frown: 0.25 })],
      pace: 0.2,
      ebb: 0.7,
      down: 0.12,
    },
    "idle-waiting": { ...RESTING, faces: [{}, bothSides({ frown: 0.25, blink: 0.1 }), { ...INTENT, chinUp: 0.2 }] },
    "sit-forward": { ...RESTING, faces: [INTENT, RAISED, {}] },
  }),
);

/** One agent's face for one clip. `add` puts that much of it on a face. */
export interface MoodFace {
  readonly talks: number;
  add(face: Weights, seconds: number, amount: number): void;
}

/** A user's clip has no name here, and gets the face of someone at rest. */
export function drawMoodFace(builtIn: string | undefined, agent: Address, vary: number): MoodFace {
  const mood = MOODS.get(builtIn ?? "") ?? RESTING;
  const { faces, pace, ebb, talks = 0, pants, down = 0 } = mood;
  const address = childAddress(agent, mood === RESTING ? "resting" : `mood ${builtIn}`);
  const first = weightsFor(drawFrom(faces, childAddress(address, 0)), agent, vary);
  const second = weightsFor(drawFrom(faces, childAddress(address, 1)), agent, vary);
  const phase = randomAt(address, "phase");
  const tempo = lerp(0.8, 1.25, randomAt(address, "tempo"));
  return {
    talks,
    add(face, seconds, amount) {
      const time = seconds * pace * tempo + phase;
      const swell = amount * lerp(ebb, 1, smoothstep(-0.8, 0.6, noiseAt(childAddress(address, "swell"), time)));
      const turn = smoothstep(-0.3, 0.5, noiseAt(childAddress(address, "turn"), 0.6 * time + phase));
      addWeights(face, first, swell * (1 - turn));
      addWeights(face, second, swell * turn);
      face[FACE.eyePitch] -= amount * down;
      if (pants) face[FACE.jaw] += amount * (0.15 + 0.07 * Math.sin(2 * Math.PI * (seconds * pants * tempo + phase)));
    },
  };
}
