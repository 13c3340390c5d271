import { runPackage } from "./run.mjs";
import { setUp } from "./setup.mjs";

await setUp(["CHROMIUM", "MESA", "FFMPEG", "REDIS"]);
await runPackage("zx", ["scripts/build.mjs"]);
await runPackage("vitest", ["run", ...process.argv.slice(3)]);
