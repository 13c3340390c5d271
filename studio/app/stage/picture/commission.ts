// One picture's round trip: the server plans it, and a worker paints it.
import type { PictureOrder } from "../../../server/stage/orders.ts";
import { callForBytes } from "../../shell/server.ts";
import type { Painting } from "./painter.worker.ts";

/** `look` is as a shot writes it. */
export type Order = Omit<PictureOrder, "look"> & { readonly look?: object };
export type Painted = Exclude<Painting, { problem: string }>;

/** Returns a function that takes one order at a time. */
export function commissioner(stage: string): (order: Order) => Promise<Painted> {
  let painter: { address: string; worker: Worker } | undefined;
  return async (order) => {
    if (!painter) {
      const address = `stage/painter/${stage}/${crypto.randomUUID()}`;
      painter = { address, worker: new Worker(`${address}/painter.worker.js`, { type: "module", name: "painter" }) };
    }
    const { address, worker } = painter;
    const answered = new Promise<Painting>((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ problem: message ?? "The painter did not start." });
    });
    try {
      const planned = await callForBytes(address, order);
      worker.postMessage(planned, [planned.buffer]);
      const painting = await answered;
      if ("problem" in painting) throw new Error(painting.problem);
      return painting;
    } catch (error) {
      // The server takes it that the painter has all that it was sent, so one that missed something is replaced.
      worker.terminate();
      painter = undefined;
      throw error;
    }
  };
}
