import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FRAMES, farmOf, gate, plugin, SHOT } from "../farm/queue/farm.ts";
import { crowdfarm, scratch, until, writeShot } from "../support/workspace.ts";
import { serve } from "./support/harness.ts";

async function latest(studio, holds) {
  let job = null;
  await until(async () => {
    [job] = (await studio.call("render/jobs")).jobs;
    return job && holds(job);
  }, `a job of which ${holds}`);
  return job;
}
const ended = (studio) => latest(studio, ({ state }) => /done|failed|cancelled/.test(state));
const stateOf = async (studio) => (await ended(studio)).state;

test("a render here leaves the server free, can be cancelled and retried, and says beforehand what it will draw", async () => {
  const [folder, held, choices] = [scratch(), gate(), { quality: "draft" }];
  const file = writeShot(folder, SHOT);
  const studio = await serve(file, { flags: ["--plugin", plugin()], env: held.env });
  expect((await studio.call("render/survey", choices)).reasons).toEqual(["not rendered yet: frames 1001-1005"]);

  const job = await studio.call("render/start", choices);
  await held.reached();
  await expect(studio.call("render/start", choices)).rejects.toThrow("is being rendered");
  const cancelled = studio.call("render/order", { job, order: "cancel" });
  expect((await studio.call("render/jobs")).jobs[0]).toMatchObject({
    state: "running",
    phase: "frames",
    total: FRAMES,
  });
  held.open();
  await cancelled;
  expect(await stateOf(studio)).toBe("cancelled");
  await studio.call("render/order", { job, order: "retry" });
  expect(await stateOf(studio)).toBe("done");

  const bytesAt = async (path, headers) =>
    Buffer.from(await (await fetch(studio.address + path, { headers })).arrayBuffer());
  expect(await bytesAt("render/frame/1003")).toEqual(readFileSync(join(folder, "out/shot/frames/shot.1003.png")));
  expect(await bytesAt("render/movie", { range: "bytes=4-99" })).toEqual(
    readFileSync(join(folder, "out/shot/shot.mp4")).subarray(4, 100),
  );

  const value = { agents: "walkers/0", offset: [0.2, 0] };
  await studio.call("document/edit", { label: "Move", patches: [{ op: "append", path: ["edits"], value }] });
  const { stale, reasons, tilesEach } = await studio.call("render/survey", choices);
  const { rectangles, tiles } = await studio.call("render/stale/1001");
  expect(reasons).toEqual(["crowd walkers changed: frames 1001-1005"]);
  expect([tiles, tiles > 0 && tiles < tilesEach, Math.min(...rectangles.map(([left]) => left))]).toEqual([
    stale[1001],
    true,
    0,
  ]);
  await studio.call("document/save", {});
  const { stdout } = await crowdfarm(["render", file, "--quality", "draft", "--json", "--plugin", plugin()], {
    cwd: folder,
  });
  expect(JSON.parse(stdout).tiles.rendered).toBe(Object.values(stale).reduce((sum, each) => sum + each));
  expect((await studio.call("render/survey", { quality: "final" })).replaces).toContain("draft at 256x144");
});

test("a render that fails says where, in its log too", async () => {
  const studio = await serve(writeShot(scratch(), { clips: { lost: "lost.bvh" } }));
  const job = await studio.call("render/start", { quality: "draft" });
  const { state, error } = await ended(studio);
  expect([state, error]).toEqual(["failed", expect.stringMatching(/shot\.yaml:5:\d+ .*lost\.bvh does not exist/)]);
  expect((await studio.call(`render/log/${job}`)).at(-1).text).toBe(`Failed: ${error}`);
  await expect(studio.call("render/start", { quality: "draft", onFarm: true })).rejects.toThrow("No farm is named");
});

test("a render on the farm is listed with its workers, steered, logged and finished", async () => {
  const farm = await farmOf();
  const studio = await serve(farm.file, { flags: ["--plugin", plugin(), "--farm", farm.url, "--out", farm.out] });
  await studio.call("render/start", { quality: "draft", onFarm: true });
  const { job, state } = await latest(studio, ({ onFarm }) => onFarm);
  expect(state).toBe("waiting");
  await studio.call("render/order", { job, order: "cancel" });
  expect(await stateOf(studio)).toBe("cancelled");
  const worker = await farm.worker();
  await studio.call("render/order", { job, order: "retry" });
  expect(await stateOf(studio)).toBe("done");
  expect((await studio.call("render/jobs")).farm.workers.map((each) => each.worker)).toEqual([worker.name]);
  expect((await studio.call(`render/log/${job}`)).map(({ text }) => text)).toContain("Submitted again.");
  const { versions, movie } = await studio.call("render/output");
  expect([Object.keys(versions).length, movie.file]).toEqual([FRAMES, join(farm.out, "shot.mp4")]);
});
