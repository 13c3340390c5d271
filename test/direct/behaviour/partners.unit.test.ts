import { expect, test } from "vitest";
import { apart, tracksOf } from "../tracks.ts";
import { armies } from "./scenes.ts";

const facing = (a, b, at) => Math.cos(Math.atan2(b.x[at] - a.x[at], b.z[at] - a.z[at]) - a.heading[at]);
const companyOf = ({ deeds }) => deeds.findLast(({ kind, end }) => kind === "meet" && end === undefined)?.others ?? [];

test.each([
  [1, 100],
  [5, 20],
])("armies %i deep and %i wide charge and pair off", async (rows, columns) => {
  const { tracks, byId } = await tracksOf(armies(rows, columns), 25);
  const paired = tracks.filter((a) => {
    const b = byId[companyOf(a)[0]];
    return (
      b &&
      b.id[0] !== a.id[0] &&
      companyOf(b)[0] === a.id &&
      facing(a, b, 600) > Math.cos(Math.PI / 6) &&
      Math.abs(apart(a, b, 600) - 1) < 0.25
    );
  });
  expect(paired.length).toBeGreaterThanOrEqual(190);
});

test("someone with no states is asked, stays where they are, turns and listens, and goes on afterwards", async () => {
  const states = {
    go: { meet: "b/*", then: "tell" },
    tell: { play: "talk", for: 3, then: "off" },
    off: { move: { heading: 180 } },
  };
  const { byId } = await tracksOf(
    {
      crowds: {
        a: { place: { points: [[-5, 0]] }, states },
        b: {
          place: {
            points: [
              [0, 0],
              [9, 0],
            ],
          },
        },
      },
    },
    14,
  );
  const { start, end } = byId["a/0"].visits[1];
  const at = Math.round(24 * (start + 1));
  expect(facing(byId["b/0"], byId["a/0"], at)).toBeGreaterThan(0.98);
  expect(Math.hypot(byId["b/0"].x[at], byId["b/0"].z[at])).toBeLessThan(0.1);
  expect(byId["b/0"].program.cues.at(-1)).toMatchObject({ clip: "listen", end });
  expect(byId["b/0"].program.filters).toMatchObject([{ look: "a/0", end }]);
  expect(byId["b/1"].deeds).toEqual([]);
});

test("a group stands in a ring, and one talks at a time while the others look at them", async () => {
  const place = {
    points: [
      [0, 0],
      [5, 1],
      [1, 6],
      [6, 5],
    ],
  };
  const { tracks } = await tracksOf({ crowds: { a: { place, states: { chat: { meet: "a/*", group: 4 } } } } }, 50);
  const middle = { x: [], z: [] };
  for (const axis of ["x", "z"]) middle[axis][400] = tracks.reduce((sum, track) => sum + track[axis][400] / 4, 0);
  for (const track of tracks) {
    expect(apart(track, middle, 400)).toBeCloseTo(0.6, 0.8);
    expect(facing(track, middle, 400)).toBeGreaterThan(0.97);
  }
  const during =
    (seconds) =>
    ({ start, end = 99 }) =>
      start <= seconds && seconds < end;
  const speakers = [];
  for (let seconds = 12; seconds < 50; seconds += 0.5) {
    const talking = tracks.filter(({ program }) =>
      program.cues.filter(during(seconds)).some(({ clip }) => clip === "talk"),
    );
    expect(talking.length).toBeLessThanOrEqual(1);
    for (const speaker of talking) {
      speakers.push(speaker.id);
      for (const { id, program } of tracks)
        if (id !== speaker.id) expect(program.filters.filter(during(seconds))).toMatchObject([{ look: speaker.id }]);
    }
  }
  expect(speakers.length).toBeGreaterThan(55);
  expect(new Set(speakers).size).toBeGreaterThanOrEqual(3);
});

test("someone whose partner falls is alone, and looks for another", async () => {
  const red = {
    place: { points: [[-3, 0]] },
    states: {
      charge: { meet: "blue/*", then: "fight" },
      fight: { play: "talk", transitions: [{ when: { alone: true }, then: "charge" }] },
    },
  };
  const triggers = [{ when: { all: [{ frame: 1169 }, { near: [0, 0], within: 1 }] }, play: "sit-down" }];
  const { byId } = await tracksOf(
    {
      crowds: {
        red,
        blue: {
          place: {
            points: [
              [0, 0],
              [0, 5],
            ],
          },
          triggers,
        },
      },
    },
    20,
  );
  expect(byId["red/0"].deeds.filter(({ kind }) => kind === "meet").map(({ others }) => others[0])).toEqual([
    "blue/0",
    "blue/1",
  ]);
});
