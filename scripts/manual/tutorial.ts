// Does what docs/tutorial.md tells its reader to, for its pictures and its test.
import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { argumentsIn, type Block, blocksIn } from "./examples.ts";

const SHOT = "square/square.yaml";

interface Reader {
  /** Runs crowdfarm in the folder, and throws if it fails. */
  run(words: string[]): Promise<unknown>;
  look(picture: Block): Promise<unknown>;
}

/** A YAML block with a `version` replaces the shot, and any other is added to its end. Installing is left out. */
export async function followTutorial(folder: string, { run, look }: Reader): Promise<void> {
  for (const block of blocksIn("docs/tutorial.md")) {
    const { kind, text } = block;
    if (kind === "picture") await look(block);
    if (kind === "yaml") await (/^version:/m.test(text) ? writeFile : appendFile)(join(folder, SHOT), text);
    if (kind !== "sh") continue;
    for (const line of text.trim().split("\n")) {
      const words = argumentsIn(line);
      if (words) await run(words);
      else if (!line.startsWith("npm ")) throw new Error(`The tutorial's line cannot be run: ${line}`);
    }
  }
}
