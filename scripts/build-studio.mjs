// Bundles the studio into dist/studio/: the app with its style sheet, and each worker that the app or its server starts.
import { build } from "esbuild";
import { glob } from "zx";

const SHARED = { bundle: true, format: "esm", outdir: "dist/studio", logLevel: "warning" };

await Promise.all([
  build({
    ...SHARED,
    entryPoints: [{ in: "studio/app/main.tsx", out: "app" }, ...(await glob("studio/app/**/*.worker.ts"))],
    entryNames: "[name]",
    minifySyntax: true,
    minifyWhitespace: true,
  }),
  build({
    ...SHARED,
    entryPoints: await glob("studio/server/**/*.worker.ts"),
    entryNames: "[name]",
    platform: "node",
    target: "node20",
    packages: "external",
    splitting: true,
  }),
]);
