import { spawn } from "node:child_process";
import { join, relative } from "node:path";
import { renderShot } from "../../farm/operations.ts";
import type { Timing } from "./contender.ts";
import { treeMemory } from "./memory.ts";
import { BENCH_FOLDER, squareShot } from "./scenes.ts";

const PEOPLE = 2000;
const MEMORY_INTERVAL_MILLISECONDS = 400;

function contend(name: string): Promise<Timing & { peakBytes: number }> {
  const child = spawn(process.execPath, ["out/.scripts/contender.mjs", name, String(PEOPLE)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let [output, peakBytes] = ["", 0];
  const watch = setInterval(() => {
    peakBytes = Math.max(peakBytes, treeMemory(child.pid as number));
  }, MEMORY_INTERVAL_MILLISECONDS);
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  return new Promise((resolve, reject) =>
    child.on("close", (status) => {
      clearInterval(watch);
      if (status === 0) resolve({ ...JSON.parse(output), peakBytes });
      else reject(new Error(`The contender "${name}" failed.`));
    }),
  );
}

/** Whole frames, from posing to the file, beside stock three.js. */
export async function benchFrames(): Promise<void> {
  // Neither contender pays for baking the kit, which happens once on a machine.
  await renderShot(await squareShot(PEOPLE), {
    out: join(BENCH_FOLDER, "ours"),
    frames: 1001,
    force: true,
    movie: false,
  });
  const [ours, stock] = [await contend("ours"), await contend("stock")];
  if (ours.renderer !== stock.renderer)
    throw new Error(`The contenders got different renderers: ${ours.renderer} and ${stock.renderer}.`);
  console.log(`Frames: ${PEOPLE} people at 1920x1080, 4 samples, on ${ours.renderer}`);
  for (const [name, { frameSeconds, firstSeconds, peakBytes, note, picture }] of Object.entries({
    crowdfarm: ours,
    "stock three.js": stock,
  }))
    console.log(
      `  ${name.padEnd(15)}${frameSeconds.toFixed(2)} s a frame, first ${firstSeconds.toFixed(1)} s, peak ${(peakBytes / 1e9).toFixed(2)} GB (${note}): ${relative(".", picture)}`,
    );
  console.log(
    `  ratio          ${(ours.frameSeconds / stock.frameSeconds).toFixed(2)} of the baseline's time, ${(stock.frameSeconds / ours.frameSeconds).toFixed(1)} times as fast`,
  );
}
