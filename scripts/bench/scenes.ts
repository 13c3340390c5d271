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

export const rectangle = (halfWidth: number, halfLength: number): number[][] => [
  [-halfWidth, -halfLength],
  [halfWidth, -halfLength],
  [halfWidth, halfLength],
  [-halfWidth, halfLength],
];

function walkers(area: number[][], count: number, heading: number, more: object = {}): object {
  return {
    seed: 1,
    frames: "1001-1024",
    look: { sun: { azimuth: 59, elevation: 46 } },
    crowds: { square: { place: { area, count }, move: { heading, avoid: false }, play: "walk", ...more } },
  };
}

/** That many different people cross a square at 0.7 to the square metre, seen from above one edge. */
export function squareShot(count: number, name = "square", more: object = {}): Promise<LoadedShot> {
  const side = Math.sqrt(count / 0.7);
  const metres = (value: number): number => Math.round(value * 10) / 10;
  return benchShot(`${name}-${count}`, {
    ...walkers(rectangle(metres(side / 2), metres(side / 2)), count, 60, more),
    camera: {
      position: [0, metres(4 + 0.13 * side), metres(6 + 0.62 * side)],
      target: [0, 0, metres(0.16 * side)],
      focalLength: 35.3,
    },
  });
}

/** As dense a crowd comes down a street 16 m wide, seen at eye level from 4 m ahead of it, so most of it is hidden. */
function streetShot(count: number): Promise<LoadedShot> {
  const half = Math.round(count / 0.7 / 16) / 2;
  return benchShot(`street-${count}`, {
    ...walkers(rectangle(8, half), count, 0),
    camera: { position: [0, 1.6, half + 4], target: [0, 1.4, half - 16], focalLength: 35.3 },
  });
}

/** A column files past a small camera for that many frames, so that the picture is always full and its people are always new. */
export function paradeShot(frames: number): Promise<LoadedShot> {
  // Nobody walks at 2 m a second.
  const half = Math.round(15 + frames / 24);
  return benchShot(`parade-${frames}`, {
    ...walkers(rectangle(half, 4), Math.round(0.7 * 8 * 2 * half), 90),
    frames: `1001-${1000 + frames}`,
    resolution: "320x180",
    camera: { position: [half - 15, 4, 14], target: [half - 15, 0.8, 0], focalLength: 35.3 },
  });
}

const STREET_PEOPLE = 2000;

/** A case is a number of people in the square, `street`, or `street-` and a number of people. */
export function shotOfCase(name: string): Promise<LoadedShot> {
  const [, street, count] = /^(?:(street)|(?:street-)?([1-9]\d*))$/.exec(name) ?? [];
  if (!street && !count) throw new Error(`There is no case called ${name}. Give a number of people, or street.`);
  return (name.startsWith("street") ? streetShot : squareShot)(Number(count ?? STREET_PEOPLE));
}
