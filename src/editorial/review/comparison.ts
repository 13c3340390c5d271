// Two versions of a frame side by side, and a third panel that shows where they differ.

import { clamp, upTo } from "../../core/math/scalar.ts";
import { sharp } from "../../core/system/sharp.ts";
import { counted } from "../../core/text.ts";
import { encodePng, type Picture } from "../../formats/png.ts";
import { gridOf, TILE_PIXELS, tileRectangle } from "../../render/plan/tiles.ts";
import type { Resolution } from "../../shot/shot.ts";
import { burnIn, drawSlate } from "../captions.ts";

const PANEL_WIDTHS = [480, 960] as const;
const GAP_PIXELS = 4;
const MARK = [255, 64, 160];
const OUTLINE = [255, 200, 0];

export interface Side {
  readonly label: string;
  /** None if this version lacks the frame. */
  readonly picture?: Picture;
}

export interface Difference {
  /** For each pixel of the later picture, the most levels by which a channel differs. */
  readonly levels: Uint8Array;
  readonly tiles: readonly number[];
}

function resize({ width, height, pixels }: Picture, size: Resolution): Promise<Buffer> {
  return sharp(pixels, { raw: { width, height, channels: 3 } })
    .resize(...size, { fit: "contain", background: "#000" })
    .raw()
    .toBuffer();
}

/** A picture of another size is fitted to the later one first. */
export async function findDifference(earlier: Picture, later: Picture): Promise<Difference> {
  const { width, height, pixels } = later;
  const isSameSize = earlier.width === width && earlier.height === height;
  const other = isSameSize ? earlier.pixels : await resize(earlier, [width, height]);
  const { columns } = gridOf([width, height]);
  const levels = new Uint8Array(width * height);
  const tiles = new Set<number>();
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] === other[at]) continue;
    const pixel = Math.floor(at / 3);
    levels[pixel] = Math.max(levels[pixel], Math.abs(pixels[at] - other[at]));
    tiles.add(Math.floor(pixel / width / TILE_PIXELS) * columns + Math.floor((pixel % width) / TILE_PIXELS));
  }
  return { levels, tiles: [...tiles].sort((a, b) => a - b) };
}

/** The picture in dim grey, with the pixels that differ in colour and their tiles outlined. */
function drawDifference(
  { width, height, pixels }: Picture,
  { levels, tiles }: Difference,
  linePixels: number,
): Picture {
  const marked = new Uint8Array(pixels.length);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const grey = (pixels[3 * pixel] + 2 * pixels[3 * pixel + 1] + pixels[3 * pixel + 2]) / 10;
    // Even one level of difference must be seen.
    const weight = levels[pixel] ? Math.min(1, 0.3 + levels[pixel] / 48) : 0;
    for (let k = 0; k < 3; k++) marked[3 * pixel + k] = grey + (MARK[k] - grey) * weight;
  }
  const grid = gridOf([width, height]);
  for (const tile of tiles) {
    const [left, top, columns, rows] = tileRectangle(grid, tile);
    for (const y of upTo(rows))
      for (let x = 0; x < columns; x++)
        if (Math.min(x, y, columns - 1 - x, rows - 1 - y) < linePixels)
          marked.set(OUTLINE, 3 * ((top + y) * width + left + x));
  }
  return { width, height, pixels: marked };
}

/** The size of each of the three panels, for frames of that size. */
export function panelSizeOf({ width, height }: Picture): Resolution {
  const across = clamp(width, ...PANEL_WIDTHS);
  return [across, clamp(Math.round((across * height) / width), 64, 2 * PANEL_WIDTHS[1])];
}

export const comparisonSizeOf = ([width, height]: Resolution): Resolution => [3 * width + 2 * GAP_PIXELS, height];

/** One picture of the movie, as PNG. */
export async function drawComparison(
  frame: number,
  [earlier, later]: readonly [Side, Side],
  difference: Difference | undefined,
  size: Resolution,
): Promise<Buffer> {
  const linePixels = Math.ceil((later.picture?.width ?? 0) / size[0] / 2);
  const third: Side = {
    label: difference ? `${counted(difference.tiles.length, "tile differs", "tiles differ")} in` : "no comparison in",
    picture: difference && later.picture && drawDifference(later.picture, difference, linePixels),
  };
  const [width, height] = comparisonSizeOf(size);
  const pixels = new Uint8Array(width * height * 3);
  const rowBytes = size[0] * 3;
  for (const [index, { label, picture }] of [earlier, later, third].entries()) {
    const panel = picture ? await resize(picture, size) : (await drawSlate(size, "no frame", [])).pixels;
    await burnIn({ width: size[0], height, pixels: panel }, { name: label, frame: String(frame), timecode: "" });
    for (const row of upTo(height))
      pixels.set(
        panel.subarray(row * rowBytes, (row + 1) * rowBytes),
        3 * (row * width + index * (size[0] + GAP_PIXELS)),
      );
  }
  return encodePng({ width, height, pixels });
}
