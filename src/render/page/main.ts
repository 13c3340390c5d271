import { pack } from "../../core/storage/pack.ts";
import type { DrawRequest, PageApi } from "../request.ts";
import { fetchPacked } from "./assets.ts";
import { openContext, postPixels } from "./context.ts";
import { Easel } from "./easel.ts";
import { Painter } from "./painter.ts";

let painter: Painter;
/** Requests are drawn in turn, but one is drawn while the last one's pixels are on their way. */
let turn: Promise<unknown> = Promise.resolve();

const api: PageApi = {
  start(method) {
    const context = openContext();
    if (context) painter = new Painter(new Easel(context.gl), method);
    return context?.renderer;
  },
  async draw(number) {
    const fetched = fetchPacked<DrawRequest>(`request/${number}`);
    const drawn = Promise.all([fetched, turn]).then(async ([request]) => {
      await painter.load(request);
      return { painted: painter.paint(request) };
    });
    // A rest lets the last request's pixels leave before the next holds the thread.
    turn = drawn.then(() => new Promise((resolve) => setTimeout(resolve)));
    await postPixels(number, pack(await (await drawn).painted));
  },
};

Object.assign(globalThis, { crowdfarm: api });
