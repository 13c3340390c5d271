import type { Command } from "commander";
import { counted } from "../../src/core/text.ts";
import { type FreezeOptions, freezeShot } from "../../src/pipeline/commands/freeze.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, agentsOption, framesOption, jsonOption } from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printResult, warn } from "../terminal.ts";

async function freeze(loaded: LoadedShot, flags: FreezeOptions & { json?: boolean }): Promise<void> {
  const result = await freezeShot(loaded, { ...flags, onWarning: warn });
  const frozen = result.frozen > 0 ? `${counted(result.frozen, "path")} frozen\n  ${result.file}` : "nothing is frozen";
  printResult(flags.json ? JSON.stringify(result) : `${loaded.shot.name}: ${frozen}`);
}

export function addFreeze(program: Command): void {
  const command = program
    .command("freeze")
    .description("store approved paths beside a shot, so that no later change moves them")
    .argument("<shot>", SHOT_HELP)
    .addOption(agentsOption())
    .option("--thaw", "hand them back to the simulation")
    .addOption(framesOption())
    .addOption(jsonOption())
    .action(forEachShot(freeze));
  addExamples(addPluginOption(command), ["freeze plaza.yaml", "freeze plaza.yaml --agents 'commuters/*' --thaw"]);
}
