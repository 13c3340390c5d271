// Renders the pictures in the docs. Build first.
import sharp from "sharp";
import { $, fs } from "zx";
import { frameOf, OUT } from "./frame.mjs";

/** One person at ten moments of a cycle, from the side. */
async function stripOf(play, seconds) {
  const moment = (i) => ({
    cast: "it",
    vary: 0,
    place: { points: [[(i - 4.5) * 1.3, 0]] },
    move: { heading: 90 },
    timeline: [{ play, offset: (i * seconds) / 10 }],
  });
  await fs.outputJson(`${OUT}/${play}.yaml`, {
    version: 1,
    resolution: "1600x270",
    camera: { position: [0, 3, 40], target: [0, 0.9, 0], focalLength: 108 },
    characters: {
      it: {
        seed: 5,
        sex: "male",
        age: 30,
        height: 1.78,
        bmi: 23,
        top: "tee",
        bottom: "jeans",
        coat: "none",
        bag: "none",
      },
    },
    crowds: Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`at ${i}`, moment(i)])),
  });
  return frameOf(`${OUT}/${play}.yaml`, 1001);
}

async function sheetOf(options, who = []) {
  await $`node bin/crowdfarm.js kit sheet ${who} ${options.split(" ")} -o ${OUT}/sheet.png`;
  return fs.readFile(`${OUT}/sheet.png`);
}

/** A young and an old face of each sex with every expression: a row with wrinkles, and under it a row without. */
async function expressionsSheet() {
  const plain = { bmi: 23, top: "tee", facialHair: "none", hat: "none", glasses: "none", coat: "none", bag: "none" };
  const sitters = {
    "woman 24": { seed: 2, sex: "female", age: 24, hair: "ponytail" },
    "man 26": { seed: 6, sex: "male", age: 26, hair: "crop" },
    "woman 76": { seed: 8, sex: "female", age: 76, hair: "ponytail" },
    "man 78": { seed: 4, sex: "male", age: 78, hair: "crop" },
  };
  const characters = Object.fromEntries(Object.entries(sitters).map(([name, own]) => [name, { ...plain, ...own }]));
  await fs.outputJson(`${OUT}/sitters.yaml`, { version: 1, characters });
  const size = 300;
  const options = `--shot ${OUT}/sitters.yaml --view head --expression all --turn 8 --sun 300,33 --size ${size} --columns 9`;
  const sheets = [];
  for (const more of ["", " --no-wrinkles"]) sheets.push(await sheetOf(options + more, Object.keys(sitters)));
  const { width } = await sharp(sheets[0]).metadata();
  const rowOf = (sheet, row) =>
    sharp(sheet)
      .extract({ left: 0, top: row * size, width, height: size })
      .toBuffer();
  const rows = Object.keys(sitters).flatMap((_, row) => sheets.map((sheet) => rowOf(sheet, row)));
  return sharp(await Promise.all(rows), { join: { across: 1 } });
}

const keep = (picture, name) => picture.jpeg({ quality: 86 }).toFile(`docs/pictures/${name}.jpg`);

await fs.ensureDir("docs/pictures");
await keep(sharp(await frameOf("shots/plaza.yaml", 1060, { resolution: "1280x720", quality: "final" })), "plaza");
await keep(sharp(await sheetOf("--seeds 1-100 --stride --size 280 --columns 17")), "seeds");
const closeUps = ["--seeds 5,13,20,27,36,63 --stride", "winter --seeds 3,7,11,12,19,24"];
const rows = [];
for (const options of closeUps) rows.push(await sheetOf(`${options} --size 600 --columns 6`));
await keep(sharp(rows, { join: { across: 1 } }), "people");
await keep(sharp([await stripOf("walk", 1.06), await stripOf("run", 0.72)], { join: { across: 1 } }), "gaits");
await keep(await expressionsSheet(), "expressions");
