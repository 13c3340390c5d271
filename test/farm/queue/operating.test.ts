import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInBvh, scratch, until, write } from "../../support/workspace.ts";
import {
  contentsOf,
  FRAMES,
  FRAMES_BEFORE_GATE,
  farmOf,
  framesIn,
  gate,
  isAlive,
  reference,
  resultOf,
  SHOT,
  TILES_A_FRAME,
} from "./farm.ts";

const UNFILTERED = { ...SHOT, crowds: { walkers: { ...SHOT.crowds.walkers, filters: [] } } };
const textsOf = (lines) => lines.map(({ text }) => text);

test("three workers split a frame by tiles, and give a local render's bytes at any batch size", async () => {
  const farm = await farmOf();
  await Promise.all([farm.worker(), farm.worker(), farm.worker()]);
  const one = await farm.submit({ frames: 1002, batchSize: 1 });
  expect(one.tiles).toEqual({ total: TILES_A_FRAME, rendered: TILES_A_FRAME });
  expect(
    textsOf(await farm.log(one.job)).filter((text) => /frame 1002, part \d of 3 .* 4 tiles/.test(text)),
  ).toHaveLength(3);
  const all = await farm.submit({ chunk: 2 });
  expect(all.tiles.rendered).toBe((FRAMES - 1) * TILES_A_FRAME);
  expect(contentsOf(farm.out)).toEqual(await reference());
  await until(
    async () => (await farm.redis((redis) => redis.keys("crowdfarm:tasks:*"))).length === 0,
    "the queues to go",
  );
});

test("a detached job keeps its folder and its inputs, waits while paused, and is served by priority", async () => {
  const clip = write(scratch(), "gesture.bvh", builtInBvh("wave"));
  const shot = {
    ...UNFILTERED,
    frames: "1001",
    clips: { gesture: clip },
    crowds: { one: { cast: "extra", place: { points: [[0, 0]] }, play: "gesture" } },
  };
  const [farm, local] = [await farmOf(shot), scratch()];
  const quick = { quality: "draft" };
  await farm.submit({ ...quick, farm: "", out: local });
  const submit = async (out, priority, options = {}) =>
    (await farm.submit({ ...quick, detach: true, out: join(farm.root, out), priority, ...options })).job;
  const [paused, low, high] = [await submit("out", 100), await submit("low", 10), await submit("high", 90)];
  write(clip, "", builtInBvh("cheer"));
  const held = new RegExp(`Job ${paused} on the farm ${farm.url} is using`);
  await expect(submit("out", 50)).rejects.toThrow(held);
  await expect(submit("out", 50, { farm: "", detach: false })).rejects.toThrow(held);

  expect(JSON.parse((await farm.command("pause", paused, "--json")).stdout)).toMatchObject({
    job: paused,
    state: "paused",
  });
  expect(await farm.command("pause", "shot")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/several jobs/),
  });
  const worker = await farm.worker();
  expect(await farm.ended(low)).toMatchObject({ state: "done" });
  const served = [...worker.output.stderr.matchAll(/shot (\w+): Finished/g)].map(([, job]) => job);
  expect(served.filter((job, i) => job !== served[i - 1])).toEqual([high, low]);

  expect((await farm.command("resume", "shot")).status).toBe(0);
  await farm.ended(paused);
  expect(contentsOf(farm.out)).toEqual(contentsOf(local));
});

test("a worker drains on SIGTERM, and a cancelled job frees its folder and can be retried", async () => {
  const [farm, held] = [await farmOf(), gate()];
  const [worker, { job }] = await Promise.all([farm.worker({ env: held.env }), resultOf(farm.render("--detach"))]);
  await held.reached();
  expect(framesIn(farm.out)).toEqual(["frames/shot.1001.png", "frames/shot.1003.png", "frames/shot.1005.png"]);
  expect(JSON.parse((await farm.command("status", "--json")).stdout)).toMatchObject({
    jobs: [{ job, shot: "shot", state: "running", phase: "frames", done: FRAMES_BEFORE_GATE, total: FRAMES }],
    workers: [{ worker: worker.name, job, task: "frame 1002" }],
  });
  worker.child.kill("SIGTERM");
  await worker.says(/Stopping after the task in hand/);
  held.open();
  expect((await worker.ended).status).toBe(0);
  expect(await farm.status()).toMatchObject({ jobs: [{ done: FRAMES_BEFORE_GATE + 1 }], workers: [] });

  expect((await farm.command("cancel", job)).stdout).toMatch(/shot: cancelled, frames 4\/5/);
  expect(existsSync(join(farm.out, ".work", "lock"))).toBe(false);
  await Promise.all([farm.worker(), farm.command("retry", job)]);
  expect(await farm.ended(job)).toMatchObject({ state: "done" });
  const lines = (await farm.command("logs", job, "--json")).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(textsOf(lines).filter((text) => /12 tiles drawn/.test(text))).toHaveLength(FRAMES);
  expect(contentsOf(farm.out)).toEqual(await reference());
});

