import { parse } from "node:path";
import { type Command, Option } from "commander";
import { withArchive } from "../../farm/local.ts";
import { messageOf } from "../../src/core/errors.ts";
import { pick } from "../../src/core/pick.ts";
import { publish } from "../../src/core/storage/files.ts";
import { noteInput, withInputsProtected } from "../../src/core/storage/inputs.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import { outputFolderOf } from "../../src/pipeline/job/folders.ts";
import type { RenderFlags } from "../../src/pipeline/job/notes.ts";
import { describeCost, formatStatusCsv, formatStatusPage, summariseStatus } from "../../src/pipeline/status/reports.ts";
import { readStatus, type StatusRow, withEstimates } from "../../src/pipeline/status/status.ts";
import { labelOfVersion } from "../../src/pipeline/versions/record.ts";
import { QUALITIES } from "../../src/render/spec.ts";
import { type ListedShot, listShots } from "../../src/shot/folder.ts";
import { type LoadedShot, loadShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, outOption } from "../options.ts";
import { SHOT_HELP } from "../shots.ts";
import { printNote, printResult, reportError } from "../terminal.ts";

interface Flags extends Pick<RenderFlags, "quality"> {
  readonly out?: string;
  readonly uses?: string;
  readonly csv?: string;
  readonly html?: string;
  readonly json?: boolean;
}

function linesOf({ status }: StatusRow): string[] {
  if (status.state === "error") return [`${status.name}: error`];
  const { name, state, rendered, frames, quality, movie, stale, reasons, approved, date = "", note } = status;
  const version = approved === null ? [] : [`${labelOfVersion(approved)} was approved on ${date.slice(0, 10)}`];
  return [
    `${name}: ${state}, ${rendered} of ${counted(frames, "frame")} at ${quality}, movie ${movie}`,
    ...(stale > 0 ? [describeCost(status), ...reasons] : []),
    ...version.map((line) => (note ? `${line}: ${note}` : line)),
  ];
}

async function rowOf(
  { file, inFolder }: ListedShot,
  flags: Flags,
  signal: AbortSignal,
): Promise<StatusRow | undefined> {
  let loaded: LoadedShot | undefined;
  try {
    await noteInput(file);
    loaded = await loadShot(file);
    return await readStatus(withArchive, loaded, {
      out: await outputFolderOf(loaded.shot.name, flags.out, inFolder),
      flags: pick(flags, ["quality"]),
      uses: flags.uses,
      thumbnail: flags.html !== undefined,
      signal,
    });
  } catch (error) {
    reportError(error);
    const name = loaded?.shot.name ?? parse(file).name;
    return { status: { name, file, state: "error", stale: null, approved: null, error: messageOf(error) } };
  }
}

async function status(places: readonly string[], flags: Flags): Promise<void> {
  const signal = listenForInterrupt();
  const shots = await listShots(places);
  const found: StatusRow[] = [];
  // No report may replace a file that any of the shots reads.
  await withInputsProtected(async () => {
    for (const shot of shots) {
      signal.throwIfAborted();
      const row = await rowOf(shot, flags, signal);
      if (row) found.push(row);
    }
    signal.throwIfAborted();
    const rows = withEstimates(found);
    for (const row of rows) printResult(flags.json ? JSON.stringify(row.status) : linesOf(row).join("\n  "));
    if (rows.length === 0) printNote(`No shot uses ${flags.uses}.`);
    else if (rows.length > 1 && !flags.json) printResult(summariseStatus(rows));
    if (flags.csv !== undefined) await publish(flags.csv, formatStatusCsv(rows));
    if (flags.html !== undefined) await publish(flags.html, formatStatusPage(rows, new Date()));
  });
}

export function addStatus(program: Command): void {
  const command = program
    .command("status")
    .description("say what is rendered, stale and approved, why, and what redrawing should cost")
    .argument("<shot...>", SHOT_HELP)
    .addOption(outOption())
    .addOption(new Option("--quality <name>", "in place of that of each shot's last render").choices(QUALITIES))
    .option("--uses <name-or-file>", "only the shots that use this clip, character or file")
    .option("--csv <file>", "also write a spreadsheet")
    .option("--html <file>", "also write one page, with thumbnails")
    .option("--json", "print a line of JSON for each shot")
    .action(status);
  addExamples(addPluginOption(command), [
    "status shots",
    "status shots --html status.html --csv status.csv",
    "status shots --uses clips/wave.fbx",
  ]);
}
