import { archiveShot, prepared } from "../../../farm/operations.ts";
import { upTo } from "../../../src/core/math/scalar.ts";
import { publish } from "../../../src/core/storage/files.ts";
import { encodePng } from "../../../src/formats/png.ts";
import type { Drawer } from "../../../src/render/browser/drawer.ts";
import type { BytePixels } from "../../../src/render/frames/pixels.ts";
import { type FramePlan, Planner } from "../../../src/render/plan/planner.ts";
import type { Grid } from "../../../src/render/plan/tiles.ts";
import { UNSEEN } from "../../../src/render/request.ts";
import { SETTINGS } from "../../../src/render/staging.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";

/** A full mesh takes a few megabytes, so a whole crowd's do not fit in the page. */
const PEOPLE_AT_ONCE = 400;

/** Groups tiles down the columns, since people are taller than they are wide. */
function sharesOf({ agents }: FramePlan, { columns, count }: Grid): number[][] {
  const touching = upTo(count).map((): number[] => []);
  for (const [agent, { tiles }] of agents.entries()) for (const tile of tiles) touching[tile].push(agent);
  const [shares, people] = [[[]] as number[][], new Set<number>()];
  for (const tile of upTo(columns).flatMap((column) => upTo(count / columns).map((row) => row * columns + column))) {
    if (people.size >= PEOPLE_AT_ONCE) {
      shares.push([]);
      people.clear();
    }
    shares[shares.length - 1].push(tile);
    for (const agent of touching[tile]) people.add(agent);
  }
  return shares.map((tiles) => tiles.sort((a, b) => a - b));
}

/** Draws the first frame with no error allowed in any mesh. It changes `preview` for the rest of this process. */
export async function drawReference(loaded: LoadedShot, out: string, drawer: Drawer, file: string): Promise<void> {
  Object.assign(SETTINGS.preview, { errorPixels: 0 });
  const { folder } = await archiveShot(loaded, { out });
  const planner = await Planner.open((await prepared(loaded, { out, movie: false })).job.staging, folder);
  const [plan, { width, height }] = [await planner.plan(1001), planner.grid];
  if (plan.agents.some(({ moments }) => moments.some(({ level }) => level !== 0 && level !== UNSEEN)))
    throw new Error("The reference would not have full meshes.");
  const pixels = new Uint8Array(width * height * 3);
  for (const tiles of sharesOf(plan, planner.grid)) {
    const drawn = await drawer.draw(planner, plan, tiles);
    let from = 0;
    for (const [left, top, wide, high] of drawn.rectangles)
      for (let row = top; row < top + high; row++, from += wide * 3)
        pixels.set((drawn.pixels as BytePixels).bytes.subarray(from, from + wide * 3), (row * width + left) * 3);
  }
  await publish(file, await encodePng({ width, height, pixels }));
}
