// The commands that list, restore and compare what `approve` has made.

import { type Command, InvalidArgumentError } from "commander";
import { FOLDER_TOOLS } from "../../farm/operations.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import { nameFrames } from "../../src/pipeline/job/as-rendered.ts";
import { outputFolderOf } from "../../src/pipeline/job/folders.ts";
import { Layout } from "../../src/pipeline/job/layout.ts";
import { type Changes, type Comparison, compareVersions } from "../../src/pipeline/versions/compare.ts";
import { labelOfVersion, listVersionNumbers, readVersion, verifiedPath } from "../../src/pipeline/versions/record.ts";
import { restoreVersion } from "../../src/pipeline/versions/restore.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, jsonOption, outOption } from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printNote, printResult, reportError, warn } from "../terminal.ts";
import { printVersion } from "./approve.ts";

interface Flags {
  readonly out?: string;
  readonly json?: boolean;
}

const MAX_NAMED = 8;

function versionNumber(text: string): number {
  if (!/^v?\d{1,9}$/i.test(text)) throw new InvalidArgumentError("Write a version as in 3 or v003.");
  return Number(text.replace(/^v/i, ""));
}

function listed(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${(names.length - MAX_NAMED).toLocaleString("en-US")} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}

async function list({ shot: { name } }: LoadedShot, flags: Flags & { verify?: boolean }): Promise<void> {
  const layout = new Layout(await outputFolderOf(name, flags.out), name);
  const numbers = await listVersionNumbers(layout);
  if (numbers.length === 0) printNote(`${name} has no approved version in ${layout.out}.`);
  for (const number of numbers) {
    const version = await readVersion(layout, number).catch(reportError);
    if (!version) continue;
    printVersion(version, flags.json);
    for (const file of flags.verify ? version.files : []) await verifiedPath(version, file).catch(reportError);
  }
}

async function restore(loaded: LoadedShot, flags: Flags & { version: number; force?: boolean }): Promise<void> {
  const out = await outputFolderOf(loaded.shot.name, flags.out);
  const options = { ...flags, out, signal: listenForInterrupt() };
  const result = await restoreVersion(FOLDER_TOOLS, loaded, flags.version, options);
  const { shot, version, restored, inputs } = result;
  const line = `${shot} ${labelOfVersion(version)} is the current work: ${counted(restored, "file")} restored\n  ${out}`;
  printResult(flags.json ? JSON.stringify(result) : line);
  if (inputs.length > 0) warn(`These inputs have changed since, so a render may redraw it: ${listed(inputs)}.`);
}

function comparisonLines({ shot, from, to, inputs, keys, agents, frames, tiles, unmatched, movie }: Comparison) {
  const changeLines = (noun: string, changes: Changes): string[] =>
    Object.entries(changes).flatMap(([how, names]) =>
      names.length > 0 ? `${counted(names.length, noun)} ${how}: ${listed(names)}` : [],
    );
  const where = tiles > 0 ? `, in ${nameFrames(frames.map(({ frame }) => frame))}` : "";
  return [
    `${shot} from ${from} to ${to}: ${counted(tiles, "tile differs", "tiles differ")}${where}`,
    ...(unmatched.length > 0 ? [`only one of them has ${nameFrames(unmatched)}`] : []),
    ...changeLines("input", inputs),
    ...(keys.length > 0 ? [`${counted(keys.length, "key")} changed: ${listed(keys)}`] : []),
    ...changeLines("agent", agents),
    ...(movie ? [movie] : []),
  ];
}

async function compare(loaded: LoadedShot, flags: Flags & { from?: number; to?: number }): Promise<void> {
  const out = await outputFolderOf(loaded.shot.name, flags.out);
  const options = { ...flags, out, onWarning: warn, signal: listenForInterrupt() };
  const result = await compareVersions(FOLDER_TOOLS, loaded, options);
  printResult(flags.json ? JSON.stringify(result) : comparisonLines(result).join("\n  "));
}

export function addVersionCommands(program: Command): void {
  const add = (name: string, description: string, argument: string): Command =>
    program
      .command(name)
      .description(description)
      .argument(argument, SHOT_HELP)
      .addOption(outOption())
      .addOption(jsonOption());

  const listing = add("versions", "list a shot's approved versions", "<shot...>")
    .option("--verify", "check that every file still holds the bytes that were approved")
    .action(forEachShot(list));
  addExamples(listing, ["versions plaza.yaml", "versions shots --verify"]);

  const restoring = add("restore", "make an approved version's frames and movie the current work", "<shot>")
    .argument("<version>", "such as 3 or v003", versionNumber)
    .option("--force", "replace results that are better, or that another program saved")
    .action((place, version, flags) => forEachShot(restore)(place, { ...flags, version }));
  addExamples(restoring, ["restore plaza.yaml 2"]);

  const comparing = add("compare", "say which inputs, agents and tiles differ between versions, with a movie", "<shot>")
    .argument("[from]", "a version (default: the latest)", versionNumber)
    .argument("[to]", "another (default: the current work)", versionNumber)
    .option("-o, --output <file>", "the movie, an .mp4 (default: out/NAME/NAME.FROM-TO.mp4)")
    .option("--no-movie", "only say what differs")
    .action((place, from, to, flags) => forEachShot(compare)(place, { ...flags, from, to }));
  addExamples(addPluginOption(comparing), ["compare plaza.yaml", "compare plaza.yaml 1 3 -o changes.mp4"]);
}
