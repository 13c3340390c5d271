import { type Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "./options.ts";

export function positiveNumber(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

/** It has no parser, since commander would quote a faulty address, password and all. */
export const farmOption = (): Option =>
  new Option("--farm <url>", "the farm's Redis, such as redis://HOST:PORT (default: $CROWDFARM_FARM)");

/** The options that `renderShot` takes for a farm. A command that goes on to use the frames cannot `detach`. */
export function addFarmOptions(command: Command, { detach } = { detach: false }): Command {
  command.addOption(farmOption());
  if (detach) command.option("--detach", "leave the job to the farm, and print its ID");
  return command
    .option("--priority <0-100>", "on a farm, the highest is served first (default: 50)", wholeNumber)
    .option("--task-timeout <seconds>", "on a farm, the longest that a task may take (default: 3600)", positiveNumber);
}
