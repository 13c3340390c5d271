import { type Command, Option } from "commander";
import { renderShot } from "../../farm/operations.ts";
import { listenForInterrupt } from "../../src/core/system/interruption.ts";
import { counted } from "../../src/core/text.ts";
import type { FarmOptions, JobOptions, RenderResult } from "../../src/pipeline/api.ts";
import { renderShots } from "../../src/pipeline/commands/render-shots.ts";
import { watchShots } from "../../src/pipeline/commands/watch.ts";
import { layoutOf } from "../../src/pipeline/job/job.ts";
import { BrowserPool } from "../../src/render/browser/browser-pool.ts";
import { type ListedShot, listShots } from "../../src/shot/folder.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { addFarmOptions } from "../farm-options.ts";
import { addExamples, addPluginOption, addShotOptions, jsonOption } from "../options.ts";
import { loadShots, outFor, SHOT_HELP } from "../shots.ts";
import { announceBaking, printNote, printResult, reportError, withProgress } from "../terminal.ts";

interface Flags extends JobOptions, FarmOptions {
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly watch?: boolean;
}

function report(result: RenderResult, { json, dryRun, detach }: Flags): void {
  const { shot, agents, frames, tiles, renderer, seconds, reasons = [] } = result;
  const counts = `${shot}: ${counted(agents, "agent")}, ${counted(frames, "frame")}, ${tiles.rendered.toLocaleString("en-US")} of ${counted(tiles.total, "tile")}`;
  const layout = layoutOf({ out: result.out, name: shot });
  if (json) printResult(JSON.stringify(result));
  else if (dryRun) printResult([`${counts} would be drawn`, ...reasons].join("\n  "));
  else if (detach) printResult(`${shot}: submitted as job ${result.job}`);
  else
    printResult(
      `${counts} drawn${tiles.rendered > 0 ? ` by ${renderer}` : ""} in ${seconds.toFixed(1)} s\n  ${result.movie ?? layout.frames}`,
    );
}

async function watch(shots: readonly ListedShot[], flags: Flags, signal: AbortSignal): Promise<void> {
  const browserPool = new BrowserPool();
  // A watched shot is forced only once, or every save would redraw everything.
  const rendered = new Set<string>();
  const renderOne = async (loaded: LoadedShot, stop: AbortSignal): Promise<void> => {
    const { file, shot } = loaded;
    const force = flags.force && !rendered.has(file);
    const inFolder = shots.some((each) => each.file === file && each.inFolder);
    const out = await outFor(shot.name, flags.out, inFolder);
    report(
      await withProgress(shot.name, stop, (listeners) =>
        renderShot(loaded, { ...flags, out, force, ...listeners }, browserPool),
      ),
      flags,
    );
    rendered.add(file);
  };
  const onIdle = (): void => printNote("Watching for changes. Ctrl-C stops.");
  const files = shots.map(({ file }) => file);
  await watchShots(files, { render: renderOne, onError: reportError, onIdle, signal }).finally(() =>
    browserPool.close(),
  );
  // Errors that were reported while watching do not fail the command.
  process.exitCode = 0;
}

async function render(places: readonly string[], flags: Flags): Promise<void> {
  const signal = listenForInterrupt();
  announceBaking();
  const shots = await listShots(places);
  if (flags.watch) return watch(shots, flags, signal);
  await renderShots(
    renderShot,
    await loadShots(shots, flags.out),
    { ...flags, signal },
    {
      aroundShot: (name, work) => withProgress(name, signal, work),
      onResult: (result) => report(result, flags),
      onError: reportError,
    },
  );
}

export function addRender(program: Command): void {
  const command = program
    .command("render")
    .description("bring shots' archives, frames and movies up to date")
    .argument("<shot...>", SHOT_HELP);
  addShotOptions(command)
    .option("--dry-run", "say how many tiles are stale and why, and draw nothing")
    .addOption(
      new Option("--watch", "render again whenever a shot, its look, its clips or its set is saved").conflicts(
        "detach",
      ),
    )
    .addOption(jsonOption())
    .action(render);
  addPluginOption(addFarmOptions(command, { detach: true }));
  addExamples(command, [
    "render plaza.yaml",
    "render plaza.yaml --frames 1001-1096x8 --quality draft --out out/rough",
    "render plaza.yaml --out out/v2 --reuse out/v1",
    "render plaza.yaml --format exr --transparent --channels motion,normal --codec prores4444",
    "render plaza.yaml --dry-run",
    "render shots --out v2 --reuse out",
    "render plaza.yaml --frames 1040 --watch",
    "render plaza.yaml --farm redis://queue:6379 --detach",
  ]);
}
