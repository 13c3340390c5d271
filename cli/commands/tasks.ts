import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { openJdText } from "../../farm/schedulers/openjd.ts";
import {
  listTasks,
  type ScheduledJob,
  type ScheduleOptions,
  scheduleJob,
} from "../../farm/schedulers/scheduled-job.ts";
import { shellWords } from "../../farm/schedulers/shell.ts";
import { slurmScript } from "../../farm/schedulers/slurm.ts";
import { publish, publishWith } from "../../src/core/storage/files.ts";
import { noteInput, refuseIfInput } from "../../src/core/storage/inputs.ts";
import { counted } from "../../src/core/text.ts";
import { withShotProtected } from "../../src/pipeline/guard/named-files.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, addShotOptions, jsonOption } from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printResult, warn } from "../terminal.ts";

interface Flags extends ScheduleOptions {
  readonly json?: boolean;
  readonly openjd?: string;
  readonly slurm?: string;
}

async function storeJob(loaded: LoadedShot, { openjd, slurm, ...flags }: Flags): Promise<ScheduledJob> {
  return withShotProtected(loaded, async () => {
    for (const module of flags.plugin ?? []) await noteInput(module);
    for (const written of [openjd, slurm]) if (written) await refuseIfInput(written);
    const scheduled = await scheduleJob(loaded, { ...flags, onWarning: warn });
    if (openjd) await publish(openjd, openJdText(scheduled, openjd));
    if (slurm) await publishWith(slurm, (draft) => writeFile(draft, slurmScript(scheduled), { mode: 0o777 }));
    return scheduled;
  });
}

async function tasks(loaded: LoadedShot, flags: Flags): Promise<void> {
  const { json, openjd, slurm } = flags;
  const scheduled = await storeJob(loaded, flags);
  const listed = listTasks(scheduled);
  const written = [openjd, slurm].filter(Boolean);
  if (json) printResult(JSON.stringify({ shot: scheduled.shot, out: scheduled.out, tasks: listed }));
  else if (written.length > 0)
    printResult(
      [
        `${scheduled.shot}: ${counted(listed.length, "task")} in ${counted(scheduled.steps.length, "step")}`,
        ...written,
      ].join("\n  "),
    );
  else for (const { command } of listed) printResult(shellWords(command));
}

export function addTasks(program: Command): void {
  const command = program
    .command("tasks")
    .description("store a shot's job, and list its tasks for another scheduler")
    .argument("<shot>", SHOT_HELP);
  addShotOptions(command)
    .option("--program <path>", "crowdfarm on the scheduler's machines (default: this installation)")
    .option("--openjd <file>", "write an Open Job Description template")
    .option("--slurm <file>", "write a script that submits the job to Slurm")
    .addOption(jsonOption())
    .action(forEachShot(tasks));
  addPluginOption(command);
  addExamples(command, [
    "tasks plaza.yaml --json",
    "tasks plaza.yaml --slurm plaza.sh",
    "tasks plaza.yaml --openjd plaza.template.yaml",
  ]);
}
