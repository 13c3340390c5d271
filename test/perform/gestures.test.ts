import { expect, test } from "vitest";
import { rehearse } from "../support/rehearsal.ts";
import { alone, stillestOf } from "./stage.ts";

const posesOf = async (play, seconds) => (await rehearse(alone({ play, vary: 0 }))).over("a/0", 0, seconds);
const spanOf = (values) => Math.max(...values) - Math.min(...values);

test("someone who leans has the trunk forward, and the hands still at the height of a rail", async () => {
  const poses = await posesOf("lean", 9);
  for (const { joints } of poses) expect(joints.neck.x - joints.hips.x).toBeGreaterThan(0.07);
  for (const hand of ["leftHand", "rightHand"]) {
    const heights = poses.map(({ joints }) => joints[hand].y);
    expect(Math.abs(heights[0] - 1.08)).toBeLessThan(0.08);
    expect(spanOf(heights)).toBeLessThan(0.03);
  }
});

test("a fighter punches with each hand, short of a partner who is 1 m ahead, and stays on the spot", async () => {
  const poses = await posesOf("fight", 9);
  for (const hand of ["leftHand", "rightHand"]) {
    const reaches = poses.map(({ joints }) => joints[hand].x);
    expect(spanOf(reaches)).toBeGreaterThan(0.25);
    expect(Math.max(...reaches)).toBeLessThan(0.8);
  }
  for (const toes of ["leftToes", "rightToes"])
    expect(spanOf(poses.map(({ joints }) => joints[toes].x))).toBeLessThan(0.01);
  expect(Math.max(...stillestOf(poses))).toBeLessThan(0.01);
});
