import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { packedKitPiece } from "../../character/kit/store.ts";
import { WorkError } from "../../core/errors.ts";
import { upTo, wrap } from "../../core/math/scalar.ts";
import { pack } from "../../core/storage/pack.ts";
import { PRODUCT_ROOT } from "../../core/system/product.ts";
import { recipeHash, recipeOf, visitClips } from "../plan/keys.ts";
import type { FramePlan, Planner } from "../plan/planner.ts";
import { mergeTiles } from "../plan/tiles.ts";
import type { DrawRequest, Pass, Recipe, Rectangle } from "../request.ts";
import { SETTINGS } from "../staging.ts";
import { type Renderer, Tab } from "./tab.ts";

export interface DrawerOptions {
  readonly threads?: number;
  /** A browser that takes longer over one frame has hung. By default it grows with the work. */
  readonly frameSeconds?: number;
}

export interface Drawn {
  readonly rectangles: readonly Rectangle[];
  /** Each rectangle's RGB bytes in turn. */
  readonly pixels: Buffer;
  readonly renderer: Renderer;
}

/** Browsers leak, so each is replaced after this many frames. */
const FRAMES_A_BROWSER = 1500;
const SPARE_RECIPES = 20_000;

/** The R2 sequence, within one sample's width. Time runs in order through the passes, and this does not follow it. */
function jitterOf(pass: number, passes: number, samplesAcross: number): [number, number] {
  if (passes === 1) return [0, 0];
  return [0.7548776662, 0.569840291].map((step) => (wrap(0.5 + pass * step, 1) - 0.5) / samplesAcross) as [
    number,
    number,
  ];
}

/** A browser and what it has been told. */
interface OpenTab {
  readonly tab: Tab;
  readonly recipes: Map<string, number>;
  readonly assets: Map<string, unknown>;
  frames: number;
  drawing: number;
}

/** Draws tiles in a browser that starts when it is first needed, stays open, and is replaced when it fails. */
export class Drawer {
  private current: Promise<OpenTab> | undefined;

  constructor(private readonly options: DrawerOptions = {}) {}

  private async start(): Promise<OpenTab> {
    const assets = new Map<string, unknown>();
    const script = await readFile(join(PRODUCT_ROOT, "dist", "page.js"));
    const tab = await Tab.open(
      script,
      (path) => (path.startsWith("kit/") ? packedKitPiece(path.slice(4)) : pack(assets.get(path))),
      this.options.threads,
    );
    return { tab, assets, recipes: new Map(), frames: 0, drawing: 0 };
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

  private requestFor(
    { recipes, assets }: OpenTab,
    { setting, troupe, set, staging, grid }: Planner,
    { agents, states }: FramePlan,
    tiles: readonly number[],
  ): DrawRequest {
    const wanted = new Set(tiles);
    const drawn = agents.filter((agent) => agent.tiles.some((tile) => wanted.has(tile)));
    const forget = recipes.size > 2 * agents.length + SPARE_RECIPES;
    if (forget) recipes.clear();
    const newRecipes: [number, Recipe][] = [];
    const numbers = drawn.map(({ actor }) => {
      const { hex } = recipeHash(actor);
      if (!recipes.has(hex)) newRecipes.push([recipes.set(hex, recipes.size).size - 1, recipeOf(actor)]);
      return recipes.get(hex) as number;
    });
    const clips = troupe.shelf.hashes.map(() => "");
    const count = SETTINGS[staging.quality].passes;
    const passes = upTo(count).map((pass): Pass => {
      const rows: number[] = [];
      drawn.forEach(({ moments }, index) => {
        const moment = moments[pass];
        if (!moment) return;
        rows.push(numbers[index], moment.state, moment.level, moment.casterLevel, moment.cascades);
        visitClips(states, moment.state, (clip) => {
          clips[clip] = troupe.shelf.hashes[clip];
        });
      });
      return { jitter: jitterOf(pass, count, setting.samplesAcross), agents: Uint32Array.from(rows) };
    });
    for (const [number, hash] of clips.entries()) if (hash) assets.set(`clip/${hash}`, troupe.shelf.clips[number]);
    for (const { asset, mesh } of set.pieces) assets.set(`set/${asset.hash}`, mesh);
    return { setting, passes, states, clips, newRecipes, forget, rectangles: mergeTiles(grid, tiles) };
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
      const request = this.requestFor(opened, planner, plan, tiles);
      const usual = 300 + request.passes.length * (plan.agents.length / 200 + tiles.length / 20);
      const pixels = await opened.tab.draw(pack(request), this.options.frameSeconds ?? usual);
      if (pixels?.length !== request.rectangles.reduce((sum, [, , width, height]) => sum + width * height * 3, 0))
        throw new WorkError("The browser sent only part of the picture.", "", true);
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
