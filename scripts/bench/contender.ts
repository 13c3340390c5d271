// Draws the square's frames in a process of its own, so that its memory can be told apart, and prints its times as JSON.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import PQueue from "p-queue";
import { renderShot } from "../../farm/operations.ts";
import { CURVE } from "../../src/animate/curves.ts";
import { upTo } from "../../src/core/math/scalar.ts";
import { publish } from "../../src/core/storage/files.ts";
import { pack } from "../../src/core/storage/pack.ts";
import { encodePng } from "../../src/formats/png.ts";
import { Drawer } from "../../src/render/browser/drawer.ts";
import { Tab } from "../../src/render/browser/tab.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { castOf } from "./cast.ts";
import { BENCH_FOLDER, squareShot } from "./scenes.ts";
import { stockCast } from "./stock/assets.ts";
import type { StockFrame, StockScene } from "./stock/scene.ts";

export interface Timing {
  readonly renderer: string;
  readonly firstSeconds: number;
  readonly frameSeconds: number;
  readonly picture: string;
  readonly note: string;
}

const FRAMES = 12;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The product's own render, less the archive and the movie. */
async function ours(loaded: LoadedShot): Promise<Timing> {
  const [drawer, options] = [new Drawer(), { out: join(BENCH_FOLDER, "ours"), force: true, movie: false }];
  const firstSeconds = await secondsOf(() => renderShot(loaded, { ...options, frames: 1001 }, drawer));
  // A job's first frame also casts everyone, which a long job does once, so the clock starts after it.
  const marks: number[] = [];
  await renderShot(
    loaded,
    {
      ...options,
      frames: `1001-${1003 + 2 * FRAMES}`,
      onProgress: ({ phase, done }) => phase === "frames" && done > 0 && marks.push(performance.now()),
    },
    drawer,
  );
  const { identity } = await drawer.renderer();
  await drawer.close();
  const frameSeconds = (marks[marks.length - 1] - marks[0]) / (marks.length - 1) / 1000;
  return {
    renderer: identity,
    firstSeconds,
    frameSeconds,
    picture: join(options.out, "frames", `${loaded.shot.name}.1001.png`),
    note: "everyone different",
  };
}

async function stock(loaded: LoadedShot): Promise<Timing> {
  const { troupe, selection } = await castOf(loaded);
  const { camera, look, resolution, crowds } = loaded.shot;
  const scene: StockScene = {
    camera,
    look,
    resolution,
    halfSide: crowds.square.place.area?.[2][0] ?? 0,
    ...(await stockCast(troupe, selection)),
  };
  const pictureOf = (frame: number): string => join(BENCH_FOLDER, "stock", `${loaded.shot.name}.${1001 + frame}.png`);
  const start = performance.now();
  const tab = await Tab.open(await readFile("out/.scripts/stock-page.js"), () => pack(scene));
  const draw = async (frame: number, multisample: boolean): Promise<void> => {
    const seconds = frame / 24;
    const places = Float32Array.from(
      selection.agents.flatMap(({ batch, agent }) =>
        [CURVE.x, CURVE.z, CURVE.heading].map((curve) => batch.curves.valueAt(agent, curve, seconds)),
      ),
    );
    const pixels = await tab.draw(pack({ seconds, places, multisample } satisfies StockFrame), 600);
    await publish(pictureOf(frame), await encodePng({ width: resolution[0], height: resolution[1], pixels }));
  };
  await draw(0, true);
  const firstSeconds = (performance.now() - start) / 1000;
  // It gets whichever way to four samples is faster here, and as many frames in hand as ours.
  await draw(0, false);
  const multisample = (await secondsOf(() => draw(1, true))) < (await secondsOf(() => draw(1, false)));
  const all = await secondsOf(() =>
    new PQueue({ concurrency: 3 }).addAll(upTo(FRAMES).map((frame) => () => draw(frame, multisample))),
  );
  await tab.close();
  return {
    renderer: tab.renderer.identity,
    firstSeconds,
    frameSeconds: all / FRAMES,
    picture: pictureOf(0),
    note: `50 people repeated, ${multisample ? "multisampled" : "supersampled"}`,
  };
}

const [contender, count] = process.argv.slice(2);
console.log(JSON.stringify(await (contender === "ours" ? ours : stock)(await squareShot(Number(count)))));
