import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pack, unpack } from "../../core/storage/pack.ts";
import { PRODUCT_ROOT } from "../../core/system/product.ts";
import type { Pixels } from "../frames/pixels.ts";
import type { FramePlan, Planner } from "../plan/planner.ts";
import { DRAWN, type Painted, type Rectangle } from "../request.ts";
import { assetAt, nothingTold, requestFor, type Told } from "./requests.ts";
import { type Renderer, Tab, type TabOptions } from "./tab.ts";

export interface DrawerOptions extends TabOptions {
  /** A browser that takes longer over one frame has hung. By default it grows with the work. */
  readonly frameSeconds?: number;
  /** The page's script, for a benchmark that wraps ours. */
  readonly page?: string;
}

export interface Drawn {
  readonly rectangles: readonly Rectangle[];
  readonly pixels: Pixels;
  readonly renderer: Renderer;
}

/** Browsers leak, so each is replaced after this many frames. */
const FRAMES_A_BROWSER = 1500;

/** A browser and what it has been told. */
interface OpenTab extends Told {
  readonly tab: Tab;
  frames: number;
  drawing: number;
}

/** Draws tiles in a browser that starts when it is first needed, stays open, and is replaced when it fails. */
export class Drawer {
  private current: Promise<OpenTab> | undefined;

  constructor(private readonly options: DrawerOptions = {}) {}

  private async start(): Promise<OpenTab> {
    const told = nothingTold();
    const script = await readFile(this.options.page ?? join(PRODUCT_ROOT, "dist", "page.js"));
    const tab = await Tab.open(script, (path) => assetAt(told, path), this.options);
    return { ...told, tab, frames: 0, drawing: 0 };
  }

  private open(): Promise<OpenTab> {
    this.current ??= this.start().catch((error) => {
      this.current = undefined;
      throw error;
    });
    return this.current;
  }

  async renderer(): Promise<Renderer> {
    return (await this.open()).tab.renderer;
  }

  /** The browser's process, if one is running. */
  async pid(): Promise<number | undefined> {
    return (await this.current?.catch(() => undefined))?.tab.pid;
  }

  /** Draws those tiles of a plan. Calls may overlap; the page takes them in turn. */
  async draw(planner: Planner, plan: FramePlan, tiles: readonly number[]): Promise<Drawn> {
    const opening = this.open();
    const opened = await opening;
    const retire = (): void => {
      if (this.current === opening) this.current = undefined;
    };
    if (++opened.frames >= FRAMES_A_BROWSER) retire();
    opened.drawing++;
    try {
      const { request, ids } = requestFor(opened, planner, plan, tiles);
      const rows = request.passes.reduce((sum, { agents }) => sum + agents.length / DRAWN.size, 0);
      const usual = 300 + rows / 100 + (request.passes.length * tiles.length) / 10;
      const painted = unpack<Painted>(await opened.tab.draw(pack(request), this.options.frameSeconds ?? usual));
      const pixels = "bytes" in painted ? painted : { ...painted, coverage: { ...painted.coverage, agents: ids } };
      return { rectangles: request.rectangles, pixels, renderer: opened.tab.renderer };
    } catch (error) {
      retire();
      throw error;
    } finally {
      if (--opened.drawing === 0 && this.current !== opening) await opened.tab.close();
    }
  }

  async close(): Promise<void> {
    const opened = this.current;
    this.current = undefined;
    await (await opened?.catch(() => undefined))?.tab.close();
  }
}
