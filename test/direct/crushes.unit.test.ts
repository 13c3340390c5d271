import { expect, test } from "vitest";
import { mean, upTo } from "../../src/core/math/scalar.ts";
import { findCollisions } from "../../src/direct/collisions/collisions.ts";
import { girthOf, reachOf } from "../../src/direct/girth.ts";
import { rectangle } from "../support/placing.ts";
import { scratch, write } from "../support/workspace.ts";
import { apart, movingBoxesGlb, speedOf, tracksOf } from "./tracks.ts";

const line = (half) => ({
  points: [
    [-half, 0],
    [half, 0],
  ],
});
const densityIn = (tracks, sample, area, holds) =>
  tracks.filter(({ x, z }) => holds(x[sample], z[sample])).length / area;

/** The most by which two trunks reach into each other at that sample, which is less than 0 if none do. */
function deepestOverlap({ tracks, plans }, sample) {
  const girths = plans.map(girthOf);
  const reach = (i, way) => reachOf(girths[i].width, girths[i].depth, Math.cos(way - tracks[i].heading[sample]));
  let deepest = Number.NEGATIVE_INFINITY;
  const order = upTo(tracks.length).sort((i, j) => tracks[i].x[sample] - tracks[j].x[sample]);
  for (const [k, i] of order.entries())
    for (const j of order.slice(k + 1, k + 60)) {
      const [a, b] = [tracks[i], tracks[j]];
      if (Math.abs(a.z[sample] - b.z[sample]) > 0.7) continue;
      const way = Math.atan2(a.x[sample] - b.x[sample], a.z[sample] - b.z[sample]);
      deepest = Math.max(deepest, reach(i, way) + reach(j, way) - apart(a, b, sample));
    }
  return deepest;
}

test("2,000 press on a barrier for 30 s: dense and calm at the front, and nobody through it or each other", async () => {
  const fans = { place: { area: rectangle(-20, 0.4, 20, 18), count: 2000 }, move: { press: "rail" } };
  const result = await tracksOf({ paths: { rail: line(20) }, crowds: { fans } }, 35);
  const { tracks, plans, agents } = result;
  for (let sample = 120; sample <= 840; sample += 120) {
    expect(densityIn(tracks, sample, 40, (x, z) => Math.abs(x) < 20 && z < 1)).toBeGreaterThan(3.5);
    expect(deepestOverlap(result, sample)).toBeLessThan(0.02);
  }
  expect(findCollisions(agents, [48, 840])).toEqual([]);
  const packed = densityIn(tracks, 840, 200, (x, z) => Math.abs(x) < 20 && z < 5);
  expect(packed).toBeGreaterThan(4);
  expect(packed).toBeLessThan(5);
  expect(tracks.filter(({ z }, i) => Math.min(...z) < girthOf(plans[i]).depth / 2)).toEqual([]);
  const front = tracks.filter(({ x, z }) => Math.abs(x[840]) < 18 && z[840] < 3);
  expect(mean(front.flatMap((track) => upTo(100).map((k) => speedOf(track, 360 + 4 * k))))).toBeLessThan(0.005);
  expect(Math.max(...front.map(({ heading }) => Math.cos(heading[840])))).toBeLessThan(-0.98);
  const holds = agents.map(({ deeds = [] }) => deeds.find(({ kind, end }) => kind === "rail" && end === undefined));
  expect(holds.filter(Boolean).length).toBeGreaterThan(1.5 * 40);
  expect(tracks.filter(({ x, z }, i) => Math.abs(x[840]) < 20 && z[840] < 0.35 && !holds[i])).toEqual([]);
  for (const [i, hold] of holds.entries()) if (hold) expect(Math.abs(hold.ahead - tracks[i].z[840])).toBeLessThan(0.11);
});

test("a ring of barrier holds people on both of its sides, and lets go of those who are sent away", async () => {
  const ring = {
    closed: true,
    points: upTo(8).map((k) => [3 * Math.sin((k * Math.PI) / 4), 3 * Math.cos((k * Math.PI) / 4)]),
  };
  const crowds = {
    outside: {
      place: { area: rectangle(-9, -9, 9, 9), holes: [rectangle(-4, -4, 4, 4)], count: 200 },
      move: { press: "ring" },
    },
    inside: {
      place: { points: [[0.5, 0]] },
      move: { press: "ring" },
      triggers: [{ when: { frame: 1241 }, move: { seek: [0, 0] } }],
    },
  };
  const { tracks, byId, agents } = await tracksOf({ paths: { ring }, crowds }, 16);
  const radii = ({ x, z }) => x.map((each, sample) => Math.hypot(each, z[sample]));
  expect(
    Math.min(...tracks.filter(({ id }) => id !== "inside/0").map((track) => Math.min(...radii(track)))),
  ).toBeGreaterThan(3.1);
  expect(densityIn(tracks, 384, 7 * Math.PI, (x, z) => Math.abs(Math.hypot(x, z) - 3.5) < 0.5)).toBeGreaterThan(3.5);
  expect(Math.max(...radii(byId["inside/0"]))).toBeCloseTo(2.75, 0.8);
  expect(agents.find(({ id }) => id === "inside/0").deeds).toMatchObject([
    { kind: "rail", end: expect.closeTo(10, 0) },
  ]);
});

