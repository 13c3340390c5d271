import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { movingBoxesGlb } from "../boxes.ts";

/** A seat and its back, facing +Z or with -1 facing -Z. */
const seatBoxes = (x, z, width, facing) => [
  { size: [width, 0.45, 0.44], at: [x, 0.225, z] },
  { size: [width, 0.9, 0.06], at: [x, 0.45, z - facing * 0.25] },
];

/** Two benches for three, and six chairs at three tables. */
export const FURNITURE = [
  ...[-2, 2].flatMap((x) => seatBoxes(x, -4, 1.75, 1)),
  ...[-3.5, 0, 3.5].flatMap((x) => [
    ...seatBoxes(x, 1, 0.46, 1),
    ...seatBoxes(x, 3.3, 0.46, -1),
    { size: [0.8, 0.04, 0.7], at: [x, 0.95, 2.15] },
    { size: [0.08, 0.93, 0.08], at: [x, 0.465, 2.15] },
  ]),
];

export async function cafe(folder, count = 40) {
  const boxes = [{ size: [30, 0.1, 20], at: [0, -0.05, 0] }, ...FURNITURE];
  writeFileSync(join(folder, "cafe.glb"), await movingBoxesGlb(boxes.map((box, i) => ({ name: `box${i}`, ...box }))));
  return {
    set: { file: "cafe.glb" },
    stations: { seats: { seats: true } },
    crowds: {
      visitors: {
        place: {
          area: [
            [-14, -6],
            [-7, -6],
            [-7, 6],
            [-14, 6],
          ],
          count,
        },
        exits: [[13, 0]],
        states: { rest: { use: "seats", for: [4, 8], then: "leave" }, leave: {} },
      },
    },
  };
}

export function armies(rows, columns) {
  const army = (x, heading, enemy) => ({
    place: { formation: { at: [x, 0], heading, rows, columns } },
    states: { charge: { meet: `${enemy}/*`, move: { speed: "run" }, then: "fight" }, fight: { play: "talk" } },
  });
  return { crowds: { red: army(-12, 90, "blue"), blue: army(12, -90, "red") } };
}

export const tiersOf = (metres, rows) => ({
  paths: {
    front: {
      points: [
        [metres / 2, 0],
        [-metres / 2, 0],
      ],
    },
  },
  tiers: { along: "front", rows },
});

export function stand(metres, rows) {
  const { paths, tiers } = tiersOf(metres, rows);
  const exits = Array.from({ length: Math.ceil(metres / 24) }, (_, i) => ({
    at: [24 * i + 12 - metres / 2, -8],
    radius: 2,
  }));
  return {
    paths,
    crowds: { fans: { place: { tiers }, exits, states: { watch: { for: [1, 6], then: "leave" }, leave: {} } } },
  };
}
