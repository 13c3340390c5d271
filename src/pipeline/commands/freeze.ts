// Stores approved paths beside a shot, or takes them away again.

import { rm } from "node:fs/promises";
import { InputError } from "../../core/errors.ts";
import { crowdOf, idMatcher } from "../../core/id-patterns.ts";
import { publish, readIfThere } from "../../core/storage/files.ts";
import { suggest } from "../../core/suggest.ts";
import { counted } from "../../core/text.ts";
import type { Clock } from "../../core/time.ts";
import type { SampleRange } from "../../direct/agent.ts";
import type { AgentPlan } from "../../direct/agent-plan.ts";
import { unmendedWarnings } from "../../direct/collisions/mend-crowds.ts";
import type { Mend } from "../../direct/collisions/offsets.ts";
import {
  type FrozenPath,
  type FrozenPaths,
  frozenText,
  readFrozen,
  readFrozenFile,
  trackOf,
  withTrack,
} from "../../direct/spawning/frozen.ts";
import { encodeTrajectory, replay } from "../../direct/trajectories/codec.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import { frozenFileOf } from "../inputs/direct-files.ts";
import { prepareAndWarn } from "../job/for-command.ts";
import { framesOfJob } from "../job/job.ts";
import { finishTrajectories } from "../stages/4-edit.ts";
import { samplesForWindows } from "../stages/5-perform.ts";

export interface FreezeOptions extends Listeners {
  /** IDs, in which a star matches anything. By default everyone. */
  readonly agents?: readonly string[];
  /** In place of the shot's cut. */
  readonly frames?: string | number;
  /** Removes their frozen paths instead, so that the simulation steers them again. */
  readonly thaw?: boolean;
}

export interface FreezeResult {
  readonly file: string;
  /** How many were frozen or thawed now, and how many are frozen in all. */
  readonly agents: number;
  readonly frozen: number;
}

const unmatchedError = (pattern: string, ids: readonly string[], kind: string): InputError =>
  new InputError(
    undefined,
    `No ${kind} matches "${pattern}".`,
    suggest(pattern, new Set(ids.map((id) => `${crowdOf(id)}/*`))),
  );

function selectToFreeze(ids: readonly string[], patterns: readonly string[] | undefined): (id: string) => boolean {
  const idle = patterns?.find((pattern) => !ids.some(idMatcher([pattern])));
  if (idle !== undefined) throw unmatchedError(idle, ids, "agent");
  return idMatcher(patterns ?? ["*"]);
}

/** A pattern that matches no frozen agent is a warning, or an error if no pattern matches any. */
function selectToThaw(ids: readonly string[], { agents: patterns, onWarning }: FreezeOptions): readonly string[] {
  if (!patterns) return ids;
  const frozen = new Set(ids);
  const found = patterns.map((pattern) =>
    pattern.includes("*") ? ids.filter(idMatcher([pattern])) : frozen.has(pattern) ? [pattern] : [],
  );
  const idle = patterns.filter((_, index) => found[index].length === 0);
  if (idle.length > 0 && idle.length === patterns.length) throw unmatchedError(idle[0], ids, "frozen agent");
  if (idle.length > 0)
    onWarning?.(
      `No frozen agent matches "${idle[0]}"${idle.length > 1 ? ` or ${counted(idle.length - 1, "other")}` : ""}.`,
    );
  return found.flat();
}

function refuseCopies(originals: readonly string[], ids: readonly string[], patterns: readonly string[] = []): void {
  for (const matches of patterns.map((pattern) => idMatcher([pattern]))) {
    const copy = originals.some(matches) ? undefined : ids.find(matches);
    if (copy === undefined) continue;
    const [original] = originals.filter((id) => copy.startsWith(`${id}+`)).sort((a, b) => b.length - a.length);
    throw new InputError(
      undefined,
      `${copy} is an edit's copy, and has no path of its own.`,
      `Freeze the original, ${original}, which it follows.`,
    );
  }
}

