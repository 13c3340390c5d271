import { decodePng } from "../../formats/png.ts";
import type { Drawer } from "../browser/drawer.ts";
import type { Planner } from "../plan/planner.ts";
import { mergeTiles, pasteRectangle } from "../plan/tiles.ts";
import { encodeFrame } from "./frame-file.ts";
import type { Survey } from "./survey.ts";

/**
 * A frame's file: the survey's good tiles, with `tiles` drawn anew. A stale tile that is not among them is left black
 * and gets no key, so a part of a frame can never pass for the whole.
 */
export async function patchFrame(
  planner: Planner,
  { plan, keys, kept, stale }: Survey,
  tiles: readonly number[],
  drawer: Drawer,
): Promise<Buffer> {
  const { grid, staging } = planner;
  const { width, height } = grid;
  const [drawn, ...sources] = await Promise.all([
    tiles.length > 0 ? drawer.draw(planner, plan, tiles) : undefined,
    ...kept.map(({ from }) => decodePng(from.bytes)),
  ]);
  let pixels: Uint8Array;
  if (drawn && tiles.length === grid.count) pixels = drawn.pixels;
  else {
    pixels = new Uint8Array(width * height * 3);
    kept.forEach((source, index) => {
      for (const rectangle of mergeTiles(grid, source.tiles))
        pasteRectangle(
          pixels,
          width,
          rectangle,
          sources[index].pixels.subarray((rectangle[1] * width + rectangle[0]) * 3),
          width,
        );
    });
    let rest: Uint8Array = drawn?.pixels ?? new Uint8Array();
    for (const rectangle of drawn?.rectangles ?? []) {
      pasteRectangle(pixels, width, rectangle, rest, rectangle[2]);
      rest = rest.subarray(rectangle[2] * rectangle[3] * 3);
    }
  }
  const undrawn = new Set(stale);
  for (const tile of tiles) undrawn.delete(tile);
  const renderer = drawn?.renderer ?? kept[0].from.header.renderer;
  return encodeFrame(
    { width, height, pixels },
    {
      quality: staging.quality,
      renderer,
      keys: { ...keys, tiles: keys.tiles.map((key, tile) => (undrawn.has(tile) ? "" : key)) },
    },
  );
}
