import type { Stage } from "../../src/direct/agent.ts";
import type { Script } from "../../src/direct/direct.ts";
import { type Population, populate } from "../../src/populate/populate.ts";
import type { ErrorAt, LoadedShot } from "../../src/shot/load.ts";
import type { Inputs } from "./inputs.ts";

/** The part of a job that holds the files which placing reads. It is plain data, and may hold assets. */
export async function placingOf(_loaded: LoadedShot, _inputs: Inputs): Promise<Script["placing"]> {
  return {};
}

/** Says who stands where at the origin. */
export async function placeAgents(script: Script, { paths }: Stage, errorAt: ErrorAt): Promise<Population> {
  return populate(script, paths, errorAt);
}
