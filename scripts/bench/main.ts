import { benchFinal } from "./final.ts";
import { benchGrowth } from "./growth/growth.ts";
import { benchFaces } from "./race/faces.ts";
import { benchFrames } from "./race/frames.ts";
import { benchLikeness } from "./race/likeness.ts";
import { benchEndurance, benchMillion } from "./race/scale.ts";
import { benchSharing } from "./sharing.ts";
import { benchSimulate } from "./simulate.ts";
import { benchFeatures } from "./stages/features.ts";
import { benchPeople } from "./stages/people.ts";
import { benchPlace } from "./stages/place.ts";
import { benchPose } from "./stages/pose.ts";
import { benchRetake } from "./stages/retake.ts";
import { benchStroke } from "./stages/stroke.ts";
import { benchStatus } from "./status.ts";

const BENCHMARKS: Record<string, (cases: readonly string[]) => Promise<void>> = {
  pose: benchPose,
  frames: benchFrames,
  retake: benchRetake,
  place: benchPlace,
  stroke: benchStroke,
  simulate: benchSimulate,
  features: benchFeatures,
  people: benchPeople,
  final: ([people]) => benchFinal(people ? Number(people) : undefined),
  likeness: benchLikeness,
  faces: benchFaces,
  sharing: benchSharing,
  growth: benchGrowth,
  status: benchStatus,
  million: benchMillion,
  endurance: benchEndurance,
};

/** The rest take many minutes each, and run when they are named. */
const USUAL = "pose frames 2000 retake place stroke simulate features people".split(" ");

/** Each benchmark's name may be followed by its cases, as in `frames 2000 street likeness 2000`. */
export async function main(words: readonly string[]): Promise<void> {
  const chosen: [string, string[]][] = [];
  for (const word of words.length > 0 ? words : USUAL)
    if (Object.hasOwn(BENCHMARKS, word)) chosen.push([word, []]);
    else if (chosen.length > 0 && /^(street|(street-)?[1-9]\d*)$/.test(word)) chosen[chosen.length - 1][1].push(word);
    else throw new Error(`There is no benchmark called ${word}. Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  for (const [name, cases] of chosen) await BENCHMARKS[name](cases);
}
