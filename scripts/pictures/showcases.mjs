// Renders the pictures in docs/showcases.md, or those that are named. Build first.
// Usage: npx zx scripts/pictures/showcases.mjs [flee stadium commercial] [--quality Q]
import sharp from "sharp";
import { argv, fs } from "zx";
import { loadShot, render } from "../../dist/index.js";

const OUT = "out/pictures";
const { quality = "final" } = argv;

async function frameOf(file, frame, resolution) {
  const shot = await loadShot(`shots/${file}.yaml`);
  await render(shot, {
    out: `${OUT}/${shot.name}`,
    frames: frame,
    resolution,
    quality,
    movie: false,
    farm: "",
    force: true,
  });
  return `${OUT}/${shot.name}/frames/${shot.name}.${frame}.png`;
}

const PICTURES = {
  flee: async () => sharp(await frameOf("flee/flee", 1078, "1600x900")),
  stadium: async () => sharp(await frameOf("stadium/stadium", 1070, "1600x900")),
  // The first two shots, one above the other, and then the last.
  commercial: async () =>
    sharp(await frameOf("commercial/sun", 1036, "1060x604"))
      .extend({ left: 540, background: "white" })
      .composite([
        { input: await frameOf("commercial/rush", 1020, "536x300"), left: 0, top: 0 },
        { input: await frameOf("commercial/hello", 1036, "536x300"), left: 0, top: 304 },
      ]),
};

if (!fs.existsSync("out/sets/bowl.glb")) await import("../sets.mjs");
for (const name of argv._.length > 0 ? argv._ : Object.keys(PICTURES))
  await (await PICTURES[name]()).jpeg({ quality: 82, mozjpeg: true }).toFile(`docs/pictures/${name}.jpg`);
