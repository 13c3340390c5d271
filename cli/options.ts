import { extname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError, messageOf } from "../src/core/errors.ts";
import { WRITERS } from "../src/export/writers.ts";
import { QUALITIES } from "../src/render/spec.ts";
import { CHANNELS, CODECS, COLOR_SPACES, FORMATS } from "../src/shot/schema/output.ts";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function folderName(text: string): string {
  if (/\.(png|svg|exr|mp4|mov)$/i.test(text) || extname(text).toLowerCase() in WRITERS)
    throw new InvalidArgumentError("It takes a folder. Where a command writes one file, -o names it.");
  return text;
}

export const commaList = (text: string): string[] => text.split(",").map((each) => each.trim());

/** For a flag that may be given many times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const agentsOption = (): Option =>
  new Option("--agents <ids>", "only these, such as pair/0,commuters/*").argParser(commaList);
export const outOption = (help = "the output folder"): Option =>
  new Option("--out <dir>", `${help} (default: out/NAME)`).argParser(folderName);
export const framesOption = (): Option =>
  new Option("--frames <list>", "in place of the shot's cut, such as 1001-1100x2,1200");
export const batchSizeOption = (): Option =>
  new Option("--batch-size <agents>", "agents in each batch of the archive (default: 500)").argParser(wholeNumber);
export const jsonOption = (): Option => new Option("--json", "print the result as a line of JSON");

/** The options of every command that draws frames. */
export function addPictureOptions(command: Command): Command {
  return command
    .addOption(new Option("--resolution <WxH>", "in place of the shot's, such as 1920x1080"))
    .addOption(
      new Option("--quality <name>", "draft is quickest; final has motion blur").choices(QUALITIES).default("preview"),
    )
    .addOption(new Option("--format <name>", "of the frames (default: the shot's, or png)").choices(FORMATS))
    .addOption(
      new Option("--color-space <name>", "of EXR frames (default: the shot's, or rec709)").choices(COLOR_SPACES),
    )
    .option("--channels <names>", `more for EXR frames, from ${CHANNELS.join(",")}`, commaList)
    .option("--transparent", "leave out sky and ground, and keep the shadows on the ground")
    .option("--no-transparent", "draw them, whatever the shot says")
    .addOption(
      new Option("--codec <name>", "of the movie (default: h264, or a shot's own for its movie)").choices(CODECS),
    )
    .option("--proxy", "draw every agent as a moving box, to light a large crowd quickly")
    .addOption(batchSizeOption())
    .addOption(new Option("--chunk <frames>", "frames in each task (default: 8)").argParser(wholeNumber))
    .option("--force", "redraw everything, and replace results that are better, or are not this shot's");
}

/** The options of a command that renders whole shots. */
export function addShotOptions(command: Command): Command {
  return addPictureOptions(command.addOption(outOption()).addOption(framesOption()))
    .option("--no-movie", "stop after the frames")
    .option("--reuse <old-dir>", "take good tiles from an earlier output folder, or from a folder of them such as out");
}

/** Lets a command load modules that call `registerFilter`. */
export function addPluginOption(command: Command): Command {
  return command
    .option("--plugin <module>", "a module to load first, which registers filters; may be repeated", repeated)
    .hook("preAction", async (own) => {
      for (const file of own.opts().plugin ?? [])
        await import(pathToFileURL(resolve(file)).href).catch((error) => {
          throw new InputError(
            { file },
            `The plug-in did not load: ${messageOf(error).split("\n")[0]}.`,
            "Check that it is an ES module that Node can run.",
          );
        });
    });
}

export function addExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  crowdfarm ${example}`).join("\n")}`);
}
