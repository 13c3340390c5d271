import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archive, loadShot } from "../../index.ts";
import { readSections } from "../../src/archive/container.ts";
import { upTo } from "../../src/core/math/scalar.ts";
import { select } from "../../src/export/scene/selection.ts";
import { prepareAndWarn } from "../../src/pipeline/job/for-command.ts";
import { Planner } from "../../src/render/plan/planner.ts";
import { loadShot as load } from "../../src/shot/load.ts";
import { rehearse, uncached } from "../support/rehearsal.ts";
import { builtInBvh, hashesIn, scratch, write, writeShot } from "../support/workspace.ts";

const WINDING = {
  points: [
    [-80, 0],
    [-40, 20],
    [0, -10],
    [30, 15],
    [80, 0],
  ],
  width: 16,
};
const FEW = {
  crowds: {
    a: {
      place: {
        area: [
          [0, 0],
          [9, 0],
          [9, 9],
        ],
        count: 12,
      },
      move: { heading: 30 },
    },
  },
};

test("2,000 walkers on a winding path take under a byte each a frame, and stay within 2 mm", async () => {
  const folder = scratch();
  const stage = await rehearse(
    {
      frames: "1001-1240",
      paths: { road: WINDING },
      crowds: { a: { place: { path: "road", count: 2000 }, move: { follow: "road", avoid: false } } },
    },
    { folder },
  );
  expect(stage.archived.bytes / (2000 * 240)).toBeLessThan(1);

  const { agents } = await prepareAndWarn(await load(join(folder, "shot.yaml")), {});
  const byId = new Map(agents.map((agent) => [agent.id, agent]));
  const selection = await select(stage.archive, undefined, 0);
  const traces = selection.agents.map(({ id }) => byId.get(id).trajectory(0, 239).curves);
  let worst = 0;
  for (const sample of upTo(240)) {
    await selection.hold(sample / 24);
    for (const [i, { batch, agent }] of selection.agents.entries())
      worst = Math.max(
        worst,
        Math.hypot(...upTo(3).map((axis) => batch.curves.valueAt(agent, axis, sample / 24) - traces[i][axis][sample])),
      );
  }
  expect(worst).toBeGreaterThan(0);
  expect(worst).toBeLessThan(0.002);
});

test("poses do not depend on the batch size or the cut", async () => {
  const wide = await rehearse(uncached({ ...FEW, frames: "900-1700" }), { batchSize: 5 });
  const late = await rehearse(uncached({ ...FEW, frames: "1600" }));
  expect(wide.archived.batches).toBe(3);
  for (const id of wide.ids) expect((await late.at(id, 599 / 24)).joints).toEqual((await wide.at(id, 599 / 24)).joints);
});

test("another clip, garment, colour, camera or sun leaves the archive's bytes alone", async () => {
  const folder = scratch();
  const archived = async (clip, character, more) => {
    write(folder, "gait.bvh", builtInBvh(clip));
    const shot = {
      ...more,
      clips: { gait: "gait.bvh" },
      characters: { it: character },
      crowds: { a: { ...FEW.crowds.a, cast: "it", play: "gait" } },
    };
    return hashesIn((await archive(await loadShot(writeShot(folder, shot)), { out: scratch() })).folder);
  };
  const first = await archived("walk", {}, {});
  expect(
    await archived(
      "walk-brisk",
      { top: "suit-jacket", topColor: "#112233" },
      { camera: { focalLength: 80 }, look: { sun: { azimuth: 3 } } },
    ),
  ).toEqual(first);
  expect(await archived("walk", { height: 1.3 }, {})).not.toEqual(first);
});

test("a frame opens only the batches that it can see", async () => {
  const folder = scratch();
  const patch = (x) => ({
    place: {
      area: [
        [x, 0],
        [x + 4, 0],
        [x + 4, 4],
        [x, 4],
      ],
      count: 10,
    },
  });
  const { archived } = await rehearse(
    { crowds: { here: patch(0), away: patch(300), behind: patch(-300) } },
    { folder, batchSize: 10 },
  );
  const planner = await Planner.open(
    (await prepareAndWarn(await load(join(folder, "shot.yaml")), {})).job.renderSpec,
    archived.folder,
  );
  const [seen, ...others] = planner.batchesSeen(1001);
  expect(others).toEqual([]);
  for (const [number, { file }] of planner.archive.index.batches.entries())
    if (number !== seen) writeFileSync(join(archived.folder, file), "unreadable");
  expect((await planner.plan(1001)).agents).toHaveLength(10);
});

test("a cut-off, damaged or later file is refused by name, and archiving mends it", async () => {
  const shot = await loadShot(writeShot(scratch(), FEW));
  const out = scratch();
  const { folder } = await archive(shot, { out });
  const before = hashesIn(folder);
  const batchName = readdirSync(folder).find((name) => name.startsWith("batch"));
  const file = join(folder, batchName);
  const good = readFileSync(file);
  const names = JSON.parse(good.subarray(16, 16 + good.readUInt32LE(8))).map(([name]) => name);
  const flipped = (at) => Buffer.from(good).fill(good[at] ^ 16, at, at + 1);
  for (const [bytes, message] of [
    [good.subarray(0, -5), /is cut off/],
    [flipped(good.length - 20), /is damaged/],
    [flipped(20), /is damaged/],
    [flipped(4), /archive format 17/],
  ]) {
    writeFileSync(file, bytes);
    await expect(readSections(file, names)).rejects.toThrow(message);
    await archive(shot, { out });
    expect(hashesIn(folder)).toEqual(before);
  }
});
