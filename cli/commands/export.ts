import { type Command, Option } from "commander";
import { exportShot } from "../../farm/operations.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import { listEndings } from "../../src/export/writers.ts";
import type { ExportOptions } from "../../src/pipeline/api.ts";
import { SKELETONS } from "../../src/pipeline/export/job.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import {
  addExamples,
  addPluginOption,
  agentsOption,
  batchSizeOption,
  framesOption,
  jsonOption,
  outOption,
  wholeNumber,
} from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printResult, withProgress } from "../terminal.ts";

async function exportCrowd(
  loaded: LoadedShot,
  flags: ExportOptions & { output: string; json?: boolean },
): Promise<void> {
  const result = await withProgress(loaded.shot.name, listenForInterrupt(), (listeners) =>
    exportShot(loaded, flags.output, { ...flags, ...listeners }),
  );
  printResult(
    flags.json
      ? JSON.stringify(result)
      : `${loaded.shot.name}: ${counted(result.agents, "agent")}, ${counted(result.frames, "frame")}\n  ${result.file}`,
  );
}

export function addExport(program: Command): void {
  const command = program
    .command("export")
    .description("write the crowd's paths as CSV, or its people and motion as GLB or USD")
    .argument("<shot>", SHOT_HELP)
    .requiredOption("-o, --output <file>", `a ${listEndings()} file`)
    .addOption(agentsOption())
    .addOption(framesOption())
    .option(
      "--level <number>",
      "the meshes' detail, from 0 (full) to 4 (default: 0 for up to 20 agents, else 2)",
      wholeNumber,
    )
    .addOption(
      new Option("--skeleton <name>", "with source, a user's own rig keeps its joints")
        .choices(SKELETONS)
        .default("humanoid"),
    )
    .addOption(batchSizeOption())
    .addOption(outOption("the output folder whose archive is read, if that is current"))
    .addOption(jsonOption())
    .action(forEachShot(exportCrowd));
  addExamples(addPluginOption(command), [
    "export plaza.yaml -o paths.csv",
    "export plaza.yaml -o usd/plaza.usda",
    "export shots -o 'glb/{shot}.glb'",
    "export plaza.yaml -o pair.glb --agents 'pair/*' --frames 1001-1048",
  ]);
}
