// Usage: npm run bench [-- CASE...]. docs/performance.md lists the cases.
import { build } from "esbuild";
import { importSource, runPackage } from "./run.mjs";
import { setUp } from "./setup.mjs";

// The benchmark measures this machine, whatever farm its user has.
process.env.CROWDFARM_FARM = "";
if ((await setUp(["CHROMIUM", "MESA"])).includes("CHROMIUM")) process.exit(1);
await runPackage("zx", ["scripts/build.mjs"]);

await build({
  bundle: true,
  format: "esm",
  logLevel: "warning",
  entryPoints: ["scripts/bench/contender.ts"],
  platform: "node",
  packages: "external",
  outfile: "out/.scripts/contender.mjs",
});
await (await importSource("scripts/bench/main.ts")).main(process.argv.slice(3));
