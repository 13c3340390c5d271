// Calls across a thread's edge. The thread offers an object of functions, and may send news unasked.
import { parentPort, Worker } from "node:worker_threads";
import { InputError, messageOf } from "../../../src/core/errors.ts";
import type { Fault } from "../../protocol.ts";
import { faultOf } from "../faults.ts";

type Offer = Record<string, (...given: never[]) => unknown>;

interface Reply {
  /** None for news. */
  readonly call?: number;
  readonly result?: unknown;
  readonly fault?: Fault;
}

/** In the thread. */
export function offer(functions: Offer): void {
  parentPort?.on("message", async ({ call, name, given }: { call: number; name: string; given: never[] }) => {
    try {
      parentPort?.postMessage({ call, result: await functions[name](...given) });
    } catch (error) {
      parentPort?.postMessage({ call, fault: faultOf(error) });
    }
  });
}

export const sendNews = (result: unknown): void => parentPort?.postMessage({ result });

/** It starts at the first call, and again at the first after it has died. */
export class Thread<Functions extends Offer, News = never> {
  private worker?: Worker;
  private calls = 0;
  private readonly waiting = new Map<number, (reply: Reply) => void>();

  constructor(
    private readonly file: string,
    private readonly options: { workerData?: unknown; onNews?(news: News): void; onDeath?(fault: Fault): void } = {},
  ) {}

  private start(): Worker {
    const fail = (fault: Fault): void => {
      this.worker = undefined;
      for (const answer of this.waiting.values()) answer({ fault });
    };
    return new Worker(this.file, { execArgv: [], workerData: this.options.workerData })
      .on("message", (reply: Reply) =>
        reply.call === undefined ? this.options.onNews?.(reply.result as News) : this.waiting.get(reply.call)?.(reply),
      )
      .on("error", (error) => {
        const fault = { problem: `Work on the shot stopped: ${messageOf(error)}`, remedy: "Undo, or change the shot." };
        this.options.onDeath?.(fault);
      })
      .on("exit", () => fail({ problem: "Work on the shot stopped.", remedy: "Try again." }));
  }

  async call<Name extends keyof Functions>(
    name: Name,
    ...given: Parameters<Functions[Name]>
  ): Promise<Awaited<ReturnType<Functions[Name]>>> {
    const call = this.calls++;
    this.worker ??= this.start();
    this.worker.postMessage({ call, name, given });
    const { result, fault } = await new Promise<Reply>((resolve) => this.waiting.set(call, resolve));
    this.waiting.delete(call);
    if (fault) throw new InputError(fault.place, fault.problem, fault.remedy);
    return result as Awaited<ReturnType<Functions[Name]>>;
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }
}
