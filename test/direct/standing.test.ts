// People who stand part from overlaps and make room for passers-by, by steps that cost nobody else anything.
import { expect, test } from "vitest";
import { findCollisions } from "../../src/direct/collisions/collisions.ts";
import { needsRecording } from "../../src/direct/simulation/recording.ts";
import { freezeShot } from "../../src/pipeline/commands/freeze.ts";
import { loadShot } from "../../src/shot/load.ts";
import { rectangle } from "../support/placing.ts";
import { profileGlb, rehearse } from "../support/rehearsal.ts";
import { builtInBvh, scratch, write, writeShot } from "../support/workspace.ts";
import { tracksOf } from "./tracks.ts";

const packed = (density, more = {}) => ({ place: { area: rectangle(0, -6, 7, 6), density }, ...more });
const ONE = { place: { points: [[0, 0.1]] } };
const BARGING = { place: { points: [[-4, 0]] }, move: { heading: 90, speed: 1.3, avoid: false } };
const PAIR = {
  points: [
    [0, 0],
    [0.1, 0],
  ],
};
const shiftOf = ({ x, z }, sample, from = 0) => Math.hypot(x[sample] - x[from], z[sample] - z[from]);
const furthestOf = (track) => Math.max(...track.x.map((_, sample) => shiftOf(track, sample)));

test("people placed at 3.7 a square metre are on their marks at the origin, and have parted two seconds later", async () => {
  const [parted, left] = [
    await tracksOf({ crowds: { a: packed(3.7) } }, 6),
    await tracksOf({ crowds: { a: packed(3.7, { mend: false }) } }, 6),
  ];
  expect(findCollisions(left.agents, [48, 144]).length).toBeGreaterThan(30);
  expect(findCollisions(parted.agents, [48, 144])).toEqual([]);
  expect(parted.tracks.map(({ x, z }) => [x[0], z[0]])).toEqual(left.tracks.map(({ x, z }) => [x[0], z[0]]));
  expect(Math.max(...parted.tracks.map(furthestOf))).toBeLessThan(0.15);
  expect(Math.max(...parted.tracks.map((track) => shiftOf(track, 144, 96)))).toBeLessThan(0.005);
});

test("a crowd with room is not simulated, and erasing one from a packed crowd moves nobody far off", async () => {
  expect(needsRecording((await tracksOf({ crowds: { a: packed(1.5) } }, 1)).plans, [0, 24])).toBe(false);
  const whole = await tracksOf({ crowds: { a: packed(3.7) } }, 3);
  const paint = [{ stroke: [[1, -5]], radius: 0.5, erase: true }];
  const erased = await tracksOf({ crowds: { a: { place: { ...packed(3.7).place, paint } } } }, 3);
  const changed = erased.tracks.filter(({ id, x }) => x[72] !== whole.byId[id].x[72]);
  expect(erased.tracks.length).toBeLessThan(whole.tracks.length);
  expect(Math.max(0, ...changed.map(({ x, z }) => Math.hypot(x[0] - 1, z[0] + 5)))).toBeLessThan(2.5);
});

test("a walker threads a packed crowd, which opens by small steps and closes again", async () => {
  const w = { place: { points: [[-4, 0]] }, move: { seek: [30, 0], speed: 1.3 } };
  const { tracks, byId, agents } = await tracksOf({ crowds: { a: packed(3), w } }, 26);
  const standers = tracks.filter(({ id }) => id !== "w/0");
  expect(byId["w/0"].x[20 * 24]).toBeGreaterThan(8);
  expect(Math.abs(byId["w/0"].z[byId["w/0"].x.findIndex((x) => x > 3.5)])).toBeLessThan(4);
  expect(Math.min(1, ...findCollisions(agents, [48, 624]).map(({ distance }) => distance))).toBeGreaterThan(0.38);
  expect(standers.filter((track) => furthestOf(track) > 0.15).length).toBeGreaterThan(8);
  expect(Math.max(...standers.map(furthestOf))).toBeLessThanOrEqual(0.7);
  expect(Math.max(...standers.map((track) => shiftOf(track, 624, 48)))).toBeLessThan(0.1);
  expect(standers.every(({ heading }) => heading[624] === heading[0])).toBe(true);
});

