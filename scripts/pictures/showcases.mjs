// Renders the pictures in docs/showcases.md, or those that are named. Build first.
// Usage: npx zx scripts/pictures/showcases.mjs [flee stadium commercial] [--quality Q]
import sharp from "sharp";
import { argv, fs } from "zx";
import { frameOf } from "./frame.mjs";

const { quality = "final" } = argv;

const stillOf = (name, frame, resolution) => frameOf(`shots/${name}.yaml`, frame, { resolution, quality });

const PICTURES = {
  flee: async () => sharp(await stillOf("flee/flee", 1078, "1600x900")),
  stadium: async () => sharp(await stillOf("stadium/stadium", 1070, "1600x900")),
  // The first two shots, one above the other, and then the last.
  commercial: async () =>
    sharp(await stillOf("commercial/sun", 1036, "1060x604"))
      .extend({ left: 540, background: "white" })
      .composite([
        { input: await stillOf("commercial/rush", 1020, "536x300"), left: 0, top: 0 },
        { input: await stillOf("commercial/hello", 1036, "536x300"), left: 0, top: 304 },
      ]),
};

if (!fs.existsSync("out/sets/bowl.glb")) await import("../sets.mjs");
for (const name of argv._.length > 0 ? argv._ : Object.keys(PICTURES))
  await (await PICTURES[name]()).jpeg({ quality: 82, mozjpeg: true }).toFile(`docs/pictures/${name}.jpg`);
