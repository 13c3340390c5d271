import { benchFeatures } from "./features.ts";
import { benchFrames } from "./frames.ts";
import { benchPeople } from "./people.ts";
import { benchPlace } from "./place.ts";
import { benchPose } from "./pose.ts";
import { benchRetake } from "./retake.ts";
import { benchSimulate } from "./simulate.ts";

const BENCHMARKS: Record<string, () => Promise<void>> = {
  pose: benchPose,
  frames: benchFrames,
  retake: benchRetake,
  place: benchPlace,
  simulate: benchSimulate,
  features: benchFeatures,
  people: benchPeople,
};

export async function main(names: readonly string[]): Promise<void> {
  const unknown = names.find((name) => !(name in BENCHMARKS));
  if (unknown)
    throw new Error(`There is no benchmark called ${unknown}. Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) await BENCHMARKS[name]();
}
