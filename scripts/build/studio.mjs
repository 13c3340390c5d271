// Bundles the studio into dist/studio/: the app with its style sheet, and each worker that the app or its server starts.
import { build } from "esbuild";
import { fs, glob } from "zx";

const SHARED = { bundle: true, format: "esm", outdir: "dist/studio", logLevel: "warning" };

const [{ metafile }] = await Promise.all([
  build({
    ...SHARED,
    entryPoints: [{ in: "studio/app/main.tsx", out: "app" }, ...(await glob("studio/app/**/*.worker.ts"))],
    entryNames: "[name]",
    loader: { ".woff2": "dataurl" },
    metafile: true,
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

// The licence of each package in the app travels with it.
const packages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const licences = [...packages].sort().map((folder) => {
  const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.replace(/^.*node_modules\//, "")}\n\n${fs.readFileSync(`${folder}/${licence}`, "utf8")}`;
});
await fs.writeFile("dist/studio/LICENSES.txt", licences.join("\n\n"));
