import { spawn } from "node:child_process";
import { once } from "node:events";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addExamples, addPluginOption, wholeNumber } from "../options.ts";
import { interruption, note, say } from "../terminal.ts";

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

function openBrowser(address: string): void {
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const [program, ...flags] = openers[process.platform] ?? ["xdg-open"];
  spawn(program, [...flags, address], { stdio: "ignore", detached: true })
    .on("error", () => note("No browser could be started. Open the address in one."))
    .unref();
}

async function studio(file: string, { port, open }: { port?: number; open: boolean }): Promise<void> {
  const signal = interruption();
  const { address, close } = await (await import("../../studio/server/serve.ts")).serveStudio(file, port);
  say(address);
  note("The studio is at that address, which is its password too. Ctrl-C stops it.");
  if (open) openBrowser(address);
  if (!signal.aborted) await once(signal, "abort");
  for (const line of await close()) note(line);
}

export function addStudio(program: Command): void {
  const command = program
    .command("studio")
    .description("paint, cast, light and render a shot in a browser")
    .argument("<shot>", "a file that does not exist starts an empty shot")
    .addOption(new Option("--port <number>", "on this machine only (default: any that is free)").argParser(portNumber))
    .option("--no-open", "print the address, and start no browser")
    .action(studio);
  addExamples(addPluginOption(command), ["studio new.yaml", "studio plaza.yaml --port 8040 --no-open"]);
}
