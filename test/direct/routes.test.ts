import { expect, test } from "vitest";
import { mean, upTo } from "../../src/core/math/scalar.ts";
import { bakePath, placeOnPath } from "../../src/scene/paths/path.ts";
import { rehearse } from "../support/rehearsal.ts";
import { tracksOf } from "./tracks.ts";

const HALF_ROOT = Math.SQRT1_2;
/** The textbook NURBS quarter circle, of radius 10 about the origin. */
const QUARTER = {
  points: [
    [10, 0],
    [10, 10],
    [0, 10],
  ],
  weights: [1, HALF_ROOT, 1],
  degree: 2,
  width: 4,
};

test("weights make an exact circle, measured by its length", () => {
  const path = bakePath("arc", { ...QUARTER, closed: false });
  expect(path.length).toBeCloseTo(5 * Math.PI, 3);
  for (const along of [0, 3, 8, 15]) {
    const { x, z } = placeOnPath(path, along, 0);
    expect(Math.hypot(x - 10 * Math.cos(along / 10), z - 10 * Math.sin(along / 10))).toBeLessThan(1e-3);
  }
});

test("a plain path passes through its points", () => {
  const points = [
    [-30, 0],
    [0, 4],
    [3, 9],
    [30, 0],
  ];
  const path = bakePath("lane", { points, width: 2, closed: false });
  for (const [x, z] of points)
    expect(Math.min(...path.points.map((point) => Math.hypot(point.x - x, point.z - z)))).toBeLessThan(0.03);
});

test("followers keep their own lanes, each at the stated speed", async () => {
  const radii = [8.5, 10, 11.5];
  const points = radii.map((radius) => [radius * Math.cos(0.3), radius * Math.sin(0.3)]);
  const stage = await rehearse({
    paths: { arc: QUARTER },
    crowds: { a: { place: { points }, move: { follow: "arc", speed: 1.5, avoid: false } } },
  });
  for (const [i, radius] of radii.entries()) {
    const { place, heading } = await stage.at(`a/${i}`, 4);
    const angle = 0.3 + 6 / radius;
    expect(Math.hypot(place.x - radius * Math.cos(angle), place.z - radius * Math.sin(angle))).toBeLessThan(0.004);
    expect(heading).toBeCloseTo(-angle, 2);
  }
});

test("heading 90 walks along +X, and was doing so before the origin", async () => {
  const stage = await rehearse({
    frames: "953-1049",
    crowds: { a: { place: { points: [[1, 2]] }, move: { heading: 90, speed: 1.2 } } },
  });
  for (const seconds of [-2, 0, 2])
    expect((await stage.at("a/0", seconds)).place.distanceTo({ x: 1 + 1.2 * seconds, y: 0, z: 2 })).toBeLessThan(0.002);
});

test("a seeker goes straight to the goal, and stands there", async () => {
  const stage = await rehearse({
    frames: "1001-1241",
    crowds: { a: { place: { points: [[0, 0]] }, move: { seek: [3, 4], speed: 1, avoid: false } } },
  });
  expect((await stage.at("a/0", 2.5)).place.distanceTo({ x: 1.5, y: 0, z: 2 })).toBeLessThan(0.002);
  for (const seconds of [7, 10])
    expect((await stage.at("a/0", seconds)).place.distanceTo({ x: 3, y: 0, z: 4 })).toBeLessThan(0.002);
});

test("with no speed, each body keeps its own pace, and a clip named run is run", async () => {
  const characters = { adult: { height: 1.72, age: 30, bmi: 22 }, child: { height: 1.2 } };
  const crowd = (cast, play, z) => ({
    cast,
    play,
    place: { points: upTo(100).map((i) => [4 * i, z]) },
    move: { heading: 0 },
  });
  const crowds = {
    adult: crowd("adult", undefined, 0),
    child: crowd("child", undefined, 20),
    runner: crowd("adult", "run", 40),
  };
  const { tracks } = await tracksOf({ characters, crowds }, 1);
  const [adult, child, runner] = Object.keys(crowds).map((name) =>
    mean(tracks.filter(({ id }) => id.startsWith(name)).map(({ z }) => z[24] - z[0])),
  );
  expect(Math.abs(adult - 1.34)).toBeLessThan(0.07);
  expect(child).toBeLessThan(0.9 * adult);
  expect(runner).toBeGreaterThan(2.8);
});

test("an offset moves an agent's whole path, and hiding removes it alone", async () => {
  const crowds = {
    a: {
      place: {
        points: [
          [0, 0],
          [1, 0],
          [2, 0],
        ],
      },
      move: { heading: 0 },
    },
  };
  const [plain, edited] = [
    await rehearse({ crowds }),
    await rehearse({
      crowds,
      edits: [
        { agents: "a/1", offset: [0.5, -2] },
        { agents: "a/0", hide: true },
      ],
    }),
  ];
  expect(edited.ids).toEqual(["a/1", "a/2"]);
  expect(
    (await edited.at("a/1", 2)).place.sub((await plain.at("a/1", 2)).place).distanceTo({ x: 0.5, y: 0, z: -2 }),
  ).toBeLessThan(0.002);
  expect((await edited.at("a/2", 2)).joints).toEqual((await plain.at("a/2", 2)).joints);
});

test("every lane takes a sharp corner forwards, at its speed, turning gently", async () => {
  const paths = {
    corner: {
      points: [
        [0, 0],
        [5, 0],
        [5, 9],
      ],
      degree: 1,
    },
  };
  const stage = await rehearse({
    paths,
    crowds: {
      a: {
        place: {
          points: [
            [2, 0.9],
            [2, 0],
            [2, -0.9],
          ],
        },
        move: { follow: "corner", speed: 1.2, avoid: false },
      },
    },
  });
  for (const id of stage.ids) {
    const poses = await stage.over(id, 0, 6);
    expect(poses.at(-1).heading).toBeCloseTo(0, 2);
    poses.slice(1).forEach(({ place, heading }, i) => {
      expect(Math.abs(24 * place.distanceTo(poses[i].place) - 1.2)).toBeLessThan(0.1);
      expect(poses[i].heading - heading).toBeGreaterThan(-0.01);
      expect(poses[i].heading - heading).toBeLessThan(0.3);
    });
  }
});
