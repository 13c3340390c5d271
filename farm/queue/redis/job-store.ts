// What Redis knows of jobs, besides their tasks. None of it is needed to know which frames are done.
import type { Redis } from "ioredis";
import { type Task, taskSchema } from "../../../src/pipeline/job/tasks.ts";
import { type FinalState, type JobRecord, type Ticket, ticketSchema } from "./ticket.ts";

export interface LogLine {
  readonly time: string;
  readonly worker?: string;
  readonly text: string;
}

type JobRun = Pick<Ticket, "id" | "run">;
type Command = readonly (string | number)[];

const LIVE = "crowdfarm:live";
const ALL = "crowdfarm:jobs";
const KEPT_SECONDS = 7 * 24 * 3600;
const KEPT_LINES = 10_000;

const keyOf = (id: string, suffix?: string): string => `crowdfarm:job:${id}${suffix ? `:${suffix}` : ""}`;
const KEY_SUFFIXES = ["passed", "failures", ...taskSchema.options.map(({ shape }) => shape.kind.value)];

/** Runs commands as one, unless the run is over or forgotten, so that a worker who is late can change nothing. */
const WHILE_LIVE = `
local run, state, step = unpack(redis.call("HMGET", KEYS[1], "run", "state", "step"))
if run ~= ARGV[1] or (state ~= "running" and state ~= "paused") or (ARGV[2] ~= "" and ARGV[2] ~= step) then return 0 end
for _, command in ipairs(cjson.decode(ARGV[3])) do redis.call(unpack(command)) end
return 1`;

/** Workers of other versions read these fields too, so the pool is still stored as `crew`. */
function parseJobRecord({ ticket, crew, step, total, target, ...rest }: Record<string, string>): JobRecord | undefined {
  try {
    const numbers = { step: Number(step), total: Number(total), target: Number(target) };
    return {
      ...rest,
      ...ticketSchema.parse(JSON.parse(ticket)),
      ...numbers,
      pool: JSON.parse(crew ?? "null") ?? undefined,
    } as JobRecord;
  } catch {
    return undefined;
  }
}

function logCommands(id: string, text: string, worker?: string): Command[] {
  const line: LogLine = { time: new Date().toISOString(), worker, text };
  return [
    ["RPUSH", keyOf(id, "log"), JSON.stringify(line)],
    ["LTRIM", keyOf(id, "log"), -KEPT_LINES, -1],
  ];
}

export class JobStore {
  /** Lines that are logged through this store bear the `worker`'s name. */
  constructor(
    readonly redis: Redis,
    private readonly worker?: string,
  ) {}

  private async write({ id, run }: JobRun, commands: readonly Command[], atStep?: number): Promise<boolean> {
    const words = JSON.stringify(commands.map((command) => command.map(String)));
    return (await this.redis.eval(WHILE_LIVE, 1, keyOf(id), run, atStep ?? "", words)) === 1;
  }

  /** Replaces any earlier run of the job, but for its log. */
  async open(ticket: Ticket, text: string): Promise<void> {
    const { id, run } = ticket;
    const commands = [
      ["DEL", keyOf(id), ...KEY_SUFFIXES.map((suffix) => keyOf(id, suffix))],
      [
        "HSET",
        keyOf(id),
        "ticket",
        JSON.stringify(ticket),
        "run",
        run,
        "state",
        "running",
        "step",
        0,
        "total",
        0,
        "target",
        0,
      ],
      ...logCommands(id, text),
      ["PERSIST", keyOf(id, "log")],
      ["SADD", LIVE, id],
      ["SADD", ALL, id],
    ];
    await this.redis.multi(commands.map(([name, ...rest]) => [String(name).toLowerCase(), ...rest])).exec();
  }

  async readJob(id: string): Promise<JobRecord | undefined> {
    return parseJobRecord(await this.redis.hgetall(keyOf(id)));
  }

  /** In the order in which workers serve them. Those that ended in the last week are among `all`. */
  async listJobs(which: "live" | "all"): Promise<JobRecord[]> {
    const list = which === "live" ? LIVE : ALL;
    const ids = await this.redis.smembers(list);
    const found = await Promise.all(ids.map((id) => this.redis.hgetall(keyOf(id))));
    const expired = ids.filter((_, index) => !found[index].ticket);
    if (expired.length > 0) await this.redis.srem(list, expired);
    return found
      .flatMap((fields) => parseJobRecord(fields) ?? [])
      .sort((a, b) => b.priority - a.priority || Date.parse(a.submitted) - Date.parse(b.submitted));
  }

