import type { Command } from "commander";
import { addLibraryCommands } from "./kit/library.ts";
import { addLookingCommands } from "./kit/looking.ts";

export function addKit(program: Command): void {
  const kit = program.command("kit").description("look at people, freeze their tables, and publish them to a library");
  addLookingCommands(kit);
  addLibraryCommands(kit);
}
