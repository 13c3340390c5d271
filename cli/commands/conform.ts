import { type Command, Option } from "commander";
import { renderShot } from "../../farm/operations.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import {
  type ConformedEvent,
  type ConformOptions,
  type ConformResult,
  conformCut,
} from "../../src/pipeline/commands/conform/conform.ts";
import { labelOfVersion } from "../../src/pipeline/versions/record.ts";
import { addFarmOptions } from "../farm-options.ts";
import { addExamples, addPictureOptions, addPluginOption, folderName, jsonOption, wholeNumber } from "../options.ts";
import { announceBaking, printResult, reportError, warn, withProgress } from "../terminal.ts";

interface Flags extends ConformOptions {
  readonly json?: boolean;
}

function lineOf({ record, name, shot, version, first, last, speed }: ConformedEvent): string {
  const pace = speed === 1 ? "" : ` at ${Number((speed * 100).toFixed(1))}%`;
  const source = version === undefined ? shot : `${shot} ${labelOfVersion(version)}`;
  return `${record}  ${name}: ${shot === undefined ? "slate" : `${source} ${first}-${last}${pace}`}`;
}

function report({ movie, frames, events, shots }: ConformResult, { dryRun }: Flags): void {
  for (const event of events) printResult(lineOf(event));
  for (const { shot, frames, tiles, reasons = [] } of shots) {
    const counts = `${counted(frames, "frame")}, ${tiles.rendered.toLocaleString("en-US")} of ${counted(tiles.total, "tile")}`;
    printResult([`${shot}: ${counts} ${dryRun ? "would be drawn" : "drawn"}`, ...reasons].join("\n  "));
  }
  const unmatched = events.filter(({ shot }) => shot === undefined).length;
  const summary = `${counted(events.length, "event")}, ${unmatched} unmatched, ${counted(frames, "frame")}`;
  printResult(dryRun ? summary : `${summary}\n  ${movie}`);
}

async function conform(file: string, shots: readonly string[], flags: Flags): Promise<void> {
  const signal = listenForInterrupt();
  announceBaking();
  try {
    const result = await conformCut(renderShot, file, shots, {
      ...flags,
      signal,
      onWarning: warn,
      aroundShot: (name, render) => withProgress(name, signal, render),
    });
    if (flags.json) printResult(JSON.stringify(result));
    else report(result, flags);
  } catch (error) {
    for (const each of error instanceof AggregateError ? error.errors : [error]) reportError(each);
  }
}

export function addConform(program: Command): void {
  const command = program
    .command("conform")
    .description("render the frames that a cut uses, and assemble its movie")
    .argument("<cut>", "an OpenTimelineIO file or a CMX 3600 EDL")
    .argument("[shot...]", "shot files, or folders of them (default: the cut's folder, and shots/ in it)")
    .option("--out <dir>", "holds the movie, and a folder for each shot (default: out)", folderName)
    .addOption(
      new Option("--handles <frames>", "extra frames at both ends of each event (default: 8)").argParser(wholeNumber),
    )
    .option("--fps <rate>", "the cut's rate (default: the timeline's, or for an EDL the shots')")
    .option("--approved", "take each shot's latest approved version, and draw nothing")
    .option("--burn-in", "write the shot, frame and timecode on the movie");
  addPictureOptions(command)
    .option("--dry-run", "list the events and count the stale tiles, and draw nothing")
    .addOption(jsonOption())
    .action(conform);
  addPluginOption(addFarmOptions(command));
  addExamples(command, [
    "conform reel1.otio",
    "conform reel1.edl shots/ --handles 12 --burn-in",
    "conform reel1.edl --dry-run",
    "conform reel1.edl --approved",
  ]);
}
