// Answers strokes on a thread of their own, so that no simulation holds them up.
import { type Draft, loadDraft } from "../../../../src/shot/load.ts";
import type { StrokeOrder } from "../orders.ts";
import { offer } from "../thread.ts";
import { Brush } from "./brush.ts";

let [last, newest] = [undefined as Brush | undefined, undefined as Draft | undefined];
let opening: Promise<unknown> = Promise.resolve();

const functions = {
  show(draft: Draft): void {
    newest = draft;
    opening = opening
      .then(async () => {
        await new Promise(setImmediate);
        if (draft === newest) last = await Brush.open(await loadDraft(draft), last);
      })
      // The stage's own thread meets the same fault, and reports it.
      .catch(() => undefined);
  },
  async dab(order: StrokeOrder) {
    await opening;
    return last?.dab(order) ?? { ids: [], places: new Float32Array(), gone: [] };
  },
};

export type BrushFunctions = typeof functions;
offer(functions);
