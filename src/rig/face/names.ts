// Other people's names for the shapes of a face: Apple's 52 ARKit blend shapes, and the presets of VRM 1.0 and 0.x.
import { EYE_REACH, FACE_SHAPES, type FaceMix } from "./channels.ts";
import { bothSides, EXPRESSIONS } from "./expressions.ts";

function arkitSide(side: "Left" | "Right"): Record<string, FaceMix> {
  // The two eyes turn together, so each brings half of the turn.
  const outwards = ((side === "Left" ? 1 : -1) * EYE_REACH.yaw) / 2;
  return {
    [`eyeBlink${side}`]: { [`blink${side}`]: 1 },
    [`eyeSquint${side}`]: { [`squint${side}`]: 0.5 },
    [`cheekSquint${side}`]: { [`squint${side}`]: 0.5 },
    [`eyeLookUp${side}`]: { eyePitch: EYE_REACH.up / 2 },
    [`eyeLookDown${side}`]: { eyePitch: -EYE_REACH.down / 2 },
    [`eyeLookOut${side}`]: { eyeYaw: outwards },
    [`eyeLookIn${side}`]: { eyeYaw: -outwards },
    [`noseSneer${side}`]: { [`sneer${side}`]: 1 },
    [`mouthSmile${side}`]: { [`smile${side}`]: 1 },
    [`mouthDimple${side}`]: { [`smile${side}`]: 0.15, wide: 0.2 },
    [`mouthFrown${side}`]: { [`frown${side}`]: 1 },
    [`mouthStretch${side}`]: { stretch: 0.5 },
    [`mouthPress${side}`]: { closed: 0.3 },
    [`mouthUpperUp${side}`]: { upperLipUp: 0.5 },
    [`mouthLowerDown${side}`]: { lowerLipDown: 0.5 },
  };
}

/** `eyeWide`, `browDown` and `browOuterUp` are spelt as ours are. An empty mix is a shape that our faces lack. */
const ARKIT: Record<string, FaceMix> = {
  ...arkitSide("Left"),
  ...arkitSide("Right"),
  browInnerUp: bothSides({ browInnerUp: 1 }),
  jawOpen: { jaw: 1 },
  mouthClose: { closed: 1 },
  mouthFunnel: { affricate: 0.7, pucker: 0.3 },
  mouthPucker: { pucker: 1 },
  mouthRollLower: { closed: 0.4 },
  mouthRollUpper: { closed: 0.4 },
  mouthShrugLower: { chinUp: 1 },
  mouthShrugUpper: { upperLipUp: 0.3 },
  ...Object.fromEntries(
    ["jawForward", "jawLeft", "jawRight", "mouthLeft", "mouthRight", "cheekPuff", "tongueOut"].map((name) => [
      name,
      {},
    ]),
  ),
};

const VRM_1: Record<string, FaceMix> = {
  happy: EXPRESSIONS.smile,
  angry: EXPRESSIONS.anger,
  sad: EXPRESSIONS.sadness,
  relaxed: bothSides({ smile: 0.4, squint: 0.2, blink: 0.15 }),
  surprised: EXPRESSIONS.surprise,
  aa: { jaw: 0.6, open: 1 },
  ih: { jaw: 0.15, wide: 1 },
  ou: { jaw: 0.15, pucker: 1 },
  ee: { jaw: 0.35, wide: 0.7 },
  oh: { jaw: 0.45, pucker: 0.6 },
  blink: bothSides({ blink: 1 }),
  lookUp: { eyePitch: EYE_REACH.up },
  lookDown: { eyePitch: -EYE_REACH.down },
  lookLeft: { eyeYaw: EYE_REACH.yaw },
  lookRight: { eyeYaw: -EYE_REACH.yaw },
  neutral: {},
};

const { happy, sad, relaxed, aa, ih, ou, ee, oh } = VRM_1;
const VRM_0: Record<string, FaceMix> = { joy: happy, sorrow: sad, fun: relaxed, a: aa, i: ih, u: ou, e: ee, o: oh };

/** Drops a prefix such as `blendShape1.`, case and separators, and spells out a final `_L` or `_R`. */
const plain = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[_. -]l$/, "left")
    .replace(/[_. -]r$/, "right")
    .replace(/^.*[.:|]/, "")
    .replace(/[_ -]/g, "");

const OURS = Object.fromEntries(FACE_SHAPES.map((shape) => [shape, { [shape]: 1 }]));
const MIXES = new Map<string, FaceMix>(
  Object.entries({ ...OURS, ...EXPRESSIONS, ...ARKIT, ...VRM_1, ...VRM_0 }).map(([name, mix]) => [plain(name), mix]),
);

/** What a morph target or VRM expression of this name does at weight 1, if the name is ours, ARKit's or VRM's. */
export function faceMixNamed(name: string): FaceMix | undefined {
  return MIXES.get(plain(name));
}