  log(run: JobRun, text: string): Promise<boolean> {
    return this.write(run, logCommands(run.id, text, this.worker));
  }

  async lines(id: string): Promise<LogLine[]> {
    return (await this.redis.lrange(keyOf(id, "log"), 0, -1)).map((line) => JSON.parse(line));
  }

  setState(run: JobRun, state: "running" | "paused", text: string): Promise<boolean> {
    return this.write(run, [["HSET", keyOf(run.id), "state", state], ...logCommands(run.id, text)]);
  }

  /** Stores the job's pool of workers. Only the first call has any effect. */
  settlePool(run: JobRun, pool: JobRecord["pool"]): Promise<boolean> {
    return this.write(run, [["HSETNX", keyOf(run.id), "crew", JSON.stringify(pool)]]);
  }

  /** Notes that the job needs to make no archive, unless it has begun to. */
  noteArchived(record: JobRecord): Promise<boolean> {
    const ticket = JSON.stringify(ticketSchema.parse({ ...record, archived: true }));
    return this.write(record, [["HSET", keyOf(record.id), "ticket", ticket]], 0);
  }

  /** Does nothing unless `step` phases have been opened so far. */
  openPhase(run: JobRun, step: number, phase: Task["kind"], total: number, target: number): Promise<boolean> {
    const fields = ["step", step + 1, "phase", phase, "total", total, "target", target];
    return this.write(run, [["HSET", keyOf(run.id), ...fields]], step);
  }

  /** Notes a frame, or a task of another phase. One that is done twice counts once, with the tiles that were drawn. */
  noteDone(run: JobRun, phase: Task["kind"], unit: string | number, tiles: number): Promise<boolean> {
    return this.write(run, [[tiles > 0 ? "HSET" : "HSETNX", keyOf(run.id, phase), unit, tiles]]);
  }

  noteRendererKind(run: JobRun, kind: string): Promise<boolean> {
    return this.write(run, [["HSET", keyOf(run.id), "kind", kind]]);
  }

  async countDone({ id, phase }: JobRecord): Promise<number> {
    return phase ? this.redis.hlen(keyOf(id, phase)) : 0;
  }

  async tilesDrawn(id: string): Promise<number> {
    const counts = await Promise.all(["tiles", "frames"].map((phase) => this.redis.hvals(keyOf(id, phase))));
    return counts.flat().reduce((sum, tiles) => sum + Number(tiles), 0);
  }

  /** Records why a worker will not take the job. With no reason, it clears that record. */
  passOver(run: JobRun, worker: string, reason: string | undefined): Promise<boolean> {
    const key = keyOf(run.id, "passed");
    if (reason === undefined) return this.write(run, [["HDEL", key, worker]]);
    return this.write(run, [["HSET", key, worker, reason], ...logCommands(run.id, `Passed over: ${reason}`, worker)]);
  }

  /** Gives the reason of each worker that will not take the job, by the worker's name. */
  passedOver(id: string): Promise<Record<string, string>> {
    return this.redis.hgetall(keyOf(id, "passed"));
  }

  /** Returns the number of workers on which that task has failed. */
  async noteFailure(run: JobRun, task: string, worker: string, text: string): Promise<number> {
    const key = keyOf(run.id, "failures");
    await this.write(run, [["SADD", key, `${task} ${worker}`], ...logCommands(run.id, text, worker)]);
    return (await this.redis.smembers(key)).filter((pair) => pair.startsWith(`${task} `)).length;
  }

  /** Returns false if the job had already ended. */
  end(run: JobRun, state: FinalState, error?: string): Promise<boolean> {
    const { id } = run;
    return this.write(run, [
      ["HSET", keyOf(id), "state", state, ...(error ? ["error", error] : [])],
      ...logCommands(id, { done: "Done.", cancelled: "Cancelled.", failed: `Failed: ${error}` }[state], this.worker),
      ["SREM", LIVE, id],
      ...[undefined, "log", ...KEY_SUFFIXES].map((suffix) => ["EXPIRE", keyOf(id, suffix), KEPT_SECONDS]),
    ]);
  }
}
