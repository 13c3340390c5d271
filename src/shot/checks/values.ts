import { suggest } from "../../core/suggest.ts";
import type { KeyPath } from "../explain.ts";
import type { ErrorAt } from "../load.ts";
import { type Choice, weightsOf } from "../schema/values.ts";

/** Refuses a choice that names something outside `known`, or that gives nothing a chance. */
export function checkChoice(
  choice: Choice,
  known: readonly string[],
  kind: string,
  path: KeyPath,
  errorAt: ErrorAt,
): void {
  const weights = weightsOf(choice);
  for (const name of Object.keys(weights))
    if (!known.includes(name))
      throw errorAt(
        [...path, Array.isArray(choice) ? choice.indexOf(name) : name],
        `No ${kind} is called "${name}".`,
        suggest(name, known),
      );
  if (!Object.values(weights).some((weight) => weight > 0))
    throw errorAt(path, `No ${kind} here has a weight above 0.`, "Give one a weight.");
}

export function checkRising(values: readonly number[], path: KeyPath, errorAt: ErrorAt): void {
  const fallen = values.findIndex((value, i) => i > 0 && value <= values[i - 1]);
  if (fallen >= 0)
    throw errorAt([...path, fallen], "This key is not later than the one before it.", "Put the keys in order of time.");
}
