// Archive stores the final tracks and programs, in batches of neighbours. Its input is an `ArchiveInput`.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ArchivedAgent, encodeBatch } from "../../archive/encode-batch.ts";
import type { Windows } from "../../archive/windows.ts";
import { batchFile, writeIndex } from "../../archive/write-index.ts";
import { InputError } from "../../core/errors.ts";
import { upTo } from "../../core/math/scalar.ts";
import { once } from "../../core/memo.ts";
import { type PublishFence, publishFenced } from "../../core/storage/fence.ts";
import { hashData } from "../../core/storage/hash.ts";
import { pack, unpack } from "../../core/storage/pack.ts";
import type { DirectedAgent } from "../../direct/agent.ts";
import { splitIntoBatches } from "../../direct/batching.ts";
import type { Collision } from "../../direct/collisions/collisions.ts";
import type { DirectInput } from "../../direct/input.ts";
import { encodeTrajectory, quantise, replay } from "../../direct/trajectories/codec.ts";
import { formatPath } from "../../shot/explain.ts";
import type { ErrorAt } from "../../shot/load.ts";
import type { Layout } from "../job/layout.ts";
import { directShot } from "./2-direct.ts";
import { finishTrajectories } from "./4-edit.ts";
import { type Interplay, performAgent, performCrowd, samplesForWindows } from "./5-perform.ts";
import { hashCrowdInput } from "./key.ts";

export interface ArchiveInput {
  readonly direct: DirectInput;
  /** The number of agents in each batch. */
  readonly batchSize: number;
}

/** The key leaves out the stretch of time, since a longer archive serves a shorter cut too. */
export const archiveKeyOf = ({ direct, batchSize }: ArchiveInput): string =>
  hashData([hashCrowdInput(direct), batchSize]);

/** The shot was checked when the job was made, and its file is not at hand now. */
const errorAt: ErrorAt = (path, problem, remedy) => new InputError({ file: formatPath(path) }, problem, remedy);

/**
 * An agent as the first task leaves it for its batch's task. If it has no `track`, that task computes one from the
 * input.
 */
interface PendingAgent extends Omit<DirectedAgent, "trajectory" | "deeds"> {
  readonly watched: boolean;
  readonly interplay: Interplay;
  readonly track?: Uint8Array;
}

interface PendingBatch {
  readonly agents: readonly PendingAgent[];
  /** The other batches that hold its agents' partners. */
  readonly partners: readonly number[];
}

/** What the first task leaves for the task that writes the index. */
interface Summary {
  readonly batches: number;
  readonly unmended: Pick<Collision, "a" | "b" | "seconds">[];
}

/** The summary's file is numbered as the batches' files are. */
const SUMMARY_NUMBER = -1;

/** The IDs of the agents that anyone may look at. */
function lookTargetsOf({ crowds }: DirectInput, agents: readonly DirectedAgent[]): Set<string> {
  const lookers = [
    ...Object.values(crowds).flatMap(({ triggers }) => triggers),
    ...agents.flatMap(({ program }) => program.filters),
  ];
  return new Set(lookers.flatMap(({ look }) => (typeof look === "string" ? [look] : [])));
}

/**
 * Writes one archive in three kinds of task, which may run on different machines: `splitTracks`, `writeBatch` and
 * `writeIndex`.
 */
export class ArchiveWriter {
  private readonly key: string;
  private readonly traces = once(async () => {
    const { agents } = await directShot(this.input.direct, errorAt);
    return new Map(agents.map(({ id, trajectory }) => [id, trajectory]));
  });

  constructor(
    private readonly input: ArchiveInput,
    private readonly windows: Windows,
    private readonly layout: Layout,
  ) {
    this.key = archiveKeyOf(input);
  }

  private pendingFile(batch: number): string {
    return this.layout.simulation(hashData([this.key, this.windows]), batch);
  }

  /** Works out the final tracks, and leaves a file of agents for each batch. */
  async simulateAndBatch(fence?: PublishFence): Promise<void> {
    const { direct, batchSize } = this.input;
    const samples = samplesForWindows(this.windows);
    const { plans, agents, unmended } = await finishTrajectories(direct, samples, errorAt, fence);
    const watched = lookTargetsOf(direct, agents);
    const interplayOf = performCrowd({ plans, agents }, direct, this.windows);
    const batches = splitIntoBatches(agents, batchSize);
    const batchOf = once(() => new Map(batches.flatMap((members, batch) => members.map(({ id }) => [id, batch]))));
    for (const [batch, members] of batches.entries()) {
      const pending = members.map((member): PendingAgent => {
        const { trajectory, deeds, ...agent } = member;
        return {
          ...agent,
          watched: watched.has(agent.id),
          interplay: interplayOf(member),
          track: agent.simulated ? encodeTrajectory(trajectory(...samples)) : undefined,
        };
      });
      const contacts = pending.flatMap(({ interplay }) => interplay.contacts ?? []);
      const holding = new Set(
        contacts.map((contact) => ("partner" in contact ? batchOf().get(contact.partner) : batch)),
      );
      const partners = upTo(batches.length).filter((other) => other !== batch && holding.has(other));
      await publishFenced(this.pendingFile(batch), pack({ agents: pending, partners } satisfies PendingBatch), fence);
    }
    const summary: Summary = {
      batches: batches.length,
      unmended: unmended.map(({ a, b, seconds }) => ({ a, b, seconds })),
    };
    await publishFenced(this.pendingFile(SUMMARY_NUMBER), JSON.stringify(summary), fence);
  }

  async writeBatch(batch: number, fence?: PublishFence): Promise<void> {
    const { key, windows } = this;
    const archived: ArchivedAgent[] = [];
    const { agents, partners } = unpack<PendingBatch>(await readFile(this.pendingFile(batch)));
    for (const { track, interplay, ...agent } of agents) {
      const trace = track
        ? replay(track, samplesForWindows(windows)[0])
        : ((await this.traces()).get(agent.id) as DirectedAgent["trajectory"]);
      const trajectory: DirectedAgent["trajectory"] = (first, last) => quantise(trace(first, last));
      archived.push({ ...agent, trajectory, ...performAgent({ ...agent, trajectory }, interplay, windows) });
    }
    await publishFenced(
      join(this.layout.archive, batchFile(batch, key, windows)),
      encodeBatch(archived, windows, partners),
      fence,
    );
  }

  async writeIndex(fence?: PublishFence): Promise<void> {
    const { key, windows } = this;
    const { batches, unmended }: Summary = JSON.parse(await readFile(this.pendingFile(SUMMARY_NUMBER), "utf8"));
    const header = { key, seed: this.input.direct.seed, windows, unmended };
    await writeIndex(this.layout.archive, header, batches, (file, content) => publishFenced(file, content, fence));
  }
}