test.each([
  ["has no move", ONE, [], true],
  ["has stopped", { ...ONE, move: { speed: 0 } }, [], true],
  ["plays a clip of the user's, with mend", { ...ONE, play: "own", mend: 0.6 }, [], true],
  ["plays a clip of the user's", { ...ONE, play: "own" }, [], false],
  ["is seated", { place: { ...ONE.place, seat: 0.45 } }, [], false],
  ["sits down later", { ...ONE, timeline: [{ frame: 1020, play: "sit" }] }, [], false],
  ["has mend: false", { ...ONE, mend: false }, [], false],
  ["is locked", ONE, [{ agents: "a/0", lock: true }], false],
])("someone who %s makes room, or not, for one who will not swerve", async (_, a, edits, steps) => {
  const folder = scratch();
  write(folder, "own.bvh", builtInBvh("wave"));
  const { byId, agents } = await tracksOf({ clips: { own: "own.bvh" }, crowds: { a, w: BARGING }, edits }, 8, folder);
  expect(furthestOf(byId["a/0"]) > 0).toBe(steps);
  expect(shiftOf(byId["a/0"], 192)).toBeLessThan(0.01);
  if (steps) expect(findCollisions(agents, [0, 192])).toEqual([]);
});

test("nobody steps into an obstacle, or off a ledge, to make room", async () => {
  const folder = scratch();
  const outline = [
    [-9, 0],
    [0.3, 0],
    [0.301, -2],
    [9, -2],
  ];
  write(folder, "quay.glb", await profileGlb(outline));
  for (const set of [{ obstacles: [rectangle(-3, 0.4, 3, 2)] }, { file: "quay.glb" }]) {
    const { z, y } = (await tracksOf({ set, crowds: { a: ONE, w: BARGING } }, 8, folder)).byId["a/0"];
    expect([Math.max(...z) < 0.3, Math.min(...y)]).toEqual([true, 0]);
  }
});

test("steps are frozen with a stander, and then stay whoever comes by", async () => {
  const [folder, shot] = [scratch(), { frames: "1001-1193", crowds: { a: ONE, w: BARGING } }];
  const approved = (await tracksOf(shot, 8, folder)).byId["a/0"];
  await freezeShot(await loadShot(writeShot(folder, shot)), { agents: ["a/0"] });
  const later = { ...shot, crowds: { a: ONE, w: { ...BARGING, place: { points: [[-7, 0.2]] } } } };
  const { x, z } = (await tracksOf(later, 8, folder)).byId["a/0"];
  expect(furthestOf(approved)).toBeGreaterThan(0.3);
  expect([x, z]).toEqual([approved.x, approved.z]);
});

test.each(["idle", "cheer"])("a step that comes after the cut changes no pose of %s within it", async (play) => {
  const crowds = { a: { ...ONE, play }, w: { ...BARGING, place: { points: [[-20, 0]] } } };
  const edits = [{ agents: "a/0", shift: 7 }];
  const [short, long] = [await rehearse({ crowds, edits }), await rehearse({ crowds, edits, frames: "1001-1400" })];
  expect([short, long].map((stage) => stage.animatedOf("a/0").program.pace)).toEqual([undefined, "walk"]);
  for (let seconds = 0; seconds < 4; seconds += 0.25)
    expect((await long.at("a/0", seconds)).joints).toEqual((await short.at("a/0", seconds)).joints);
});

test("two who cannot step out of each other are warned of, unless that is meant", async () => {
  const warningsOf = async (a, edits = []) => (await tracksOf({ crowds: { a }, edits }, 1)).warnings;
  expect(await warningsOf({ place: PAIR })).toEqual([]);
  expect(await warningsOf({ place: PAIR, play: "sit", mend: false })).toEqual([]);
  expect(await warningsOf({ place: PAIR, play: "sit" })).toEqual([
    expect.stringMatching(/shot.yaml:\d+:\d+ a\/0 and a\/1 stand inside each other, and their clips/),
  ]);
  expect(await warningsOf(ONE, [{ agents: "a/0", duplicate: true }])).toEqual([
    expect.stringContaining("where an edit has put them"),
  ]);
});
