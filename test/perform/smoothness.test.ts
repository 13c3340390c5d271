// Cuts between pieces, and steps that are longer or quicker than their clips'.
import { join } from "node:path";
import { expect, test } from "vitest";
import { steady, turn, WALKING_PACE } from "../../src/animate/library/footwork.ts";
import { WALK } from "../../src/animate/library/gait-styles.ts";
import { LAYER, layersEnd, layersStart, nextLayer } from "../../src/animate/state.ts";
import { percentile, upTo } from "../../src/core/math/scalar.ts";
import { SIDES } from "../../src/rig/humanoid.ts";
import { footworkBvh } from "../support/files/captures.ts";
import { profileGlb, rehearse, STAIRS } from "../support/rehearsal.ts";
import { outside, scratch, write } from "../support/workspace.ts";
import { alone, clipsShown, footprintsOf, stillestOf, thenAt, worstJolt } from "./stage.ts";

function layersOf({ state }) {
  const layers = [];
  for (let layer = layersStart(state, 0); layer < layersEnd(state, 0); layer = nextLayer(state, layer))
    layers.push({ clip: state[layer], frame: state[layer + LAYER.frame], weight: state[layer + LAYER.weight] });
  return layers;
}

test("a cut keeps the pose and its velocity, and the piece before it coasts to a halt", async () => {
  const folder = scratch();
  const armsOut = (puppet) => {
    for (const side of SIDES) puppet.hang(side, 0, 24, 0, 10);
  };
  write(folder, "captures/walk.bvh", footworkBvh(steady(WALK, 1.3)));
  write(folder, "captures/turn.bvh", footworkBvh(turn(WALKING_PACE, 90, "inner"), armsOut));
  const crowd = { ...thenAt(1073, { heading: 0 }, { heading: 90 }), motion: "captures" };
  const stage = await rehearse(alone(crowd), { folder });
  const poses = await stage.over("a/0", 0.5, 6, 240);
  expect(clipsShown(stage, poses)).toContain("turn.bvh (turn)");

  // At this rate a step of 1 mm would show, and so would a sudden 0.25 m/s.
  for (const joint of ["leftHand", "rightHand", "head"]) {
    const relative = poses.map(({ joints }) => ({ joints: { own: joints[joint].clone().sub(joints.hips) } }));
    expect(worstJolt(relative, "own"), joint).toBeLessThan(0.001);
  }
  for (const pose of poses) expect(layersOf(pose).reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1, 3);

  // The last two layers are the two sides of the cut. They begin with the gait's own frame, and fall behind it.
  const turns = (pose) => layersOf(pose).some(({ clip }) => stage.evaluator.clipTable.names[clip].endsWith("(turn)"));
  const cut = poses.findIndex(turns);
  const [soon, late, later] = [6, 100, 101].map((frames) => layersOf(poses[cut + frames]));
  expect(soon.at(-2).weight).toBeGreaterThan(0.95);
  expect(soon.at(-1).weight).toBeCloseTo(-soon.at(-2).weight, 5);
  expect(soon.at(-1).frame).toBeCloseTo(soon[0].frame, 1);
  expect(later.at(-1).frame - late.at(-1).frame).toBeLessThan(0.2 * (later[0].frame - late[0].frame));

  const backwards = await stage.at("a/0", (120 + cut + 6) / 240);
  expect(backwards.joints).toEqual(poses[cut + 6].joints);
});

async function expectSmoothStops(motion) {
  const row = { points: upTo(8).map((z) => ({ at: [0, 20 * z], heading: 90 })) };
  const crowd = { ...thenAt(1061, { speed: 0 }, { heading: 90, speed: 1.9 }), place: row, motion };
  const stage = await rehearse(alone(crowd, { characters: { man: { age: 35 } } }));
  for (const id of stage.ids) {
    const poses = await stage.over(id, 1, 5);
    expect(clipsShown(stage, poses).join()).toContain("stop");
    expect(worstJolt(poses, "hips"), id).toBeLessThan(0.036);
    expect(percentile(stillestOf(poses), 0.75)).toBeLessThan(0.02);
  }
}

test("nobody lunges in a stop from a fast walk", () => expectSmoothStops(undefined));

test("nor in a real performer's stop from a slower one", (context) =>
  expectSmoothStops([join(outside(context, "data/performances/accad_male1"), "walk", "Male1_B2_WalkToStand.bvh")]));

test("a sprinter's pelvis does not drop as a foot lands", async () => {
  const poses = await (await rehearse(alone({ move: { heading: 90, speed: 5.5 } }))).over("a/0", 0, 4);
  expect(worstJolt(poses, "hips")).toBeLessThan(0.05);
});

test.each([
  ["up", [0, 0, -7], 0],
  ["down", [0, 1.7, 13.6], 180],
])("a fast runner goes %s stairs mostly two at a time, with no jolt or flipped knee", async (_, place, heading) => {
  const folder = scratch();
  write(folder, "stairs.glb", await profileGlb(STAIRS));
  const crowd = { place: { points: [place] }, move: { heading, speed: 4.5, avoid: false } };
  const stage = await rehearse(alone(crowd, { set: { file: "stairs.glb" } }), { folder });
  const closely = await stage.over("a/0", 1, 4.5, 144);
  const treads = ["left", "right"].flatMap((side) => footprintsOf(closely, side)).map(({ y }) => (y - 0.03) / 0.17);
  const taken = [...new Set(treads.map(Math.round))].sort((a, b) => a - b);
  expect(taken.at(-1) - taken[0]).toBe(10);
  const steps = taken.slice(1).map((tread, index) => tread - taken[index]);
  expect(percentile(steps, 0.5)).toBe(2);
  expect(Math.max(...steps)).toBeLessThan(4);
  const poses = closely.filter((_, frame) => frame % 6 === 0);
  expect(worstJolt(poses, "hips")).toBeLessThan(0.055);
  expect(Math.max(worstJolt(poses, "leftLowerLeg"), worstJolt(poses, "rightLowerLeg"))).toBeLessThan(0.3);
});
