import { Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { registerFilter } from "../../index.ts";
import { angleBetween, rehearse } from "../support/rehearsal.ts";

const filtered = (filters, play = "wave", others = {}, options = {}) =>
  rehearse(
    {
      frames: "1001-1100",
      characters: { it: { seed: 1, age: 30 } },
      crowds: { one: { cast: "it", vary: 0, place: { points: [[0, 0]] }, play, filters }, ...others },
    },
    options,
  );

async function swingOf(filters) {
  const poses = await (await filtered(filters)).over("one/0", 0, 1);
  return Math.max(...poses.flatMap((a) => poses.map((b) => angleBetween(a.local.rightHand, b.local.rightHand))));
}

const gazeOf = ({ world, heading }) =>
  new Vector3(0, 0, 1).applyQuaternion(new Quaternion(...world.head)).applyAxisAngle(new Vector3(0, 1, 0), heading);

test("smoothing damps a wave, and exaggeration scales it", async () => {
  const plain = await swingOf([]);
  expect(await swingOf([{ smooth: 0.4 }])).toBeLessThan(0.6 * plain);
  expect((await swingOf([{ exaggerate: 1.5 }])) / plain).toBeCloseTo(1.5, 1);
  expect(await swingOf([{ exaggerate: 0 }])).toBeLessThan(0.5);
});

test("filters form a graph: one can take any earlier result, and mix another in", async () => {
  const graph = [
    { name: "still", exaggerate: 0 },
    { from: "clips", exaggerate: 1 },
    { mix: "still", weight: 0.5 },
  ];
  expect((await swingOf(graph)) / (await swingOf([]))).toBeCloseTo(0.5, 1);
});

test("a clamp limits its joints and no others", async () => {
  const [plain, clamped] = [
    await (await filtered([])).at("one/0", 0),
    await (await filtered([{ clamp: 20, mask: "rightLowerArm" }])).at("one/0", 0),
  ];
  expect(angleBetween(plain.local.rightLowerArm, [0, 0, 0, 1])).toBeGreaterThan(50);
  expect(angleBetween(clamped.local.rightLowerArm, [0, 0, 0, 1])).toBeCloseTo(20, 1);
  expect(angleBetween(clamped.local.head, plain.local.head)).toBeLessThan(0.1);
});

test("noise wanders within its size, the same way every time, and feet stay put", async () => {
  const [plain, noisy, again] = await Promise.all(
    [[], [{ noise: 6 }], [{ noise: 6 }]].map(async (filters) => (await filtered(filters, "idle")).over("one/0", 0, 3)),
  );
  const strays = noisy.map(({ local }, i) => angleBetween(local.head, plain[i].local.head));
  expect(Math.max(...strays)).toBeGreaterThan(2);
  expect(Math.max(...strays)).toBeLessThan(6 * Math.sqrt(3));
  expect(again.map(({ local }) => local)).toEqual(noisy.map(({ local }) => local));
  for (const [i, { joints }] of noisy.entries())
    expect(joints.leftToes.distanceTo(plain[i].joints.leftToes)).toBeLessThan(1e-6);
});

test("the head looks at a place", async () => {
  const pose = await (await filtered([{ look: [6, 5, 6] }], "idle")).at("one/0", 1);
  expect(gazeOf(pose).angleTo(new Vector3(6, 5, 6).sub(pose.joints.head))).toBeLessThan(0.03);
});

test("the head follows an agent, even one in another batch", async () => {
  const stage = await filtered(
    [{ look: "passer/0" }],
    "idle",
    { passer: { place: { points: [[-3, 5]] }, move: { heading: 90, speed: 1.5 } } },
    { batchSize: 1 },
  );
  for (const seconds of [0, 2, 4]) {
    const [own, other] = [await stage.at("one/0", seconds), await stage.at("passer/0", seconds)];
    expect(gazeOf(own).angleTo(other.joints.head.clone().sub(own.joints.head))).toBeLessThan(0.05);
  }
});

test("a registered filter gets its options and changes the pose; an unknown one is refused", async () => {
  registerFilter("nod", (rotations, { seconds, options }) => {
    rotations.head = [Math.sin((seconds * options.rate) / 2), 0, 0, Math.cos((seconds * options.rate) / 2)];
  });
  const { local } = await (await filtered([{ use: "nod", options: { rate: 0.25 } }])).at("one/0", 2);
  expect(angleBetween(local.head, [Math.sin(0.25), 0, 0, Math.cos(0.25)])).toBeLessThan(0.1);
  await expect(filtered([{ use: "shake" }])).rejects.toThrow(/shot\.yaml:\d+:\d+ No filter called "shake"/);
});

test("a result that many filters mix in is worked out once", async () => {
  let calls = 0;
  registerFilter("count", () => calls++);
  const mixes = [1, 2, 3, 4, 5, 6].map((step) => ({ name: `step${step}`, mix: `step${step - 1}` }));
  const { at } = await filtered([{ name: "step0", use: "count" }, ...mixes]);
  calls = 0;
  await at("one/0", 1.01);
  expect(calls).toBe(1);
});
