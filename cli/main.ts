import { CommanderError } from "commander";
import { wasInterrupted } from "../farm/interruption.ts";
import { codeOf } from "../src/core/errors.ts";
import { program } from "./program.ts";
import { EXIT, fail, note } from "./terminal.ts";

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? undefined : fail(error)));

process.on("exit", (status) => {
  if (status === EXIT.interrupted && wasInterrupted()) note("Stopped. Run the command again to go on from here.");
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongInput;
  else fail(error);
}
