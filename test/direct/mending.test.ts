import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archive, exportCrowd, loadShot } from "../../index.ts";
import { STATE, STATE_FOOT } from "../../src/animate/state.ts";
import { percentile, upTo } from "../../src/core/math/scalar.ts";
import { freezeShot } from "../../src/pipeline/commands/freeze.ts";
import { loadShot as load } from "../../src/shot/load.ts";
import { rectangle } from "../support/placing.ts";
import { rehearse } from "../support/rehearsal.ts";
import { scratch, write, writeShot } from "../support/workspace.ts";
import { apart, speedOf, tracksOf } from "./tracks.ts";

const crossing = (mend, half = 10) => ({
  crowds: {
    east: {
      place: { area: rectangle(-3 * half, -half, -half, half), density: 0.3 },
      move: { heading: 90, avoid: false },
      mend,
    },
    south: {
      place: { area: rectangle(-half, -3 * half, half, -half), density: 0.3 },
      move: { heading: 0, avoid: false },
      mend,
    },
  },
});

/** The pairs who overlap at some frame, counted without the product's own search. */
function overlaps(tracks) {
  const meets = (a, b) => a.x.some((x, i) => Math.abs(x - b.x[i]) < 0.4 && apart(a, b, i) < 0.4);
  return tracks.flatMap((a, i) => tracks.slice(0, i).filter((b) => meets(a, b))).length;
}

test("mending removes 95% of the overlaps between two crowds that cross, gently and within its distance", async () => {
  const [before, after] = [await tracksOf(crossing(undefined), 30), await tracksOf(crossing(0.5), 30)];
  const [was, left] = [overlaps(before.tracks), overlaps(after.tracks)];
  expect(was).toBeGreaterThan(300);
  expect(left).toBeLessThanOrEqual(0.05 * was);
  const shifts = after.tracks.flatMap((track, i) => upTo(720).map((sample) => apart(track, before.tracks[i], sample)));
  expect(percentile(shifts, 1)).toBeLessThanOrEqual(0.5);
  expect(percentile(shifts, 0.5)).toBeLessThan(0.15);
  const accelerations = after.tracks.flatMap(({ x, z }) =>
    upTo(714).map((i) => 64 * Math.hypot(x[i] - 2 * x[i + 3] + x[i + 6], z[i] - 2 * z[i + 3] + z[i + 6])),
  );
  expect(percentile(accelerations, 0.99)).toBeLessThan(1);
  expect(percentile(accelerations, 1)).toBeLessThan(3);
});

test("mended walkers' feet stay planted", async () => {
  const [shot, slides] = [{ frames: "1001-1241", ...crossing(0.5, 3) }, []];
  const [stage, { mends }] = [await rehearse(shot), await tracksOf(shot, 10)];
  expect(mends.size).toBeGreaterThan(6);
  for (const id of [...mends.keys()].slice(0, 6)) {
    const poses = await stage.over(id, 2, 8);
    for (const [side, name] of ["leftToes", "rightToes"].entries())
      poses.slice(1).forEach((pose, i) => {
        const down = ({ state, joints }) =>
          state[STATE.feet + side * STATE_FOOT.size + STATE_FOOT.planted] === 1 &&
          Math.abs(joints[name].y - pose.joints[name].y) < 1e-3;
        if (
          down(pose) &&
          down(poses[i]) &&
          pose.joints[name].y < stage.animatedOf(id).body.anatomy.legs[0].foot.ballY + 0.005
        )
          slides.push(24 * pose.joints[name].distanceTo(poses[i].joints[name]));
      });
  }
  expect(slides.length).toBeGreaterThan(0.7 * 6 * 144);
  expect(percentile(slides, 0.95)).toBeLessThan(0.01);
});

