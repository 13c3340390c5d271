import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { exportShot, FOLDER_TOOLS, renderShot } from "../../farm/operations.ts";
import { productIdentity } from "../../src/core/system/product.ts";
import { conformCut } from "../../src/pipeline/commands/conform/conform.ts";
import { freezeShot } from "../../src/pipeline/commands/freeze.ts";
import { prepareJob } from "../../src/pipeline/job/prepare.ts";
import { readStatus } from "../../src/pipeline/status/status.ts";
import { approveShot } from "../../src/pipeline/versions/approve.ts";
import { compareVersions } from "../../src/pipeline/versions/compare.ts";
import { pathInVersion } from "../../src/pipeline/versions/naming.ts";
import { restoreVersion } from "../../src/pipeline/versions/restore.ts";
import { loadShot } from "../../src/shot/load.ts";
import { contentsOf } from "../farm/queue/farm.ts";
import { flatPicture, render } from "../pipeline/guard/project.ts";
import { decodedWith } from "../support/outside/ffmpeg.ts";
import { crowdfarm, hashesIn, scratch, write } from "../support/workspace.ts";
import { standing, writeShow } from "./show.ts";

afterAll(() => vi.unstubAllEnvs());

const PAIR = `crowds: { left: ${standing(-2, "rest")}, right: ${standing(2, "greet")} }`;

/** One shot, and the commands on it in this process. */
async function shotOf(lines = PAIR) {
  const show = await writeShow({ a: lines });
  vi.stubEnv("SHOW", show.options.env.SHOW);
  const file = join(show.root, "shots/a.yaml");
  const out = join(show.root, "out/a");
  const warnings = [];
  const given = (options) => ({ out, onWarning: (warning) => warnings.push(warning), ...options });
  return {
    ...show,
    file,
    out,
    warnings,
    frames: join(out, "frames"),
    render: (options) => render(file, { out, ...options }),
    approve: async (options) => approveShot(FOLDER_TOOLS, await loadShot(file), given(options)),
    restore: async (version, options) => restoreVersion(FOLDER_TOOLS, await loadShot(file), version, given(options)),
    compare: async (options) => compareVersions(FOLDER_TOOLS, await loadShot(file), given(options)),
    status: async () => (await readStatus(FOLDER_TOOLS.withArchive, await loadShot(file), given())).status,
  };
}

