import { CommanderError } from "commander";
import { codeOf } from "../src/core/errors.ts";
import { program } from "./program.ts";
import { EXIT, fail } from "./terminal.ts";

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? undefined : fail(error)));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongInput;
  else fail(error);
}
