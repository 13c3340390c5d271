// A cut's movie passes the same guard as a shot's. Its inputs are those of all its shots.

import { existsSync } from "node:fs";
import { parse } from "node:path";
import { noteInput, withInputsProtected } from "../../../core/storage/inputs.ts";
import type { AssemblyOptions } from "../../../editorial/assemble.ts";
import type { Sequence } from "../../../editorial/sequence.ts";
import type { LoadedShot } from "../../../shot/load.ts";
import { checkMovie, type PlannedMovie } from "../../guard/movies.ts";
import { noteFilesOf } from "../../guard/named-files.ts";
import { checkOwner, type OwnerClaim, recordOwner } from "../../guard/owner.ts";
import { type ShotInCut, writeCutMovie } from "./movie.ts";

export interface PlannedCut {
  readonly cutFile: string;
  readonly shots: readonly LoadedShot[];
  readonly out: string;
  readonly movie: PlannedMovie;
}

const claimOf = ({ cutFile, out }: PlannedCut): OwnerClaim => ({
  out,
  kind: "cut",
  name: parse(cutFile).name,
  source: cutFile,
});

function withCutProtected(planned: PlannedCut, work: () => Promise<void>): Promise<void> {
  return withInputsProtected(async () => {
    await noteInput(planned.cutFile);
    for (const shot of planned.shots) await noteFilesOf(shot);
    await work();
  });
}

export function checkCutMovie(planned: PlannedCut): Promise<void> {
  const { movie } = planned;
  return withCutProtected(planned, async () => {
    await checkMovie(movie);
    if (!movie.force && existsSync(movie.file)) await checkOwner(claimOf(planned), movie.file);
  });
}

export function writeGuardedCutMovie(
  planned: PlannedCut,
  sequence: Sequence,
  sources: readonly ShotInCut[],
  assembly: Omit<AssemblyOptions, "readFrame">,
): Promise<void> {
  return withCutProtected(planned, async () => {
    await writeCutMovie(sequence, sources, { ...assembly, movie: planned.movie });
    await recordOwner(claimOf(planned));
  });
}
