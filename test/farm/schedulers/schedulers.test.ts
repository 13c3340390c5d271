import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { whileLocked } from "../../../farm/job/folder/lock.ts";
import { slurmScript } from "../../../farm/schedulers/slurm.ts";
import { startSlurm } from "../../support/outside/slurm.ts";
import { walkers } from "../../support/walkers.ts";
import { crowdfarm, hashesIn, scratch, until, write, writeShot } from "../../support/workspace.ts";

/** Each of these means something to a shell, to Slurm or to Open Job Description. */
const NAME = `it's "$HOME" %j {{Param.Job}} \`id\`; é`;
const folder = scratch();
const shot = writeShot(folder, walkers(90, { name: NAME, frames: "1001-1002" }));
const local = join(folder, "local");

async function succeed(command, out, ...args) {
  const { status, stdout, stderr } = await crowdfarm([
    command,
    shot,
    "--quality",
    "draft",
    "--batch-size",
    "1",
    "--out",
    out,
    ...args,
  ]);
  expect(status, stderr).toBe(0);
  return stdout;
}
const tasksIn = async (out, ...args) => JSON.parse(await succeed("tasks", out, "--json", ...args)).tasks;
const run = ({ command }, env) => crowdfarm(command.slice(2), { env });
const outputOf = (out) => ({
  frames: hashesIn(join(out, "frames")),
  archive: hashesIn(join(out, "archive", NAME)),
  movie: readFileSync(join(out, `${NAME}.mp4`)).toString("base64"),
});

beforeAll(() => succeed("render", local));

test("Slurm runs the array script to a local render's bytes", async (context) => {
  const inSlurm = await startSlurm(context);
  const [out, script] = [join(folder, "slurm"), join(folder, "job.sh")];
  await succeed("tasks", out, "--slurm", script);
  const submitted = await inSlurm(script, "--time=10");
  expect(submitted.replace(/\d+ /g, "")).toBe("simulate\nbatch\nindex\nrenderer\nframes\nmovie\n");
  await until(async () => (await inSlurm("squeue", "-h")) === "", "Slurm's queue to empty", 220);
  const logs = join(out, ".work", "shots", NAME, "logs");
  const said = readdirSync(logs).map((file) => readFileSync(join(logs, file), "utf8"));
  expect(said.join("")).toContain(`${NAME} movie 0: done`);
  expect(said).toHaveLength(8);
  expect(outputOf(out)).toEqual(outputOf(local));
});

test("a step too long for one array is several, and the next step waits for them all", async (context) => {
  const inSlurm = await startSlurm(context);
  const steps = [
    { name: "frames", tasks: Array(1002).fill({}) },
    { name: "movie", tasks: [{}] },
  ];
  const plan = { shot: "long", logs: join(scratch(), "logs"), launch: ["echo"], jobFile: "job", steps };
  await inSlurm("sh", write(scratch(), "job.sh", slurmScript(plan)), "--hold");
  const queued = (await inSlurm("squeue", "-h", "--sort=i", "-o", "%i %E")).replaceAll("(unfulfilled)", "");
  expect(queued).toBe("1_[0-999] (null)\n2_[0-1] (null)\n3_[0] afterok:1_*,afterok:2_*\n");
  await inSlurm("scontrol", "release", "2");
  await until(async () => (await inSlurm("squeue", "-h", "-j", "2")) === "", "the second array");
  expect(readFileSync(join(plan.logs, "2_1.log"), "utf8")).toBe("job frames 1001\n");
});

