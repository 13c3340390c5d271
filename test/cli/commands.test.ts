import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PLAIN_CAST } from "../support/rehearsal.ts";
import { builtInBvh, crowdfarm, scratch, start, until, write, writeShot } from "../support/workspace.ts";

const ONE = { characters: { it: PLAIN_CAST }, crowds: { a: { cast: "it", place: { points: [[0, 12]] } } } };

test.each([
  ["a missing shot", (folder) => join(folder, "none.yaml"), /none\.yaml does not exist/],
  [
    "a missing clip",
    (folder) => writeShot(folder, { clips: { a: "gone.bvh" } }),
    /shot\.yaml:\d+:\d+ The file .*gone\.bvh does not exist/,
  ],
  [
    "a cut-off BVH",
    (folder) =>
      write(folder, "a.bvh", builtInBvh("walk").slice(0, 9000)) && writeShot(folder, { clips: { a: "a.bvh" } }),
    /a\.bvh:\d+ The file is cut off/,
  ],
  ["a misspelt key", (folder) => writeShot(folder, { camrea: {} }), /"camrea".*Did you mean "camera"/],
])("%s exits 2 with its cause, and no stack trace", async (_, make, cause) => {
  const folder = scratch();
  for (const command of ["check", "render"]) {
    const { status, stdout, stderr } = await crowdfarm([command, make(folder)], { cwd: folder });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(cause);
    expect(stderr.trim().split("\n")).toHaveLength(1);
  }
  expect(existsSync(join(folder, "out"))).toBe(false);
});

test("a wrong flag exits 2, and every command's help has examples", async () => {
  expect((await crowdfarm(["render", "a.yaml", "--quality", "best"])).status).toBe(2);
  const { stdout } = await crowdfarm(["--help"]);
  const commands = [
    ...stdout.slice(stdout.indexOf("Commands:"), stdout.indexOf("Examples:")).matchAll(/^ {2}([a-z]+)/gm),
  ]
    .map(([, name]) => name)
    .filter((name) => name !== "help");
  expect(commands).toEqual(expect.arrayContaining(["init", "check", "render", "archive", "export", "doctor"]));
  for (const name of commands)
    expect((await crowdfarm([name, "--help"])).stdout).toContain(`Examples:\n  crowdfarm ${name}`);
});

test("init writes a shot that checks without a warning, and never writes over one", async () => {
  const folder = join(scratch(), "my plaza");
  const shot = (await crowdfarm(["init", folder])).stdout.trim();
  expect(await crowdfarm(["check", shot])).toMatchObject({ status: 0, stderr: "" });
  write(folder, "my plaza.yaml", "mine");
  expect((await crowdfarm(["init", folder])).status).toBe(2);
  expect(readFileSync(shot, "utf8")).toBe("mine");
});

test("one shot's failure does not stop the others, and awkward names stay names", async () => {
  const folder = scratch();
  const name = "-50% d'été %04d";
  const { status, stdout } = await crowdfarm(
    ["render", writeShot(folder, { seed: -1 }, "bad"), writeShot(folder, { ...ONE, name }), "--json"],
    { cwd: folder },
  );
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({
    agents: 1,
    frames: 2,
    tiles: { total: 24, rendered: 24 },
    renderer: expect.any(String),
    seconds: expect.any(Number),
  });
  expect(String(spawnSync("ffprobe", ["-show_streams", join(folder, "out", name, `${name}.mp4`)]).stdout)).toContain(
    "timecode=00:00:41:17",
  );
  for (const file of [`frames/${name}.1002.png`, `${name}.mp4`, `archive/${name}/index.cfa`])
    expect(existsSync(join(folder, "out", name, file))).toBe(true);
});

test("a second job is kept out of a folder, and Ctrl-C leaves only whole frames", async () => {
  const [folder, out] = [scratch(), scratch()];
  const shot = writeShot(folder, { ...ONE, frames: "1001-9000" });
  const running = start(["render", shot, "--out", out]);
  await until(() => existsSync(join(out, "frames", "shot.1003.png")), "a few frames");
  const second = await crowdfarm(["render", shot, "--out", out, "--frames", "1001"]);
  running.child.kill("SIGINT");
  expect([second.status, (await running.ended).status]).toEqual([1, 130]);
  expect(second.stderr).toMatch(/is using/);
  expect(readdirSync(join(out, "frames")).filter((file) => !/^shot\.\d+\.png$/.test(file))).toEqual([]);
  expect(
    JSON.parse((await crowdfarm(["render", shot, "--out", out, "--frames", "1001,1003", "--json"])).stdout).tiles
      .rendered,
  ).toBe(0);
});

test("doctor names the renderer, and says how to mend what is missing", async () => {
  expect(await crowdfarm(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Renderer +(gpu|llvmpipe|swiftshader)/),
  });
  expect(await crowdfarm(["doctor"], { env: { PATH: scratch() } })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/ffmpeg +missing.*Install it with/),
  });
});

test("a plug-in's filter reaches the picture, and editing it is a retake", async () => {
  const [folder, out] = [scratch(), scratch()];
  const shot = writeShot(folder, { ...ONE, crowds: { a: { ...ONE.crowds.a, filters: [{ use: "salute" }] } } });
  const tilesWith = async (turn) => {
    const api = new URL("../../dist/index.js", import.meta.url);
    const plugin = write(
      folder,
      "salute.mjs",
      `import { registerFilter } from "${api}"; registerFilter("salute", (joints) => { joints.leftUpperArm = [0, 0, ${turn}, 1]; });`,
    );
    return JSON.parse(
      (await crowdfarm(["render", shot, "--out", out, "--no-movie", "--json", "--plugin", plugin])).stdout,
    ).tiles.rendered;
  };
  expect([await tilesWith(0), await tilesWith(0)]).toEqual([24, 0]);
  expect(await tilesWith(0.5)).toBeGreaterThan(0);
});
