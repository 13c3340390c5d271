import { rm } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { BUILT_IN, type BuiltIn } from "../../src/animate/library/built-in.ts";
import { recordPerformance } from "../../src/animate/library/puppet.ts";
import { upTo } from "../../src/core/math/scalar.ts";
import { publish } from "../../src/core/storage/files.ts";
import { writeBvh } from "../../src/formats/motion/bvh-writer.ts";
import { type Cost, costOfCommand } from "./memory.ts";
import { BENCH_FOLDER, rectangle } from "./scenes.ts";

const FOLDER = join(BENCH_FOLDER, "status");
const COUNTS = [30, 300];
const ROUNDS = 3;
const CLIPS = ["wave", "idle", "clap"];

async function writeShow(): Promise<void> {
  for (const name of CLIPS)
    await publish(
      join(FOLDER, "clips", `own-${name}.bvh`),
      writeBvh(recordPerformance(name, (BUILT_IN.get(name) as BuiltIn).perform())),
    );
  const all = { cast: "extra", place: { area: rectangle(4, 4), count: 20 }, play: CLIPS.map((name) => `own-${name}`) };
  const show = { frames: "1001-1002", resolution: "64x36", clips: "clips", characters: { extra: { seed: 1 } } };
  await publish(join(FOLDER, "show.yaml"), stringify({ ...show, crowds: { all } }));
}

/** Times `status` on folders of shots that share one file, and that have all been rendered. */
export async function benchStatus(): Promise<void> {
  await rm(FOLDER, { recursive: true, force: true });
  await writeShow();
  console.log("Status: unchanged shots, with no browser to be found. The best of three");
  const seconds: number[] = [];
  for (const count of COUNTS) {
    const shots = join(FOLDER, `${count}`);
    for (const index of upTo(count))
      await publish(join(shots, `sh${index}.yaml`), stringify({ version: 1, include: "../show.yaml", seed: index }));
    const words = [shots, "--out", join(shots, "out")];
    await costOfCommand(["render", ...words, "--quality", "draft", "--no-movie"]);
    const costs: Cost[] = [];
    for (const _ of upTo(ROUNDS))
      costs.push(await costOfCommand(["status", ...words], { CROWDFARM_CHROMIUM: join(FOLDER, "no-browser") }));
    const [best] = costs.sort((a, b) => a.seconds - b.seconds);
    seconds.push(best.seconds);
    console.log(`  ${count} shots: ${best.seconds.toFixed(1)} s, ${(best.peakBytes / 1e9).toFixed(2)} GB`);
  }
  console.log(`  ${(seconds[1] / seconds[0]).toFixed(1)} times as long`);
}
