import { loadShot, render } from "../../dist/index.js";

export const OUT = "out/pictures";

/** Renders one frame of a shot on this machine, and gives its file. */
export async function frameOf(file, frame, options) {
  const shot = await loadShot(file);
  await render(shot, { out: `${OUT}/${shot.name}`, frames: frame, movie: false, farm: "", force: true, ...options });
  return `${OUT}/${shot.name}/frames/${shot.name}.${frame}.png`;
}
