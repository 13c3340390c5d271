import type { Command } from "commander";
import type { StoryEvent } from "../../src/direct/behaviour/story.ts";
import { explainAgents } from "../../src/pipeline/commands/why.ts";
import { loadShot } from "../../src/shot/load.ts";
import { addExamples, addPluginOption, commaList, framesOption, jsonOption } from "../options.ts";
import { printResult, warn } from "../terminal.ts";

const lineOf = ({ frame, state, text }: StoryEvent): string =>
  `${String(frame).padStart(7)}  ${state === undefined ? `  ${text}` : `${state}: ${text}`}`;

async function why(file: string, ids: string[], flags: { frames?: string; json?: boolean }): Promise<void> {
  const stories = await explainAgents(await loadShot(file), {
    ...flags,
    agents: ids.flatMap(commaList),
    onWarning: warn,
  });
  for (const { id, events } of stories) {
    const lines = events.length > 0 ? events.map(lineOf) : ["  It has no states, and no trigger fires for it."];
    printResult(flags.json ? JSON.stringify({ id, events }) : [id, ...lines].join("\n"));
  }
}

export function addWhy(program: Command): void {
  const command = program
    .command("why")
    .description("list the states that agents go through, and what caused each change")
    .argument("<shot>")
    .argument("<agents...>", "IDs, in which a star matches anything")
    .addOption(framesOption())
    .addOption(jsonOption())
    .action(why);
  addExamples(addPluginOption(command), ["why cafe.yaml visitors/3", "why cafe.yaml 'visitors/*' --json"]);
}
