import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Command, InvalidArgumentError, Option } from "commander";
import { listenForDrain } from "../../src/core/system/interruption.ts";
import type { StudioOptions } from "../../studio/server/studio.ts";
import { farmOption } from "../farm-options.ts";
import { addExamples, addPluginOption, outOption, wholeNumber } from "../options.ts";
import { printNote, printResult } from "../terminal.ts";

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

const NO_BROWSER = "No browser could be started. Open the address in one.";

async function openBrowser(address: string, visited: Promise<void>): Promise<void> {
  const page = await (await import("../../studio/server/redirect-page.ts")).writeRedirectPage(address);
  visited.then(page.remove);
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const [program, ...flags] = openers[process.platform] ?? ["xdg-open"];
  spawn(program, [...flags, pathToFileURL(page.path).href], { stdio: "ignore", detached: true })
    .on("error", () => printNote(NO_BROWSER))
    .unref();
}

interface Flags extends StudioOptions {
  readonly open: boolean;
  readonly plugin?: readonly string[];
}

async function studio(file: string, { open, plugin = [], ...flags }: Flags): Promise<void> {
  const signal = listenForDrain();
  const { address, notes, visited, close } = await (await import("../../studio/server/serve.ts")).serveStudio(file, {
    ...flags,
    plugins: plugin.map((each) => resolve(each)),
  });
  printResult(address);
  printNote("The studio is at that address, which is its password too. Ctrl-C stops it.");
  for (const line of notes) printNote(line);
  if (open) await openBrowser(address, visited).catch(() => printNote(NO_BROWSER));
  if (!signal.aborted) await once(signal, "abort");
  for (const line of await close()) printNote(line);
}

export function addStudio(program: Command): void {
  const command = program
    .command("studio")
    .description("paint, cast, light and render a shot in a browser")
    .argument("<shot>", "a shot's file, or a folder of shots. A file that does not exist starts an empty shot")
    .addOption(new Option("--port <number>", "on this machine only (default: any that is free)").argParser(portNumber))
    .option("--no-open", "print the address, and start no browser")
    .addOption(outOption())
    .addOption(farmOption())
    .action(studio);
  addExamples(addPluginOption(command), [
    "studio new.yaml",
    "studio shots",
    "studio plaza.yaml --port 8040 --no-open",
    "studio plaza.yaml --farm redis://queue:6379",
  ]);
}