test("a crowd finds its way round a wall to a stage, and packs against its edge", async () => {
  const obstacles = [rectangle(-4, -5, 4, 0), rectangle(-5, 7, 5, 7.5)];
  const fans = { place: { area: rectangle(-6, 9, 6, 18), count: 120 }, move: { press: [0, -1], groups: true } };
  const { tracks, agents } = await tracksOf({ set: { obstacles }, crowds: { fans } }, 40);
  expect(tracks.filter(({ z }) => z[960] > 6)).toEqual([]);
  expect(tracks.filter(({ x, z }) => x.some((each, sample) => Math.abs(each) < 4 && z[sample] < 0.15))).toEqual([]);
  expect(densityIn(tracks, 960, 10, (x, z) => Math.abs(x) < 2.5 && z < 2.2)).toBeGreaterThan(3.8);
  expect(findCollisions(agents, [0, 960])).toEqual([]);
});

test.each([0.06, 0.4])(
  "a barrier in the set that is %f m thick is held at its own height, and a steward gets through the crush",
  async (thick) => {
    const folder = scratch();
    write(folder, "rail.glb", await movingBoxesGlb([{ name: "rail", size: [12, 0.95, thick], at: [0, 0.475, 0] }]));
    const crowds = {
      fans: { place: { area: rectangle(-6, 0.7, 6, 6), count: 200 }, move: { press: "rail" } },
      steward: { place: { points: [[-14, 2]] }, move: { seek: [14, 2], speed: 1.3 } },
    };
    const { tracks, byId, agents } = await tracksOf(
      { set: { file: "rail.glb" }, paths: { rail: line(6) }, crowds },
      45,
      folder,
    );
    expect(byId["steward/0"].x[1080]).toBeGreaterThan(8);
    expect(densityIn(tracks, 1080, 10, (x, z) => Math.abs(x) < 5 && z < 1 + thick / 2)).toBeGreaterThan(3.5);
    expect(
      Math.min(...tracks.flatMap(({ x, z }) => Math.min(...z.filter((_, i) => Math.abs(x[i]) < 6)))),
    ).toBeGreaterThan(thick / 2 + 0.15);
    const holds = agents.flatMap(({ deeds = [] }) => deeds.filter(({ end }) => end === undefined));
    expect(holds.length).toBeGreaterThan(15);
    expect(holds.map(({ height }) => height)).toEqual(holds.map(() => expect.closeTo(0.95, 2)));
  },
);

test("heavy people pack less densely than slight ones", async () => {
  const characters = { heavy: { sex: "male", height: 1.9, bmi: 40 }, slight: { sex: "female", height: 1.55, bmi: 19 } };
  const radiusOf = async (cast) => {
    const fans = { cast, place: { area: rectangle(-5, -5, 5, 5), count: 100 }, move: { press: [0, 0] } };
    const result = await tracksOf({ characters, crowds: { fans } }, 12);
    expect(deepestOverlap(result, 288)).toBeLessThan(0.02);
    return mean(result.tracks.map(({ x, z }) => Math.hypot(x[288], z[288])));
  };
  expect((await radiusOf("heavy")) / (await radiusOf("slight"))).toBeGreaterThan(1.15);
});

test.each([
  [{ move: { press: "rial" } }, /shot.yaml:\d+:\d+ .*"rial".*Did you mean "rail"/],
  [{ triggers: [{ when: { frame: 1010 }, move: { press: "stage" } }] }, /shot.yaml:\d+:\d+ .*path.*"stage"/],
])("a press on a path that the shot lacks is refused at its place (%#)", async (crowd, message) => {
  const shot = { paths: { rail: line(5) }, crowds: { a: { place: { points: [[0, 3]] }, ...crowd } } };
  await expect(tracksOf(shot, 1)).rejects.toThrow(message);
});

test("free walkers' speeds deviate as real ones do, and the quick overtake the slow without running", async () => {
  const obstacles = [rectangle(-9, 3, 340, 4), rectangle(-9, -4, 340, -3)];
  const walkers = { place: { area: rectangle(0, -2.7, 300, 2.7), count: 300 }, move: { heading: 90 } };
  const { tracks, agents } = await tracksOf({ set: { obstacles }, crowds: { walkers } }, 15);
  const speeds = tracks.map(({ x }) => (x[360] - x[120]) / 10);
  const deviation = Math.sqrt(mean(speeds.map((speed) => (speed - mean(speeds)) ** 2)));
  expect(deviation).toBeGreaterThan(0.26);
  expect(deviation).toBeLessThan(0.3);
  expect(
    tracks.filter((a) => tracks.some((b) => a.x[0] < b.x[0] && a.x[360] > b.x[360] && Math.abs(a.z[0] - b.z[0]) < 0.4))
      .length,
  ).toBeGreaterThan(30);
  expect(findCollisions(agents, [0, 360])).toEqual([]);
  expect(tracks.filter(({ running }) => running.includes(1))).toEqual([]);
});

test("a formation keeps its ranks, and a stroller who is given a brisk speed still walks", async () => {
  const place = { formation: { at: [0, 0], heading: 0, rows: 1, columns: 40, spacing: 3 } };
  const ranks = await tracksOf(
    {
      characters: { it: { height: 1.8, age: 25, bmi: 23 } },
      crowds: { a: { cast: "it", place, move: { heading: 0 } } },
    },
    2,
  );
  const speeds = ranks.tracks.map((track) => speedOf(track, 24));
  expect(Math.max(...speeds) - Math.min(...speeds)).toBeLessThan(0.4);
  const brisk = { cast: "it", place: { area: rectangle(0, 0, 90, 90), count: 60 }, move: { heading: 0, speed: 1.7 } };
  const { tracks } = await tracksOf({ characters: { it: { height: 1.8, age: 25, bmi: 23 } }, crowds: { brisk } }, 2);
  expect(tracks.filter(({ running }) => running.includes(1))).toEqual([]);
});
