// Builds meshes in a worker, which runs the page's own script.
import type { PersonMesh } from "../../../character/person/mesh-types.ts";
import { meshOf, needsOf, type Person } from "../../../character/person/person.ts";
import { messageOf } from "../../../core/errors.ts";
import { Assets } from "../assets.ts";

export interface Order extends Pick<Person, "features" | "figure"> {
  readonly level: number;
}

type Reply = { number: number; meshes: PersonMesh[] } | { number: number; problem: string };

const WORKER_NAME = "meshes";

export class MeshBuilder {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private sent = 0;

  private start(): Worker {
    const worker = new Worker(import.meta.url, { type: "module", name: WORKER_NAME });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.waiting.get(data.number)?.(data);
    worker.onerror = ({ message }) => {
      this.worker = undefined;
      for (const [number, answer] of this.waiting)
        answer({ number, problem: `The worker that builds people failed: ${message}` });
    };
    return worker;
  }

  async build(orders: readonly Order[]): Promise<PersonMesh[]> {
    const number = this.sent++;
    this.worker ??= this.start();
    this.worker.postMessage({ number, orders });
    const reply = await new Promise<Reply>((resolve) => this.waiting.set(number, resolve));
    this.waiting.delete(number);
    if ("problem" in reply) throw new Error(reply.problem);
    return reply.meshes;
  }
}

if (globalThis.self?.name === WORKER_NAME) {
  const kit = new Assets<unknown>("kit");
  let turn = Promise.resolve();
  self.onmessage = ({ data: { number, orders } }: MessageEvent<{ number: number; orders: Order[] }>) => {
    turn = turn
      .then(async () => {
        await kit.load(orders.flatMap(({ features, level }) => needsOf(features, level)));
        self.postMessage({
          number,
          meshes: orders.map((order) => meshOf(<T>(path: string) => kit.get(path) as T, order, order.level)),
        });
      })
      .catch((error) => self.postMessage({ number, problem: messageOf(error) }));
  };
}
