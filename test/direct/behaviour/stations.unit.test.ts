import { expect, test } from "vitest";
import { scratch, write } from "../../support/workspace.ts";
import { apart, movingBoxesGlb, tracksOf } from "../tracks.ts";
import { cafe, FURNITURE, stand, tiersOf } from "./scenes.ts";

const deedsOf = (track, kind) => track.deeds.filter((deed) => deed.kind === kind);
const hasLeft = ({ present }) => typeof present?.[1] === "number";
const sampleAt = (seconds) => Math.round(24 * seconds);

function closestOf(tracks, samples) {
  let least = Number.POSITIVE_INFINITY;
  for (let sample = 0; sample <= samples; sample += 6) {
    const there = tracks.filter((track) => track.there(sample));
    for (const [index, a] of there.entries())
      for (const b of there.slice(index + 1))
        if (Math.abs(a.y[sample] - b.y[sample]) < 1) least = Math.min(least, apart(a, b, sample));
  }
  return least;
}

test("40 visitors share 12 seats on benches and chairs, and all leave", async () => {
  const folder = scratch();
  const { tracks, warnings } = await tracksOf(await cafe(folder), 150, folder);
  expect(warnings).toEqual([]);
  expect(tracks.filter(hasLeft)).toHaveLength(40);
  const seats = [
    ...[-2, 2].flatMap((x) => [-0.55, 0, 0.55].map((along) => [x + along, -3.99, 0])),
    ...[-3.5, 0, 3.5].flatMap((x) => [
      [x, 1.01, 0],
      [x, 3.29, Math.PI],
    ]),
  ];
  const used = new Set();
  for (const track of tracks) {
    const [{ start, entering, end }, ...more] = deedsOf(track, "seat");
    expect(more).toEqual([]);
    expect(end - start - entering).toBeGreaterThanOrEqual(4);
    const at = sampleAt(start + entering + 1);
    const seat = seats.find(([x, z]) => Math.hypot(track.x[at] - x, track.z[at] - z) < 0.05);
    expect(Math.cos(track.heading[at] - seat[2])).toBeGreaterThan(0.999);
    used.add(seat);
    expect(Math.max(...track.y.subarray(0, sampleAt(track.present[1])))).toBeLessThan(0.01);
    const isInside = (sample) =>
      FURNITURE.some(
        ({ size, at: [x, , z] }) =>
          Math.abs(track.x[sample] - x) < size[0] / 2 + 0.1 && Math.abs(track.z[sample] - z) < size[2] / 2 + 0.1,
      );
    const standing = [...track.x.keys()].filter(
      (sample) => track.there(sample) && (sample < 24 * start || sample > 24 * (end + 1.8)),
    );
    expect(standing.filter(isInside)).toEqual([]);
  }
  expect(used.size).toBe(12);
  expect(closestOf(tracks, 24 * 150)).toBeGreaterThan(0.35);
});

test("a chair that is drawn up to a table is reached from the side, on the floor", async () => {
  const folder = scratch();
  const boxes = [
    { size: [12, 0.1, 12], at: [0, -0.05, 0] },
    { size: [0.8, 0.04, 0.8], at: [0, 0.74, 0.8] },
    { size: [0.42, 0.45, 0.42], at: [0, 0.225, 0] },
  ];
  write(folder, "table.glb", await movingBoxesGlb(boxes));
  const {
    tracks: [a],
  } = await tracksOf(
    {
      set: { file: "table.glb" },
      stations: { chair: { points: [[0, 0]], seat: 0.45 } },
      crowds: { a: { place: { points: [[0, 4]] }, states: { sit: { use: "chair" } } } },
    },
    15,
    folder,
  );
  expect([Math.hypot(a.x[360], a.z[360]), Math.max(...a.y)]).toEqual([expect.closeTo(0, 2), expect.closeTo(0, 2)]);
});

test("a queue is served from its head, one at a time, and hands go on the counter", async () => {
  const { tracks } = await tracksOf(
    {
      paths: {
        line: {
          points: [
            [-8, 0],
            [-1.5, 0],
          ],
        },
      },
      stations: { till: { points: [{ at: [1, 0], heading: 90 }], rail: 1, queue: "line" } },
      crowds: {
        a: {
          emit: { at: [-10, 0], rate: 1, count: 6 },
          exits: [[1, 8]],
          states: { pay: { use: "till", for: 2, then: "go" }, go: {} },
        },
      },
    },
    70,
  );
  expect(tracks.every(hasLeft)).toBe(true);
  for (const [index, track] of tracks.entries()) {
    const [{ start, height }] = deedsOf(track, "rail");
    const at = sampleAt(start + 1);
    expect([height, Math.hypot(track.x[at] - 1, track.z[at]) < 0.1]).toEqual([1, true]);
    if (index > 0)
      expect(deedsOf(track, "claim")[0].start).toBeGreaterThanOrEqual(deedsOf(tracks[index - 1], "claim")[0].end);
  }
  const waiting = tracks.slice(3).map((track) => Math.abs(track.z[sampleAt(deedsOf(tracks[1], "rail")[0].start)]));
  expect(Math.max(...waiting)).toBeLessThan(0.4);
});