/**
 * An agent's path over the `recorded` samples, or nothing if it is frozen for all of them already. Frozen samples are
 * kept exactly.
 */
function capturePath(
  { agent, frozen, arrived, carrier, history: { visits, deeds } }: AgentPlan,
  recorded: SampleRange,
  newMend: Mend | undefined,
): FrozenPath | undefined {
  const [first, last] = frozen?.samples ?? [0, 0];
  if (frozen && first <= recorded[0] && last >= recorded[1]) return undefined;
  const samples: [number, number] = [Math.min(first, recorded[0]), Math.max(last, recorded[1])];
  const trajectory = agent.trajectory(...samples);
  if (frozen) {
    const kept = replay(trackOf(frozen), first)(first, last);
    for (const [curve, values] of kept.curves.entries()) trajectory.curves[curve].set(values, first - samples[0]);
    trajectory.running.set(kept.running, first - samples[0]);
  }
  const { start, present, program } = agent;
  const mend = frozen?.mend ?? newMend;
  return {
    samples,
    start,
    pace: program.pace,
    present: present && [present[0], present[1]],
    arrived,
    carried: carrier && true,
    history: (visits ?? deeds) && { visits: visits?.slice(), deeds: deeds?.slice() },
    mend: mend && { first: mend.first, millimetres: [...mend.millimetres] },
    ...withTrack(encodeTrajectory(trajectory)),
  };
}

/** Writes the file of frozen paths, or removes it if there are none. */
function storePaths(file: string, paths: FrozenPaths, clock: Clock): Promise<void> {
  return paths.size > 0 ? publish(file, frozenText(paths, clock)) : rm(file, { force: true });
}

async function freezeAgents(loaded: LoadedShot, file: string, options: FreezeOptions): Promise<FreezeResult> {
  const stored = await readIfThere(file);
  const paths = new Map(stored ? readFrozen(stored, file, loaded.shot) : []);
  const { job, agents: edited } = await prepareAndWarn(loaded, { ...options, movie: false });
  const { plans, recorded, mends, unmended } = await finishTrajectories(
    job.direct,
    samplesForWindows(job.windows),
    loaded.errorAt,
  );
  const frames = framesOfJob(job);
  for (const warning of unmendedWarnings(unmended, job.direct, frames[0], frames[frames.length - 1]))
    options.onWarning?.(warning);
  const originalIds = plans.map(({ agent }) => agent.id);
  const editedIds = edited.map(({ id }) => id);
  refuseCopies(originalIds, editedIds, options.agents);
  const isChosen = selectToFreeze(originalIds, options.agents);
  const chosen = plans.filter(({ agent }) => isChosen(agent.id));
  for (const plan of chosen) {
    const path = capturePath(plan, recorded, mends.get(plan.agent.id));
    if (path) paths.set(plan.agent.id, path);
  }
  await storePaths(file, paths, loaded.shot);
  return { file, agents: chosen.length, frozen: paths.size };
}

/**
 * Thawing plays no path, so it works even if the shot's origin or rate has changed. Thawing everyone does not read the
 * file.
 */
async function thawAgents(loaded: LoadedShot, file: string, options: FreezeOptions): Promise<FreezeResult> {
  const stored = options.agents && (await readIfThere(file));
  const before = stored ? readFrozenFile(stored, file) : undefined;
  const paths = new Map(before?.paths);
  let agents = 0;
  for (const id of selectToThaw([...paths.keys()], options)) agents += Number(paths.delete(id));
  await storePaths(file, paths, before?.clock ?? loaded.shot);
  return { file, agents, frozen: paths.size };
}

/** Freezes from the origin to a few seconds beyond each end of the cut. Freezing again only ever lengthens a path. */
export async function freezeShot(loaded: LoadedShot, options: FreezeOptions = {}): Promise<FreezeResult> {
  return (options.thaw ? thawAgents : freezeAgents)(loaded, frozenFileOf(loaded), options);
}