describe("a shot that is approved, retaken and approved again", () => {
  const NOTE = '=HYPERLINK("x")\n<script>alert(1)</script>';
  let [shot, first, second, approved] = [];

  beforeAll(async () => {
    shot = await shotOf();
    await expect(shot.approve()).rejects.toThrow(/holds no frames of a/);
    await shot.render();
    [first] = await shot.json("approve", "shots/a.yaml", "--note", "First");
    approved = contentsOf(join(first.frames, ".."));
    expect(hashesIn(first.frames)).toEqual(hashesIn(shot.frames));
    expect(readFileSync(first.movie)).toEqual(readFileSync(join(shot.out, "a.mp4")));
    expect(await shot.status()).toMatchObject({ state: "approved", approved: 1, stale: 0, movie: "current" });
    shot.replaceClip();
    await expect(shot.approve()).rejects.toThrow(/2 tiles are stale \(clip greet changed/);
    await shot.render({ force: true });
    expect(await shot.status()).toMatchObject({ state: "rendered", approved: 1, stale: 0 });
    second = await shot.approve({ note: NOTE });
  });

  test("records its note, its release and the hash of every input", () => {
    expect(first).toMatchObject({ version: 1, note: "First", release: productIdentity() });
    const names = ["clips/greet.bvh", "clips/rest.bvh", "show.yaml", "wall.glb"].map((name) => `../show/${name}`);
    const sha256 = (name) =>
      createHash("sha256")
        .update(readFileSync(join(shot.root, "shots", name)))
        .digest("hex");
    expect(second.inputs).toEqual(Object.fromEntries([...names, "a.yaml"].map((name) => [name, sha256(name)])));
  });

  test("is compared by inputs, agents and tiles, in a movie that marks the difference", async () => {
    const found = await shot.compare({ from: 1, to: 2 });
    expect(found).toMatchObject({
      inputs: { changed: ["../show/clips/greet.bvh"], added: [], removed: [] },
      keys: [],
      agents: { changed: ["right/0"], added: [], removed: [] },
      frames: [1001, 1002].map((frame) => ({ frame, tiles: [1] })),
    });
    const marksIn = (left) => {
      const pixels = decodedWith(found.movie, `crop=200:200:${left}:0,format=rgb24`);
      return pixels.filter((red, at) => at % 3 === 0 && red > 180 && pixels[at + 1] < 110).length;
    };
    expect(marksIn(2 * 484 + 20)).toBe(0);
    expect(marksIn(2 * 484 + 260)).toBeGreaterThan(100);
    const same = await shot.compare({ movie: false });
    expect(same).toMatchObject({ from: "v002", to: "current", tiles: 0, keys: [], agents: { changed: [] } });
  });

  test("is reported in a spreadsheet and a page in which its note is only text, and no browser is needed", async () => {
    write(shot.root, "shots/=<b>.yaml", "version: 1\ninclude: <i>.yaml\n");
    const env = { ...shot.options.env, CROWDFARM_CHROMIUM: join(shot.root, "no-browser") };
    const run = (...args) => crowdfarm(["status", "shots", ...args], { ...shot.options, env });
    const { status, stdout } = await run("--csv", "s.csv", "--html", "s.html");
    expect([status, stdout]).toEqual([2, expect.stringContaining("2 shots: 1 approved, 1 in error.")]);
    const { data } = Papa.parse(readFileSync(join(shot.root, "s.csv"), "utf8").trim(), { header: true });
    expect(data).toMatchObject([
      { name: "'=<b>", state: "error" },
      { name: "a", stale: "0", approved: "2", note: `'${NOTE}` },
    ]);
    const page = readFileSync(join(shot.root, "s.html"), "utf8");
    expect(page).not.toMatch(/<(script|b|i)>/);
    expect(page).toContain("alert(1)");
    expect(page).toContain('src="data:image/jpeg;base64,');
    expect((await run("--csv", "show/show.yaml")).stderr).toMatch(/would destroy an input/);
    rmSync(join(shot.root, "shots/=<b>.yaml"));
  });

  test("can be restored, but not over a retouched frame", async () => {
    // Saved in place, as a paint program would.
    writeFileSync(join(shot.frames, "a.1002.png"), await flatPicture("#f00"));
    await expect(shot.restore(1)).rejects.toThrow(/someone's work/);
    expect(await shot.restore(1, { force: true })).toMatchObject({ restored: 3, inputs: ["../show/clips/greet.bvh"] });
    expect(hashesIn(shot.frames)).toEqual(hashesIn(first.frames));
    expect(statSync(join(shot.frames, "a.1001.png")).mode & 0o200).toBe(0o200);
    await expect(shot.restore(7)).rejects.toThrow(/no version 7. Choose from: 1, 2/);
  });

  test("is what a cut of approved versions shows, though the work has moved on", async () => {
    const event = (name) =>
      `TITLE: x\n001 AX V C 00:00:41:17 00:00:41:19 01:00:00:00 01:00:00:02\n* FROM CLIP NAME: ${name}\n`;
    const conform = (name) =>
      conformCut(renderShot, write(shot.root, "cut.edl", event(name)), [join(shot.root, "shots")], {
        out: join(shot.root, "out"),
        approved: true,
      });
    const { movie, events, shots } = await conform("a");
    expect([events[0].version, shots]).toEqual([2, []]);
    const shown = decodedWith(movie, "format=gray");
    const distanceTo = (other) =>
      decodedWith(other, "format=gray").reduce((sum, level, at) => sum + Math.abs(level - shown[at]), 0);
    expect(distanceTo(join(second.folder, "a.mp4"))).toBeLessThan(distanceTo(first.movie) / 2);
    shot.writeShot("b", PAIR);
    await expect(conform("b")).rejects.toThrow(/b has no approved version/);
  });

  test("takes no write, whatever the flags and through any link", async () => {
    const folder = join(first.frames, "..");
    const linked = scratch();
    symlinkSync(first.frames, join(linked, "frames"), "junction");
    for (const write of [
      () => shot.render({ out: folder, force: true }),
      () => shot.render({ out: linked, force: true }),
      () => shot.compare({ output: first.movie }),
      async () => exportShot(await loadShot(shot.file), join(first.frames, "new/a.csv"), {}),
    ])
      await expect(write()).rejects.toThrow(/lies in an approved version/);
    expect(readdirSync(folder)).not.toContain(".work");
  });

  test("is whole or absent after a kill in the middle of approving, and shares its files with the next", async () => {
    await shot.render();
    const versions = join(shot.out, "versions/a");
    const plugin = write(
      shot.root,
      "hang.mjs",
      `import fs from "node:fs/promises";
      import { syncBuiltinESMExports } from "node:module";
      const { link } = fs;
      let calls = 0;
      fs.link = (...paths) => (++calls === 2 ? process.kill(process.pid, "SIGKILL") : link(...paths));
      syncBuiltinESMExports();`,
    );
    await shot.run("approve", "shots/a.yaml", "--plugin", plugin);
    expect(readdirSync(versions)).toEqual([expect.stringMatching(/^\.v003.*partial$/), "v001", "v002"]);
    const [third] = await shot.json("approve", "shots/a.yaml");
    expect(readdirSync(versions)).toEqual(["v001", "v002", "v003"]);
    const inodeIn = (frames) => statSync(join(frames, "a.1001.png")).ino;
    expect(inodeIn(third.frames)).toBe(inodeIn(join(second.folder, "frames")));
  });

  test("has kept its bytes through all of that, and --verify would say if it had not", async () => {
    expect(contentsOf(join(first.frames, ".."))).toEqual(approved);
    rmSync(first.movie);
    const { status, stdout, stderr } = await shot.run("versions", "shots/a.yaml", "--verify");
    expect([status, stdout.match(/^a v\d+/gm)]).toEqual([1, ["a v001", "a v002", "a v003"]]);
    expect(stderr).toMatch(/^\S+v001.a\.mp4 is missing, or is not as it was approved[^\n]*\n$/);
  });
});

test("EXR frames and their layers are named by the pattern, and judged as they were rendered", async () => {
  const shot = await shotOf(`${PAIR}\noutput: { naming: "{shot}_crowd_v{version}.{frame}", layers: { one: left } }`);
  await shot.render({ format: "exr", resolution: "64x32", frames: 1001 });
  const { folder } = await shot.approve();
  expect(shot.warnings).toEqual([expect.stringMatching(/lacks what is not rendered of the cut: frame 1002/)]);
  expect(readdirSync(join(folder, "frames"))).toEqual(["a_crowd_v001.1001.exr", "a_crowd_v001.one.1001.exr"]);
  expect(existsSync(join(folder, "a_crowd_v001.mp4"))).toBe(true);
  const before = hashesIn(shot.frames);
  rmSync(join(shot.out, ".work"), { recursive: true });
  expect(await shot.status()).toMatchObject({ quality: "draft", rendered: 1, tiles: 4, stale: 2 });
  rmSync(shot.frames, { recursive: true });
  await shot.restore(1);
  expect(hashesIn(shot.frames)).toEqual(before);
  shot.writeShot("a", `crowds: { left: ${standing(-2, "rest")} }`);
  await shot.render({ format: "exr", resolution: "64x32", movie: false });
  expect(await shot.compare()).toMatchObject({ tiles: 1, unmatched: [1002], agents: { removed: ["right/0"] } });
});

test("frames that an earlier release drew can be approved as they are, and outlast being redrawn", async () => {
  const root = scratch();
  cpSync("test/promises/samples/1", root, { recursive: true });
  const [file, out] = [join(root, "kept.yaml"), join(root, "kept")];
  rmSync(join(out, "frames/kept.1001.exr"));
  const before = hashesIn(join(out, "frames"));
  const { folder, release, flags } = await approveShot(FOLDER_TOOLS, await loadShot(file), { out, force: true });
  expect(release).not.toBe(productIdentity());
  await render(file, { ...flags, out, frames: 1001, proxy: true, movie: false, force: true });
  expect(hashesIn(join(out, "frames"))).not.toEqual(before);
  expect(hashesIn(join(folder, "frames"))).toEqual(before);
  expect((await compareVersions(FOLDER_TOOLS, await loadShot(file), { out, movie: false })).keys).toContain(
    "crowdfarm",
  );
});

test.each([
  ["{shot}_{layer}_v{version}.{frame}", "a_v012.-0003.png", "a_fg_v012.-0003.png", "a_v012.mov"],
  ["{frame}-{version}", "-0003-012.png", "fg.-0003-012.png", "012.mov"],
])("the pattern %s leaves no separator without its word", (pattern, frame, layer, movie) => {
  const files = [{ path: "a.png", frame: -3 }, { path: "a.png", frame: -3, layer: "fg" }, { path: "a.mov" }];
  expect(files.map((file) => pathInVersion(file, pattern, "a", 12))).toEqual([frame, layer, movie]);
});

test("the commands take a folder on the default layout", async () => {
  const { root, run, json } = await writeShow({ action: PAIR });
  for (const name of "ab") write(root, `shots/${name}.yaml`, "version: 1\ninclude: action.yaml\nframes: 1001\n");
  const rough = ["--quality", "draft", "--no-movie"];
  await json("render", "shots", ...rough);
  const again = await json("render", "shots", ...rough, "--out", "v2", "--reuse", "out");
  expect(again.map(({ out, tiles }) => [out, tiles.rendered])).toEqual(
    [..."ab"].map((name) => [join(root, "v2", name), 0]),
  );
  expect((await run("export", "shots", "-o", "all.csv")).stderr).toMatch(/Put \{shot\} in it/);
  await json("export", "shots", "-o", "csv/{shot}.csv");
  expect(readdirSync(join(root, "csv"))).toEqual(["a.csv", "b.csv"]);
  const { stdout } = await run("check", "shots", "--resolved");
  expect(stdout.match(/resolution: 128x64 # show.show\.yaml:3/g)).toHaveLength(2);
});

test("another camera on an action has the paths that were frozen for it, under its own", async () => {
  const walker = (z) => `{ place: { points: [[0, ${z}]] }, move: { seek: [9, 0] } }`;
  const { root, file } = await shotOf(`crowds: { one: ${walker(0)}, two: ${walker(3)}, three: ${walker(6)} }`);
  await freezeShot(await loadShot(file), { agents: ["one/*", "three/*"] });
  const camera = write(root, "cameras/b.yaml", "version: 1\ninclude: ../shots/a.yaml\n");
  const jobOf = async (shot) => (await prepareJob(await loadShot(shot), {})).job;
  expect((await jobOf(camera)).archiveKey).toBe((await jobOf(file)).archiveKey);
  write(root, "cameras/b.yaml", "version: 1\ninclude: ../shots/a.yaml\ncrowds: { three: null }\n");
  await freezeShot(await loadShot(camera), { agents: ["two/*"] });
  const { agents } = JSON.parse(String((await jobOf(camera)).direct.frozen.content));
  expect(Object.keys(agents)).toEqual(["one/0", "two/0"]);
});
