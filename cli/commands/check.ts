import type { Command } from "commander";
import { counted } from "../../src/core/text.ts";
import { prepareAndWarn } from "../../src/pipeline/job/for-command.ts";
import { framesOfJob } from "../../src/pipeline/job/job.ts";
import { formatResolved } from "../../src/shot/include/resolved.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption } from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printNote, printResult, warn } from "../terminal.ts";

async function check(loaded: LoadedShot, { resolved }: { resolved?: boolean }): Promise<void> {
  const { file } = loaded;
  if (resolved) printResult(`--- # ${file}\n${formatResolved(loaded.merged, ".")}`);
  const { job } = await prepareAndWarn(loaded, { onWarning: warn });
  // With --resolved, standard output is YAML and nothing else.
  (resolved ? printNote : printResult)(
    `${file} is good: ${counted(job.agents, "agent")} in ${counted(Object.keys(job.direct.crowds).length, "crowd")}, ${counted(framesOfJob(job).length, "frame")}.`,
  );
}

export function addCheck(program: Command): void {
  const command = program
    .command("check")
    .description("validate shots and everything that they name, and draw nothing")
    .argument("<shot...>", SHOT_HELP)
    .option("--resolved", "print each shot merged with what it includes, and where each value is written")
    .action(forEachShot(check));
  addExamples(addPluginOption(command), ["check plaza.yaml", "check shots", "check shots/sh010.yaml --resolved"]);
}