test("Ctrl-C cancels the submitter's job, and a task that is stuck is killed", async () => {
  const [farm, held] = [await farmOf(), gate()];
  const [submitter, worker] = [farm.render("--frames", "1002"), await farm.worker({ env: held.env })];
  const stuck = await held.reached();
  submitter.child.kill("SIGINT");
  expect((await submitter.ended).status).toBe(130);
  expect((await farm.status()).jobs).toMatchObject([{ state: "cancelled" }]);
  await worker.says(/Dropped frame 1002/);
  expect(isAlive(stuck)).toBe(false);
  expect(Object.keys(contentsOf(farm.out)).filter((name) => !name.startsWith("archive/"))).toEqual([]);
});

test("a worker is barred after three failures, and a job with nobody left fails and says why", async () => {
  const farm = await farmOf();
  const [submitter, worker] = [farm.render("--frames", "1002"), await farm.worker({ env: { TEST_CRASH: "1" } })];
  const { status, stderr } = await submitter.ended;
  expect(status).toBe(1);
  expect(stderr).toContain(`Passed over the worker ${worker.name}: It is barred after 3 failures.`);
  expect(stderr).toMatch(/Job \w+ failed\. On frame 1002: The task's process ended \(status 7\).* add --frames 1002/);
  expect(textsOf(await farm.log()).filter((text) => text.startsWith("On frame 1002"))).toHaveLength(3);

  await expect(farm.submit({ frames: 1001, taskTimeout: 0.001 })).rejects.toThrow(
    /failed\. .*It took longer than 0\.001 s/,
  );
});

test("a job keeps to the renderer of the frames that are there, and says whom it passed over", async (context) => {
  const [farm, held] = [await farmOf(), gate()];
  const [odd, { renderer }] = await Promise.all([
    farm.worker({ env: { CROWDFARM_RENDERER: "swiftshader" } }),
    farm.submit({ frames: 1001, farm: "", quality: "draft" }),
  ]);
  if (renderer === "swiftshader" || process.env.CROWDFARM_RENDERER) context.skip("it needs a choice of renderers");
  // With nothing to draw, a worker of any renderer will do, and must leave the frame alone.
  expect(await farm.submit({ frames: 1001, quality: "draft" })).toMatchObject({ renderer, tiles: { rendered: 0 } });

  await farm.worker({ env: held.env });
  const submitter = farm.render("--frames", "1001-1002", "--quality", "draft", "--no-movie");
  await until(() => submitter.output.stderr.includes(`Passed over the worker ${odd.name}`), "the warning");
  expect(submitter.output.stderr).toMatch(/It draws with .*SwiftShader.*, and the job keeps to /);
  held.open();
  expect(await resultOf(submitter)).toMatchObject({ renderer, tiles: { rendered: TILES_A_FRAME } });
});

test("a task that passes --memory is stopped, though it is not the heap that grew", async (context) => {
  if (process.platform !== "linux") context.skip("only Linux says how much memory a process has");
  const [farm, held] = [await farmOf(), gate()];
  const env = { ...held.env, TEST_HOARD: `${2 ** 30}` };
  const [worker] = await Promise.all([
    farm.worker({ env, args: ["--root", farm.root, "--memory", "1"] }),
    farm.submit({ frames: 1002, detach: true }),
  ]);
  const hoarder = await held.reached();
  await worker.says(/On frame 1002: It took more than 1 GB of memory/);
  expect(isAlive(hoarder)).toBe(false);
});