test("the listed commands, the shell's lines and the Open Job Description template name the same tasks", async () => {
  const [out, file] = [join(folder, "listed"), join(folder, "template.yaml")];
  const plugin = ["--plugin", write(folder, "{{filters}}.mjs", "")];
  const tasks = await tasksIn(out, "--openjd", file, ...plugin);
  expect(tasks.map(({ step, number, frames, after }) => [step, number, frames, ...after])).toEqual([
    ["simulate", 0, undefined],
    ["batch", 0, undefined, "simulate"],
    ["batch", 1, undefined, "simulate"],
    ["index", 0, undefined, "batch"],
    ["renderer", 0, undefined, "index"],
    ["frames", 0, "1001", "renderer"],
    ["frames", 1, "1002", "renderer"],
    ["movie", 0, undefined, "frames"],
  ]);

  const lines = (await succeed("tasks", out, ...plugin)).replace(/^(?=.)/gm, "printf '%s\\n' ");
  const { stdout } = await promisify(execFile)("sh", ["-c", lines]);
  expect(stdout.trimEnd().split("\n")).toEqual(tasks.flatMap(({ command }) => command));

  const template = parse(readFileSync(file, "utf8"), { version: "1.1" });
  const values = new Map(template.parameterDefinitions.map((each) => [`Param.${each.name}`, each.default]));
  const resolved = (text) => text.replace(/{{(.*?)}}/g, (_, name) => values.get(name) ?? expect.unreachable(name));
  const expanded = template.steps.flatMap(({ name, dependencies = [], parameterSpace, script }) => {
    const [numbers, job] = parameterSpace.taskParameterDefinitions;
    const { command, args } = script.actions.onRun;
    values.set(`Task.Param.${job.name}`, resolved(job.range[0]));
    return Array.from({ length: Number(/^(?:0-)?(\d+)$/.exec(numbers.range)[1]) + 1 }, (_, number) => {
      values.set(`Task.Param.${numbers.name}`, String(number));
      return {
        step: name,
        number,
        command: [command, ...args].map(resolved),
        after: dependencies.map(({ dependsOn }) => dependsOn),
      };
    });
  });
  expect([template.specificationVersion, resolved(template.name)]).toEqual(["jobtemplate-2023-09", NAME]);
  expect(expanded).toEqual(tasks.map(({ frames, ...rest }) => rest));
});

test("a job keeps to one renderer", async (context) => {
  const first = JSON.parse((await crowdfarm(["inspect", join(local, "frames", `${NAME}.1001.png`), "--json"])).stdout);
  if (first.renderer === "swiftshader") context.skip("it needs a second renderer");
  const other = { CROWDFARM_RENDERER: "swiftshader" };
  const out = join(folder, "mixed");
  await crowdfarm(["archive", shot, "--batch-size", "1", "--out", out]);
  const tasks = await tasksIn(out, "--reuse", local, "--frames", "1002-1003");
  const [choose, old, fresh, movie] = tasks;
  expect(await run(fresh)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Run its `renderer` step first"),
  });
  expect((await run(choose)).stdout).toContain(first.driver);
  expect(await run(fresh, other)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/this machine has .*SwiftShader/),
  });
  expect((await run(old)).stdout).toContain("0 tiles drawn");
  expect(readdirSync(join(out, "frames"))).toEqual([`${NAME}.1002.png`]);
  await run(choose, other);
  expect(await run(movie)).toMatchObject({ status: 1, stderr: expect.stringMatching(/1002.png was drawn by/) });
});

test("a task stops once a later job has the folder", async () => {
  const out = join(folder, "taken");
  const [earlier] = await tasksIn(out);
  const [later] = await tasksIn(out, "--frames", "1001");
  expect(await run(earlier)).toMatchObject({ status: 1, stderr: expect.stringContaining("is not there") });
  const locked = await whileLocked({ id: "another", out, name: NAME }, () => run(later));
  expect(locked).toMatchObject({ status: 1, stderr: expect.stringContaining("A later job has taken over") });
  expect((await run(later)).status).toBe(0);
});

test("a wrong step, a wrong number, and a job that is cut off or of another version are refused", async () => {
  const out = join(folder, "wrong");
  const job = (await tasksIn(out))[0].command[3];
  const refusal = async (...args) => {
    const { status, stderr } = await crowdfarm(["task", job, ...args]);
    return `${status} ${stderr}`;
  };
  expect(await refusal("frame", "0")).toMatch(/^2 .*Did you mean "frames"/);
  expect(await refusal("batch", "2")).toMatch(/^2 .*has 2 tasks/);
  const text = readFileSync(job, "utf8");
  writeFileSync(job, text.slice(0, -9));
  expect(await refusal("simulate", "0")).toMatch(/cut off/);
  writeFileSync(job, JSON.stringify({ ...JSON.parse(text), product: "9.0.0" }));
  expect(await refusal("simulate", "0")).toMatch(/^1 The job was made by crowdfarm 9.0.0/);
  expect(existsSync(join(out, "archive"))).toBe(false);
});
