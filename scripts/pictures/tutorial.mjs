// Follows docs/tutorial.md, and keeps its pictures. Each is the frame that its caption names, from the latest render.
// Build first.
import sharp from "sharp";
import { $, fs, path } from "zx";
import { importSource } from "../run.mjs";

const FOLDER = "out/pictures/tutorial";
const PROGRAM = path.resolve("bin/crowdfarm.js");

const { followTutorial } = await importSource("scripts/manual/tutorial.ts");
let out;

await fs.emptyDir(FOLDER);
await followTutorial(FOLDER, {
  run(words) {
    if (words[0] === "render") out = words.includes("--out") ? words[words.indexOf("--out") + 1] : "out/square";
    return $({ cwd: FOLDER, verbose: true, env: { ...process.env, CROWDFARM_FARM: "" } })`node ${PROGRAM} ${words}`;
  },
  look({ text, caption }) {
    const frame = /frame (\d+)/i.exec(caption)?.[1];
    return sharp(frame ? `${FOLDER}/${out}/frames/square.${frame}.png` : `${FOLDER}/out/square/plan.png`)
      .resize({ width: 800 })
      .jpeg({ quality: 84 })
      .toFile(`docs/${text}`);
  },
});