test("a seat on which someone was placed is not free, and a state that only plays a clip keeps the seat", async () => {
  const chairs = {
    points: [
      [0, 0],
      [2, 0],
    ],
    seat: 0.45,
  };
  const states = { sit: { use: "chairs", for: 1, then: "clap" }, clap: { play: "clap", mask: "upperBody" } };
  const { byId } = await tracksOf(
    {
      stations: { chairs },
      crowds: { old: { place: { ...chairs, points: [[0, 0]] } }, new: { place: { points: [[-1, 3]] }, states } },
    },
    16,
  );
  expect(deedsOf(byId["new/0"], "claim")).toMatchObject([{ station: "chairs/1", end: undefined }]);
  expect(byId["new/0"].visits.at(-1).state).toBe("clap");
  expect(byId["new/0"].x[24 * 16]).toBeCloseTo(2, 2);
});

test.each([
  [{ move: { heading: 0 } }, 0],
  [{ exits: [[0, 30]] }, 0],
  [{ triggers: [{ when: { frame: 1049 }, move: { seek: [0, 30] } }] }, 2],
  [{ exits: [[0, 30]], triggers: [{ when: { frame: 1049 }, move: { speed: "walk" } }] }, 2],
])("someone seated with %j gets up and goes", async (keys, seconds) => {
  const {
    tracks: [a],
  } = await tracksOf({ crowds: { a: { place: { points: [[0, 0]], seat: 0.45 }, ...keys } } }, 10);
  const [{ start, end }] = a.program.sittings;
  expect([start, end >= seconds && end < seconds + 1]).toEqual([undefined, true]);
  expect([a.z[sampleAt(end) - 4], a.z[240] > 3]).toEqual([0, true]);
});

test("a stand empties along its rows and down its aisles", async () => {
  const { tracks, warnings } = await tracksOf(stand(24, 4), 90);
  expect(warnings).toEqual([]);
  expect(tracks.length).toBeGreaterThan(150);
  expect(tracks.filter((track) => !hasLeft(track))).toEqual([]);
  for (const { x, y, present } of tracks)
    for (let sample = 1; sample < 24 * present[1]; sample++) {
      if (Math.abs(y[sample] - y[sample - 1]) < 0.05) continue;
      // Nobody climbs over the seats: heights change only in the aisles, which are 12 m and 19 seats apart.
      expect(Math.abs(x[sample] - 12 * Math.round(x[sample] / 12))).toBeLessThan((12 - 19 * 0.55) / 2);
    }
  expect(closestOf(tracks, 24 * 90)).toBeGreaterThan(0.3);
});

test("a stand fills, each to a seat of their own", async () => {
  const { paths, tiers } = tiersOf(24, 3);
  const { tracks } = await tracksOf(
    {
      paths,
      stations: { stand: { tiers } },
      crowds: { fans: { emit: { at: [0, -8], rate: 1, count: 60 }, states: { sit: { use: "stand" } } } },
    },
    110,
  );
  expect(tracks.filter((track) => deedsOf(track, "seat").length === 1)).toHaveLength(60);
  expect(new Set(tracks.map((track) => deedsOf(track, "claim").at(-1).station)).size).toBe(60);
});

test("a station that nobody can reach is a located mistake, or a warning if there are others", async () => {
  const walls = [
    [4, 4, 8, 4.3],
    [4, 7.7, 8, 8],
    [4, 4, 4.3, 8],
    [7.7, 4, 8, 8],
  ];
  const shot = (points) => ({
    set: {
      obstacles: walls.map(([x, z, farX, farZ]) => [
        [x, z],
        [farX, z],
        [farX, farZ],
        [x, farZ],
      ]),
    },
    stations: { bench: { points, seat: 0.45 } },
    crowds: { a: { place: { points: [[3, 6]] }, states: { rest: { use: "bench" } } } },
  });
  await expect(tracksOf(shot([[6, 6]]), 1)).rejects.toThrow(
    /:\d+:\d+.*Nobody can reach 1 station of "bench": bench\/0/s,
  );
  const { tracks, warnings } = await tracksOf(
    shot([
      [6, 6],
      [-3, 6],
    ]),
    14,
  );
  expect(warnings).toEqual([expect.stringMatching(/:\d+:\d+.*bench\/0/s)]);
  expect(deedsOf(tracks[0], "claim").map(({ station }) => station)).toEqual(["bench/1"]);
});
