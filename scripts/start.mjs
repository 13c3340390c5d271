import { run, runPackage } from "./run.mjs";
import { setUp } from "./setup.mjs";

const missing = await setUp(["CHROMIUM", "MESA", "FFMPEG"]);
if (missing.includes("CHROMIUM")) process.exit(1);
await runPackage("zx", ["scripts/build.mjs"]);
console.error("Rendering shots/plaza.yaml. The first run also prepares the people, which takes half a minute.");
await run(process.execPath, [
  "bin/crowdfarm.js",
  "render",
  "shots/plaza.yaml",
  ...(missing.includes("FFMPEG") ? ["--no-movie"] : []),
  ...process.argv.slice(3),
]);
