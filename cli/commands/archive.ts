import type { Command } from "commander";
import { archiveShot } from "../../farm/operations.ts";
import type { Windows } from "../../src/archive/windows.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import type { ArchiveOptions } from "../../src/pipeline/api.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, batchSizeOption, framesOption, jsonOption, outOption } from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printResult, withProgress } from "../terminal.ts";

async function archive(
  loaded: LoadedShot,
  flags: ArchiveOptions & { json?: boolean },
  sharedWindows: () => Windows | undefined,
): Promise<void> {
  const windows = flags.frames === undefined ? sharedWindows() : undefined;
  const result = await withProgress(loaded.shot.name, listenForInterrupt(), (listeners) =>
    archiveShot(loaded, { ...flags, ...listeners, windows }),
  );
  const { shot, agents, batches, bytes, folder } = result;
  printResult(
    flags.json
      ? JSON.stringify(result)
      : `${shot}: ${counted(agents, "agent")} in ${counted(batches, "batch", "batches")}, ${counted(bytes, "byte")}\n  ${folder}`,
  );
}

export function addArchive(program: Command): void {
  const command = program
    .command("archive")
    .description("place and direct a shot's agents, and stop after the archive")
    .argument("<shot>", SHOT_HELP);
  addPluginOption(
    command
      .addOption(outOption())
      .addOption(framesOption())
      .addOption(batchSizeOption())
      .addOption(jsonOption())
      .action(forEachShot(archive)),
  );
  addExamples(command, ["archive plaza.yaml --batch-size 200"]);
}
