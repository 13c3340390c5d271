import { expect, test } from "vitest";
import { places } from "../support/placing.ts";
import { PLAIN_CAST, rehearse } from "../support/rehearsal.ts";

const EMPTY = { leftHand: "none", rightHand: "none" };
const holding = (held, crowd, more = {}) =>
  rehearse({
    characters: { it: { ...PLAIN_CAST, ...EMPTY, ...held } },
    crowds: { a: { cast: "it", place: { points: places("0 0, 2 0, 4 0, 6 0, 8 0, 10 0") }, ...crowd } },
    ...more,
  });

/** The cosine of a forearm's angle from straight down. */
const hanging = ({ joints }, side) => joints[`${side}LowerArm`].clone().sub(joints[`${side}Hand`]).normalize().y;

test.each(["cheer", "clap", "texting", "run"])(
  "an arm with a bag hangs through %s, and the other is free",
  async (play) => {
    const stage = await holding({ leftHand: "briefcase" }, { play, move: play === "run" ? { heading: 0 } : undefined });
    const poses = await stage.over("a/0", 0, 2);
    expect(Math.min(...poses.map((pose) => hanging(pose, "left")))).toBeGreaterThan(0.8);
    expect(Math.min(...poses.map((pose) => hanging(pose, "right")))).toBeLessThan(0.2);
  },
);

test.each([
  ["leftHand", "right"],
  ["rightHand", "left"],
])("everyone with a bag in the %s waves with the %s", async (zone, free) => {
  const stage = await holding({ [zone]: "shopping-bag" }, { play: "wave" });
  expect(stage.ids).toHaveLength(6);
  for (const id of stage.ids) expect(hanging(await stage.at(id, 1), free), id).toBeLessThan(-0.5);
});

test("a keyed joint still raises it", async () => {
  const joints = [{ joint: "leftUpperArm", keys: [{ frame: 1001, rotate: [0, 0, 60] }] }];
  const stage = await holding({ leftHand: "briefcase" }, {}, { edits: [{ agents: "a/0", joints }] });
  expect(hanging(await stage.at("a/0", 1), "left")).toBeLessThan(0.6);
});
