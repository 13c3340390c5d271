import { join, resolve } from "node:path";
import { stringify } from "yaml";
import { publish } from "../../src/core/storage/files.ts";
import { type LoadedShot, loadShot } from "../../src/shot/load.ts";

export const BENCH_FOLDER: string = resolve("out/bench");

export async function benchShot(name: string, shot: object): Promise<LoadedShot> {
  const file = join(BENCH_FOLDER, `${name}.yaml`);
  await publish(file, stringify({ version: 1, resolution: "1920x1080", ...shot }));
  return loadShot(file);
}

/** That many different people cross a square at 0.7 to the square metre, seen from above one edge. */
export function squareShot(count: number): Promise<LoadedShot> {
  const side = Math.sqrt(count / 0.7);
  const metres = (value: number): number => Math.round(value * 10) / 10;
  const half = metres(side / 2);
  return benchShot(`square-${count}`, {
    seed: 1,
    frames: "1001-1012",
    camera: {
      position: [0, metres(4 + 0.13 * side), metres(6 + 0.62 * side)],
      target: [0, 0, metres(0.16 * side)],
      focalLength: 35.3,
    },
    look: { sun: { azimuth: 59, elevation: 46 } },
    crowds: {
      square: {
        place: {
          area: [
            [-half, -half],
            [half, -half],
            [half, half],
            [-half, half],
          ],
          count,
        },
        move: { heading: 60, avoid: false },
        play: "walk",
      },
    },
  });
}
