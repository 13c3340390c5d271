// What a contender's process is asked to do, and what it answers.
import { join, resolve } from "node:path";
import type { LoadedShot } from "../../../src/shot/load.ts";
import type { Faithfulness } from "../ours/faithfulness.ts";
import { BENCH_FOLDER } from "../scenes.ts";

export const NAMES = { ours: "crowdfarm", peer: "instanced-mesh", stock: "stock three.js" } as const;
export type Who = keyof typeof NAMES;

export interface Order {
  readonly who: Who;
  /** The shot's file. */
  readonly shot: string;
  /** The first frame alone; it and later ones; the first with full meshes; or, for us, every frame of the shot. */
  readonly task: "first" | "frames" | "reference" | "all";
  /** How a rival gets its four samples. Without it, `frames` tries both ways. */
  readonly multisample?: boolean;
}

export interface Timing {
  readonly renderer: string;
  readonly firstSeconds: number;
  readonly frameSeconds?: number;
  readonly multisample?: boolean;
  readonly floorSeconds?: number;
  readonly faithfulness?: Faithfulness;
  /** The seconds of one frame that is made with nothing overlapped. */
  readonly stages?: Readonly<Record<string, number>>;
}

/** A contender says when it has made a frame, and when what follows is no longer its own work. */
export type Message = "frame" | "probing" | Timing;

export const tell = (message: Message): void => void process.send?.(message);

export const pageOf = (who: Who): string => resolve(`out/.scripts/${who}-page.js`);

export const folderOf = ({ shot }: LoadedShot, { who, task }: Pick<Order, "who" | "task">): string =>
  join(BENCH_FOLDER, shot.name, task === "reference" ? `${who}-reference` : who);

export const pictureOf = (loaded: LoadedShot, order: Pick<Order, "who" | "task">, frame = 0): string =>
  join(folderOf(loaded, order), "frames", `${loaded.shot.name}.${1001 + frame}.png`);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
