// Renders the pictures in docs/lighting.md, or those that are named. Build first.
// Usage: npx zx scripts/pictures/film.mjs [close-up street night composite] [--resolution WxH] [--quality Q]
import sharp from "sharp";
import { argv, fs, YAML } from "zx";
import { run } from "../run.mjs";
import { frameOf, OUT } from "./frame.mjs";

const { resolution = "1280x720", quality = "final" } = argv;

const stillOf = (file, options) => frameOf(file, 1001, { resolution, quality, ...options });

/** The same street with nobody in it stands for a photograph. The picture is a frame of the movie for review. */
async function composite() {
  const { camera } = YAML.parse(await fs.readFile("shots/film/composite.yaml", "utf8"));
  const files = ["floor", "houses", "fittings"].map((name) => `${name}.glb`);
  await fs.outputJson("out/sets/plate.yaml", {
    version: 1,
    camera,
    look: "../../shots/film/afternoon.yaml",
    set: { files },
  });
  await fs.copy(await stillOf("out/sets/plate.yaml"), "out/sets/plate.png");
  const element = await stillOf("shots/film/composite.yaml", { movie: true });
  await run("ffmpeg", [
    "-v",
    "error",
    "-y",
    "-i",
    `${OUT}/composite/composite.mp4`,
    "-frames:v",
    "1",
    `${OUT}/composite.png`,
  ]);
  const [width, height] = resolution.split("x").map(Number);
  const half = (picture) =>
    picture
      .resize(width / 2)
      .png()
      .toBuffer();
  return sharp(`${OUT}/composite.png`)
    .extend({ bottom: height / 2 })
    .composite([
      { input: await half(sharp("out/sets/plate.png")), left: 0, top: height },
      { input: await half(sharp(element).flatten({ background: "#c8c8c8" })), left: width / 2, top: height },
    ]);
}

if (!fs.existsSync("out/sets/stadium.glb")) await import("../sets.mjs");
for (const name of argv._.length > 0 ? argv._ : ["close-up", "street", "night", "composite"]) {
  const picture = name === "composite" ? await composite() : sharp(await stillOf(`shots/film/${name}.yaml`));
  await picture.jpeg({ quality: 88 }).toFile(`docs/pictures/${name}.jpg`);
}
