import { renderShot } from "../../../farm/operations.ts";
import { Drawer } from "../../../src/render/browser/drawer.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import { folderOf, type Order, paceOf, pageOf, pictureOf, type Timing, tell, timed } from "../race/order.ts";
import { probeFrame } from "./probe.ts";
import { drawReference } from "./reference.ts";

/** The last frames of a job were planned while earlier ones were drawn, and have none behind them, so they would flatter the pace. */
const FRAMES_IN_HAND = 3;

/** The product's own render, less the movie. */
export async function runOurs(loaded: LoadedShot, order: Order): Promise<Timing> {
  const drawer = new Drawer({ page: pageOf("ours"), frameSeconds: 4 * 3600 });
  const options = { out: folderOf(loaded, order), force: true, movie: false };
  const marks: number[] = [];
  const renderAll = (): Promise<unknown> =>
    renderShot(
      loaded,
      {
        ...options,
        onProgress({ phase, done }) {
          if (phase !== "frames" || done === 0) return;
          marks.push(performance.now());
          tell("frame");
        },
      },
      drawer,
    );
  const renderFirst = (): Promise<unknown> =>
    order.task === "reference"
      ? drawReference(loaded, options.out, drawer, pictureOf(loaded, order))
      : renderShot(loaded, { ...options, frames: 1001 }, drawer);
  try {
    const firstSeconds = await timed(order.task === "all" ? renderAll : renderFirst);
    const first = { firstSeconds, renderer: (await drawer.renderer()).identity };
    if (order.task !== "frames") return first;
    // A job's first frame also casts everyone, which a long job does once, so the clock starts after it.
    await renderAll();
    tell("probing");
    const frameSeconds = paceOf(marks.slice(0, -FRAMES_IN_HAND));
    return { ...first, frameSeconds, ...(await probeFrame(loaded, options.out, drawer)) };
  } finally {
    await drawer.close();
  }
}
