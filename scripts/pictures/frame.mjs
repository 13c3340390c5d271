import sharp from "sharp";
import { fs } from "zx";
import { loadShot, render } from "../../dist/index.js";

export const OUT = "out/pictures";

/** Renders one frame of a shot on this machine, and gives its file. */
export async function frameOf(file, frame, options) {
  const shot = await loadShot(file);
  await render(shot, { out: `${OUT}/${shot.name}`, frames: frame, movie: false, farm: "", force: true, ...options });
  return `${OUT}/${shot.name}/frames/${shot.name}.${frame}.png`;
}

const CELL = { width: 400, height: 260 };

/** Writes `docs/pictures/NAME.jpg`. Each row is a shot, and the frames of it that are shown. */
export async function writeStrips(name, rows) {
  const { width, height } = CELL;
  const cells = [];
  for (const [row, [shot, frames]] of rows.entries()) {
    const file = `${OUT}/${name}${row}.yaml`;
    await fs.outputJson(file, {
      version: 1,
      frames: `1001-${frames.at(-1)}`,
      ...shot,
      resolution: `${width}x${height}`,
    });
    for (const [column, frame] of frames.entries())
      cells.push({ input: await frameOf(file, frame), left: column * width, top: row * height });
  }
  const size = { width: rows[0][1].length * width, height: rows.length * height };
  await sharp({ create: { ...size, channels: 3, background: "white" } })
    .composite(cells)
    .jpeg({ quality: 82 })
    .toFile(`docs/pictures/${name}.jpg`);
}
