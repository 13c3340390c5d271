// What an operator can ask of a farm.

import { InputError, WorkError } from "../../src/core/errors.ts";
import type { Progress } from "../api.ts";
import { readJob } from "../job/job.ts";
import type { Address } from "./address.ts";
import { endJob } from "./ending.ts";
import { withRedis } from "./redis/connection.ts";
import { Ledger, type LogLine } from "./redis/ledger.ts";
import { type Member, roster } from "./redis/roster.ts";
import { type Entry, isLive, type State } from "./redis/ticket.ts";
import { submit } from "./submit.ts";

export interface JobStatus extends Partial<Progress> {
  readonly job: string;
  readonly shot: string;
  readonly out: string;
  /** `waiting` until a worker first takes it. */
  readonly state: State | "waiting";
  readonly priority: number;
  readonly submitted: string;
  readonly renderer?: string;
  readonly passedOver: readonly { readonly worker: string; readonly reason: string }[];
  readonly error?: string;
}

export interface WorkerStatus extends Pick<Member, "job" | "task"> {
  readonly worker: string;
  readonly version: string;
  readonly renderer: string;
}

export interface FarmStatus {
  readonly jobs: readonly JobStatus[];
  readonly workers: readonly WorkerStatus[];
}

export type Order = "pause" | "resume" | "cancel" | "retry";

/** By its ID, or by its shot's name, which means that shot's one unfinished job, or else its latest. */
async function find(ledger: Ledger, name: string): Promise<Entry> {
  const entries = (await ledger.entries("all")).filter(({ id, shot }) => id === name || shot === name);
  const live = entries.filter(isLive);
  if (live.length > 1)
    throw new InputError(
      undefined,
      `"${name}" has several jobs.`,
      `Name one of: ${live.map(({ id }) => id).join(", ")}.`,
    );
  if (entries.length === 0)
    throw new InputError(
      undefined,
      `The farm has no job "${name}".`,
      "`crowdfarm farm status` lists those that it has.",
    );
  return live[0] ?? entries.reduce((latest, entry) => (entry.submitted > latest.submitted ? entry : latest));
}

async function statusOf(ledger: Ledger, entry: Entry): Promise<JobStatus> {
  const { id, shot, out, state, priority, submitted, phase, total, crew, kind, error } = entry;
  return {
    ...{ job: id, shot, out, state: state === "running" && !phase ? "waiting" : state, priority, submitted },
    ...(phase && { phase, done: await ledger.done(entry), total }),
    renderer: crew?.renderer ?? kind,
    passedOver: Object.entries(await ledger.passedOver(id)).map(([worker, reason]) => ({ worker, reason })),
    error,
  };
}

export function farmStatus(address: Address, name: string | undefined): Promise<FarmStatus> {
  return withRedis(address, async (redis) => {
    const ledger = new Ledger(redis);
    const entries = name === undefined ? await ledger.entries("all") : [await find(ledger, name)];
    const members = (await roster(redis)).filter(({ job }) => name === undefined || job === entries[0].id);
    entries.sort((a, b) => Number(isLive(b)) - Number(isLive(a)));
    return {
      jobs: await Promise.all(entries.map((entry) => statusOf(ledger, entry))),
      workers: members.map(({ name, product, renderer, job, task }) => ({
        ...{ worker: name, version: product, renderer: renderer.identity, job, task },
      })),
    };
  });
}

export function jobLog(address: Address, name: string): Promise<LogLine[]> {
  return withRedis(address, async (redis) => {
    const ledger = new Ledger(redis);
    return ledger.lines((await find(ledger, name)).id);
  });
}

export function giveOrder(address: Address, order: Order, name: string): Promise<JobStatus> {
  return withRedis(address, async (redis) => {
    const ledger = new Ledger(redis);
    const entry = await find(ledger, name);
    const { id, state, out, shot, priority, taskTimeout } = entry;
    if (order === "retry" && (isLive(entry) || state === "done"))
      throw new WorkError(`Job ${id} is ${state}.`, "Only a failed or cancelled job can be retried.");
    if (order !== "retry" && !isLive(entry) && !(order === "cancel" && state === "cancelled"))
      throw new WorkError(`Job ${id} has ended: it is ${state}.`, `There is nothing to ${order}.`);
    if (order === "retry") await submit(redis, await readJob(entry.file), { address, priority, taskTimeout }, entry);
    else if (order === "cancel") await endJob(ledger, entry, { out, name: shot }, "cancelled");
    else if (order === "pause") await ledger.setState(entry, "paused", "Paused.");
    else await ledger.setState(entry, "running", "Resumed.");
    return statusOf(ledger, await find(ledger, id));
  });
}