test("the locked are left alone, and what cannot be mended is reported each time", async () => {
  const walker = (x, heading, mend) => ({
    place: {
      points: [
        [x, 0],
        [x, 5],
      ],
    },
    move: { heading, speed: 1, avoid: false },
    mend,
  });
  const shot = { frames: "1001-1200", crowds: { a: walker(-4, 90, { within: 0.6, lock: "a/1" }), b: walker(4, 270) } };
  const { byId } = await tracksOf(shot, 8);
  expect(apart(byId["a/0"], byId["b/0"], 96)).toBeGreaterThan(0.4);
  expect(Math.abs(byId["a/0"].z[0]) + Math.abs(byId["a/0"].z[192])).toBe(0);
  expect([new Set(byId["a/1"].z), new Set(byId["b/0"].z)]).toEqual([new Set([5]), new Set([0])]);
  const [loaded, out, warnings] = [await loadShot(writeShot(scratch(), shot)), scratch(), []];
  for (const _ of upTo(2)) await archive(loaded, { out, onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual(
    upTo(2).map(() => expect.stringMatching(/^1 collision could not be mended.* a\/1 and b\/1 at frame 1097/)),
  );
});

test("an exported crowd imports as it was", async () => {
  const folder = scratch();
  const shot = {
    crowds: { a: { place: { area: rectangle(0, 0, 5, 5), count: 6 }, move: { seek: [9, 9] } } },
    frames: "1001-1121",
  };
  await exportCrowd(await loadShot(writeShot(folder, shot)), join(folder, "paths.csv"), { out: scratch() });
  await exportCrowd(
    await loadShot(writeShot(folder, { ...shot, crowds: { a: { import: "paths.csv" } } })),
    join(folder, "again.csv"),
    { out: scratch() },
  );
  const [first, again] = ["paths.csv", "again.csv"].map((file) =>
    readFileSync(join(folder, file), "utf8")
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => row.split(",")),
  );
  expect(first).toHaveLength(6 * 121);
  expect(again.map(([id, frame]) => id + frame)).toEqual(first.map(([id, frame]) => id + frame));
  for (const [column, tolerance] of [
    [2, 0.002],
    [4, 0.002],
    [5, 0.3],
  ])
    expect(Math.max(...again.map((row, i) => Math.abs(row[column] - first[i][column])))).toBeLessThan(tolerance);
});

test("sparse imported keys give a heading and a gait, and say when someone comes and goes", async () => {
  const folder = scratch();
  write(
    folder,
    "keys.csv",
    "Frame;ID;X;Z\r\n1097;ann;4,8;0\r\n1001;ann;0;0\r\n1193;ann;9,6;0\r\n1049;bo;0;5\r\n1097;bo;0;11\r\n",
  );
  const { byId } = await tracksOf({ crowds: { a: { import: "keys.csv" } } }, 8, folder);
  expect([byId["a/ann"].x[48], byId["a/ann"].heading[48], byId["a/ann"].effort[48]]).toEqual([2.4, 1.5708, 1.2]);
  expect([47, 48, 96, 97].map(byId["a/bo"].there)).toEqual([false, true, true, false]);
  expect(byId["a/bo"].running[72]).toBe(1);
});

test.each([
  ["agent,frame,x,z\na,1001,0,0\na,1001,1,0", /:3 a has two rows/],
  ["agent,frame,x,z\na,1001,0,0\na,1002,5.4,0", /:3 a gets here at 130 m\/s.*metres/],
  ["agent,frame,x,z\n", /holds no paths/],
  ["agent,frame,x,z\na,1001,0", /:2 This row has no z/],
])("a faulty CSV of paths is refused at its line (%#)", async (text, message) => {
  const folder = scratch();
  write(folder, "keys.csv", text);
  await expect(tracksOf({ crowds: { a: { import: "keys.csv" } } }, 1, folder)).rejects.toThrow(message);
});

const walkerAt = (x, z, heading = 90) => ({ place: { points: [[x, z]] }, move: { heading, speed: 1.2 } });

test("someone whom an edit sends through others goes round them unasked, and nobody else moves", async () => {
  const crowds = {
    a: walkerAt(-4, 5),
    b: walkerAt(4, 0, 270),
    c: {
      place: {
        points: [
          [4, 0.9],
          [0, -9],
        ],
      },
    },
  };
  const edits = [
    { agents: "a/0", offset: [0, -4.95] },
    { agents: "c/1", offset: [-3, 8.95] },
  ];
  const [plain, edited] = [await tracksOf({ crowds }, 9), await tracksOf({ crowds, edits }, 9)];
  const left = await tracksOf({ crowds: { ...crowds, a: { ...crowds.a, mend: false } }, edits: [edits[0]] }, 9);
  expect([overlaps(left.tracks), overlaps(edited.tracks), edited.unmended]).toEqual([1, 0, []]);
  for (const id of ["b/0", "c/0"])
    expect([edited.byId[id].x, edited.byId[id].z]).toEqual([plain.byId[id].x, plain.byId[id].z]);
  expect([edited.byId["a/0"].x[0], edited.byId["a/0"].z[0]]).toEqual([-4, expect.closeTo(0.05, 9)]);
});

test("imported paths that cross are mended unasked", async () => {
  const folder = scratch();
  write(folder, "keys.csv", "agent,frame,x,z\nann,1001,-4,0\nann,1161,4,0\nbo,1001,0,-4\nbo,1161,0,4\n");
  const overlapsWith = async (mend) =>
    overlaps((await tracksOf({ crowds: { a: { import: "keys.csv", mend } } }, 6, folder)).tracks);
  expect([await overlapsWith(false), await overlapsWith(undefined)]).toEqual([1, 0]);
});

const KIOSK = { obstacles: [rectangle(-1.5, -1.5, 1.5, 1.5), rectangle(-2, 20, 40, 40)] };
const intoKiosk = { offset: [0, -6] };

test.each([
  ["an offset", walkerAt(-8, 6.2), intoKiosk],
  ["a bend", walkerAt(-8, 2.5), { bend: { at: [0, 2.5], by: [0, -2], radius: 6 } }],
  [
    "a path",
    { place: { points: [[-5, 0.3]] } },
    {
      path: [
        { frame: 1013, offset: [0, 0] },
        { frame: 1229, at: [5, 0] },
      ],
    },
  ],
])("a walker whom %s leads into an obstacle goes round it and rejoins, whatever the cut", async (_, a, edit) => {
  const shot = (mend) => ({ set: KIOSK, crowds: { a: { ...a, mend } }, edits: [{ agents: "a/0", ...edit }] });
  const [[through], [round], [longer]] = [
    await tracksOf(shot(false), 14),
    await tracksOf(shot(), 14),
    await tracksOf(shot(), 30),
  ].map(({ tracks }) => tracks);
  const clearance = ({ x, z }) => Math.min(...x.map((each, i) => Math.max(Math.abs(each), Math.abs(z[i])) - 1.5));
  expect(clearance(through)).toBeLessThan(-0.5);
  expect(clearance(round)).toBeGreaterThan(0.2);
  expect([apart(round, through, 0), apart(round, through, 336)]).toEqual([0, 0]);
  expect(Math.max(...upTo(335).map((i) => speedOf(round, i) - 1.5 * speedOf(through, i)))).toBeLessThan(0.05);
  expect(longer.z.slice(0, 337)).toEqual(round.z);
});

test("a detour is frozen with its path, and a path with no way round is warned of", async () => {
  const folder = scratch();
  const shot = {
    frames: "1001-1300",
    set: KIOSK,
    crowds: { a: walkerAt(-8, 6.2) },
    edits: [{ agents: "a/0", ...intoKiosk }],
  };
  const approved = await tracksOf(shot, 12, folder);
  await freezeShot(await load(writeShot(folder, shot)));
  const frozen = await tracksOf(shot, 12, folder);
  expect([frozen.tracks[0].z, frozen.unmended]).toEqual([approved.tracks[0].z, []]);
  const warnings = [];
  const walled = { ...shot, edits: [{ agents: "a/0", offset: [0, 24] }] };
  await archive(await loadShot(writeShot(scratch(), walled)), {
    out: scratch(),
    onWarning: (text) => warnings.push(text),
  });
  expect(warnings).toEqual([expect.stringMatching(/could not be mended.*a\/0 and an obstacle at frame 11[12]/)]);
});
