import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { program } from "../../cli/program.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";
import { builtInBvh, crowdfarm, PROGRAM, scratch, write, writeShot } from "../support/workspace.ts";

const ONE = { characters: { it: PLAIN_CAST }, crowds: { a: { cast: "it", place: { points: [[0, 12]] } } } };

test("a missing shot or clip, a cut-off BVH and a misspelt key exit 2, each with its cause and no stack trace", async () => {
  const folder = scratch();
  write(folder, "a.bvh", builtInBvh("walk").slice(0, 9000));
  const causes = {
    "none.yaml": /none\.yaml does not exist/,
    [writeShot(folder, { clips: { a: "gone.bvh" } })]: /shot\.yaml:\d+:\d+ The file .*gone\.bvh does not exist/,
    [writeShot(folder, { clips: { a: "a.bvh" } }, "cut")]: /a\.bvh:\d+ The file is cut off/,
    [writeShot(folder, { camrea: {} }, "misspelt")]: /"camrea".*Did you mean "camera"/,
  };
  for (const command of ["check", "render"]) {
    const { status, stdout, stderr } = await crowdfarm([command, ...Object.keys(causes)], { cwd: folder });

    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr.trim().split("\n")).toEqual(Object.values(causes).map((cause) => expect.stringMatching(cause)));
    expect(stderr).not.toContain("unexpectedly");
  }
  expect(existsSync(join(folder, "out"))).toBe(false);
});

test("a wrong flag exits 2, and every command's help has examples", async () => {
  expect((await crowdfarm(["render", "a.yaml", "--quality", "best"])).status).toBe(2);
  const commands = program
    .createHelp()
    .visibleCommands(program)
    .filter((command) => command.name() !== "help");
  expect(commands.map((command) => command.name())).toEqual(
    expect.arrayContaining(["init", "check", "render", "doctor"]),
  );
  for (const command of commands) {
    const printed = [];
    command.configureOutput({ writeOut: (text) => printed.push(text) }).outputHelp();
    expect(printed.join("")).toContain(`Examples:\n  crowdfarm ${command.name()}`);
  }
});

test("init writes a shot that checks without a warning by the line that it prints, and never writes over one", async () => {
  const [cwd, name] = [scratch(), "-it's $HOME `id`"];
  const { stdout, stderr } = await crowdfarm(["init", "--", name], { cwd });
  const advised = stderr.replace("Render it with: crowdfarm render", `"$0" "$1" check`);
  expect(spawnSync("sh", ["-c", advised, process.execPath, PROGRAM], { cwd, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
  const shot = write(cwd, stdout.trim(), "mine");
  expect((await crowdfarm(["init", "--", name], { cwd })).status).toBe(2);
  expect(readFileSync(shot, "utf8")).toBe("mine");
});

test("one shot's failure does not stop the others, and awkward names stay names", async () => {
  const folder = scratch();
  const name = "-50% d'été %04d";
  const { status, stdout } = await crowdfarm(
    [
      "render",
      writeShot(folder, { seed: -1 }, "bad"),
      writeShot(folder, { ...ONE, name }),
      "--quality",
      "draft",
      "--json",
    ],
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
      (
        await crowdfarm([
          "render",
          shot,
          "--out",
          out,
          "--quality",
          "draft",
          "--no-movie",
          "--json",
          "--plugin",
          plugin,
        ])
      ).stdout,
    ).tiles.rendered;
  };
  expect([await tilesWith(0), await tilesWith(0)]).toEqual([24, 0]);
  expect(await tilesWith(0.5)).toBeGreaterThan(0);
});
