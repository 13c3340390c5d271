import { join } from "node:path";
import type { Command } from "commander";
import { FOLDER_TOOLS } from "../../farm/operations.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import { outputFolderOf } from "../../src/pipeline/job/folders.ts";
import { approveShot } from "../../src/pipeline/versions/approve.ts";
import { labelOfVersion, picturesOf, type Version } from "../../src/pipeline/versions/record.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, jsonOption, outOption } from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printResult, warn } from "../terminal.ts";

interface Flags {
  readonly out?: string;
  readonly note?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function printVersion(found: Version, json: boolean | undefined): void {
  const { shot, version, date, note, release, stale, inputs, folder, files } = found;
  const movie = files.flatMap(({ kind, path }) => (kind === "movie" ? join(folder, path) : [])).at(0);
  const frames = join(folder, "frames");
  const facts = { shot, version, frames, movie, range: found.frames, date, note, release, stale, inputs };
  const holds = [counted(picturesOf(found).size, "frame"), ...(movie ? ["a movie"] : [])].join(" and ");
  const forced = stale > 0 ? `, with ${counted(stale, "stale tile")}` : "";
  const heading = `${shot} ${labelOfVersion(version)}: ${holds}, approved on ${date.slice(0, 10)}${forced}`;
  printResult(json ? JSON.stringify(facts) : [heading, note, folder].filter(Boolean).join("\n  "));
}

async function approve(loaded: LoadedShot, flags: Flags): Promise<void> {
  const out = await outputFolderOf(loaded.shot.name, flags.out);
  const onWarning = (warning: string): void => warn(`${loaded.shot.name}: ${warning}`);
  printVersion(
    await approveShot(FOLDER_TOOLS, loaded, { ...flags, out, onWarning, signal: listenForInterrupt() }),
    flags.json,
  );
}

export function addApprove(program: Command): void {
  const command = program
    .command("approve")
    .description("make a shot's frames and movie a numbered version that nothing changes")
    .argument("<shot...>", SHOT_HELP)
    .addOption(outOption())
    .option("--note <text>", "kept with the version")
    .option("--force", "approve them as they are, even if they are stale or retouched")
    .addOption(jsonOption())
    .action(forEachShot(approve));
  addExamples(addPluginOption(command), ["approve plaza.yaml --note 'Client review, 3 May'", "approve shots"]);
}
