import { expect, test } from "vitest";
import { STATE } from "../../src/animate/state.ts";
import { rehearse } from "../support/rehearsal.ts";
import { MAN, worstJolt, yawOf } from "./stage.ts";
import { overlapOf, trunkOf } from "./trunks.ts";

const square = (metres) => [0, 1, 3, 2].map((corner) => [metres * (corner & 1), metres * (corner >> 1)]);

async function overlapsIn(stage, seconds) {
  const trunks = [];
  for (const id of stage.ids) trunks.push(trunkOf(await stage.at(id, seconds), stage.animatedOf(id).body.anatomy));
  return trunks.flatMap((trunk, index) => trunks.slice(0, index).map((other) => overlapOf(trunk, other)));
}

test("no trunk is 3 cm into another at 3.7 a square metre, though many would be without posture", async () => {
  const stage = await rehearse({ frames: "1001-1300", crowds: { a: { place: { area: square(6), density: 3.7 } } } });
  for (const seconds of [0, 5, 11]) expect(Math.max(...(await overlapsIn(stage, seconds)))).toBeLessThan(0.03);
  for (const id of stage.ids) stage.animatedOf(id).postures = undefined;
  expect(Math.max(...(await overlapsIn(stage, 0)))).toBeGreaterThan(0.05);
});

/** Two men walk straight past each other, and are abreast after 3 s. */
const passing = (gap, more = {}) => ({
  frames: "1001-1145",
  characters: { man: MAN },
  crowds: Object.fromEntries(
    [0, 1].map((k) => [
      "ab"[k],
      {
        cast: "man",
        place: { points: [[k * gap, 7.2 * k]] },
        move: { heading: 180 * k, speed: 1.2, avoid: false },
      },
    ]),
  ),
  ...more,
});

test("two who pass in a tight gap turn their shoulders to each other, and keep looking ahead", async () => {
  const stage = await rehearse(passing(0.42));
  const poses = await stage.over("a/0", 1.5, 4.5);
  const abreast = await stage.at("a/0", 3);
  expect(yawOf(abreast, "upperChest")).toBeGreaterThan(30);
  expect(yawOf(abreast, "head")).toBeLessThan(yawOf(abreast, "upperChest"));
  for (const pose of [poses[0], poses.at(-1)]) expect(Math.abs(yawOf(pose, "upperChest"))).toBeLessThan(20);
  const unhindered = await (await rehearse(passing(0.8))).over("a/0", 1.5, 4.5);
  expect(worstJolt(poses, "leftUpperArm")).toBeLessThan(1.5 * worstJolt(unhindered, "leftUpperArm"));
  for (let frame = 66; frame < 78; frame++) expect((await overlapsIn(stage, frame / 24))[0]).toBeLessThan(0);
});

test.each([
  ["a wide gap", passing(0.8)],
  ["someone who is hidden", passing(0.42, { edits: [{ agents: "b/0", hide: true }] })],
])("nobody turns for %s", async (_, shot) => {
  expect((await rehearse(shot)).animatedOf("a/0").postures).toBeUndefined();
});

test("raised arms stay on their own side of a close neighbour, and are still raised", async () => {
  const row = (metres) => ({
    characters: { man: MAN },
    crowds: {
      a: {
        cast: "man",
        play: "cheer",
        place: { points: [0, -metres, metres].map((x) => ({ at: [x, 0], heading: 0 })) },
      },
    },
  });
  const extentsOf = async (metres) => {
    const poses = await (await rehearse(row(metres))).over("a/0", 0, 4, 12);
    const arms = poses.flatMap(({ joints }) =>
      ["leftHand", "rightHand", "leftLowerArm", "rightLowerArm"].map((name) => joints[name]),
    );
    return { wide: Math.max(...arms.map(({ x }) => Math.abs(x))), high: Math.max(...arms.map(({ y }) => y)) };
  };
  const free = await extentsOf(2);
  const hemmedIn = await extentsOf(0.7);
  expect(free.wide).toBeGreaterThan(0.42);
  expect(hemmedIn.wide).toBeLessThan(0.37);
  expect(hemmedIn.high).toBeGreaterThan(free.high - 0.02);
});

test("a longer cut and other batches change no state among those who pass through a standing crowd", async () => {
  const crowds = {
    stand: { place: { area: square(3), density: 2 }, play: "clap" },
    walk: {
      place: { points: [0.5, 1.1, 2.4].map((x) => [x, -3 * x]) },
      move: { heading: 0, speed: 0.75, avoid: false },
    },
    creep: { place: { points: [[-1, 1.5]] }, move: { heading: 90, speed: 0.3, avoid: false } },
  };
  const short = await rehearse({ frames: "1097-1145", crowds });
  const long = await rehearse({ frames: "801-1600", crowds }, { batchSize: 3 });
  expect(short.archive.index.tracks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["passes", "posture changes"]),
  );
  for (const seconds of [4, 5.3, 6])
    for (const id of short.ids) {
      const [a, b] = [await short.at(id, seconds), await long.at(id, seconds)];
      expect(a.state.subarray(0, STATE.feet), id).toEqual(b.state.subarray(0, STATE.feet));
    }
});
