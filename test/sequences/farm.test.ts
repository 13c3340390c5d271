import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Roots } from "../../farm/queue/worker/roots.ts";
import { readIndex } from "../../src/archive/archive.ts";
import { adoptArchive } from "../../src/pipeline/job/shared-archive.ts";
import { farmOf } from "../farm/queue/farm.ts";
import { hashesIn, scratch, start, until, write } from "../support/workspace.ts";
import { standing, writeShow } from "./show.ts";

const ROUGH = ["--quality", "draft", "--no-movie"];
const nameOf = (index) => `sh${String(index).padStart(2, "0")}`;

test("after a clip is replaced, status names the shots of thirty that show it, and two workers redraw just those", async () => {
  const farm = await farmOf();
  // Cameras on three actions: one shows the clip, one has it out of sight, and one never plays it.
  const actions = [`far: ${standing(1, "greet")}`, `far: ${standing(60, "greet")}`, `far: ${standing(1, "rest")}`];
  const linesOf = (index) => `frames: 1001
camera: { position: [${index / 30}, 1.5, 7] }
crowds: { near: ${standing(-1, "rest")}, ${actions[Math.min(index % 6, 2)]} }`;
  const names = Array.from({ length: 30 }, (_, index) => nameOf(index));
  const show = await writeShow(Object.fromEntries(names.map((name, index) => [name, linesOf(index)])), farm.root);
  const showing = names.filter((_, index) => index % 6 === 0);
  await show.json("render", "shots", ...ROUGH);
  show.replaceClip();

  const rows = await show.json("status", "shots");
  expect(rows.map(({ name }) => name)).toEqual(names);
  const stale = rows.filter((row) => row.stale > 0);
  expect(stale.map(({ name }) => name)).toEqual(showing);
  expect(stale[0]).toMatchObject({ state: "stale", reasons: ["clip greet changed: 1 agent, frame 1001"] });
  expect(stale[0].seconds).toBeGreaterThan(0);
  const firstThree = names.slice(0, 3).map((name) => `shots/${name}.yaml`);
  const users = await show.json("status", ...firstThree, "--uses", "show/clips/greet.bvh");
  expect(users.map(({ name }) => name)).toEqual(names.slice(0, 2));

  const files = showing.map((name) => `shots/${name}.yaml`);
  await show.json("render", ...files, ...ROUGH, "--out", "fresh");
  const { ended } = start(["render", "shots", ...ROUGH, "--farm", farm.url, "--json"], show.options);
  await until(async () => (await farm.status()).jobs.length === names.length, "the farm to have every shot");
  // The workers have neither the shared files nor the variable.
  renameSync(join(show.root, "show"), join(scratch(), "show"));
  await Promise.all([farm.worker(), farm.worker()]);
  const { status, stdout, stderr } = await ended;
  expect(status, stderr).toBe(0);
  const drawn = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).tiles.rendered);
  expect(drawn).toEqual(rows.map((row) => row.stale));
  const redrawn = Object.assign({}, ...showing.map((name) => hashesIn(join(show.root, "out", name, "frames"))));
  expect(redrawn).toEqual(hashesIn(join(show.root, "fresh", "frames")));
});

test("three cameras on one action simulate once and share its archive, whatever their cuts and folders", async () => {
  const farm = await farmOf();
  const { root, json } = await writeShow({}, farm.root);
  write(root, "show/marks.csv", "x,z\n-1,0\n1,0\n");
  write(
    root,
    "show/action.yaml",
    "include: show.yaml\ncrowds: { all: { cast: extra, place: { points: marks.csv }, move: { seek: [0, -9] } } }",
  );
  const shots = Object.entries({ "shots/a": 1001, "shots/b": 1200, "shots/c/c": 1100 }).map(([name, frame], index) =>
    write(
      root,
      `${name}.yaml`,
      `version: 1\ninclude: "\${SHOW}/action.yaml"\nframes: ${frame}\ncamera: { focalLength: ${20 + index} }`,
    ),
  );
  const archiveOf = (out, name) => join(root, out, name, "archive", name);
  const inodesIn = (out) => new Set([..."abc"].map((name) => statSync(join(archiveOf(out, name), "index.cfa")).ino));

  await json("render", "shots", "shots/c", ...ROUGH, "--farm", farm.url, "--detach");
  const workers = await Promise.all([farm.worker(), farm.worker()]);
  for (const name of "abc") expect((await farm.ended(name)).state).toBe("done");
  expect(workers.flatMap(({ output }) => output.stderr.match(/Finished simulate/g) ?? [])).toHaveLength(1);
  expect(inodesIn("out").size).toBe(1);

  await json("render", "shots", "shots/c", ...ROUGH, "--out", "here");
  expect(inodesIn("here").size).toBe(1);
  await json("render", shots[2], ...ROUGH, "--out", "alone");
  for (const out of ["out", "here"])
    expect(hashesIn(join(root, out, "c", "frames"))).toEqual(hashesIn(join(root, "alone", "frames")));

  // A worker takes no archive from beyond its roots.
  const { key, windows } = await readIndex(archiveOf("out", "a"));
  const job = { out: scratch(), name: "d", archiveKey: key, windows };
  const adoptWithin = async (folder) => {
    const roots = await Roots.open([folder], []);
    return adoptArchive(job, [archiveOf("out", "a")], undefined, (paths) => roots.check(paths));
  };
  expect([await adoptWithin(job.out), await adoptWithin(root)]).toEqual([false, true]);
});
