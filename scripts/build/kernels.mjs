// Compiles src/render/kernels to WebAssembly. That takes seconds, so the result is kept for as long as the source is the same.
import { createHash } from "node:crypto";
import { fs, glob } from "zx";

const OPTIONS = [
  "--optimizeLevel",
  "3",
  "--runtime",
  "stub",
  "--enable",
  "simd",
  "--noAssert",
  "--use",
  "abort=",
  "--disableWarning",
  "112",
];

export async function compileKernels() {
  const sources = await Promise.all(
    (await glob("src/render/kernels/*.ts")).sort().map((file) => fs.readFile(file, "utf8")),
  );
  const { devDependencies } = await fs.readJson("package.json");
  const hash = createHash("sha256").update(JSON.stringify([sources, OPTIONS, devDependencies.assemblyscript]));
  const kept = `node_modules/.cache/kernels/${hash.digest("hex").slice(0, 16)}.wasm`;
  if (!(await fs.pathExists(kept))) {
    const { main } = await import("assemblyscript/asc");
    const draft = `${kept}.${process.pid}`;
    const { error, stderr } = await main(["src/render/kernels/index.ts", ...OPTIONS, "--outFile", draft]);
    if (error) throw new Error(`The kernels did not compile.\n${stderr}`);
    await fs.rename(draft, kept);
  }
  return fs.readFile(kept);
}
