import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freezeShot } from "../../../src/pipeline/commands/freeze.ts";
import { loadShot } from "../../../src/shot/load.ts";
import { rehearse } from "../../support/rehearsal.ts";
import { crowdfarm, scratch, writeShot } from "../../support/workspace.ts";
import { apart, tracksOf } from "../tracks.ts";
import { cafe } from "./scenes.ts";

const visitors = (seconds) => ({
  place: {
    points: [
      [-2, 3],
      [3, 5],
    ],
  },
  states: { rest: { use: "chair", for: seconds, then: "leave" }, leave: { move: { heading: 0 } } },
});
const CHAIR = { chair: { points: [[0, 0]], seat: 0.45 } };

test("freezing keeps states and seats with the paths, and newcomers wait for a seat that the frozen will take", async () => {
  const folder = scratch();
  const shot = { frames: "1001-1400", stations: CHAIR, crowds: { a: visitors(3) } };
  const before = await tracksOf(shot, 20, folder);
  await freezeShot(await loadShot(writeShot(folder, shot)));
  const crowds = { b: { ...visitors(1), place: { points: [[0, 2]] } }, a: visitors(30) };
  const after = await tracksOf({ ...shot, crowds }, 20, folder);
  const early = ({ start = 0 }) => start < 20;
  for (const { id, x, visits, program } of before.tracks) {
    expect([...after.byId[id].x]).toEqual([...x]);
    expect(after.byId[id].visits.filter(early).map(({ state, start }) => [state, start])).toEqual(
      visits.map(({ state, start }) => [state, start]),
    );
    expect(after.byId[id].program.sittings?.filter(early).map(({ start }) => start)).toEqual(
      program.sittings?.map(({ start }) => start),
    );
    for (let sample = 0; sample < 480; sample++)
      expect(apart(after.byId[id], after.byId["b/0"], sample)).toBeGreaterThan(0.3);
  }
});

test("someone whose frozen path ends on a seat stays on it, and gets up in their time", async () => {
  const folder = scratch();
  const shot = {
    frames: "1001-1100",
    stations: CHAIR,
    crowds: { a: { ...visitors(25), place: { points: [[-2, 3]] } } },
  };
  await freezeShot(await loadShot(writeShot(folder, shot)));
  const {
    tracks: [a],
  } = await tracksOf(shot, 45, folder);
  expect(a.program.sittings).toHaveLength(1);
  expect(a.program.sittings[0].end).toBeCloseTo(34, -1);
  expect(Math.hypot(a.x[24 * 25], a.z[24 * 25])).toBeLessThan(0.05);
  expect(a.z[24 * 45]).toBeGreaterThan(5);
});

test("why lists the states with their causes, and the plan draws them", async () => {
  const folder = scratch();
  const file = writeShot(folder, { frames: "1001-1400", stations: CHAIR, crowds: { a: visitors(3) } });
  const { stdout } = await crowdfarm(["why", file, "a/0"], { cwd: folder });
  expect(stdout).toMatch(
    /1001 +rest: it is the opening state\n +1001 +claims chair\/0\n.*sits down\n.*leave: rest had lasted its time\n.*gets up\n.*frees chair\/0/,
  );
  await crowdfarm(["plan", file, "-o", "plan.svg", "--agents", "a/0"], { cwd: folder });
  expect(readFileSync(join(folder, "plan.svg"), "utf8")).toMatch(/<title>\d+ leave: rest had lasted its time<\/title>/);
});

test("someone who plays sit-down on arriving at a bench turns first, and sits on it with their feet on the floor", async () => {
  const folder = scratch();
  const { set } = await cafe(folder);
  const triggers = [{ when: { arrive: true }, play: "sit-down" }];
  const crowds = { a: { place: { points: [[-5, -2]] }, move: { seek: [-2, -4] }, face: 0, triggers } };
  const { at } = await rehearse({ set, crowds, frames: "1001-1240" }, { folder });
  const { joints, heading, place } = await at("a/0", 9.5);
  expect([Math.cos(heading), place.y]).toEqual([expect.closeTo(1, 2), expect.closeTo(0, 2)]);
  expect(joints.leftUpperLeg.y).toBeCloseTo(0.53, 1);
  expect(joints.hips.z).toBeLessThan(-3.8);
  expect(Math.max(joints.leftToes.y, joints.rightToes.y)).toBeLessThan(0.08);
});

test("a body walks up to a bench with its feet on the floor, and sits on it without a jump", async () => {
  const folder = scratch();
  const shot = await cafe(folder);
  Object.assign(shot.crowds.visitors, { place: { points: [[-5, -2]] } });
  const { over, animatedOf } = await rehearse({ ...shot, frames: "1001-1400" }, { folder });
  const poses = await over("visitors/0", 0, 16.5);
  const [{ start, entering, end }] = animatedOf("visitors/0").program.sittings;
  for (const [frame, { joints }] of poses.entries()) {
    expect(Math.max(joints.leftToes.y, joints.rightToes.y)).toBeLessThan(0.2);
    if (frame > 0) expect(joints.hips.distanceTo(poses[frame - 1].joints.hips)).toBeLessThan(0.085);
    const isSeated = frame / 24 > start + entering && frame / 24 < end;
    if (isSeated) expect(joints.leftUpperLeg.y).toBeCloseTo(0.53, 1);
  }
});
